// The nodes of a sheet that are drawn, and where.
#ifndef NF_EMIT_UNREAL_LAYOUT_H
#define NF_EMIT_UNREAL_LAYOUT_H

#include "base/arena.h"
#include "emit/unreal_sheet.h"

/// Places and sizes are in squares of the editor's grid, with y down.
enum { UE_GRID_PIXELS = 16 };

/// What one input pin gets.
typedef struct ue_wire {
    int32_t from;   ///< A box, or -1: no wire.
    int32_t to;     ///< The box that has the pin.
    int32_t next;   ///< The next wire from the same box, or -1.
    int32_t output; ///< Which output pin of `from`.
    float number;   ///< With no wire, the pin's own number, or NaN.
} ue_wire;

typedef struct ue_box {
    const ue_node *node;
    const char *note;
    int32_t first_pin, pin_count; ///< Among the wires.
    int32_t first_use;            ///< The first wire from it, or -1.
    int32_t column;               ///< 0 is the rightmost.
    int32_t x, y, width, height;
} ue_box;

/// A box comes after all that it reads.
typedef struct ue_layout {
    ue_box *boxes;
    ue_wire *wires;
    int32_t box_count, wire_count;
} ue_layout;

/// Finds the boxes and wires. A number goes into its pin where the pin can hold one, any other
/// constant is drawn beside each node that reads it, and a channel is taken from its own pin.
bool nf_ue_wire(const ue_sheet *sheet, nf_arena *arena, ue_layout *layout);

/// Places the boxes in columns, so that every wire runs from left to right and no boxes overlap.
/// May swap two wires of a node whose result does not depend on their order.
bool nf_ue_place(ue_layout *layout, nf_arena *arena);

/// How many output pins the editor draws at most.
int nf_ue_output_count(const ue_node *node);

#endif
