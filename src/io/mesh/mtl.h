// An OBJ file's material libraries, of which only opacity maps matter.
#ifndef NF_IO_MTL_H
#define NF_IO_MTL_H

#include "io/mesh/model.h"

/// Reads the libraries that the rest of each `mtllib` line names, and completes those of the
/// model's materials that they define. `numbers` gives their indices by name, and loses the ones
/// that are found. What cannot be found is added to the model's `missing`.
bool nf_mtl_read(nf_model *model, const nf_span *lines, size_t count, json_t *numbers);

#endif
