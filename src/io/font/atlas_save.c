// Saving an atlas: its files' names, and replacing them all at once.
#include "base/embedded.h"
#include "base/xxh64.h"
#include "io/file_group.h"
#include "io/font/atlas_file.h"
#include "io/font/font_path.h"
#include "io/picture/frame.h"
#include "io/text.h"

#include <jansson.h>
#include <stdio.h>

extern const nf_embedded nf_atlas_scripts[];

/// A save's outputs are the pages, and then those of these that are wanted.
typedef enum layout_kind { JSON, CSV, COMPANION, LAYOUT_KINDS } layout_kind;

typedef struct saving {
    const nf_atlas_files *files;
    nf_atlas_format format;
    nf_output *outputs;
    int pages, count;
    nf_output *layouts[LAYOUT_KINDS]; ///< Each may be NULL.
    json_t *old;                      ///< The "atlas" member of the layout that is replaced.
} saving;

bool nf_atlas_page_path(const char *image, int page, nf_path *path, nf_error *error)
{
    char ending[32];
    snprintf(ending, sizeof ending, ".page%d%s", page, strrchr(image, '.'));
    return page ? nf_path_with_ending(image, ending, path, error)
                : nf_path_append(image, "", path, error);
}

bool nf_atlas_format_path(const char *image, nf_atlas_format format, nf_path *path, nf_error *error)
{
    static const char *const endings[] = {".json", ".fnt", ".xml", ".fnt.json", ".editor.cs"};
    return nf_path_with_ending(image, endings[format], path, error);
}

static bool check_files(const nf_atlas_files *files, nf_atlas_format format, nf_error *error)
{
    const char *image = files->image;
    bool is_plain = format == NF_ATLAS_PLAIN;
    if (!image && (!is_plain || files->json_beside || (!files->json && !files->csv)))
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "the atlas needs a path for its image");
    if (image && !nf_path_has_extension(image, ".png") &&
        !(is_plain && nf_path_has_extension(image, ".bin")))
        return NF_FAIL(error, NF_ERROR_ARGUMENT,
                       "%s: an atlas is written as a PNG; end the name in .png", image);
    if (format == NF_ATLAS_UNITY && (!files->json_beside || files->y_down))
        return NF_FAIL(error, NF_ERROR_ARGUMENT,
                       "Unity's script needs the layout beside the image, with y up");
    if (format == NF_ATLAS_BMFONT_TEXT && strpbrk(nf_path_name(image), "\"\r\n"))
        return NF_FAIL(error, NF_ERROR_ARGUMENT,
                       "%s: BMFont text cannot hold a quote or line break; use another name",
                       image);
    return (unsigned)format <= NF_ATLAS_UNITY ||
           NF_FAIL(error, NF_ERROR_ARGUMENT, "the format is not a known one");
}

static bool plan_output(saving *self, const char *path, nf_error *error)
{
    nf_output *output = &self->outputs[self->count];
    if (!nf_output_plan(output, path, error))
        return false;
    for (const nf_output *other = self->outputs; other < output; other++)
        if (nf_output_same(other, output))
            return NF_FAIL(error, NF_ERROR_ARGUMENT,
                           "%s: two of the atlas's files would go there; give each its own name",
                           path);
    nf_names kept = self->files->kept;
    for (size_t i = 0; i < kept.count && nf_file_exists(path); i++) {
        nf_font_path input;
        if (nf_font_path_parse(kept.items[i], &input, NULL) && nf_file_same(input.file.text, path))
            return NF_FAIL(error, NF_ERROR_ARGUMENT,
                           "%s: writing it would replace an input; choose another name for the "
                           "output",
                           path);
    }
    self->count++;
    return true;
}

static bool plan_layout(saving *self, layout_kind kind, const char *path, nf_error *error)
{
    self->layouts[kind] = path ? &self->outputs[self->count] : NULL;
    return !path || plan_output(self, path, error);
}

