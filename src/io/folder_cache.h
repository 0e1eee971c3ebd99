// Finding files in any letter case, with each folder listed only once.
#ifndef NF_IO_FOLDER_CACHE_H
#define NF_IO_FOLDER_CACHE_H

#include "io/system.h"

#include <nearfield/file.h>

/// nf_file_mend_case, through a cache that may be NULL. Safe on several threads.
bool nf_folder_cache_mend(nf_folder_cache *cache, nf_path *path, size_t known);

#endif
