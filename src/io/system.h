// Looking at files and reading them, alike on every system. The calls that differ are in platform/.
#ifndef NF_IO_SYSTEM_H
#define NF_IO_SYSTEM_H

#include "io/path.h"

/// Does nothing if it cannot.
void nf_file_remove(const char *path);

/// Whether the file exists and is not empty.
bool nf_file_has_bytes(const char *path);

/// Whether they are one name in one folder, be there a file of that name or not.
bool nf_file_same_place(const char *first, const char *second);

/// What to do about an errno, for the end of a message.
const char *nf_file_advice(int code);

/// A file open for reading. Its errors leave it to the caller to name the file.
typedef struct nf_input {
    int descriptor;
    uint64_t size; ///< Bytes; never 0.
} nf_input;

/// Fails for anything but a regular file with something in it.
bool nf_input_open(nf_input *input, const char *path, nf_error *error);
void nf_input_close(nf_input *input);

/// Says why a file cannot be read, from errno. Returns false.
bool nf_input_fail(nf_error *error);

/// Fails, calling the file cut off, unless it holds `size` bytes from `offset` on.
bool nf_input_holds(const nf_input *input, uint64_t offset, uint64_t size, nf_error *error);

bool nf_input_read(const nf_input *input, uint64_t offset, void *data, size_t size,
                   nf_error *error);

#endif
