// Opening font files, whole and damaged.
#include "font_support.h"
#include "glyph_oracle.h"
#include "io/buffer.h"

static void assert_font_refused(const char *path, nf_font_options options, nf_status status,
                                const char *cause)
{
    nf_error error;
    assert_null(nf_font_open(path, &options, &error));
    assert_error(&error, status, cause);
    assert_non_null(strstr(error.message, path));
}

static double area_of(const nf_font *font, uint32_t code_point)
{
    nf_field *field = nf_font_field(font, nf_font_glyph(font, code_point), NULL, NULL);
    nf_outline_info info;
    assert_true(nf_outline_describe(field, &info, NULL));
    nf_field_free(field);
    return info.area;
}

static void metrics_and_glyphs_are_freetypes(void **state)
{
    (void)state;
    nf_font *font = open_font(DEJAVU, 0);
    FT_Face face = oracle_open(DEJAVU, 0);
    const nf_font_info *info = nf_font_describe(font);
    assert_string_equal(info->family, face->family_name);
    assert_int_equal(info->glyph_count, face->num_glyphs);
    const double ours[] = {info->metrics.ascender, info->metrics.descender,
                           info->metrics.line_height, info->metrics.underline_y,
                           info->metrics.underline_thickness};
    const int theirs[] = {face->ascender, face->descender, face->height, face->underline_position,
                          face->underline_thickness};
    for (size_t i = 0; i < COUNT_OF(ours); i++)
        assert_int_equal(lround(ours[i] * info->units_per_em), theirs[i]);
    for (uint32_t code = 0; code < 0x20000; code += 7) {
        uint32_t glyph = nf_font_glyph(font, code);
        assert_int_equal(glyph, FT_Get_Char_Index(face, code));
        if (glyph && !FT_Load_Glyph(face, glyph, FT_LOAD_NO_SCALE))
            assert_int_equal(lround(nf_font_advance(font, glyph) * 2048), face->glyph->advance.x);
    }
    oracle_close(face);
    nf_font_free(font);
}

static void a_collection_gives_each_face(void **state)
{
    (void)state;
    nf_font_free(open_font(SANS_CJK, 0));
    nf_font *font = nf_font_open(SANS_CJK, &(nf_font_options){.face = 2}, NULL);
    assert_string_equal(nf_font_describe(font)->family, "Noto Sans CJK SC");
    assert_int_equal(nf_font_describe(font)->face_count, 10);
    nf_font_free(font);
    assert_font_refused(SANS_CJK, (nf_font_options){.face = 10}, NF_ERROR_ARGUMENT, "faces 0 to 9");
    assert_font_refused(DEJAVU, (nf_font_options){.face = 1}, NF_ERROR_ARGUMENT, "only face 0");
}

static nf_font_options with_axis(const nf_axis_setting *setting)
{
    return (nf_font_options){.axes = setting, .axis_count = 1};
}

static void axes_go_by_tag_or_name(void **state)
{
    (void)state;
    const char *path = SHARED_FONT("Outfit-VF.ttf"), *packed = SHARED_FONT("Outfit-VF.woff2");
    nf_font *thin = open_font(path, 0), *bold = open_font(path, 700);
    nf_font_options by_name = with_axis(&(nf_axis_setting){"WEIGHT", 700});
    nf_font *web = nf_font_open(packed, &by_name, NULL);
    assert_true(area_of(bold, 'A') > 3 * area_of(thin, 'A'));
    assert_true(area_of(bold, 'A') == area_of(web, 'A'));
    nf_axis_setting width = {"wdth", 100}, heavy = {"wght", 1000};
    assert_font_refused(path, with_axis(&width), NF_ERROR_ARGUMENT, "the font has wght (Weight)");
    assert_font_refused(path, with_axis(&heavy), NF_ERROR_ARGUMENT, "from 100 to 900");
    assert_font_refused(DEJAVU, with_axis(&heavy), NF_ERROR_ARGUMENT, "not a variable font");
    nf_font_options nearest = {.axes = (nf_axis_setting[]){width, heavy}, 2, true};
    nf_font *fallback = nf_font_open(path, &nearest, NULL);
    assert_true(nf_font_describe(fallback)->axes[0].value == 900);
    nf_font_free(fallback);
    nf_font_free(web);
    nf_font_free(bold);
    nf_font_free(thin);
}

