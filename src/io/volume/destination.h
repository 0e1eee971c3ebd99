// Where a volume goes and in what form: all that is checked and chosen before a byte is written.
#ifndef NF_IO_DESTINATION_H
#define NF_IO_DESTINATION_H

#include "io/volume/engine.h"
#include "io/volume/volume.h"

/// In cells: OpenVDB's usual three on each side of the surface.
enum { NF_LEVEL_SET_RANGE = 6 };

typedef struct nf_destination {
    const nf_volume_type *type;
    nf_save_options save;
    const nf_engine_rules *rules;
    /// The volume, its sidecar and, if the volume's path is a link, the sidecar of the file that
    /// it names, which would otherwise go stale. Godot's settings, if any, come last.
    nf_output outputs[4];
    int output_count;
    bool has_import_file;
    nf_volume_writer writer;
    nf_box field_bounds; ///< What the colours fill.
    double write_seconds;
} nf_destination;

/// Checks the options against the type of file, and that its outputs could be written.
bool nf_destination_plan(nf_destination *to, const char *path, nf_format format,
                         const nf_save_options *save, nf_error *error);

/// The grid to bake, with the texel format that suits the file and the engine.
bool nf_destination_grid(const nf_destination *to, const nf_field *field, nf_bake_options bake,
                         nf_grid_info *info, nf_error *error);

/// Readies the writer for this grid.
bool nf_destination_describe(nf_destination *to, const nf_grid_info *info, const nf_host *host,
                             nf_error *error);

#endif
