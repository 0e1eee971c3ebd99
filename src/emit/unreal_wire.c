// From a sheet's nodes to the boxes and wires that are drawn.
#include "emit/unreal_layout.h"

#include "base/geometry.h"

#include <math.h>
#include <string.h>

enum { UNUSED = -2, USED = -1 };

typedef struct wiring {
    const ue_sheet *sheet;
    ue_layout *layout;
    int32_t *box_of; ///< For each node: its box, USED if it is to have one, or UNUSED.
} wiring;

int nf_ue_output_count(const ue_node *node)
{
    if (nf_ue_describe(node->kind)->has_channels)
        return node->kind == UE_VECTOR_PARAMETER ? 5 : 6;
    return node->kind <= UE_CONSTANT_4 && node->width > 1 ? 1 + node->width : 1;
}

/// Marks the nodes that get a box of their own, and returns how many pins they have.
static size_t mark_used(const wiring *work)
{
    const ue_sheet *sheet = work->sheet;
    for (ue_id id = 0; id < sheet->nodes.count; id++)
        work->box_of[id] = UNUSED;
    for (int i = 0; i < sheet->end_count; i++)
        work->box_of[sheet->ends[i].node] = USED;
    size_t pins = 0;
    for (ue_id id = sheet->nodes.count - 1; id > 0; id--) {
        const ue_node *node = &sheet->nodes.items[id];
        int count = work->box_of[id] == USED ? nf_ue_pin_count(node) : 0;
        pins += (size_t)count;
        for (int pin = 0; pin < count; pin++) {
            ue_id input = nf_ue_input(node, pin);
            const ue_node *source = &sheet->nodes.items[input];
            if (input && source->kind > UE_CONSTANT_4)
                work->box_of[nf_ue_channel_pin(sheet, source) < 0 ? input : source->inputs[0]] =
                    USED;
        }
    }
    return pins;
}

/// Sizes are generous guesses at the editor's, which draws more pins in UE5 than in UE4.
static ue_box measure(const ue_node *node)
{
    ue_box box = {.node = node, .pin_count = nf_ue_pin_count(node), .first_use = -1, .width = 10};
    int rows = nf_max_int(box.pin_count, nf_ue_output_count(node));
    if (node->kind <= UE_CONSTANT_4)
        box.width = 8 + 2 * node->width;
    if (node->label) {
        size_t letters = nf_min_size(strlen(node->label->name), 200);
        box.width = nf_max_int(14, 9 + (int)letters / 2);
        rows += node->kind == UE_TEXTURE_OBJECT || node->kind == UE_CUSTOM ? 4 : 1;
    }
    if (node->label && node->kind >= UE_TEXTURE_2D && node->kind <= UE_TEXTURE_OBJECT)
        box.note = node->label->note;
    box.height = 2 + 2 * rows;
    return box;
}

static ue_wire connect(const wiring *work, const ue_node *node, int pin, const ue_wire *earlier)
{
    ue_id input = nf_ue_input(node, pin);
    const ue_node *source = &work->sheet->nodes.items[input];
    ue_wire wire = {.from = -1, .next = -1, .number = NAN};
    if (!input)
        return wire;
    if (source->kind == UE_CONSTANT && node->kind != UE_CUSTOM &&
        nf_ue_describe(node->kind)->pins[pin].constant) {
        wire.number = source->value[0];
    } else if (source->kind <= UE_CONSTANT_4) {
        if (pin > 0 && nf_ue_input(node, pin - 1) == input && earlier[pin - 1].from >= 0)
            return earlier[pin - 1];
        wire.from = work->layout->box_count++;
        work->layout->boxes[wire.from] = measure(source);
    } else {
        int channel = nf_ue_channel_pin(work->sheet, source);
        wire.from = work->box_of[channel < 0 ? input : source->inputs[0]];
        wire.output = nf_max_int(channel, 0);
    }
    return wire;
}

static void add_box(const wiring *work, ue_id id)
{
    ue_layout *layout = work->layout;
    ue_box box = measure(&work->sheet->nodes.items[id]);
    box.first_pin = layout->wire_count;
    ue_wire *pins = layout->wires + box.first_pin;
    for (int pin = 0; pin < box.pin_count; pin++)
        pins[pin] = connect(work, box.node, pin, pins);
    for (int pin = 0; pin < box.pin_count; pin++) {
        pins[pin].to = layout->box_count;
        if (pins[pin].from >= 0) {
            pins[pin].next = layout->boxes[pins[pin].from].first_use;
            layout->boxes[pins[pin].from].first_use = box.first_pin + pin;
        }
    }
    layout->wire_count += box.pin_count;
    work->box_of[id] = layout->box_count;
    layout->boxes[layout->box_count++] = box;
}

bool nf_ue_wire(const ue_sheet *sheet, nf_arena *arena, ue_layout *layout)
{
    size_t node_count = (size_t)sheet->nodes.count;
    wiring work = {sheet, layout, nf_arena_take(arena, node_count, sizeof(int32_t))};
    if (!work.box_of)
        return false;
    size_t pins = mark_used(&work);
    *layout = (ue_layout){.boxes = nf_arena_take(arena, node_count + pins, sizeof(ue_box)),
                          .wires = nf_arena_take(arena, pins, sizeof(ue_wire))};
    if (!layout->boxes || !layout->wires)
        return false;
    for (ue_id id = 1; id < sheet->nodes.count; id++) {
        if (work.box_of[id] == USED)
            add_box(&work, id);
    }
    for (int i = 0; i < sheet->end_count; i++)
        layout->boxes[work.box_of[sheet->ends[i].node]].note = sheet->ends[i].note;
    return true;
}
