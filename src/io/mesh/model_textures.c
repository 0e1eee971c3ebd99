// Reading the one channel of each texture that says where there is surface.
#include "base/error.h"
#include "io/find_file.h"
#include "io/image/image_file.h"
#include "io/mesh/model.h"
#include "raster/plane.h"

typedef struct alpha_sink {
    nf_image_sink sink;
    nf_channel channel;
    nf_picker picker;
    bool lacks_alpha; ///< Decoding was stopped, as it would tell nothing.
} alpha_sink;

static bool begin(nf_image_sink *sink, const nf_image *shape, nf_error *error)
{
    alpha_sink *self = (alpha_sink *)sink;
    self->lacks_alpha = self->channel == NF_CHANNEL_ALPHA && shape->channels % 2 != 0;
    return nf_picker_begin(&self->picker, shape, self->channel, &sink->host->allocator, error);
}

static void take_row(nf_image_sink *sink, const void *row, size_t index)
{
    nf_picker_take_row(&((alpha_sink *)sink)->picker, row, index);
}

static bool decode(nf_model_texture *texture, nf_channel channel, nf_span file, const nf_host *host,
                   nf_error *error)
{
    alpha_sink self = {.sink = {.begin = begin, .take_row = take_row, .host = host},
                       .channel = channel};
    bool done = nf_image_stream(file.start, nf_span_length(file), &self.sink, error);
    const nf_image *plane = &self.picker.plane;
    uint8_t *values = (uint8_t *)plane->pixels;
    if (!done) {
        nf_release(&host->allocator, values);
        return self.lacks_alpha;
    }
    size_t count = nf_size_pixels(plane->size);
    for (size_t i = 0; plane->format == NF_FORMAT_U16 && i < count; i++)
        values[i] = values[2 * i + 1];
    // An opacity map whose alpha is 0 all over was saved with one that nobody painted.
    if (channel == NF_CHANNEL_AUTO && values[0] == 0 &&
        memcmp(values, values + 1, count - 1) == 0) {
        nf_release(&host->allocator, values);
        return decode(texture, NF_CHANNEL_BRIGHTNESS, file, host, error);
    }
    texture->alpha = values;
    memcpy(texture->size, plane->size, sizeof texture->size);
    return true;
}

/// One texture to read, and how that went.
typedef struct reading {
    const nf_model *model;
    nf_model_texture *texture;
    nf_path path; ///< Empty unless a file was found.
    nf_error fault;
} reading;

/// Leaves the fault as it is if there is no such file.
static bool decode_file(reading *self, const char *name, const nf_host *host)
{
    nf_model_texture *texture = self->texture;
    const nf_load_options *options = self->model->options;
    nf_path path;
    if (!(texture->referrer && nf_find_file(texture->referrer, name, options, &path)) &&
        !nf_find_file(self->model->path, name, options, &path))
        return false;
    self->path = path;
    nf_buffer file = {.allocator = &host->allocator};
    bool done = nf_buffer_load(&file, path.text, &self->fault) &&
                decode(texture, texture->channel, (nf_span){file.data, file.data + file.size}, host,
                       &self->fault);
    nf_buffer_free(&file);
    return done;
}

/// A mesh often names the artist's .psd or .tif, and comes with a copy in another format.
static bool find_and_decode(reading *self, const nf_host *host)
{
    static const char *const stand_ins[] = {".png", ".tga"};
    const char *name = self->texture->name;
    nf_error_set(&self->fault, NF_ERROR_FILE, "no such file");
    if (decode_file(self, name, host))
        return true;
    nf_path other;
    for (size_t i = 0; i < sizeof stand_ins / sizeof *stand_ins; i++)
        if (self->fault.status != NF_ERROR_MEMORY && !nf_path_has_extension(name, stand_ins[i]) &&
            nf_path_with_extension(name, stand_ins[i], &other) &&
            decode_file(self, other.text, host))
            return true;
    return false;
}

static bool read_texture(void *data, size_t index, nf_arena *scratch)
{
    reading *self = (reading *)data + index;
    nf_model_texture *texture = self->texture;
    const nf_host host = {.allocator = scratch->allocator};
    texture->is_missing = texture->bytes.start ? !decode(texture, texture->channel, texture->bytes,
                                                         &host, &self->fault)
                                               : !find_and_decode(self, &host);
    return !texture->is_missing || self->fault.status != NF_ERROR_MEMORY ||
           NF_FAIL(scratch->error, NF_ERROR_MEMORY, "%s", self->fault.message);
}

static void list_used(const nf_model *model, nf_list *used)
{
    for (size_t i = 0; i < model->instances.count; i++) {
        uint32_t mesh = NF_ITEM(model->instances, nf_instance, i)->mesh;
        uint32_t material = NF_ITEM(model->meshes, nf_model_mesh, mesh)->material;
        uint32_t number = NF_ITEM(model->materials, nf_material, material)->texture;
        if (number == NF_NONE || !nf_model_cuts(model, material))
            continue;
        nf_model_texture *texture = NF_ITEM(model->textures, nf_model_texture, number);
        if (!texture->is_used)
            NF_PUSH(used, &(reading){.model = model, .texture = texture});
        texture->is_used = true;
    }
}

bool nf_model_read_textures(nf_model *model, nf_error *error)
{
    nf_list used = NF_LIST(reading, model->scratch);
    list_used(model, &used);
    if (used.failed || used.count == 0)
        return !used.failed;
    if (!nf_parallel_for(&model->options->host, NF_UNREPORTED, used.count, read_texture, used.items,
                         error))
        return false;
    for (size_t i = 0; i < used.count; i++) {
        const reading *each = NF_ITEM(used, reading, i);
        if (*each->path.text)
            nf_model_announce(model, each->path.text);
        if (each->texture->is_missing)
            nf_model_add_missing(model, each->texture->name, each->fault.message);
    }
    for (size_t i = 0; i < model->materials.count; i++) {
        nf_material *material = NF_ITEM(model->materials, nf_material, i);
        if (material->texture == NF_NONE)
            continue;
        const nf_model_texture *texture =
            NF_ITEM(model->textures, nf_model_texture, material->texture);
        material->cutout.alpha = texture->alpha;
        memcpy(material->cutout.size, texture->size, sizeof texture->size);
        if (texture->is_missing)
            material->cutout.cutoff = 0;
    }
    return nf_model_check(model);
}
