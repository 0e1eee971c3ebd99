/// The .nfw file, which holds a world or one sparse volume. docs/formats.md gives its layout.
#ifndef NEARFIELD_WORLD_FILE_H
#define NEARFIELD_WORLD_FILE_H

#include <nearfield/field.h>

/// The newest version that this release reads, and the one that it writes.
#define NF_WORLD_FILE_VERSION 1

typedef struct nf_decompressor {
    /// Decompresses one Zstandard frame into exactly `to_size` bytes, or returns false. It may be
    /// called from several threads at once. `error` (never NULL) already says that the data is
    /// damaged, and needs changing only for another cause.
    bool (*decompress)(void *user, const void *from, size_t from_size, void *to, size_t to_size,
                       nf_error *error);
    void *user;
} nf_decompressor;

/// Reads a whole .nfw file from memory, and keeps no pointer into it. Returns a world's field or a
/// sparse volume, or NULL if the file is cut off, altered or of a newer version. `host` may be
/// NULL. This is part of the core; nf_load does the same for a path.
NF_API nf_field *nf_read_world(const void *bytes, size_t size, nf_decompressor decompressor,
                               const nf_host *host, nf_error *error);

/// Whether the path ends in .nfw. This and what follows need the format libraries.
NF_API bool nf_is_world_path(const char *path);

/// Writes a world's field or a sparse volume. Instances are stored in the order of their numbers,
/// without the gaps that removed ones left. `host` may be NULL.
NF_API bool nf_save_world(const nf_field *field, const char *path, const nf_host *host,
                          nf_error *error);

#endif
