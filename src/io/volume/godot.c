// Godot's .import files. It fills in the rest of one when it imports the texture.
#include "base/error.h"
#include "io/text.h"
#include "io/volume/engine.h"

#include <stdio.h>

typedef struct section {
    const char *heading;
    char settings[256]; ///< Lines of key=value.
    bool written;
} section;

enum { REMAP, PARAMS, SECTION_COUNT };

static void choose_settings(const nf_sidecar *sidecar, section sections[SECTION_COUNT])
{
    if (nf_layout_dimension(&sidecar->info.layout) == 2) {
        // Lossless. The last two stop Godot from changing the colour where alpha is low, and from
        // compressing the texture once it is used in 3D.
        sections[REMAP] =
            (section){"[remap]", "importer=\"texture\"\ntype=\"CompressedTexture2D\"\n", false};
        sections[PARAMS] = (section){"[params]",
                                     "compress/mode=0\nmipmaps/generate=false\n"
                                     "process/fix_alpha_border=false\ndetect_3d/compress_to=0\n",
                                     false};
        return;
    }
    // Uncompressed and linear, as the editor sets for its own baked distance fields.
    sections[REMAP] =
        (section){"[remap]", "importer=\"3d_texture\"\ntype=\"CompressedTexture3D\"\n", false};
    sections[PARAMS] = (section){.heading = "[params]"};
    snprintf(sections[PARAMS].settings, sizeof sections[PARAMS].settings,
             "compress/mode=3\ncompress/channel_pack=1\nmipmaps/generate=false\n"
             "slices/horizontal=%d\nslices/vertical=%d\n",
             sidecar->sheet.columns, sidecar->sheet.rows);
}

/// Whether a line's first word names one of a section's settings.
static bool is_set_in(const section *part, nf_span word)
{
    const char *equals = memchr(word.start, '=', nf_span_length(word));
    size_t length = equals ? (size_t)(equals - word.start) : nf_span_length(word);
    for (const char *line = part->settings; *line; line = strchr(line, '\n') + 1)
        if (strcspn(line, "=") == length && memcmp(line, word.start, length) == 0)
            return true;
    return false;
}

static void add_heading(nf_buffer *merged, nf_span heading)
{
    nf_buffer_add_text(merged, merged->size > 0 ? "\n" : "");
    nf_buffer_add(merged, heading.start, nf_span_length(heading));
    nf_buffer_add_text(merged, "\n\n");
}

static void add_section(nf_buffer *merged, section *part)
{
    if (part->written)
        return;
    add_heading(merged, (nf_span){part->heading, strchr(part->heading, '\0')});
    nf_buffer_add_text(merged, part->settings);
    part->written = true;
}

/// Copies the old lines, with our settings in place of theirs at the top of each section.
static void merge(nf_text *old, section sections[SECTION_COUNT], nf_buffer *merged)
{
    section *current = NULL;
    for (nf_span word; word = nf_text_next_line(old), nf_span_length(word) > 0;) {
        nf_span line = {word.start, old->line.end - (old->line.end[-1] == '\r')};
        bool is_heading = *word.start == '[' && word.end[-1] == ']';
        if (is_heading)
            current = nf_span_is(word, sections[REMAP].heading)    ? &sections[REMAP]
                      : nf_span_is(word, sections[PARAMS].heading) ? &sections[PARAMS]
                                                                   : NULL;
        if (is_heading && current && !current->written) {
            add_section(merged, current);
        } else if (is_heading) {
            add_heading(merged, line);
        } else if (!current || !is_set_in(current, word)) {
            nf_buffer_add(merged, line.start, nf_span_length(line));
            nf_buffer_add_text(merged, "\n");
        }
    }
}

bool nf_godot_write_settings(const nf_sidecar *sidecar, nf_output *output,
                             const nf_allocator *allocator, nf_error *error)
{
    section sections[SECTION_COUNT];
    choose_settings(sidecar, sections);
    nf_buffer old = {.allocator = allocator}, merged = {.allocator = allocator};
    bool read = true;
    if (nf_file_has_bytes(output->target.text)) {
        nf_text text;
        read =
            nf_buffer_load(&old, output->target.text, error) && nf_text_start(&text, &old, error);
        if (read)
            merge(&text, sections, &merged);
        else
            nf_error_locate(error, output->path.text);
    }
    for (int i = 0; i < SECTION_COUNT; i++)
        add_section(&merged, &sections[i]);
    bool written = read && nf_buffer_flush(&merged, output, error);
    nf_buffer_free(&old);
    nf_buffer_free(&merged);
    return written;
}