/// Sets `old`, and fails if the file holds JSON of the user's own, such as a game's strings.
static bool read_old_layout(saving *self, const nf_allocator *allocator, nf_error *error)
{
    const nf_output *output = self->layouts[JSON];
    if (!self->files->json_beside || !nf_file_has_bytes(output->target.text))
        return true;
    nf_buffer contents = {.allocator = allocator};
    bool read = nf_text_load(&contents, output->target.text, error);
    nf_span text = read ? nf_span_of_text(&contents) : nf_span_of("");
    if (nf_span_skip(&text, "{\"atlas\":")) {
        self->old = json_loadb(text.start, nf_span_length(text), JSON_DISABLE_EOF_CHECK, NULL);
    } else if (read) {
        json_t *document = json_loadb(text.start, nf_span_length(text), 0, NULL);
        self->old = json_incref(json_object_get(document, "atlas"));
        if (!self->old && json_object_size(document) + json_array_size(document) > 0)
            read = NF_FAIL(error, NF_ERROR_ARGUMENT,
                           "the layout would replace this file, which is not one; move it or "
                           "choose another name for the output");
        json_decref(document);
    }
    nf_buffer_free(&contents);
    if (!read)
        nf_error_locate(error, output->path.text);
    return read;
}

static bool plan(saving *self, const nf_allocator *allocator, nf_error *error)
{
    const nf_atlas_files *files = self->files;
    nf_path path;
    if (!check_files(files, self->format, error))
        return false;
    for (int page = 0; page < self->pages; page++)
        if (!nf_atlas_page_path(files->image, page, &path, error) ||
            !plan_output(self, path.text, error))
            return false;
    if (self->format != NF_ATLAS_PLAIN &&
        !(nf_atlas_format_path(files->image, self->format, &path, error) &&
          plan_layout(self, COMPANION, path.text, error)))
        return false;
    return (!files->json_beside ||
            nf_atlas_format_path(files->image, NF_ATLAS_PLAIN, &path, error)) &&
           plan_layout(self, JSON, files->json_beside ? path.text : files->json, error) &&
           plan_layout(self, CSV, files->csv, error) && read_old_layout(self, allocator, error);
}

bool nf_check_atlas_output(const nf_atlas_files *files, nf_atlas_format format, nf_error *error)
{
    nf_output outputs[1 + LAYOUT_KINDS];
    saving self = {.files = files, .format = format, .outputs = outputs, .pages = !!files->image};
    bool planned = plan(&self, &(nf_allocator){0}, error);
    json_decref(self.old);
    return planned;
}

static bool write_bare_page(nf_output *output, const nf_picture_info *page, const uint8_t *texels,
                            bool y_down, nf_error *error)
{
    size_t stride = (size_t)page->width * (size_t)page->channels;
    for (int y = 0; y < page->height; y++)
        if (!nf_output_append(output, texels + (size_t)(y_down ? y : page->height - 1 - y) * stride,
                              stride, error))
            return false;
    return true;
}

static bool write_pages(const saving *self, const nf_atlas *atlas, const nf_host *host,
                        nf_error *error)
{
    if (self->pages == 0)
        return true;
    const nf_picture_info *picture = &atlas->info.page;
    uint8_t *texels = nf_allocate(&host->allocator, nf_picture_bytes(picture), 1, error);
    nf_frame frame = {.picture = picture,
                      .width = picture->width,
                      .height = picture->height,
                      .pixels = texels,
                      .is_data = true};
    nf_host quiet = *host;
    quiet.progress = NULL;
    bool written = texels != NULL;
    for (int page = 0; written && page < self->pages; page++) {
        nf_output *output = &self->outputs[page];
        written = nf_atlas_page(atlas, page, texels, &quiet, error) &&
                  nf_output_open(output, error) &&
                  (nf_path_has_extension(output->path.text, ".png")
                       ? nf_write_png_frame(output, &frame, NULL, &quiet, error)
                       : write_bare_page(output, picture, texels, self->files->y_down, error));
        // There may be more pages than a process can have files open.
        written = nf_outputs_close(output, 1, written, error);
        if (written && host->progress)
            host->progress(host->user, (page + 1.0) / self->pages);
    }
    nf_release(&host->allocator, texels);
    return written;
}

