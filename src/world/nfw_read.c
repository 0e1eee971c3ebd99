// Reading a .nfw file: every checksum first, then its records, then its arrays on all threads.
#include "base/error.h"
#include "field/space.h"
#include "world/nfw.h"

#include <inttypes.h>

#define ADVICE "; copy or write it again"

/// Zstandard's best: a block of 128 kB in 4 bytes.
enum { BEST_RATIO = 32768 };

typedef struct chunk {
    nf_nfw_chunk record;
    const char *stored;
    void *to; ///< For a volume's arrays: where it goes, and how many bricks the volume has.
    int bricks;
} chunk;

typedef struct reader {
    nf_decompressor decompressor;
    nf_arena *store;
    nf_error *error;
    nf_list chunks; ///< Those that must be understood.
    size_t next;
    chunk bakes; ///< Zeros if there is none.
} reader;

static bool fail_as_damaged(nf_error *error, const char *cause)
{
    return NF_FAIL(error, NF_ERROR_INPUT, "the file is damaged: %s" ADVICE, cause);
}

static bool check_header(const char *bytes, size_t size, nf_nfw_header *header, nf_error *error)
{
    if (size > 0 && memcmp(bytes, NF_NFW_MAGIC, nf_min_size(size, sizeof header->magic)) != 0)
        return NF_FAIL(error, NF_ERROR_INPUT,
                       "it does not start as a .nfw file does: it is another kind of file, or is "
                       "damaged, as by a copy in text mode");
    if (size < sizeof *header)
        return NF_FAIL(error, NF_ERROR_INPUT, "the file is cut off within its header" ADVICE);
    memcpy(header, bytes, sizeof *header);
    bool is_intact = nf_nfw_header_checksum(header) == header->checksum;
    if (header->version > NF_WORLD_FILE_VERSION)
        return NF_FAIL(error, NF_ERROR_INPUT,
                       "the file is of version %" PRIu32 "%s, and this release reads up to %d; "
                       "use a newer Nearfield, or write it again",
                       header->version, is_intact ? "" : " or is damaged", NF_WORLD_FILE_VERSION);
    if (!is_intact || header->version == 0)
        return fail_as_damaged(error, "its header does not match its checksum");
    if (size < header->file_size)
        return NF_FAIL(error, NF_ERROR_INPUT,
                       "the file is cut off: it has %zu of its %" PRIu64 " bytes" ADVICE, size,
                       header->file_size);
    return size == header->file_size || fail_as_damaged(error, "bytes were added to it");
}

static bool has_tag(const chunk *given, const char *tag)
{
    return memcmp(given->record.tag, tag, sizeof given->record.tag) == 0;
}

static bool is_known(const chunk *given)
{
    static const char *const tags[] = {"WRLD", "VOLM", "TABL", "CLEA", "BRIK", "INST", "bake"};
    for (size_t i = 0; i < sizeof tags / sizeof *tags; i++)
        if (has_tag(given, tags[i]))
            return given->record.codec <= NF_NFW_ZSTD;
    return false;
}

static bool list_chunk(reader *self, const chunk *found)
{
    const nf_nfw_chunk *record = &found->record;
    if (!is_known(found))
        return (record->tag[0] >= 'a' && record->tag[0] <= 'z') ||
               NF_FAIL(self->error, NF_ERROR_INPUT,
                       "the file has a kind of chunk that this release does not know; use a newer "
                       "Nearfield, or write it again");
    if (record->codec == NF_NFW_STORED ? record->size != record->stored_size
                                       : record->size / BEST_RATIO > record->stored_size)
        return fail_as_damaged(self->error, "a chunk has too few bytes for its size");
    if (has_tag(found, "bake"))
        self->bakes = *found;
    else
        NF_PUSH(&self->chunks, found);
    return !self->chunks.failed;
}

static bool list_chunks(reader *self, const char *bytes, size_t size, uint64_t checksum)
{
    for (size_t at = sizeof(nf_nfw_header); at < size;) {
        chunk found = {0};
        bool fits = size - at >= sizeof found.record;
        if (fits)
            memcpy(&found.record, bytes + at, sizeof found.record);
        if (!fits || found.record.stored_size > size - at - sizeof found.record ||
            nf_nfw_chunk_checksum(bytes + at, found.record.stored_size, checksum) !=
                found.record.checksum)
            return NF_FAIL(self->error, NF_ERROR_INPUT,
                           "the file is damaged: the chunk at byte %zu does not match its "
                           "checksum" ADVICE,
                           at);
        checksum = found.record.checksum;
        found.stored = bytes + at + sizeof found.record;
        at += sizeof found.record + found.record.stored_size;
        if (!list_chunk(self, &found))
            return false;
    }
    return true;
}

