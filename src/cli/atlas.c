// nearfield atlas: fonts and icons to pages of glyphs, and their layout.
#include "atlas.h"

#include "options.h"
#include "report.h"
#include "system.h"

#include <string.h>

enum { MOST_RUNS_SHOWN = 200, RUN_BYTES = 24 };

void warn_of_missing(const uint32_t *codes, size_t count, const char *what)
{
    char list[(MOST_RUNS_SHOWN + 2) * RUN_BYTES] = "";
    size_t at = 0, used = 0;
    for (int runs = 0; at < count && runs < MOST_RUNS_SHOWN; runs++) {
        size_t first = at++;
        while (at < count && codes[at] == codes[at - 1] + 1)
            at++;
        at = at - first == 2 ? at - 1 : at;
        used += (size_t)snprintf(list + used, RUN_BYTES,
                                 at - first > 1 ? "%sU+%04X-U+%04X" : "%sU+%04X", first ? ", " : "",
                                 codes[first], codes[at - 1]);
    }
    if (at < count)
        snprintf(list + used, sizeof list - used, " and %zu more", count - at);
    if (count > 0)
        COMPLAIN("warning: %s %s: %s", phrase_count(count, "character").text, what, list);
}

typedef struct making {
    job *work;
    nf_host host;
    json_t *files;
} making;

static void show_progress(void *user, double fraction)
{
    const making *self = user;
    self->host.progress(self->host.user, fraction);
}

static void note_file(void *user, const char *path)
{
    json_array_append_new(((making *)user)->files, report_path(path));
}

static size_t count_glyphs(const nf_atlas_info *info)
{
    size_t count = 0;
    for (size_t i = 0; i < info->table_count; i++)
        count += info->tables[i].glyph_count;
    return count;
}

static json_t *describe(const nf_atlas_info *info, json_t *files)
{
    json_t *missing = json_array(), *fills = json_array(), *icons = json_array();
    size_t pairs = 0;
    for (const nf_atlas_table *table = info->tables; table < info->tables + info->table_count;
         table++) {
        pairs += table->kerning_count;
        for (size_t i = 0; i < table->missing_count; i++)
            json_array_append_new(missing, json_integer(table->missing[i]));
        for (size_t i = 0; i < table->glyph_count; i++)
            if (table->glyphs[i].name)
                json_array_append_new(icons, json_pack("{s:o, s:i}", "name",
                                                       report_path(table->glyphs[i].name),
                                                       "unicode", (int)table->glyphs[i].code));
    }
    for (int page = 0; page < info->page_count; page++)
        json_array_append_new(fills, json_real(info->fills[page]));
    return json_pack("{s:s, s:[ii], s:i, s:o, s:I, s:I, s:o, s:o, s:O}", "type",
                     nf_atlas_type_name(info->type), "size", info->page.width, info->page.height,
                     "pages", info->page_count, "fill", fills, "glyphs",
                     (json_int_t)count_glyphs(info), "kerning_pairs", (json_int_t)pairs, "missing",
                     missing, "icons", icons, "files", files);
}

static void print_summary(const making *self, const nf_atlas_info *info, nf_atlas_format format)
{
    size_t count = json_array_size(self->files);
    char names[3 * PATH_BYTES] = "";
    for (size_t i = 0, used = 0; i < count && used < sizeof names; i++) {
        bool is_further_page = i > 0 && i < (size_t)info->page_count;
        const char *before = i == 0            ? ""
                             : is_further_page ? " to "
                             : i + 1 < count   ? ", "
                                               : " and ";
        if (!is_further_page || i + 1 == (size_t)info->page_count)
            used += (size_t)snprintf(names + used, sizeof names - used, "%s%s", before,
                                     json_string_value(json_array_get(self->files, i)));
    }
    print_line(stderr, "Wrote %s (%s, %s of %d x %d %s) in %s", names,
               phrase_count(count_glyphs(info), "glyph").text,
               phrase_count((size_t)info->page_count, "page").text, info->page.width,
               info->page.height, nf_atlas_type_name(info->type), job_duration(self->work).text);
    for (size_t i = 0; i < info->tables->glyph_count; i++)
        if (info->tables->glyphs[i].name)
            print_line(stderr, "  U+%04X is %s", info->tables->glyphs[i].code,
                       info->tables->glyphs[i].name);
    if (format == NF_ATLAS_UNITY)
        print_line(stderr, "In Unity, put these files in one folder under Assets, and choose the "
                           "font in Tools > Nearfield. The script has not been run in the engine.");
}

