// What each engine asks of a file.
#ifndef NF_IO_ENGINE_H
#define NF_IO_ENGINE_H

#include "io/volume/sidecar.h"

#include <nearfield/engine.h>

typedef struct nf_engine_rules {
    nf_space space;
    /// The file types that it imports for 2D and for 3D, the best first. Each list ends with NULL.
    const char *extensions[2][4];
    bool normalizes;
    bool prefers_f16;       ///< Half the memory, and every GPU filters it.
    bool applies_png_gamma; ///< It would turn texels that are tagged as linear into sRGB.
    bool top_row_is_lowest_y;
    bool stacks_slices;    ///< Its own sheets have one column.
    int most_sheet_slices; ///< It drops any more. 0: no limit.
} nf_engine_rules;

/// All zeros for NF_ENGINE_NONE, and NULL for a value that is no engine.
const nf_engine_rules *nf_engine_rules_of(nf_engine engine);

/// Writes the settings with which Godot 4 imports a picture or a sheet. All other lines of the
/// file that `output` replaces are kept, since scenes refer to the texture by the `uid` there.
bool nf_godot_write_settings(const nf_sidecar *sidecar, nf_output *output,
                             const nf_allocator *allocator, nf_error *error);

#endif
