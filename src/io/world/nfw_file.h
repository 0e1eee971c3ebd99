// .nfw files on disk, with Zstandard. The layout and the reader are in world/nfw.h.
#ifndef NF_IO_NFW_FILE_H
#define NF_IO_NFW_FILE_H

#include "io/output.h"
#include "world/nfw.h"

#define NF_NFW_EXTENSION ".nfw"

/// Errors leave it to the caller to name the file.
nf_field *nf_nfw_load(const char *path, const nf_host *host, nf_error *error);

/// As nf_nfw_read, with the bakes, for a path.
bool nf_nfw_load_contents(const char *path, const nf_host *host, nf_arena *store,
                          nf_nfw_contents *contents);

/// Appends a whole file to an open output: a world's field or a sparse volume, and any bakes.
bool nf_nfw_write(const nf_field *field, const nf_nfw_bake *bakes, size_t bake_count,
                  nf_output *output, const nf_host *host, nf_error *error);

/// Fails unless the path is that of a .nfw file that could be written. Changes nothing on disk.
bool nf_nfw_plan(nf_output *output, const char *path, nf_error *error);

/// nf_nfw_write, from opening a planned output to putting it in place.
bool nf_nfw_save(const nf_field *field, const nf_nfw_bake *bakes, size_t bake_count,
                 nf_output *output, const nf_host *host, nf_error *error);

#endif
