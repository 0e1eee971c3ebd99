// Finding files in any letter case, with each folder listed only once.
#ifndef NF_IO_FOLDER_CACHE_H
#define NF_IO_FOLDER_CACHE_H

#include "io/system.h"

#include <nearfield/file.h>

/// Whether `path` is a file, once each name after its first `known` bytes has been given the
/// letter case that it has on disk. `cache` may be NULL. Safe on several threads.
bool nf_folder_cache_mend(nf_folder_cache *cache, nf_path *path, size_t known);

#endif
