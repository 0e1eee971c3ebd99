#include "io/mesh/mtl.h"

#include "io/find_file.h"
#include "io/mesh/names.h"

/// A statement such as "map_d -clamp on -s 2 2 leaf.png".
typedef struct texture_map {
    nf_span file;
    double repeats[2], offset[2];
    double range[2]; ///< The value of black, and what white adds.
    bool clamps;
    nf_channel channel;
} texture_map;

typedef struct mtl_reader {
    nf_model *model;
    json_t *numbers;
    bool has_opacity; ///< Some material has such a map, in use or not.
    const char *library;
    nf_material *material; ///< NULL while the one being defined is not in use.
    texture_map opacity, colours;
} mtl_reader;

/// Takes up to three numbers, and keeps the first two.
static void read_numbers(nf_span *line, double numbers[2])
{
    for (int i = 0; i < 3; i++) {
        nf_span rest = *line;
        double value;
        if (!nf_span_number(nf_span_word(&rest), &value) || nf_span_length(nf_span_trim(rest)) == 0)
            return;
        if (i < 2)
            numbers[i] = value;
        *line = rest;
    }
}

static nf_channel channel_called(nf_span letter)
{
    static const char *const letters[] = {[NF_CHANNEL_ALPHA] = "m",
                                          [NF_CHANNEL_BRIGHTNESS] = "l",
                                          [NF_CHANNEL_RED] = "r",
                                          [NF_CHANNEL_GREEN] = "g",
                                          [NF_CHANNEL_BLUE] = "b"};
    for (nf_channel channel = NF_CHANNEL_ALPHA; channel <= NF_CHANNEL_BLUE; channel++)
        if (nf_span_is(letter, letters[channel]))
            return channel;
    return NF_CHANNEL_AUTO;
}

/// Returns false if `word` is no option.
static bool read_option(nf_span word, nf_span *line, texture_map *map)
{
    static const char *const unused[] = {"-blendu", "-blendv", "-bm",   "-boost",
                                         "-cc",     "-texres", "-type", "-colorspace"};
    const struct {
        const char *name;
        double *numbers;
    } lists[] = {
        {"-s", map->repeats}, {"-o", map->offset}, {"-mm", map->range}, {"-t", (double[2]){0}}};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) {
        if (nf_span_is(word, lists[i].name)) {
            read_numbers(line, lists[i].numbers);
            return true;
        }
    }
    nf_span value = nf_span_word(line);
    if (nf_span_is(word, "-clamp")) {
        map->clamps = nf_span_is(value, "on");
        return true;
    }
    if (nf_span_is(word, "-imfchan")) {
        map->channel = channel_called(value);
        return true;
    }
    for (size_t i = 0; i < sizeof unused / sizeof *unused; i++)
        if (nf_span_is(word, unused[i]))
            return true;
    return false;
}

/// A name may have spaces, with or without quotes. A # after a space starts a comment.
static nf_span file_name(nf_span line)
{
    line = nf_span_trim(line);
    if (nf_span_skip(&line, "\"")) {
        const char *quote = memchr(line.start, '"', nf_span_length(line));
        return (nf_span){line.start, quote ? quote : line.end};
    }
    bool has_extension = false;
    for (const char *at = line.start; at < line.end; at++) {
        if (has_extension && *at == '#' && (unsigned char)at[-1] <= ' ')
            return nf_span_trim((nf_span){line.start, at});
        has_extension |= *at == '.';
    }
    return line;
}

static texture_map read_map(nf_span line)
{
    texture_map map = {.repeats = {1, 1}, .range = {0, 1}};
    for (nf_span rest = line, word; word = nf_span_word(&rest), read_option(word, &rest, &map);)
        line = rest;
    map.file = file_name(line);
    return map;
}

