// One texture into which glyphs are baked as they are first asked for.
#include "base/error.h"
#include "text/font.h"
#include "text/shelves.h"
#include "text/tile.h"

#include <nearfield/glyph_cache.h>
#include <string.h>

enum {
    ARENA_HEADER = 256, // More than an arena adds to a request.
    MOST_CHANGES = 32,
    SIDE_STEP = 4, // Rows of any texel size are then aligned as OpenGL expects by default.
};

/// What a slot holds.
typedef struct entry {
    const nf_font *font; ///< NULL: no glyph starts in it.
    uint32_t glyph;
    uint32_t chain; ///< The next slot in its bucket.
    float corner[2];
    uint16_t size[2];
} entry;

struct nf_glyph_cache {
    nf_glyph_cache_info info;
    nf_glyph_style style;
    nf_isa isa;
    nf_arena scratch;
    const nf_font **fonts;
    size_t font_count;

    nf_shelves shelves;
    entry *entries;    ///< For each span.
    uint32_t *buckets; ///< As many. Each is its first slot, or 0.
    size_t capacity;
    uint64_t clock, frame_start; ///< The clock counts uses.

    unsigned char *texels;
    nf_texture_area changes[MOST_CHANGES];
    size_t change_count;
};

nf_glyph_cache_options nf_glyph_cache_defaults(void)
{
    return (nf_glyph_cache_options){.style = nf_glyph_style_defaults(), .budget = 4 << 20};
}

static uint32_t *bucket_of(const nf_glyph_cache *cache, const nf_font *font, uint32_t glyph)
{
    uint64_t hash = (((uintptr_t)font << 12) + glyph) * 0x9E3779B97F4A7C15u >> 32;
    return &cache->buckets[hash * cache->capacity >> 32];
}

static void evict(void *user, uint32_t slot)
{
    nf_glyph_cache *cache = user;
    entry *old = &cache->entries[slot];
    if (!old->font)
        return;
    uint32_t *link = bucket_of(cache, old->font, old->glyph);
    while (*link != slot)
        link = &cache->entries[*link].chain;
    *link = old->chain;
    old->font = NULL;
    cache->info.glyphs--;
    cache->info.evictions++;
}

static void set_size(nf_glyph_cache *cache, int width, int height)
{
    const int size[2] = {width, height};
    const double usual[2] = {0.5, 0.75}; // In ems: few tiles are smaller.
    for (int axis = 0; axis < 2; axis++) {
        cache->info.size[axis] = cache->shelves.size[axis] = size[axis];
        cache->shelves.least[axis] = (int)nf_clamp(usual[axis] * cache->style.size, 4, size[axis]);
    }
    cache->capacity = nf_shelves_spans(&cache->shelves);
}

static size_t texture_bytes(const nf_glyph_cache_info *info)
{
    return (size_t)info->size[0] * (size_t)info->size[1] * (size_t)info->channels;
}

/// The room to bake in, for a dense ideograph or a tile that is an em and a quarter across. A fit's
/// rules grow with the tile's side, and the rest of it with the area.
static size_t baking_bytes(const nf_glyph_cache *cache)
{
    size_t side =
        (size_t)nf_min(1.25 * cache->style.size + cache->style.range + 2, NF_BLOCK_SIDE_2D);
    return (600 << 10) + side * (cache->info.channels > 1 ? (6 << 10) + 112 * side : 16 * side);
}

static size_t all_bytes(const nf_glyph_cache *cache)
{
    return sizeof *cache + cache->font_count * sizeof(const nf_font *) + baking_bytes(cache) +
           cache->capacity * (sizeof(nf_shelf_span) + sizeof(entry) + sizeof(uint32_t)) +
           texture_bytes(&cache->info);
}

static bool choose_size(nf_glyph_cache *cache, const nf_glyph_cache_options *options,
                        nf_error *error)
{
    const int *size = options->size;
    if (size[0] != 0 || size[1] != 0) {
        if (nf_min_int(size[0], size[1]) < SIDE_STEP ||
            nf_max_int(size[0], size[1]) > NF_MAX_CACHE_SIDE)
            return NF_FAIL(error, NF_ERROR_ARGUMENT, "a cache's sides must be from %d to %d texels",
                           SIDE_STEP, NF_MAX_CACHE_SIDE);
        set_size(cache, size[0], size[1]);
        return true;
    }
    int least = (int)nf_min(2 * (cache->style.size + cache->style.range), NF_MAX_CACHE_SIDE);
    int side = (int)nf_min(sqrt((double)options->budget / cache->info.channels), NF_MAX_CACHE_SIDE);
    for (side -= side % SIDE_STEP; side >= nf_max_int(least, SIDE_STEP); side -= SIDE_STEP) {
        set_size(cache, side, side);
        if (all_bytes(cache) <= options->budget)
            return true;
    }
    set_size(cache, least + SIDE_STEP, least + SIDE_STEP);
    return NF_FAIL(error, NF_ERROR_ARGUMENT,
                   "a budget of %zu bytes is too small for glyphs of this size; give at least %zu",
                   options->budget, all_bytes(cache));
}