/// A project may hold several atlases, even of one name, so each script's class and menu item get
/// a name of their own. The script finds its files by its own path.
static void write_unity_script(nf_layout_file *file)
{
    const char *image = nf_path_name(file->image);
    const nf_atlas *atlas = file->atlas;
    uint64_t hash = nf_xxh64(image, strlen(image), 0);
    for (const nf_atlas_glyph *each = atlas->glyphs; each < atlas->glyphs + atlas->count; each++)
        hash = nf_xxh64((double[]){each->code, each->advance, each->corner[0], each->size[0]},
                        4 * sizeof(double), hash);
    char name[80];
    snprintf(name, sizeof name, "%.*s_%06x", nf_min_int((int)(strrchr(image, '.') - image), 64),
             image, (unsigned)(hash & 0xFFFFFF));
    for (char *at = name; *at; at++)
        if (!strchr("abcdefghijklmnopqrstuvwxyz0123456789", nf_lower_case(*at)))
            *at = '_';
    const char *script = nf_atlas_scripts[0].text;
    for (const char *mark; (mark = strstr(script, "$NAME")); script = mark + strlen("$NAME")) {
        nf_buffer_add(&file->text, script, (size_t)(mark - script));
        nf_buffer_add_text(&file->text, name);
    }
    nf_buffer_add_text(&file->text, script);
}

static bool write_layouts(const saving *self, const nf_atlas *atlas, const nf_host *host,
                          nf_error *error)
{
    void (*const writers[LAYOUT_KINDS])(nf_layout_file *) = {
        nf_write_atlas_json, nf_write_atlas_csv,
        self->format == NF_ATLAS_UNITY ? write_unity_script : nf_write_bmfont};
    nf_layout_file file = {
        atlas, self->files->image, self->files->y_down, {.allocator = &host->allocator}};
    bool written = true;
    for (int kind = 0; written && kind < LAYOUT_KINDS; kind++) {
        if (!self->layouts[kind])
            continue;
        writers[kind](&file);
        written = nf_output_open(self->layouts[kind], error) &&
                  nf_buffer_flush(&file.text, self->layouts[kind], error);
    }
    nf_buffer_free(&file.text);
    return written;
}

static void remove_if_named(const char *path, const json_t *name)
{
    if (json_is_string(name) && strcmp(json_string_value(name), nf_path_name(path)) == 0)
        nf_file_remove(path);
}

/// Only names that this atlas could have had are removed, whatever the old layout says.
static void remove_stale(const saving *self)
{
    const char *image = self->files->image;
    const json_t *pages = json_object_get(self->old, "pages");
    nf_path path;
    for (int page = self->pages; (size_t)page < json_array_size(pages); page++)
        if (nf_atlas_page_path(image, page, &path, NULL))
            remove_if_named(path.text, json_array_get(pages, (size_t)page));
    for (nf_atlas_format format = NF_ATLAS_BMFONT_TEXT; format <= NF_ATLAS_UNITY; format++)
        if (format != self->format && nf_atlas_format_path(image, format, &path, NULL))
            remove_if_named(path.text, json_object_get(self->old, "companion"));
}

bool nf_atlas_save(const nf_atlas *atlas, const nf_atlas_files *files,
                   void (*on_file)(void *user, const char *path), const nf_host *host,
                   nf_error *error)
{
    host = nf_host_or_default(host);
    if (files->csv && atlas->info.page_count > 1)
        return NF_FAIL(error, NF_ERROR_ARGUMENT,
                       "%s: CSV has no page numbers; use a page that holds every glyph",
                       files->csv);
    saving self = {.files = files,
                   .format = atlas->options.format,
                   .pages = files->image ? atlas->info.page_count : 0};
    self.outputs = nf_allocate(&host->allocator, (size_t)self.pages + LAYOUT_KINDS,
                               sizeof *self.outputs, error);
    bool whole = self.outputs && plan(&self, &host->allocator, error) &&
                 write_pages(&self, atlas, host, error) && write_layouts(&self, atlas, host, error);
    nf_file_group *group = whole ? nf_file_group_create(host, error) : NULL;
    whole = nf_file_group_add(group, self.outputs, self.count, group != NULL, error) &&
            (!files->image || nf_file_group_drop_sidecar(group, self.outputs, error));
    whole = nf_file_group_close(group, whole, error);
    if (whole && files->image)
        remove_stale(&self);
    for (int i = 0; whole && on_file && i < self.count; i++)
        on_file(host->user, self.outputs[i].path.text);
    json_decref(self.old);
    nf_release(&host->allocator, self.outputs);
    return whole;
}
