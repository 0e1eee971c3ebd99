#include "cache_stream.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { FRAME = 100, CHANNELS = 3, HEADER = 64 };

typedef struct ledger {
    size_t calls, held, peak;
} ledger;

typedef struct streaming {
    const nf_font *font;
    const nf_atlas_info *atlas;
    uint8_t *pages;    ///< The atlas's, one after another.
    uint8_t *uploaded; ///< The cache's texture, as its changes alone have made it.
    nf_glyph_cache *cache;
    ledger memory;
    stream_report *report;
} streaming;

static void *allocate(void *user, size_t size, size_t alignment)
{
    ledger *memory = user;
    size_t *block = aligned_alloc(alignment, (size / HEADER + 2) * HEADER);
    if (!block)
        return NULL;
    memory->calls++;
    memory->held += *block = size;
    memory->peak = memory->held > memory->peak ? memory->held : memory->peak;
    return (char *)block + HEADER;
}

static void release(void *user, void *memory)
{
    size_t *block = (size_t *)((char *)memory - HEADER);
    ((ledger *)user)->held -= *block;
    free(block);
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void upload(const streaming *work)
{
    const nf_glyph_cache_info *info = nf_glyph_cache_describe(work->cache);
    size_t count;
    const nf_texture_area *areas = nf_glyph_cache_changes(work->cache, &count);
    for (const nf_texture_area *area = areas; area < areas + count; area++) {
        for (size_t y = area->y; y < (size_t)area->y + area->height; y++) {
            size_t at = (y * info->size[0] + area->x) * CHANNELS;
            memcpy(work->uploaded + at, info->texels + at, (size_t)area->width * CHANNELS);
        }
    }
}

static bool is_like(const streaming *work, nf_glyph_quad quad, const nf_atlas_glyph *glyph)
{
    const int *size = nf_glyph_cache_describe(work->cache)->size;
    const nf_picture_info *page = &work->atlas->page;
    const float low[2] = {quad.left, quad.bottom}, high[2] = {quad.right, quad.top};
    bool like = true;
    for (int axis = 0; axis < 2; axis++)
        like &= fabs(low[axis] * work->atlas->size - 0.5 - glyph->corner[axis]) < 1e-4 &&
                fabs((high[axis] - low[axis]) * work->atlas->size + 1 - glyph->size[axis]) < 1e-4;
    size_t left = (size_t)(quad.u_left * (float)size[0]),
           top = (size_t)(quad.v_top * (float)size[1]);
    for (size_t y = 0; like && y < (size_t)glyph->size[1]; y++) {
        size_t row = (size_t)glyph->page * page->height + glyph->at[1] + y;
        like = memcmp(work->uploaded + ((top + y) * size[0] + left) * CHANNELS,
                      work->pages + (row * page->width + glyph->at[0]) * CHANNELS,
                      (size_t)glyph->size[0] * CHANNELS) == 0;
    }
    return like;
}

static bool draw_frame(streaming *work, const nf_atlas_glyph *glyphs, size_t count, nf_error *error)
{
    nf_placed_glyph placed[FRAME];
    nf_glyph_quad quads[FRAME];
    for (size_t i = 0; i < count; i++)
        placed[i] =
            (nf_placed_glyph){work->font, nf_font_glyph(work->font, glyphs[i].code), 0, 0, 0};
    double start = now();
    if (!nf_glyph_cache_quads(work->cache, placed, count, quads, error))
        return false;
    double baked = now();
    size_t calls = work->memory.calls;
    if (!nf_glyph_cache_quads(work->cache, placed, count, quads, error))
        return false;
    work->report->hit_seconds += (now() - baked) / (double)work->report->glyphs;
    work->report->miss_seconds += (baked - start) / (double)work->report->glyphs;
    work->report->hit_allocations += work->memory.calls - calls;
    upload(work);
    for (size_t i = 0; i < count; i++)
        work->report->unlike_atlas += !is_like(work, quads[i], &glyphs[i]);
    nf_glyph_cache_next_frame(work->cache);
    return true;
}

static bool stream(streaming *work, const nf_atlas *atlas, nf_error *error)
{
    const nf_glyph_cache_info *info = nf_glyph_cache_describe(work->cache);
    const nf_atlas_table *table = work->atlas->tables;
    size_t page_bytes = nf_picture_bytes(&work->atlas->page), count = table->glyph_count;
    work->pages = malloc(page_bytes * (size_t)work->atlas->page_count);
    work->uploaded = calloc((size_t)info->size[0] * (size_t)info->size[1], CHANNELS);
    *work->report = (stream_report){.glyphs = count};
    bool done = work->pages && work->uploaded;
    for (int i = 0; done && i < work->atlas->page_count; i++)
        done = nf_atlas_page(atlas, i, work->pages + page_bytes * (size_t)i, NULL, error);
    size_t frame = work->atlas->size > 32 ? FRAME / 10 : FRAME;
    for (size_t i = 0; done && i < count; i += frame)
        done = draw_frame(work, table->glyphs + i, count - i < frame ? count - i : frame, error);
    work->report->evictions = info->evictions;
    work->report->peak_bytes = work->memory.peak;
    free(work->pages);
    free(work->uploaded);
    return done;
}

bool stream_through_cache(const nf_font *font, double size, uint32_t first, uint32_t last,
                          stream_report *report, nf_error *error)
{
    nf_charset *set = nf_charset_create(NULL, error);
    nf_atlas_variant variant = {&(nf_atlas_source){.font = font}, 1, .characters = set};
    nf_atlas_options offline = nf_atlas_defaults(NF_ATLAS_PLAIN);
    offline.size = size;
    nf_atlas *atlas = set && nf_charset_add_range(set, first, last, error)
                          ? nf_atlas_create(&variant, 1, &offline, error)
                          : NULL;
    streaming work = {font, atlas ? nf_atlas_describe(atlas) : NULL, .report = report};
    nf_glyph_cache_options options = nf_glyph_cache_defaults();
    options.style.size = size;
    options.host.allocator = (nf_allocator){allocate, release, &work.memory};
    work.cache = atlas ? nf_glyph_cache_create(&font, 1, &options, error) : NULL;
    bool done = work.cache && stream(&work, atlas, error);
    nf_glyph_cache_free(work.cache);
    nf_atlas_free(atlas);
    nf_charset_free(set);
    return done;
}
