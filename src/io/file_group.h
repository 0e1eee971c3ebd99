// Adding to an nf_file_group.
#ifndef NF_IO_FILE_GROUP_H
#define NF_IO_FILE_GROUP_H

#include "io/output.h"

#include <nearfield/file.h>

/// In place of nf_outputs_finish: if `whole`, the outputs are closed and wait in the group. With no
/// group, they replace their targets at once.
bool nf_file_group_add(nf_file_group *group, nf_output *outputs, int count, bool whole,
                       nf_error *error);

/// For a planned output that is no baked texture: the sidecar of the one that it replaces is to go
/// when the group is kept. A file of that name that is no sidecar stays.
bool nf_file_group_drop_sidecar(nf_file_group *group, const nf_output *output, nf_error *error);

#endif
