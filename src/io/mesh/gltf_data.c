// A glTF file's buffers, views and accessors.
#include "io/find_file.h"
#include "io/mesh/gltf.h"

enum { BYTE = 5120, UNSIGNED_BYTE, SHORT, UNSIGNED_SHORT, UNSIGNED_INT = 5125, FLOAT };

/// Accessors may overlap, be compressed or be all zeros, so the file's size does not bound them.
enum { MOST_UNSTORED_NUMBERS = 1 << 28 };

static int base64_digit(char character)
{
    if (character >= 'A' && character <= 'Z')
        return character - 'A';
    if (character >= 'a' && character <= 'z')
        return character - 'a' + 26;
    if (character >= '0' && character <= '9')
        return character - '0' + 52;
    return character == '+' ? 62 : character == '/' ? 63 : -1;
}

bool nf_gltf_inline_data(const nf_gltf *gltf, const char *uri, nf_span *bytes)
{
    if (strncmp(uri, "data:", strlen("data:")) != 0)
        return true;
    const char *text = strstr(uri, ";base64,");
    if (!text)
        return nf_gltf_damaged(gltf, "embedded data is not base64");
    text += strlen(";base64,");
    char *end = nf_arena_take(gltf->model->scratch, strlen(text) / 4 + 1, 3);
    if (!end)
        return false;
    signed char digits[256];
    for (int i = 0; i < 256; i++)
        digits[i] = (signed char)base64_digit((char)i);
    bytes->start = end;
    for (unsigned bits = 0, count = 0; *text && *text != '='; text++) {
        if (digits[(unsigned char)*text] < 0 && (unsigned char)*text > ' ')
            return nf_gltf_damaged(gltf, "embedded data is not base64");
        if (digits[(unsigned char)*text] < 0)
            continue;
        bits = bits << 6 | (unsigned)digits[(unsigned char)*text];
        if ((count += 6) >= 8)
            *end++ = (char)(bits >> (count -= 8));
    }
    bytes->end = end;
    return true;
}

static bool read_buffer_file(const nf_gltf *gltf, const char *uri, size_t size, nf_span *bytes)
{
    nf_path path;
    nf_input input;
    if (!nf_path_from_uri(gltf->model->path, uri, &path, gltf->error))
        return false;
    nf_path_mend(&path);
    nf_model_announce(gltf->model, path.text);
    bool done = nf_input_open(&input, path.text, gltf->error);
    if (done) {
        char *data = NULL;
        done = nf_input_holds(&input, 0, size, gltf->error) &&
               (data = nf_arena_take(gltf->model->scratch, size, 1)) &&
               nf_input_read(&input, 0, data, size, gltf->error);
        nf_input_close(&input);
        *bytes = done ? (nf_span){data, data + size} : (nf_span){0};
    }
    if (!done)
        nf_error_locate(gltf->error, path.text);
    return done;
}

/// 0 for anything but a count.
static size_t count_at(const json_t *object, const char *key)
{
    double count = nf_gltf_number(object, key, 0);
    return (size_t)nf_clamp(count, 0, 0x1p52);
}

bool nf_gltf_view(const nf_gltf *gltf, const json_t *owner, nf_span *bytes)
{
    const json_t *view = nf_gltf_item(gltf, "bufferViews", owner, "bufferView");
    const json_t *source = nf_gltf_item(gltf, "buffers", view, "buffer");
    if (!source)
        return nf_gltf_damaged(gltf, "it uses a buffer or a view that is not there");
    nf_span *buffer = &gltf->buffers[nf_gltf_index(view, "buffer")];
    const char *uri = nf_gltf_text(source, "uri");
    if (!*uri)
        *buffer = gltf->binary;
    else if (!buffer->start &&
             (!nf_gltf_inline_data(gltf, uri, buffer) ||
              (!buffer->start &&
               !read_buffer_file(gltf, uri, count_at(source, "byteLength"), buffer))))
        return false;
    size_t offset = count_at(view, "byteOffset"), length = count_at(view, "byteLength");
    if (!buffer->start || offset + length > nf_span_length(*buffer))
        return nf_gltf_damaged(gltf, "a buffer is cut off");
    *bytes = (nf_span){buffer->start + offset, buffer->start + offset + length};
    return true;
}

size_t nf_gltf_width(const json_t *accessor)
{
    static const char *const types[] = {[1] = "SCALAR", "VEC2", "VEC3", "VEC4", [16] = "MAT4"};
    for (size_t width = 1; width < sizeof types / sizeof *types; width++)
        if (types[width] && strcmp(types[width], nf_gltf_text(accessor, "type")) == 0)
            return width;
    return 0;
}

bool nf_gltf_check_accessors(const nf_gltf *gltf)
{
    double unstored = 0;
    size_t index;
    const json_t *item;
    json_array_foreach(nf_gltf_array(gltf, "accessors"), index, item) unstored +=
        (double)count_at(item, "count") * (double)nf_gltf_width(item);
    json_array_foreach(nf_gltf_array(gltf, "buffers"), index, item) unstored -=
        (double)count_at(item, "byteLength");
    return unstored <= MOST_UNSTORED_NUMBERS ||
           NF_FAIL(gltf->error, NF_ERROR_LIMIT,
                   "its list of accessors claims more than its buffers hold, by over %d numbers; "
                   "export it again, or split the scene",
                   MOST_UNSTORED_NUMBERS);
}

