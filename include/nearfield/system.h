/// The clock and the file names that the library goes by, for a tool that is built on it.
/// Paths are UTF-8 on every system. Only the clock is part of the core.
#ifndef NEARFIELD_SYSTEM_H
#define NEARFIELD_SYSTEM_H

#include <nearfield/base.h>

/// Seconds on a steady clock, from an arbitrary start.
NF_API double nf_system_seconds(void);

/// The part of `path` after its folder. On Windows, a folder also ends at a backslash or a drive.
NF_API const char *nf_path_name(const char *path);

/// Whether anything is there, a folder included.
NF_API bool nf_file_exists(const char *path);
NF_API bool nf_folder_exists(const char *path);

/// Whether two paths lead to one file, through any links, or would once it is written.
NF_API bool nf_file_same(const char *first, const char *second);

#endif
