// Options that several commands share.
#ifndef NF_CLI_OPTIONS_H
#define NF_CLI_OPTIONS_H

#include "command.h"

/// For every command.
extern const option general_options[];

/// How INPUT becomes a field.
extern const option input_options[];

/// Where a grid's samples stand.
extern const option grid_options[];

/// The reader for a command's own --output row.
bool read_output(request *asked, argument given);

/// The same for --bounds, --voxel and --type, which they store among the options of a bake.
bool read_voxel(request *asked, argument given);
bool read_bounds(request *asked, argument given);
bool read_distance_type(request *asked, argument given);

#endif
