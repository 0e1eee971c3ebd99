// Writing a .nfw file: its chunks are listed, compressed on all threads, and appended in order.
#include "base/error.h"
#include "io/volume/volume.h"
#include "io/world/nfw_file.h"

#define ZSTD_STATIC_LINKING_ONLY // For a context in the host's memory.
#include <zstd.h>

enum { ZSTD_LEVEL = 1, BRICKS_PER_CHUNK = 1024, BATCH_BYTES = BRICKS_PER_CHUNK * NF_BRICK_BYTES };

const nf_volume_type nf_nfw_type = {.extension = NF_NFW_EXTENSION,
                                    .formats = NF_HOLDS(NF_FORMAT_U8),
                                    .is_sparse = true,
                                    .lacks_2d = true};

typedef struct chunk {
    const char *tag;
    const void *bytes;
    size_t size;
    char *packed; ///< Its record, but for the checksum, and its stored bytes. Owned.
    size_t stored_size;
} chunk;

typedef struct writer {
    nf_arena *store;
    nf_list chunks;
    nf_list batches;    ///< The index of each one's first chunk.
    size_t batch_bytes; ///< In the last.
} writer;

static void add_chunk(writer *self, const char *tag, const void *bytes, size_t size)
{
    if (self->chunks.count == 0 || self->batch_bytes >= BATCH_BYTES) {
        NF_PUSH(&self->batches, &self->chunks.count);
        self->batch_bytes = 0;
    }
    self->batch_bytes += size;
    NF_PUSH(&self->chunks, &(chunk){.tag = tag, .bytes = bytes, .size = size});
}

static nf_nfw_space record_space(nf_space space)
{
    return (nf_nfw_space){{space.axes[0], space.axes[1], space.axes[2]}, 0, space.unit};
}

static void add_volume(writer *self, const nf_bricks *volume, nf_nfw_volume *record)
{
    const nf_bricks_info *info = &volume->info;
    *record = (nf_nfw_volume){.bricks = info->brick_count,
                              .voxel = info->voxel,
                              .band = info->band,
                              .margin = info->margin,
                              .space = record_space(volume->field.space)};
    memcpy(record->size, info->layout.size, sizeof record->size);
    memcpy(record->min, info->layout.bounds.min, sizeof record->min);
    memcpy(record->max, info->layout.bounds.max, sizeof record->max);
    add_chunk(self, "VOLM", record, sizeof *record);
    add_chunk(self, "TABL", volume->arrays.table, nf_bricks_cell_count(info) * sizeof(int32_t));
    add_chunk(self, "CLEA", volume->arrays.clearances,
              nf_bricks_corner_count(info) * sizeof(int16_t));
    for (size_t first = 0, count = (size_t)info->brick_count; first < count;
         first += BRICKS_PER_CHUNK)
        add_chunk(self, "BRIK", volume->arrays.texels + first * NF_BRICK_BYTES,
                  nf_min_size(BRICKS_PER_CHUNK, count - first) * NF_BRICK_BYTES);
}

static void record_instances(const nf_world *world, nf_nfw_instance *records)
{
    for (int i = 0; i < nf_world_instance_end(world); i++) {
        const nf_placed_volume *instance = nf_world_instance(world, i);
        if (!instance)
            continue;
        *records = (nf_nfw_instance){.volume = instance->volume};
        memcpy(records++->rows, instance->transform.rows, sizeof records->rows);
    }
}

static bool list_chunks(writer *self, const nf_field *field, nf_nfw_world *heading)
{
    const nf_world *world = nf_field_world(field);
    *heading = (nf_nfw_world){.kind = world ? NF_NFW_WORLD : NF_NFW_LONE_VOLUME,
                              .volumes = world ? (uint32_t)nf_world_volume_count(world) : 1,
                              .instances = world ? (uint32_t)nf_world_instance_count(world) : 0,
                              .space = record_space(field->space)};
    nf_nfw_volume *volumes = nf_arena_take(self->store, heading->volumes, sizeof *volumes);
    nf_nfw_instance *instances = nf_arena_take(self->store, heading->instances, sizeof *instances);
    if (!volumes || !instances)
        return false;
    add_chunk(self, "WRLD", heading, sizeof *heading);
    for (int i = 0; i < (int)heading->volumes; i++)
        add_volume(self, nf_field_bricks(world ? nf_world_volume(world, i) : field), &volumes[i]);
    if (world)
        record_instances(world, instances);
    add_chunk(self, "INST", instances, heading->instances * sizeof *instances);
    return true;
}

static void filter(const char *tag, void *bytes, size_t size)
{
    if (strcmp(tag, "TABL") == 0)
        nf_nfw_filter_table(bytes, size / sizeof(int32_t));
    else if (strcmp(tag, "CLEA") == 0)
        nf_nfw_filter_clearances(bytes, size / sizeof(int16_t));
    else if (strcmp(tag, "BRIK") == 0)
        nf_nfw_filter_bricks(bytes, size / NF_BRICK_BYTES);
}