static void put_number(char *to, size_t value)
{
    for (int i = 0; i < 4; i++)
        to[i] = (char)(value >> (24 - 8 * i));
}

/// With its tables stored as they are, which WOFF allows.
static file_bytes wrap_as_woff(file_bytes plain)
{
    if (!plain.data)
        abort();
    size_t tables = nf_read_unsigned(plain.data + 4, 2, true), unpacked = 12 + 16 * tables;
    file_bytes woff = {calloc(plain.size + 4096, 1), 44 + 20 * tables};
    for (size_t i = 0; i < tables; i++) {
        const char *from = plain.data + 12 + 16 * i;
        size_t length = nf_read_unsigned(from + 12, 4, true), padded = (length + 3) / 4 * 4;
        const size_t record[] = {nf_read_unsigned(from, 4, true), woff.size, length, length};
        for (size_t k = 0; k < COUNT_OF(record); k++)
            put_number(woff.data + 44 + 20 * i + 4 * k, record[k]);
        memcpy(woff.data + woff.size, plain.data + nf_read_unsigned(from + 8, 4, true), length);
        woff.size += padded;
        unpacked += padded;
    }
    const size_t header[] = {0x774F4646, 0x10000, woff.size, tables << 16, unpacked};
    for (size_t k = 0; k < COUNT_OF(header); k++)
        put_number(woff.data + 4 * k, header[k]);
    return woff;
}

static void a_font_opens_from_memory_but_not_if_cut_off(void **state)
{
    (void)state;
    nf_font *mapped = open_font(DEJAVU, 0);
    file_bytes files[2] = {read_file(DEJAVU)};
    files[1] = wrap_as_woff(files[0]);
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        nf_font *font = nf_font_open_memory(files[i].data, files[i].size, NULL, NULL);
        assert_true(area_of(font, 0xE9) == area_of(mapped, 0xE9));
        nf_font_free(font);
        for (size_t size = files[i].size - 8; size > 4; size = size * 2 / 3) {
            write_file("cut.ttf", files[i].data, size);
            assert_font_refused("cut.ttf", (nf_font_options){0}, NF_ERROR_INPUT, "is cut off");
        }
        free(files[i].data);
    }
    nf_font_free(mapped);
}

static void other_files_are_named_for_what_they_are(void **state)
{
    (void)state;
    static const char page[] = "<!DOCTYPE html><title>Not found</title>";
    static const char bdf[] = "STARTFONT 2.1\nFONT dot\nSIZE 8 75 75\nFONTBOUNDINGBOX 1 1 0 0\n"
                              "CHARS 1\nSTARTCHAR A\nENCODING 65\nSWIDTH 500 0\nDWIDTH 2 0\n"
                              "BBX 1 1 0 0\nBITMAP\n80\nENDCHAR\nENDFONT\n";
    nf_font_free(open_font(DEJAVU, 0));
    write_file("page.ttf", page, sizeof page - 1);
    write_file("dot.bdf", bdf, sizeof bdf - 1);
    file_bytes font = read_file(DEJAVU);
    size_t record = 12;
    while (memcmp(font.data + record, "glyf", 4) != 0)
        record += 16;
    put_number(font.data + record, 0x45424454); // EBDT
    write_file("strikes.ttf", font.data, font.size);
    free(font.data);
    assert_font_refused("page.ttf", (nf_font_options){0}, NF_ERROR_INPUT, "not a font");
    assert_font_refused("dot.bdf", (nf_font_options){0}, NF_ERROR_INPUT, "only bitmaps");
    assert_font_refused("strikes.ttf", (nf_font_options){0}, NF_ERROR_INPUT, "only bitmaps");
    assert_font_refused("absent.ttf", (nf_font_options){0}, NF_ERROR_FILE, "no such file");
    assert_refused(DEJAVU, "?text=Hello");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(metrics_and_glyphs_are_freetypes),
        cmocka_unit_test(a_collection_gives_each_face),
        cmocka_unit_test(axes_go_by_tag_or_name),
        FOLDER_TEST(a_font_opens_from_memory_but_not_if_cut_off),
        FOLDER_TEST(other_files_are_named_for_what_they_are),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