static bool unpack(const reader *self, const chunk *from, void *to, nf_error *error)
{
    if (from->record.codec == NF_NFW_STORED) {
        memcpy(to, from->stored, from->record.size);
        return true;
    }
    nf_error cause;
    fail_as_damaged(&cause, "a chunk does not decompress");
    bool done =
        self->decompressor.decompress(self->decompressor.user, from->stored,
                                      from->record.stored_size, to, from->record.size, &cause);
    if (!done && error)
        *error = cause;
    return done;
}

/// The next chunk, which must have this tag and a size from `least` to `most`. Else NULL.
static chunk *expect(reader *self, const char *tag, size_t least, size_t most)
{
    chunk *next = self->next < self->chunks.count ? (chunk *)self->chunks.items + self->next : NULL;
    if (!next || !has_tag(next, tag) || next->record.size < least || next->record.size > most) {
        nf_error_set(self->error, NF_ERROR_INPUT,
                     "the file is damaged: a %s chunk is missing or of the wrong size" ADVICE, tag);
        return NULL;
    }
    self->next++;
    return next;
}

static bool read_record(reader *self, const char *tag, void *to, size_t size)
{
    const chunk *from = expect(self, tag, size, size);
    return from && unpack(self, from, to, self->error);
}

/// For a value that a check of arguments refused.
static bool blame_file(nf_error *error)
{
    if (error && (error->status == NF_ERROR_ARGUMENT || error->status == NF_ERROR_LIMIT)) {
        error->status = NF_ERROR_INPUT;
        nf_error_locate(error, "the file is damaged");
    }
    return false;
}

static nf_space space_of(const nf_nfw_space *record)
{
    return (nf_space){{record->axes[0], record->axes[1], record->axes[2]}, record->unit};
}

static bool read_info(reader *self, nf_bricks_info *info)
{
    nf_nfw_volume record;
    if (!read_record(self, "VOLM", &record, sizeof record))
        return false;
    *info = (nf_bricks_info){.space = space_of(&record.space),
                             .voxel = record.voxel,
                             .brick_count = record.bricks,
                             .band = record.band,
                             .margin = record.margin};
    for (int axis = 0; axis < 3; axis++) {
        info->layout.size[axis] = record.size[axis];
        info->layout.bounds.min[axis] = record.min[axis];
        info->layout.bounds.max[axis] = record.max[axis];
    }
    if (record.bricks < 0 || record.bricks > NF_MAX_BRICKS)
        return fail_as_damaged(self->error, "a volume has more bricks than the limit");
    return nf_bricks_complete_info(info, self->error) || blame_file(self->error);
}

/// Makes a volume, once its chunks are known to fill it, and tells them where they go.
static nf_field *start_volume(reader *self)
{
    nf_bricks_info info;
    if (!read_info(self, &info))
        return NULL;
    size_t table_size = nf_bricks_cell_count(&info) * sizeof(int32_t);
    size_t clearance_size = nf_bricks_corner_count(&info) * sizeof(int16_t);
    chunk *table = expect(self, "TABL", table_size, table_size);
    if (!table || !expect(self, "CLEA", clearance_size, clearance_size))
        return NULL;
    size_t texel_size = (size_t)info.brick_count * NF_BRICK_BYTES;
    for (size_t left = texel_size; left > 0;) {
        const chunk *bricks = expect(self, "BRIK", NF_BRICK_BYTES, left);
        if (!bricks || (bricks->record.size % NF_BRICK_BYTES != 0 &&
                        !fail_as_damaged(self->error, "a chunk ends within a brick")))
            return NULL;
        left -= bricks->record.size;
    }
    nf_bricks_room room;
    nf_bricks *volume = nf_bricks_allocate(&info, &room, &self->store->allocator, self->error);
    if (!volume)
        return NULL;
    table->to = room.table;
    table->bricks = info.brick_count;
    table[1].to = room.clearances;
    for (size_t done = 0, i = 2; done < texel_size; done += table[i++].record.size)
        table[i].to = room.texels + done;
    return &volume->field;
}

static bool unpack_array(void *data, size_t index, nf_arena *scratch)
{
    const reader *self = data;
    const chunk *from = (const chunk *)self->chunks.items + index;
    if (!from->to)
        return true;
    if (!unpack(self, from, from->to, scratch->error))
        return false;
    size_t size = from->record.size;
    if (has_tag(from, "TABL"))
        return nf_nfw_unfilter_table(from->to, size / sizeof(int32_t), from->bricks) ||
               fail_as_damaged(scratch->error, "a table names a brick that is not there");
    if (has_tag(from, "CLEA"))
        nf_nfw_unfilter_clearances(from->to, size / sizeof(int16_t));
    else
        nf_nfw_unfilter_bricks(from->to, size / NF_BRICK_BYTES);
    return true;
}

/// All of a chunk, in the store.
static void *unpack_list(reader *self, const chunk *from)
{
    void *items = from ? nf_arena_take(self->store, from->record.size, 1) : NULL;
    return items && unpack(self, from, items, self->error) ? items : NULL;
}