static bool pack_chunk(chunk *self, ZSTD_CCtx *context, nf_arena *scratch)
{
    char *filtered = nf_arena_take(scratch, self->size, 1);
    char *compressed = nf_arena_take(scratch, self->size, 1);
    if (!filtered || !compressed)
        return false;
    memcpy(filtered, self->bytes, self->size);
    filter(self->tag, filtered, self->size);
    // This fails where compressing would save nothing.
    size_t size =
        ZSTD_compressCCtx(context, compressed, self->size, filtered, self->size, ZSTD_LEVEL);
    bool shrank = !ZSTD_isError(size);
    self->stored_size = shrank ? size : self->size;
    nf_nfw_chunk record = {.codec = shrank ? NF_NFW_ZSTD : NF_NFW_STORED,
                           .stored_size = self->stored_size,
                           .size = self->size};
    memcpy(record.tag, self->tag, sizeof record.tag);
    self->packed =
        nf_allocate(&scratch->allocator, sizeof record + self->stored_size, 1, scratch->error);
    if (!self->packed)
        return false;
    memcpy(self->packed, &record, sizeof record);
    memcpy(self->packed + sizeof record, shrank ? compressed : filtered, self->stored_size);
    return true;
}

/// Starting a context takes as long as compressing a small volume, so chunks share one in batches.
static bool pack_batch(void *data, size_t index, nf_arena *scratch)
{
    const writer *self = data;
    const size_t *starts = self->batches.items;
    size_t end = index + 1 < self->batches.count ? starts[index + 1] : self->chunks.count;
    size_t room = ZSTD_estimateCCtxSize(ZSTD_LEVEL);
    void *memory = nf_arena_take(scratch, room, 1);
    if (!memory)
        return false;
    ZSTD_CCtx *context = ZSTD_initStaticCCtx(memory, room);
    nf_arena_mark mark = scratch->top;
    for (size_t i = starts[index]; i < end; i++) {
        if (!pack_chunk((chunk *)self->chunks.items + i, context, scratch))
            return false;
        scratch->top = mark;
    }
    return true;
}

static bool append_chunks(const chunk *chunks, size_t count, nf_output *output, nf_error *error)
{
    nf_nfw_header header = {.version = NF_WORLD_FILE_VERSION, .file_size = sizeof header};
    memcpy(header.magic, NF_NFW_MAGIC, sizeof header.magic);
    for (size_t i = 0; i < count; i++)
        header.file_size += sizeof(nf_nfw_chunk) + chunks[i].stored_size;
    uint64_t checksum = header.checksum = nf_nfw_header_checksum(&header);
    bool done = nf_output_append(output, &header, sizeof header, error);
    for (const chunk *each = chunks; done && each < chunks + count; each++) {
        checksum = nf_nfw_chunk_checksum(each->packed, each->stored_size, checksum);
        memcpy(each->packed, &checksum, sizeof checksum);
        done =
            nf_output_append(output, each->packed, sizeof(nf_nfw_chunk) + each->stored_size, error);
    }
    return done;
}

bool nf_nfw_write(const nf_field *field, const nf_nfw_bake *bakes, size_t bake_count,
                  nf_output *output, const nf_host *host, nf_error *error)
{
    nf_arena store = {.allocator = host->allocator, .error = error};
    writer self = {&store, NF_LIST(chunk, &store), NF_LIST(size_t, &store), 0};
    nf_nfw_world heading;
    bool done = list_chunks(&self, field, &heading);
    if (done && bake_count > 0)
        add_chunk(&self, "bake", bakes, bake_count * sizeof *bakes);
    chunk *chunks = self.chunks.items;
    done = done && !self.chunks.failed && !self.batches.failed &&
           nf_parallel_for(host, NF_UNREPORTED, self.batches.count, pack_batch, &self, error) &&
           append_chunks(chunks, self.chunks.count, output, error);
    for (size_t i = 0; i < self.chunks.count; i++)
        nf_release(&host->allocator, chunks[i].packed);
    nf_arena_clear(&store);
    return done;
}

bool nf_nfw_plan(nf_output *output, const char *path, nf_error *error)
{
    if (!nf_is_world_path(path))
        return NF_FAIL(error, NF_ERROR_ARGUMENT,
                       "%s: a world is a " NF_NFW_EXTENSION " file; end the name so", path);
    return nf_output_plan(output, path, error);
}

bool nf_nfw_save(const nf_field *field, const nf_nfw_bake *bakes, size_t bake_count,
                 nf_output *output, const nf_host *host, nf_error *error)
{
    bool whole = nf_output_open(output, error) &&
                 nf_nfw_write(field, bakes, bake_count, output, host, error) &&
                 nf_host_continues(host, error);
    return nf_outputs_finish(output, 1, whole, error);
}

bool nf_save_world(const nf_field *field, const char *path, const nf_host *host, nf_error *error)
{
    if (!nf_field_world(field) && !nf_field_bricks(field))
        return NF_FAIL(error, NF_ERROR_ARGUMENT,
                       "the field is neither a world nor a sparse volume; bake it into one first");
    nf_output output;
    return nf_nfw_plan(&output, path, error) &&
           nf_nfw_save(field, NULL, 0, &output, nf_host_or_default(host), error);
}