static bool allocate_tables(nf_glyph_cache *cache, nf_error *error)
{
    const nf_allocator *from = &cache->scratch.allocator;
    size_t count = cache->capacity;
    if (!(cache->fonts = nf_allocate(from, cache->font_count, sizeof(const nf_font *), error)) ||
        !(cache->shelves.spans = nf_allocate(from, count, sizeof *cache->shelves.spans, error)) ||
        !(cache->entries = nf_allocate(from, count, sizeof *cache->entries, error)) ||
        !(cache->buckets = nf_allocate(from, count, sizeof *cache->buckets, error)) ||
        !(cache->texels = nf_allocate(from, texture_bytes(&cache->info), 1, error)))
        return false;
    // As one chunk, so that none of it is lost between several.
    cache->scratch.error = error;
    if (!nf_arena_take(&cache->scratch, baking_bytes(cache) - ARENA_HEADER, 1))
        return false;
    nf_arena_reset(&cache->scratch, baking_bytes(cache));
    memset(cache->entries, 0, count * sizeof *cache->entries);
    memset(cache->buckets, 0, count * sizeof *cache->buckets);
    cache->info.texels = memset(cache->texels, 0, texture_bytes(&cache->info));
    return true;
}

nf_glyph_cache *nf_glyph_cache_create(const nf_font *const *fonts, size_t count,
                                      const nf_glyph_cache_options *options, nf_error *error)
{
    nf_glyph_cache_options chosen = options ? *options : nf_glyph_cache_defaults();
    nf_glyph_cache planned = {.info.channels = nf_distance_type_channels(chosen.style.type),
                              .style = chosen.style,
                              .scratch.allocator = chosen.host.allocator,
                              .font_count = count,
                              .shelves.evict = evict,
                              .frame_start = 1};
    if (!nf_fonts_check(fonts, count, error) || !nf_glyph_style_check(&chosen.style, error) ||
        !choose_size(&planned, &chosen, error) || !nf_isa_choose(&planned.isa, error))
        return NULL;
    nf_glyph_cache *cache = nf_allocate(&chosen.host.allocator, 1, sizeof *cache, error);
    if (!cache)
        return NULL;
    *cache = planned;
    if (!allocate_tables(cache, error)) {
        nf_glyph_cache_free(cache);
        return NULL;
    }
    memcpy(cache->fonts, fonts, count * sizeof(const nf_font *));
    cache->shelves.user = cache;
    nf_shelves_start(&cache->shelves);
    return cache;
}

void nf_glyph_cache_free(nf_glyph_cache *cache)
{
    if (!cache)
        return;
    nf_allocator allocator = cache->scratch.allocator;
    nf_arena_clear(&cache->scratch);
    nf_release(&allocator, cache->texels);
    nf_release(&allocator, cache->buckets);
    nf_release(&allocator, cache->entries);
    nf_release(&allocator, cache->shelves.spans);
    nf_release(&allocator, cache->fonts);
    nf_release(&allocator, cache);
}

static nf_texture_area area_of(const nf_glyph_cache *cache, uint32_t slot)
{
    const nf_shelf_span *spans = cache->shelves.spans;
    const uint16_t *size = cache->entries[slot].size;
    return (nf_texture_area){spans[slot].start, spans[spans[slot].link].start, size[0], size[1]};
}

static nf_texture_area around(nf_texture_area a, nf_texture_area b)
{
    int x = nf_min_int(a.x, b.x), y = nf_min_int(a.y, b.y);
    return (nf_texture_area){x, y, nf_max_int(a.x + a.width, b.x + b.width) - x,
                             nf_max_int(a.y + a.height, b.y + b.height) - y};
}

/// Joins the area to another, if that adds few texels to the upload or the list is full.
static void note_change(nf_glyph_cache *cache, nf_texture_area area)
{
    nf_texture_area *best = NULL;
    int least = cache->change_count < MOST_CHANGES ? 2 * area.width * area.height : INT32_MAX;
    for (nf_texture_area *old = cache->changes; old < cache->changes + cache->change_count; old++) {
        nf_texture_area both = around(*old, area);
        int growth = both.width * both.height - old->width * old->height;
        best = growth < least ? old : best;
        least = nf_min_int(growth, least);
    }
    if (best)
        *best = around(*best, area);
    else
        cache->changes[cache->change_count++] = area;
}

/// Returns 0 on failure.
static uint32_t find_room(nf_glyph_cache *cache, const nf_tile *tile, nf_error *error)
{
    const int *size = cache->info.size;
    if (tile->size[0] > size[0] || tile->size[1] > size[1]) {
        nf_error_set(error, NF_ERROR_ARGUMENT,
                     "a glyph of %d x %d texels is larger than the cache's texture of %d x %d; "
                     "raise the budget or lower the size",
                     tile->size[0], tile->size[1], size[0], size[1]);
        return 0;
    }
    uint32_t slot =
        nf_shelves_take(&cache->shelves, tile->size, cache->frame_start, ++cache->clock);
    if (!slot)
        nf_error_set(error, NF_ERROR_LIMIT,
                     "the glyphs of this frame fill the cache; draw them and start the next "
                     "frame, or raise the budget");
    return slot;
}

