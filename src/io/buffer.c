#include "io/buffer.h"

#include "base/error.h"

bool nf_buffer_reserve(nf_buffer *buffer, size_t size)
{
    if (buffer->failed)
        return false;
    if (size < buffer->capacity - buffer->size)
        return true;
    size_t capacity = 2 * buffer->size + size + 1;
    char *data = nf_allocate(buffer->allocator, capacity, 1, NULL);
    if (!data) {
        buffer->failed = true;
        return false;
    }
    if (buffer->data)
        memcpy(data, buffer->data, buffer->size);
    nf_release(buffer->allocator, buffer->data);
    buffer->data = data;
    buffer->capacity = capacity;
    return true;
}

bool nf_buffer_check(const nf_buffer *buffer, nf_error *error)
{
    return !buffer->failed || NF_FAIL(error, NF_ERROR_MEMORY, "out of memory");
}

bool nf_buffer_load(nf_buffer *buffer, const char *path, nf_error *error)
{
    return nf_buffer_load_within(buffer, path, SIZE_MAX, error);
}

bool nf_buffer_load_within(nf_buffer *buffer, const char *path, size_t most, nf_error *error)
{
    nf_input input;
    if (!nf_input_open(&input, path, error))
        return false;
    if (input.size > most) {
        nf_input_close(&input);
        return NF_FAIL(error, NF_ERROR_LIMIT,
                       "the file is over %zu MiB, the limit for its kind; simplify or split it",
                       most >> 20);
    }
    nf_buffer_reserve(buffer, input.size);
    bool loaded =
        nf_buffer_check(buffer, error) && nf_input_read(&input, 0, buffer->data, input.size, error);
    buffer->size = loaded ? input.size : 0;
    nf_input_close(&input);
    return loaded;
}

bool nf_buffer_flush(nf_buffer *buffer, nf_output *output, nf_error *error)
{
    size_t size = buffer->size;
    buffer->size = 0;
    return nf_buffer_check(buffer, error) && nf_output_append(output, buffer->data, size, error);
}

void nf_buffer_free(nf_buffer *buffer)
{
    nf_release(buffer->allocator, buffer->data);
    *buffer = (nf_buffer){.allocator = buffer->allocator};
}
