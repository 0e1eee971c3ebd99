// Opening a .nfw file.
#include "base/error.h"
#include "io/buffer.h"
#include "io/nfw_file.h"

#define ZSTD_STATIC_LINKING_ONLY // For a context in the host's memory.
#include <zstd.h>

bool nf_is_world_path(const char *path)
{
    return nf_path_has_extension(path, NF_NFW_EXTENSION);
}

static bool decompress(void *allocator, const void *from, size_t from_size, void *to,
                       size_t to_size, nf_error *error)
{
    size_t room = ZSTD_estimateDCtxSize();
    void *memory = nf_allocate(allocator, room, 1, error);
    bool done = memory && ZSTD_decompressDCtx(ZSTD_initStaticDCtx(memory, room), to, to_size, from,
                                              from_size) == to_size;
    nf_release(allocator, memory);
    return done;
}

static nf_decompressor decompressor_for(const nf_host *host)
{
    return (nf_decompressor){decompress, (void *)&host->allocator};
}

nf_field *nf_nfw_load(const char *path, const nf_host *host, nf_error *error)
{
    nf_buffer file = {.allocator = &host->allocator};
    nf_field *field = nf_buffer_load(&file, path, error)
                          ? nf_read_world(file.data, file.size, decompressor_for(host), host, error)
                          : NULL;
    nf_buffer_free(&file);
    return field;
}

bool nf_nfw_load_contents(const char *path, const nf_host *host, nf_arena *store,
                          nf_nfw_contents *contents)
{
    *contents = (nf_nfw_contents){0};
    nf_buffer file = {.allocator = &host->allocator};
    bool done =
        nf_buffer_load(&file, path, store->error) &&
        nf_nfw_read(file.data, file.size, decompressor_for(host), true, host, store, contents);
    nf_buffer_free(&file);
    return done;
}