static bool read_heading(reader *self, nf_nfw_world *heading)
{
    if (!read_record(self, "WRLD", heading, sizeof *heading))
        return false;
    bool is_lone = heading->volumes == 1 && heading->instances == 0;
    if (heading->volumes > NF_MAX_VOLUMES || heading->volumes > self->chunks.count ||
        heading->instances > NF_MAX_INSTANCES ||
        !(heading->kind == NF_NFW_WORLD || (heading->kind == NF_NFW_LONE_VOLUME && is_lone)))
        return fail_as_damaged(self->error, "its counts make no sense");
    return nf_space_check(space_of(&heading->space), self->error) || blame_file(self->error);
}

static bool read_contents(reader *self, const nf_host *host, nf_nfw_contents *contents)
{
    const nf_nfw_world *heading = &contents->heading;
    if (!read_heading(self, &contents->heading))
        return false;
    contents->volumes =
        (nf_field **)nf_arena_take(self->store, heading->volumes, sizeof(nf_field *));
    if (!contents->volumes)
        return false;
    for (; contents->volume_count < heading->volumes; contents->volume_count++) {
        contents->volumes[contents->volume_count] = start_volume(self);
        if (!contents->volumes[contents->volume_count])
            return false;
    }
    size_t size = heading->instances * sizeof(nf_nfw_instance);
    contents->instances = unpack_list(self, expect(self, "INST", size, size));
    if (!contents->instances)
        return false;
    if (self->next < self->chunks.count)
        return fail_as_damaged(self->error, "it has more chunks than it says");
    return nf_parallel_for(host, NF_UNREPORTED, self->chunks.count, unpack_array, self,
                           self->error);
}

void nf_nfw_free_volumes(nf_nfw_contents *contents)
{
    while (contents->volume_count > 0)
        nf_field_free(contents->volumes[--contents->volume_count]);
}

static bool read_bakes(reader *self, nf_nfw_contents *contents)
{
    if (!self->bakes.stored)
        return true;
    contents->bakes = unpack_list(self, &self->bakes);
    contents->bake_count = self->bakes.record.size / sizeof(nf_nfw_bake);
    return contents->bakes != NULL;
}

bool nf_nfw_read(const void *bytes, size_t size, nf_decompressor decompressor, bool wants_bakes,
                 const nf_host *host, nf_arena *store, nf_nfw_contents *contents)
{
    *contents = (nf_nfw_contents){0};
    reader self = {decompressor, store, store->error, .chunks = NF_LIST(chunk, store)};
    nf_nfw_header header;
    if (check_header(bytes, size, &header, self.error) &&
        list_chunks(&self, bytes, size, header.checksum) && read_contents(&self, host, contents) &&
        (!wants_bakes || read_bakes(&self, contents)))
        return true;
    nf_nfw_free_volumes(contents);
    *contents = (nf_nfw_contents){0};
    return false;
}

/// Takes the volumes that it gets to.
static bool fill_world(nf_world *world, nf_nfw_contents *contents, nf_error *error)
{
    for (size_t i = 0; i < contents->volume_count; i++) {
        nf_field *volume = contents->volumes[i];
        contents->volumes[i] = NULL;
        if (nf_world_add_volume(world, volume, error) < 0)
            return false;
    }
    for (size_t i = 0; i < contents->heading.instances; i++) {
        nf_transform transform;
        memcpy(transform.rows, contents->instances[i].rows, sizeof transform.rows);
        if (nf_world_add(world, contents->instances[i].volume, &transform, error) < 0)
            return blame_file(error);
    }
    return nf_field_set_space(nf_world_field(world), space_of(&contents->heading.space), error);
}

static nf_field *make_field(nf_nfw_contents *contents, const nf_host *host, nf_error *error)
{
    if (contents->heading.kind == NF_NFW_LONE_VOLUME)
        return contents->volumes[--contents->volume_count];
    nf_world *world = nf_world_create(host, error);
    if (world && fill_world(world, contents, error))
        return nf_world_field(world);
    nf_world_free(world);
    return NULL;
}

nf_field *nf_read_world(const void *bytes, size_t size, nf_decompressor decompressor,
                        const nf_host *host, nf_error *error)
{
    if ((!bytes && size > 0) || !decompressor.decompress) {
        nf_error_set(error, NF_ERROR_ARGUMENT, "the bytes and the decompressor must not be NULL");
        return NULL;
    }
    host = nf_host_or_default(host);
    nf_arena store = {.allocator = host->allocator, .error = error};
    nf_nfw_contents contents;
    nf_field *field = nf_nfw_read(bytes, size, decompressor, false, host, &store, &contents)
                          ? make_field(&contents, host, error)
                          : NULL;
    nf_nfw_free_volumes(&contents);
    nf_arena_clear(&store);
    return field;
}