static exit_status report(const making *self, const nf_atlas_info *info, nf_atlas_format format)
{
    const request *asked = self->work->asked;
    for (size_t i = 0; i < info->table_count && !asked->quiet; i++)
        warn_of_missing(info->tables[i].missing, info->tables[i].missing_count,
                        "missing from the fonts");
    if (job_wants_summary(self->work))
        print_summary(self, info, format);
    return asked->json ? report_print(self->work, &atlas_command, describe(info, self->files))
                       : STATUS_DONE;
}

exit_status make_atlas(job *work, atlas_plan plan)
{
    nf_error error;
    exit_status status = job_choose_device(work);
    if (status != STATUS_DONE)
        return status;
    if (!nf_check_atlas_output(&plan.files, plan.options.format, &error))
        return complain_of(&error);
    making self = {work, job_begin(work, "Baking"), json_array()};
    plan.options.host = self.host;
    plan.options.host.progress = self.host.progress ? show_progress : NULL;
    plan.options.host.user = &self;
    double start = nf_system_seconds();
    nf_atlas *atlas = nf_atlas_create(plan.variants, plan.variant_count, &plan.options, &error);
    double made = nf_system_seconds();
    work->bar.label = "Writing";
    bool saved = atlas && nf_atlas_save(atlas, &plan.files, note_file, &plan.options.host, &error);
    job_end(work);
    if (saved) {
        const nf_atlas_info *info = nf_atlas_describe(atlas);
        work->seconds.load += info->load_seconds;
        work->seconds.compute = made - start - info->load_seconds;
        work->seconds.write = nf_system_seconds() - made;
        status = report(&self, info, plan.options.format);
    }
    json_decref(self.files);
    nf_atlas_free(atlas);
    return saved ? status : complain_of(&error);
}

/// The words after --text FILE are more text files, but for fonts and icons.
static bool is_text_input(const request *asked, size_t index)
{
    char file[PATH_BYTES];
    snprintf(file, sizeof file, "%.*s", (int)strcspn(asked->inputs[index], "?"),
             asked->inputs[index]);
    return asked->font.has_text && index >= asked->font.inputs_before_text &&
           !nf_is_font_path(file) && !nf_is_svg_path(file);
}

static bool add_characters(nf_charset *set, character_source source, const char *text,
                           nf_error *error)
{
    if (source == FROM_CHARSET)
        return nf_charset_add_file(set, text, error);
    if (source == FROM_TEXT)
        return nf_charset_add_text_file(set, text, error);
    if (source == FROM_UNICODES)
        return nf_charset_add_unicodes(set, text, error);
    return nf_charset_add_text(set, text, strlen(text), error);
}

static exit_status gather_characters(const request *asked, nf_charset *set)
{
    nf_error error;
    for (size_t i = 0; i < asked->font.character_count; i++) {
        character_source source = asked->font.characters[i].source;
        if (add_characters(set, source, asked->font.characters[i].text, &error))
            continue;
        if (source == FROM_CHARSET || source == FROM_TEXT)
            return complain_of(&error);
        COMPLAIN("%s: %s", source == FROM_CHARS ? "--chars" : "--unicodes", error.message);
        return STATUS_USAGE;
    }
    for (size_t i = 0; i < asked->input_count; i++)
        if (is_text_input(asked, i) && !nf_charset_add_text_file(set, asked->inputs[i], &error))
            return complain_of(&error);
    return STATUS_DONE;
}

static nf_atlas_options choose_options(const font_request *asked)
{
    nf_atlas_options options = nf_atlas_defaults(asked->format);
    options.type = asked->has_type ? asked->type : options.type;
    options.size = asked->size > 0 ? asked->size : options.size;
    options.range = asked->range > 0 ? asked->range : options.range;
    options.spacing = asked->spacing;
    options.no_kerning = asked->no_kerning;
    options.shape = asked->power_of_two ? NF_PAGE_POWER_RECTANGLE : options.shape;
    if (asked->page_size > 0)
        options.page_size[0] = options.page_size[1] = asked->page_size;
    return options;
}

