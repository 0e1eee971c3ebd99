// File names as text. Nothing here touches the disk.
#ifndef NF_IO_PATH_H
#define NF_IO_PATH_H

#include <nearfield/system.h>

#ifdef _WIN32
#define NF_PATH_SEPARATORS "/\\"
#define NF_PATH_HAS_DRIVE(path) ((unsigned)(((path)[0] | 0x20) - 'a') < 26 && (path)[1] == ':')
#else
#define NF_PATH_SEPARATORS "/"
#define NF_PATH_HAS_DRIVE(path) false
#endif

typedef struct nf_path {
    char text[4096];
} nf_path;

/// Whether `path` starts from a root or a drive.
bool nf_path_is_absolute(const char *path);

/// `extension` is in lower case, with its dot. The path's may be in any case.
bool nf_path_has_extension(const char *path, const char *extension);

/// `path` followed by `suffix`. Fails if that is too long.
bool nf_path_append(const char *path, const char *suffix, nf_path *result, nf_error *error);

/// `path` with `ending` in place of its extension, which it must have. Fails if that is too long.
bool nf_path_with_ending(const char *path, const char *ending, nf_path *result, nf_error *error);

/// `name` as seen from the folder that holds `path`. Fails if that is too long.
bool nf_path_beside(const char *path, const char *name, nf_path *result, nf_error *error);

/// Undoes a URI's %20 and the like. Fails if it is too long.
bool nf_path_decode(const char *uri, nf_path *result, nf_error *error);

/// As nf_path_beside, for a name that is spelled as a relative URI.
bool nf_path_from_uri(const char *path, const char *uri, nf_path *result, nf_error *error);

#endif