static bool serves(const nf_glyph_cache *cache, const nf_font *font, nf_error *error)
{
    for (size_t i = 0; i < cache->font_count; i++)
        if (cache->fonts[i] == font)
            return true;
    return NF_FAIL(error, NF_ERROR_ARGUMENT, "the font is not one that the cache was made with");
}

/// Returns the glyph's slot, or 0 on failure. A blank glyph gets one too, to be a hit next time.
static uint32_t bake(nf_glyph_cache *cache, const nf_font *font, uint32_t glyph, nf_error *error)
{
    nf_tile tile;
    if (!serves(cache, font, error) ||
        !nf_tile_of_glyph(&tile, font, glyph, &cache->style, cache->isa, &cache->scratch))
        return 0;
    uint32_t slot = find_room(cache, &tile, error);
    if (!slot)
        return 0;
    entry *held = &cache->entries[slot];
    *held = (entry){.corner = {(float)tile.corner[0], (float)tile.corner[1]},
                    .size = {(uint16_t)tile.size[0], (uint16_t)tile.size[1]}};
    nf_texture_area area = area_of(cache, slot);
    size_t channels = (size_t)cache->info.channels, stride = (size_t)cache->info.size[0] * channels;
    unsigned char *texels = cache->texels + (size_t)area.y * stride + (size_t)area.x * channels;
    if (!nf_tile_bake(&tile, &cache->style, cache->isa, texels, stride, &cache->scratch))
        return 0;
    if (tile.field)
        note_change(cache, area);
    uint32_t *bucket = bucket_of(cache, font, glyph);
    held->font = font;
    held->glyph = glyph;
    held->chain = *bucket;
    cache->info.glyphs++;
    cache->info.misses++;
    return *bucket = slot;
}

/// A quad runs between the centres of its tile's outermost texels, so filtering stays within them.
static nf_glyph_quad quad_of(const nf_glyph_cache *cache, uint32_t slot)
{
    nf_texture_area area = area_of(cache, slot);
    if (area.width == 0)
        return (nf_glyph_quad){0};
    const float *corner = cache->entries[slot].corner, em = (float)cache->style.size;
    float width = (float)cache->info.size[0], height = (float)cache->info.size[1];
    return (nf_glyph_quad){.left = (corner[0] + 0.5f) / em,
                           .bottom = (corner[1] + 0.5f) / em,
                           .right = (corner[0] + (float)area.width - 0.5f) / em,
                           .top = (corner[1] + (float)area.height - 0.5f) / em,
                           .u_left = ((float)area.x + 0.5f) / width,
                           .v_bottom = ((float)(area.y + area.height) - 0.5f) / height,
                           .u_right = ((float)(area.x + area.width) - 0.5f) / width,
                           .v_top = ((float)area.y + 0.5f) / height};
}

bool nf_glyph_cache_get(nf_glyph_cache *cache, const nf_font *font, uint32_t glyph,
                        nf_glyph_quad *quad, nf_error *error)
{
    uint32_t slot = *bucket_of(cache, font, glyph);
    while (slot && (cache->entries[slot].glyph != glyph || cache->entries[slot].font != font))
        slot = cache->entries[slot].chain;
    if (slot) {
        nf_shelves_touch(&cache->shelves, slot, ++cache->clock);
        cache->info.hits++;
    } else {
        cache->scratch.error = error;
        slot = bake(cache, font, glyph, error);
        nf_arena_reset(&cache->scratch, baking_bytes(cache));
    }
    if (slot)
        *quad = quad_of(cache, slot);
    return slot != 0;
}

bool nf_glyph_cache_quads(nf_glyph_cache *cache, const nf_placed_glyph *glyphs, size_t count,
                          nf_glyph_quad *quads, nf_error *error)
{
    for (size_t i = 0; i < count; i++) {
        nf_glyph_quad *quad = &quads[i];
        if (!nf_glyph_cache_get(cache, glyphs[i].font, glyphs[i].glyph, quad, error))
            return false;
        if (quad->left == quad->right)
            continue;
        quad->left += glyphs[i].x;
        quad->right += glyphs[i].x;
        quad->bottom += glyphs[i].y;
        quad->top += glyphs[i].y;
    }
    return true;
}

void nf_glyph_cache_next_frame(nf_glyph_cache *cache)
{
    cache->frame_start = cache->clock + 1;
}

const nf_texture_area *nf_glyph_cache_changes(nf_glyph_cache *cache, size_t *count)
{
    *count = cache->change_count;
    cache->change_count = 0;
    return cache->changes;
}

const nf_glyph_cache_info *nf_glyph_cache_describe(const nf_glyph_cache *cache)
{
    return &cache->info;
}