/// A collection's faces draw the same ideographs differently, and the first is often Japanese.
static void name_default_face(const request *asked)
{
    nf_font *font = asked->font.face == 0 && nf_is_font_path(asked->input)
                        ? nf_font_open(asked->input, NULL, NULL)
                        : NULL;
    const nf_font_info *info = font ? nf_font_describe(font) : NULL;
    if (info && info->face_count > 1)
        print_line(stderr,
                   "  This is %s %s, the first of %d faces. 'nearfield info' lists them for --face",
                   info->family, info->style, info->face_count);
    nf_font_free(font);
}

static exit_status make_of_inputs(job *work, const nf_charset *set)
{
    static nf_atlas_source sources[MAX_INPUTS];
    static const char *files[MAX_INPUTS + MAX_CHARACTER_OPTIONS];
    const request *asked = work->asked;
    nf_axis_setting axes[MAX_AXES];
    list_axes(&asked->font, axes);
    nf_atlas_variant variant = {.sources = sources,
                                .face = asked->font.face,
                                .axes = axes,
                                .axis_count = asked->font.axis_count,
                                .characters = asked->font.character_count > 0 ? set : NULL};
    size_t file_count = 0;
    for (size_t i = 0; i < asked->input_count; i++) {
        files[file_count++] = asked->inputs[i];
        if (!is_text_input(asked, i))
            sources[variant.source_count++].path = asked->inputs[i];
    }
    for (size_t i = 0; i < asked->font.character_count; i++)
        if (asked->font.characters[i].source >= FROM_CHARSET)
            files[file_count++] = asked->font.characters[i].text;
    if (!require_path(&atlas_command, variant.source_count ? sources[0].path : NULL, "a FONT"))
        return STATUS_USAGE;
    nf_atlas_files where = {.image = asked->output,
                            .json_beside = true,
                            .y_down = asked->font.y_down,
                            .kept = {files, file_count}};
    return make_atlas(work, (atlas_plan){&variant, 1, choose_options(&asked->font), where});
}

static exit_status run(const request *asked)
{
    int page = asked->font.page_size;
    if (!require_path(&atlas_command, asked->input, "a FONT") ||
        !require_path(&atlas_command, asked->output, "an output"))
        return STATUS_USAGE;
    if (asked->font.power_of_two && (page & (page - 1)) != 0) {
        COMPLAIN("--page-size %d is not a power of two; change it or leave out --power-of-two",
                 page);
        return STATUS_USAGE;
    }
    job work = {.asked = asked};
    nf_error error;
    double start = nf_system_seconds();
    nf_charset *set = nf_charset_create(NULL, &error);
    exit_status status = set ? gather_characters(asked, set) : complain_of(&error);
    work.seconds.load = nf_system_seconds() - start;
    if (status == STATUS_DONE)
        status = make_of_inputs(&work, set);
    if (status == STATUS_DONE && job_wants_summary(&work))
        name_default_face(asked);
    nf_charset_free(set);
    return status;
}

static const option_group groups[] = {
    {"Atlas", atlas_options},
    {"Characters (all are joined; with none, ASCII)", character_options},
    {"Font", font_options},
    {"General", general_options},
    {0},
};

const command atlas_command = {
    .name = "atlas",
    .summary = "Bake fonts and icons into a glyph atlas",
    .usage = "FONT... -o OUT.png",
    .description =
        "Bakes glyphs onto as many pages as they need, and writes their layout as\n"
        "msdf-atlas-gen does. A character comes from the first FONT with it. A 2D shape\n"
        "among them is an icon, with a code from U+E000 on. Defaults are in parentheses.\n"
        "msdf-atlas-gen's own flags work too, with its defaults: see 'nearfield -help'.\n",
    .examples =
        "  nearfield atlas DejaVuSans.ttf -o text.png\n"
        "  nearfield atlas DejaVuSans.ttf examples/paw.svg -o ui.png --text strings.csv\n"
        "  nearfield atlas DejaVuSans.ttf -o all.png --unicodes 20-7E,400-45F --for unity\n",
    .groups = groups,
    .run = run,
};