/// How numbers lie in a view.
typedef struct packing {
    size_t type, count, width;
    bool normalized;
} packing;

static size_t component_bytes(size_t type)
{
    return type == BYTE || type == UNSIGNED_BYTE     ? 1
           : type == SHORT || type == UNSIGNED_SHORT ? 2
           : type == UNSIGNED_INT || type == FLOAT   ? 4
                                                     : 0;
}

static inline double read_component(const char *at, size_t type, bool normalized)
{
    float real;
    double whole;
    switch (type) {
    case FLOAT:
        memcpy(&real, at, sizeof real);
        return real;
    case BYTE:
        return normalized ? nf_max((int8_t)*at / 127.0, -1) : (int8_t)*at;
    case UNSIGNED_BYTE:
        return normalized ? (uint8_t)*at / 255.0 : (uint8_t)*at;
    case SHORT:
        whole = (int16_t)nf_read_unsigned(at, 2, false);
        return normalized ? nf_max(whole / 32767, -1) : whole;
    case UNSIGNED_SHORT:
        whole = (uint16_t)nf_read_unsigned(at, 2, false);
        return normalized ? whole / 65535 : whole;
    default:
        return (uint32_t)nf_read_unsigned(at, 4, false);
    }
}

/// Unpacks from the view and offset that `owner` gives, into `arena`. Returns NULL on failure.
static double *unpack(const nf_gltf *gltf, const json_t *owner, packing items, nf_arena *arena)
{
    nf_span view;
    if (!nf_gltf_view(gltf, owner, &view))
        return NULL;
    size_t bytes = component_bytes(items.type), offset = count_at(owner, "byteOffset");
    size_t stride = count_at(nf_gltf_item(gltf, "bufferViews", owner, "bufferView"), "byteStride");
    stride = stride ? stride : items.width * bytes;
    double end =
        (double)offset + ((double)items.count - 1) * (double)stride + (double)(items.width * bytes);
    if (bytes == 0 || stride < items.width * bytes ||
        (items.count > 0 && end > (double)nf_span_length(view))) {
        nf_gltf_damaged(gltf, "an accessor claims more than its buffer view holds");
        return NULL;
    }
    double *values = nf_arena_take(arena, items.count * items.width, sizeof *values);
    for (size_t i = 0; values && i < items.count; i++)
        for (size_t k = 0; k < items.width; k++)
            values[i * items.width + k] = read_component(
                view.start + offset + i * stride + k * bytes, items.type, items.normalized);
    return values;
}

static bool apply_sparse(const nf_gltf *gltf, const json_t *sparse, packing items, double *values)
{
    const json_t *indices = json_object_get(sparse, "indices");
    size_t total = items.count;
    items.count = count_at(sparse, "count");
    packing numbers = {count_at(indices, "componentType"), items.count, 1, false};
    nf_arena *scratch = gltf->model->scratch;
    const double *places = unpack(gltf, indices, numbers, scratch);
    const double *changed =
        places ? unpack(gltf, json_object_get(sparse, "values"), items, scratch) : NULL;
    for (size_t i = 0; changed && i < items.count; i++) {
        if (!(places[i] >= 0 && places[i] < (double)total))
            return nf_gltf_damaged(gltf, "a sparse accessor's index is out of range");
        memcpy(values + (size_t)places[i] * items.width, changed + i * items.width,
               items.width * sizeof *values);
    }
    return changed;
}

static bool read_accessor(const nf_gltf *gltf, const json_t *source, nf_accessor *accessor)
{
    packing items = {count_at(source, "componentType"), count_at(source, "count"),
                     nf_gltf_width(source), json_is_true(json_object_get(source, "normalized"))};
    nf_arena *store = gltf->model->store;
    bool has_view = json_object_get(source, "bufferView");
    if (items.width == 0 || (!has_view && items.count * items.width > MOST_UNSTORED_NUMBERS))
        return nf_gltf_damaged(gltf, "an accessor has no type or no data");
    double *values = has_view ? unpack(gltf, source, items, store)
                              : nf_arena_take(store, items.count * items.width, sizeof *values);
    if (!values)
        return false;
    if (!has_view)
        memset(values, 0, items.count * items.width * sizeof *values);
    const json_t *sparse = json_object_get(source, "sparse");
    *accessor = (nf_accessor){values, items.count, items.width};
    return !sparse || apply_sparse(gltf, sparse, items, values);
}

bool nf_gltf_accessor(const nf_gltf *gltf, const json_t *owner, const char *key, size_t width,
                      nf_accessor *accessor)
{
    const json_t *source = nf_gltf_item(gltf, "accessors", owner, key);
    if (!source)
        return nf_gltf_damaged(gltf, "it uses an accessor that is not there");
    nf_accessor *known = &gltf->accessors[nf_gltf_index(owner, key)];
    if (!known->values && !read_accessor(gltf, source, known))
        return false;
    *accessor = *known;
    return width == 0 || known->width == width ||
           nf_gltf_damaged(gltf, "an accessor is of the wrong type");
}
