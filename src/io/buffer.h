// Bytes in memory: a whole file, or one being put together.
#ifndef NF_IO_BUFFER_H
#define NF_IO_BUFFER_H

#include "base/memory.h"
#include "io/output.h"

#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "headers and texels are copied to and from little-endian files as they are");

/// Starts as zeros but for `allocator`.
typedef struct nf_buffer {
    const nf_allocator *allocator;
    char *data;
    size_t size, capacity;
    bool failed; ///< Memory ran out, and bytes were lost. Ask nf_buffer_check once, at the end.
} nf_buffer;

/// Makes room for `size` more bytes.
bool nf_buffer_reserve(nf_buffer *buffer, size_t size);

static inline void nf_buffer_add(nf_buffer *buffer, const void *data, size_t size)
{
    if (size < buffer->capacity - buffer->size || nf_buffer_reserve(buffer, size)) {
        memcpy(buffer->data + buffer->size, data, size);
        buffer->size += size;
    }
}

static inline void nf_buffer_add_text(nf_buffer *buffer, const char *text)
{
    nf_buffer_add(buffer, text, strlen(text));
}

/// Fails with NF_ERROR_MEMORY if anything added was lost.
bool nf_buffer_check(const nf_buffer *buffer, nf_error *error);

/// Fills an empty buffer with the file at `path`. Errors leave it to the caller to name the file.
bool nf_buffer_load(nf_buffer *buffer, const char *path, nf_error *error);

/// The same, but refuses a file of over `most` bytes, a whole number of MiB, without reading it.
bool nf_buffer_load_within(nf_buffer *buffer, const char *path, size_t most, nf_error *error);

/// Appends the bytes to `output` and empties the buffer. Fails as nf_buffer_check does, too.
bool nf_buffer_flush(nf_buffer *buffer, nf_output *output, nf_error *error);

void nf_buffer_free(nf_buffer *buffer);

/// The unsigned integer in `size` bytes, which is at most 8.
static inline uint64_t nf_read_unsigned(const void *data, size_t size, bool big_endian)
{
    const uint8_t *bytes = data;
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value = value << 8 | bytes[big_endian ? i : size - 1 - i];
    return value;
}

#endif
