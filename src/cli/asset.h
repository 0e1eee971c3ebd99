// Mesh files as INPUT: their options, and what was left out of them, cut away or posed.
#ifndef NF_CLI_ASSET_H
#define NF_CLI_ASSET_H

#include "job.h"

#include <jansson.h>

extern const option asset_options[];

/// Sets `asset` from INPUT. On failure it stays NULL.
void open_asset(job *work, nf_load_options options, nf_error *error);

/// Sets `asset`, `field` and `cutouts` from INPUT. On failure `field` stays NULL.
void load_asset(job *work, nf_load_options options, nf_error *error);

/// Says so if INPUT is no mesh and has a mesh's options, and returns false. Else warns of missing
/// textures and of names that match nothing, unless `info` is to list them.
bool check_asset(const job *work);

typedef struct asset_line {
    char text[400];
} asset_line;

/// The `index`th thing that may be wrong with the mesh. Returns false past the last.
bool asset_problem(const job *work, size_t index, asset_line *line);

/// The rest do nothing for a job without an asset.
void print_asset_choices(const job *work, FILE *stream);
void print_asset_contents(const job *work);

/// A new object. `contents` adds all the names and animations.
json_t *report_asset(const job *work, bool contents);

#endif
