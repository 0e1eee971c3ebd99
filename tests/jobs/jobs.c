// What the jobs share, and the walk over their table.
#include "jobs.h"

#include "base/xxh64.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/// Copies the first word, and returns the rest, or NULL after the last.
static const char *take_word(const char *words, char word[256])
{
    int length = (int)strcspn(words, " ");
    snprintf(word, 256, "%.*s", length, words);
    return words[length] ? words + length + 1 : NULL;
}

static void visit_cases(const job *chosen, case_fn *visit)
{
    const char *wanted = getenv("NEARFIELD_JOB");
    char input[256], variant[256], title[600];
    for (const char *inputs = chosen->inputs ? chosen->inputs : ""; inputs;) {
        inputs = take_word(inputs, input);
        for (const char *variants = chosen->variants ? chosen->variants : ""; variants;) {
            variants = take_word(variants, variant);
            snprintf(title, sizeof title, "%s %s %s", chosen->name, nf_path_name(input), variant);
            if (!wanted || strstr(title, wanted))
                visit(chosen, input, variant, title);
        }
    }
}

void for_each_case(case_fn *visit)
{
    const job *const tables[] = {source_jobs, consumer_jobs, file_jobs, NULL};
    for (size_t i = 0; tables[i]; i++)
        for (const job *each = tables[i]; each->name; each++)
            visit_cases(each, visit);
}

subject open_subject(const char *name)
{
    static const char *const folders[] = {TESTS "/jobs/inputs/", TESTS "/io/version1/", ""};
    subject input = {0};
    for (size_t i = 0; *name && i < COUNT_OF(folders) && !nf_file_exists(input.path); i++)
        snprintf(input.path, sizeof input.path, "%s%s", folders[i], name);
    input.field = nf_load(input.path, NULL, NULL);
    if (nf_is_asset_path(name))
        input.asset = nf_asset_open(input.path, NULL, NULL);
    if (nf_is_font_path(name))
        input.font = nf_font_open(input.path, NULL, NULL);
    return input;
}

void close_subject(subject *input)
{
    nf_field_free(input->field);
    nf_asset_free(input->asset);
    nf_font_free(input->font);
}

bool note(trial *self, const void *bytes, size_t size)
{
    self->hash = size ? nf_xxh64(bytes, size, self->hash) : self->hash;
    return true;
}

bool note_field(trial *self, nf_field *field)
{
    if (!field)
        return false;
    nf_box box = nf_field_bounds(field);
    nf_bake_options options = nf_bake_defaults();
    options.resolution = 8;
    options.host.threads = 1;
    nf_grid *grid = nf_bake(field, &options, &self->error);
    bool noted = grid && NOTE(self, box) &&
                 note(self, nf_grid_texels(grid), nf_grid_bytes(nf_grid_describe(grid)));
    nf_grid_free(grid);
    nf_field_free(field);
    return noted;
}

bool try_again(trial *self)
{
    if (!self->lift_fault || self->survived.status != NF_OK || self->error.status == NF_OK)
        return false;
    self->survived = self->error;
    self->lift_fault(self);
    return true;
}

const char *output_path(trial *self, const char *name)
{
    snprintf(self->output, sizeof self->output, "%s/%s", self->folder, name);
    return self->output;
}

nf_bake_options bake_options(const trial *self)
{
    nf_bake_options options = nf_bake_defaults();
    options.resolution = self->side * (nf_field_dimension(self->input->field) == 2 ? 4 : 1);
    options.keep_thin = nf_field_is_mesh(self->input->field);
    options.host = self->host;
    return options;
}

nf_extract_options extract_options(const trial *self)
{
    nf_extract_options options = nf_extract_defaults();
    options.grid = bake_options(self);
    return options;
}

nf_shader *print_shader(trial *self, const char *target, bool wants_material)
{
    nf_shader_options options = nf_shader_defaults();
    options.target = target;
    options.wants_material = wants_material;
    options.textures.resolution = 8;
    options.material.look.size[0] = 16;
    options.unreal.clipboard = strcmp(target, "unreal-custom") == 0;
    options.host = self->host;
    return nf_shader_print(self->input->field, &options, &self->error);
}

uint8_t *draw_picture(trial *self, const nf_field *field, nf_style style, nf_view *view)
{
    nf_render_options options = nf_render_defaults();
    // A strip has few pixels, yet several blocks for threads to share.
    options.size[0] = 7 * self->side;
    options.size[1] = nf_field_dimension(field) == 2 ? 2 * self->side : 12;
    options.style = style;
    if (nf_field_dimension(field) == 2 && style == NF_STYLE_SHADED)
        options.paint.outline = options.paint.glow = options.paint.shadow = 2;
    options.host = self->host;
    if (!nf_render_plan(field, &options, view, &self->error))
        return NULL;
    uint8_t *pixels = malloc(nf_picture_bytes(&view->picture));
    if (nf_render(field, view, pixels, &self->host, &self->error))
        return pixels;
    free(pixels);
    return NULL;
}

nf_atlas *make_atlas(trial *self, nf_atlas_options options)
{
    nf_atlas_source sources[] = {{.font = self->input->font},
                                 {.path = TESTS "/jobs/inputs/leaf.png"}};
    nf_charset *set = nf_charset_create(&self->host, &self->error);
    nf_atlas_variant variant = {.sources = sources, .source_count = 2, .characters = set};
    options.size = 10;
    options.page_size[0] = options.page_size[1] = options.grows || options.one_page ? 64 : 28;
    options.host = self->host;
    nf_atlas *atlas =
        set && nf_charset_add_text(set, "AV o\xE4\xB8\x80", 7, &self->error) &&
                nf_charset_add_range(set, '0', '0' + (uint32_t)self->side / 5, &self->error)
            ? nf_atlas_create(&variant, 1, &options, &self->error)
            : NULL;
    nf_charset_free(set);
    return atlas;
}