static void finish_material(const mtl_reader *self)
{
    const texture_map *map = &self->opacity;
    if (!self->material || nf_span_length(map->file) == 0)
        return;
    nf_model *model = self->model;
    nf_material *material = self->material;
    nf_model_texture texture = {.name = nf_model_name(model, map->file),
                                .referrer = self->library,
                                .channel = map->channel};
    nf_material_mask(model, material, texture, nf_model_name(model, self->colours.file));
    nf_material_tile(material, map->repeats, map->offset);
    material->cutout.wrap[0] = material->cutout.wrap[1] =
        map->clamps ? NF_WRAP_CLAMP : NF_WRAP_REPEAT;
    if (map->range[1] > 0)
        material->cutout.cutoff = (material->cutout.cutoff - map->range[0]) / map->range[1];
}

static void start_material(mtl_reader *self, nf_span name)
{
    const json_t *number = json_object_getn(self->numbers, name.start, nf_span_length(name));
    self->opacity = self->colours = (texture_map){0};
    self->material =
        number ? NF_ITEM(self->model->materials, nf_material, json_integer_value(number)) : NULL;
    json_object_deln(self->numbers, name.start, nf_span_length(name));
}

static void read_statements(mtl_reader *self, nf_text *text)
{
    self->material = NULL;
    for (nf_span word; word = nf_text_next_line(text), nf_span_length(word) > 0;) {
        if (nf_span_is(word, "newmtl")) {
            finish_material(self);
            start_material(self, nf_span_words(text->line));
        } else if (nf_span_is(word, "map_d") || nf_span_is(word, "map_opacity")) {
            self->opacity = read_map(text->line);
            self->has_opacity = true;
        } else if (nf_span_is(word, "map_kd")) {
            self->colours = read_map(text->line);
        }
    }
    finish_material(self);
}

/// Leaves `fault` as it is if there is no such file.
static bool read_library(mtl_reader *self, const char *name, nf_error *fault)
{
    nf_model *model = self->model;
    nf_path path;
    if (!nf_find_file(model->path, name, model->options, &path))
        return false;
    nf_model_announce(model, path.text);
    self->library = nf_model_name(model, nf_span_of(path.text));
    nf_buffer contents = {.allocator = &model->store->allocator};
    nf_text text;
    bool done =
        nf_buffer_load(&contents, path.text, fault) && nf_text_start(&text, &contents, fault);
    if (done)
        read_statements(self, &text);
    nf_buffer_free(&contents);
    model->failed |= fault->status == NF_ERROR_MEMORY;
    return done;
}

/// The line is one name with spaces, or several. Renaming the pair of files leaves it stale.
static void read_libraries(mtl_reader *self, nf_span line)
{
    nf_model *model = self->model;
    nf_error fault = {.status = NF_ERROR_FILE, .message = "no such file"};
    const char *whole = nf_model_name(model, file_name(line));
    if (read_library(self, whole, &fault))
        return;
    bool found = false;
    for (nf_span word; word = nf_span_word(&line), nf_span_length(word) > 0;)
        found |= read_library(self, nf_model_name(model, word), &fault);
    nf_path twin;
    if (!found && !(nf_path_with_extension(nf_path_name(model->path), ".mtl", &twin) &&
                    read_library(self, twin.text, &fault)))
        nf_model_add_missing(model, whole, fault.message);
}

bool nf_mtl_read(nf_model *model, const nf_span *lines, size_t count, json_t *numbers)
{
    mtl_reader self = {.model = model, .numbers = numbers};
    for (size_t i = 0; i < count; i++)
        if (i == 0 || nf_name_compare(lines[i], lines[i - 1]) != 0)
            read_libraries(&self, lines[i]);
    // Exporters often name a material that they never define. That matters only among cut-outs.
    for (size_t i = 0; self.has_opacity && i < model->materials.count; i++) {
        const char *name = NF_ITEM(model->materials, nf_material, i)->name;
        if (*name && json_object_get(numbers, name))
            nf_model_add_missing(model, name, "no .mtl file defines this material");
    }
    return nf_model_check(model);
}
