// The JSON file beside a baked volume, which turns its texels back into distances.
#ifndef NF_IO_SIDECAR_H
#define NF_IO_SIDECAR_H

#include "io/output.h"
#include "io/volume/sheet.h"

#include <nearfield/grid.h>

#define NF_SIDECAR_SUFFIX ".json"

typedef struct nf_sidecar {
    nf_grid_info info;
    nf_sheet sheet;
    int levels; ///< 1 without mips. It is written for information, and not read.
    /// The file has four channels, and `info` says MTSDF for that; but only the last is a distance.
    bool in_alpha;
} nf_sidecar;

bool nf_sidecar_write(const nf_sidecar *sidecar, nf_output *output, nf_error *error);

/// Reads and checks the sidecar of the volume at `volume_path`. Errors name the sidecar.
bool nf_sidecar_read(const char *volume_path, nf_sidecar *sidecar, const nf_allocator *allocator,
                     nf_error *error);

#endif
