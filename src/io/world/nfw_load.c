// Opening a .nfw file.
#include "base/error.h"
#include "io/buffer.h"
#include "io/world/nfw_file.h"

#include <stdatomic.h>
#define ZSTD_STATIC_LINKING_ONLY // For a context in the host's memory.
#include <zstd.h>

enum { MOST_SPARE_CONTEXTS = 64 };

/// Starting a context takes longer than decompressing a small chunk, so threads pass them on.
typedef struct loading {
    nf_buffer file;
    _Atomic(void *) spares[MOST_SPARE_CONTEXTS]; ///< Each is the start of an allocation, or NULL.
} loading;

bool nf_is_world_path(const char *path)
{
    return nf_path_has_extension(path, NF_NFW_EXTENSION);
}

static ZSTD_DCtx *take_context(loading *self, nf_error *error)
{
    for (int i = 0; i < MOST_SPARE_CONTEXTS; i++) {
        ZSTD_DCtx *spare = atomic_exchange(&self->spares[i], NULL);
        if (spare)
            return spare;
    }
    size_t room = ZSTD_estimateDCtxSize();
    void *memory = nf_allocate(self->file.allocator, room, 1, error);
    return memory ? ZSTD_initStaticDCtx(memory, room) : NULL;
}

static bool decompress(void *user, const void *from, size_t from_size, void *to, size_t to_size,
                       nf_error *error)
{
    loading *self = user;
    ZSTD_DCtx *context = take_context(self, error);
    bool done = context && ZSTD_decompressDCtx(context, to, to_size, from, from_size) == to_size;
    for (int i = 0; context && i < MOST_SPARE_CONTEXTS; i++)
        context = atomic_exchange(&self->spares[i], context);
    nf_release(self->file.allocator, context);
    return done;
}

static void finish(loading *self)
{
    for (int i = 0; i < MOST_SPARE_CONTEXTS; i++)
        nf_release(self->file.allocator, self->spares[i]);
    nf_buffer_free(&self->file);
}

nf_field *nf_nfw_load(const char *path, const nf_host *host, nf_error *error)
{
    loading self = {.file.allocator = &host->allocator};
    nf_decompressor zstd = {decompress, &self};
    nf_field *field = nf_buffer_load(&self.file, path, error)
                          ? nf_read_world(self.file.data, self.file.size, zstd, host, error)
                          : NULL;
    finish(&self);
    return field;
}

bool nf_nfw_load_contents(const char *path, const nf_host *host, nf_arena *store,
                          nf_nfw_contents *contents)
{
    *contents = (nf_nfw_contents){0};
    loading self = {.file.allocator = &host->allocator};
    nf_decompressor zstd = {decompress, &self};
    bool done = nf_buffer_load(&self.file, path, store->error) &&
                nf_nfw_read(self.file.data, self.file.size, zstd, true, host, store, contents);
    finish(&self);
    return done;
}
