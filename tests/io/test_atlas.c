// Atlases through the API: what the command cannot show.
#include "font_support.h"
#include "io/font/kerning.h"

#include <hb.h>

/// An atlas that grows bakes its tiles page by page, and the other as it measures them.
static void tiles_are_the_same_whenever_they_are_baked(void **state)
{
    (void)state;
    nf_font *font = open_font(DEJAVU, 0);
    nf_atlas_variant variant = {.sources = &(nf_atlas_source){.font = font}, .source_count = 1};
    nf_atlas_options options = nf_atlas_defaults(NF_ATLAS_PLAIN);
    options.page_size[0] = options.page_size[1] = 256;
    options.shape = NF_PAGE_FIXED;
    static uint8_t pages[2][256 * 256 * 3];
    for (int i = 0; i < 2; i++) {
        options.grows = i == 0;
        nf_atlas *atlas = nf_atlas_create(&variant, 1, &options, NULL);
        assert_non_null(atlas);
        options.size = nf_atlas_describe(atlas)->size;
        assert_true(options.size > 32);
        assert_true(nf_atlas_page(atlas, 0, pages[i], NULL, NULL));
        assert_false(nf_atlas_page(atlas, 1, pages[i], NULL, NULL));
        nf_atlas_free(atlas);
    }
    assert_memory_equal(pages[0], pages[1], sizeof pages[0]);
    nf_font_free(font);
}

static size_t count_pairs(const uint8_t *table, size_t size, bool is_gpos)
{
    enum { COUNT = 300 };
    uint16_t glyphs[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        glyphs[i] = (uint16_t)i;
    nf_arena scratch = {0};
    nf_pair_search search = {glyphs, COUNT, (uint64_t *[COUNT]){0}, .scratch = &scratch};
    bool needs_context;
    for (unsigned lookup = 0; is_gpos && lookup < 20; lookup++)
        assert_true(nf_mark_lookup(&search, (nf_font_bytes){table, size}, lookup, &needs_context));
    assert_true(is_gpos || nf_mark_kern_table(&search, (nf_font_bytes){table, size}));
    nf_arena_clear(&scratch);
    return search.pairs;
}

/// Each copy is of its exact size, so that the sanitizers see a read past it.
static void damaged_kerning_tables_are_read_within_their_bounds(void **state)
{
    (void)state;
    nf_font_free(open_font(DEJAVU, 0));
    hb_blob_t *file = hb_blob_create_from_file(DEJAVU);
    hb_face_t *face = hb_face_create(file, 0);
    uint32_t seed = 1;
    for (int is_gpos = 0; is_gpos < 2; is_gpos++) {
        hb_blob_t *blob =
            hb_face_reference_table(face, hb_tag_from_string(is_gpos ? "GPOS" : "kern", 4));
        unsigned whole;
        const uint8_t *table = (const uint8_t *)hb_blob_get_data(blob, &whole);
        assert_in_range(count_pairs(table, whole, is_gpos), 1000, 3000);
        for (size_t size = 1; size < whole; size += 1 + size / 30) {
            uint8_t *copy = memcpy(malloc(size), table, size);
            for (size_t i = 0; i < size / 100; i++, seed = seed * 1664525 + 1013904223)
                copy[(seed >> 8) % size] = (uint8_t)(seed >> 24);
            count_pairs(copy, size, is_gpos);
            free(copy);
        }
        hb_blob_destroy(blob);
    }
    hb_face_destroy(face);
    hb_blob_destroy(file);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tiles_are_the_same_whenever_they_are_baked),
        cmocka_unit_test(damaged_kerning_tables_are_read_within_their_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
