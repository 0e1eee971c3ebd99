// Atlases through the API: what the command cannot show.
#include "../core/ledger.h"
#include "font_support.h"
#include "io/font/kerning.h"

#include <hb.h>

/// From a charset file to an atlas of several pages, and on to strings from that and the font.
static bool do_everything(nf_host host, bool *saved, nf_error *error)
{
    nf_charset *set = nf_charset_create(&host, error);
    nf_atlas_variant variant = {
        .sources = &(nf_atlas_source){.path = DEJAVU}, .source_count = 1, .characters = set};
    nf_atlas_options options = nf_atlas_defaults(NF_ATLAS_BMFONT_XML);
    options.size = 12;
    options.page_size[0] = options.page_size[1] = 20;
    options.host = host;
    nf_atlas *atlas = set && nf_charset_add_file(set, "set.txt", error)
                          ? nf_atlas_create(&variant, 1, &options, error)
                          : NULL;
    *saved = atlas && nf_atlas_save(atlas, &(nf_atlas_files){.image = "a.png", .json_beside = true},
                                    NULL, &host, error);
    nf_atlas_free(atlas);
    nf_charset_free(set);
    bool done = *saved;
    for (int i = 0; done && i < 2; i++) {
        nf_field *field = nf_load_string(i ? DEJAVU : "a.json", "AV",
                                         &(nf_string_options){.font.host = host}, error);
        done = field != NULL;
        nf_field_free(field);
    }
    return done;
}

static void fail_each_in_turn(nf_status status)
{
    nf_font_free(open_font(DEJAVU, 0));
    write_file("set.txt",
               "\xFF\xFE"
               "A\0V\0",
               6);
    for (int turn = 0;; turn++) {
        ledger memory = {status == NF_ERROR_MEMORY ? turn : -1, 0};
        ledger polls = {status == NF_ERROR_MEMORY ? -1 : turn, 0};
        nf_host host = {.threads = 1,
                        .allocator = {ledger_allocate, ledger_release, &memory},
                        .cancelled = ledger_cancelled,
                        .user = &polls};
        nf_error error = {0};
        bool saved, done = do_everything(host, &saved, &error);
        assert_int_equal(memory.live, 0);
        assert_int_equal(count_files(), saved ? 5 : 1);
        if (done) {
            assert_true(turn > 10 && (memory.until_failure >= 0 || polls.until_failure >= 0));
            return;
        }
        assert_int_equal(error.status, status);
        static const char *const files[] = {"a.png", "a.page1.png", "a.json", "a.xml"};
        for (size_t i = 0; saved && i < COUNT_OF(files); i++)
            assert_int_equal(unlink(files[i]), 0);
    }
}

static void each_allocation_may_fail(void **state)
{
    (void)state;
    fail_each_in_turn(NF_ERROR_MEMORY);
}

static void it_may_be_cancelled_at_any_time(void **state)
{
    (void)state;
    fail_each_in_turn(NF_ERROR_CANCELLED);
}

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
        FOLDER_TEST(each_allocation_may_fail),
        FOLDER_TEST(it_may_be_cancelled_at_any_time),
        cmocka_unit_test(tiles_are_the_same_whenever_they_are_baked),
        cmocka_unit_test(damaged_kerning_tables_are_read_within_their_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
