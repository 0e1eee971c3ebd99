#include "emit/texture.h"

#include "emit/names.h"
#include "emit/portable.h"
#include "emit/target.h"
#include "field/field.h"
#include "field/grid.h"

/// A path's last part, without its extension.
static const char *stem_of(nf_draft *draft, const char *path)
{
    for (const char *at = path; *at; at++)
        path = *at == '/' || *at == '\\' ? at + 1 : path;
    return nf_draft_format(draft, "%.*s", (int)strcspn(path, "."), path);
}

static void name_texture(nf_draft *draft, nf_draft_texture *texture, const char *wanted)
{
    const char *pattern = draft->target->sampler ? draft->target->sampler : "$aSampler";
    nf_chars sampler = NF_LIST(char, &draft->arena);
    do {
        texture->shown.identifier = nf_name_claim_input(draft, wanted);
        sampler.count = 0;
        NF_PUT_FILLED(&sampler, pattern, texture->shown.identifier);
        texture->sampler = nf_chars_string(&sampler);
    } while (nf_name_is_taken(draft, texture->sampler, NF_GLOBAL_SCOPE) && !nf_draft_failed(draft));
    nf_name_reserve(draft, texture->sampler);
}

static const char *file_name(nf_draft *draft, const nf_draft_texture *texture, int index)
{
    const nf_grid_info *info = nf_grid_describe(texture->shown.grid);
    bool is_flat = nf_layout_dimension(&info->layout) == 2;
    const char *extension = draft->target->texture_extensions[!is_flat];
    if (info->encoding.format == NF_FORMAT_U8 || info->encoding.format == NF_FORMAT_U16)
        extension = is_flat || strcmp(extension, ".exr") == 0 ? ".png" : extension;
    else if (info->encoding.type == NF_MSDF)
        extension = ".exr"; // GPUs' own containers lack three channels.
    const char *identifier = texture->shown.identifier;
    // Two identifiers may differ only in case, and on most systems two files may not.
    const char *number = strpbrk(identifier, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
                             ? nf_draft_format(draft, ".%d", index + 1)
                             : "";
    return nf_draft_format(draft, "%s.%s%s%s", draft->options.name,
                           identifier + (*identifier == '_'), number, extension);
}

static bool bake(nf_draft *draft, nf_draft_texture *texture)
{
    bool reads_floats = draft->target->language->reads_floats;
    const nf_grid *grid = nf_field_grid(texture->field);
    const nf_encoding *encoding = grid ? &nf_grid_describe(grid)->encoding : NULL;
    if (!grid ||
        (reads_floats && (encoding->format != NF_FORMAT_F32 || encoding->type != NF_SDF))) {
        nf_bake_options options = grid ? nf_bake_defaults() : draft->options.textures;
        options.host = draft->options.host;
        options.keep_thin = options.keep_thin || nf_field_dimension(texture->field) == 3;
        if (reads_floats || nf_field_dimension(texture->field) == 3)
            options.type = NF_SDF;
        if (reads_floats || options.format == NF_FORMAT_AUTO)
            options.format = reads_floats ? NF_FORMAT_F32 : NF_FORMAT_F16;
        grid = texture->baked = nf_bake(texture->field, &options, draft->arena.error);
    }
    texture->shown.grid = grid;
    return grid;
}

/// The field itself, unless it is the true distance of an MTSDF.
static const nf_field *shape_of(const nf_field *field)
{
    return nf_field_grid(field) ? nf_grid_field((nf_grid *)nf_field_grid(field)) : field;
}

int nf_draft_texture_of(nf_draft *draft, const nf_field *field, const char *source)
{
    for (int i = 0; i < draft->texture_count; i++) {
        if (draft->textures[i].field == shape_of(field))
            return i;
    }
    if (draft->texture_count == NF_MAX_SHADER_TEXTURES)
        (void)NF_DRAFT_FAIL(
            draft, NF_ERROR_LIMIT,
            "a shader can read at most %d textures; bake some of the fields into one",
            NF_MAX_SHADER_TEXTURES);
    int index = draft->texture_count;
    if (nf_draft_failed(draft))
        return -1;
    nf_draft_texture *texture = &draft->textures[index];
    *texture = (nf_draft_texture){.shown.source = source, .field = shape_of(field)};
    if (!bake(draft, texture))
        return -1;
    draft->texture_count++;
    bool is_second = texture->field == draft->options.material.morph;
    name_texture(draft, texture,
                 source      ? stem_of(draft, source)
                 : is_second ? "morph_map"
                             : "distance_map");
    texture->shown.file = file_name(draft, texture, index);
    return index;
}

static nf_node median(nf_graph *graph, nf_node texel)
{
    nf_node red = nf_graph_component(graph, texel, 0), green = nf_graph_component(graph, texel, 1);
    nf_node low = nf_graph_binary(graph, NF_OP_MIN, red, green);
    nf_node high = nf_graph_binary(graph, NF_OP_MAX, red, green);
    nf_node capped = nf_graph_binary(graph, NF_OP_MIN, high, nf_graph_component(graph, texel, 2));
    return nf_graph_binary(graph, NF_OP_MAX, low, capped);
}

nf_node nf_draft_texel(nf_draft *draft, int texture, nf_node place, bool wants_true)
{
    if (nf_draft_failed(draft))
        return 0;
    nf_distance_type type = nf_grid_describe(draft->textures[texture].shown.grid)->encoding.type;
    nf_node texel = nf_draft_probe(draft, (nf_probe)(NF_PROBE_TEXTURE + texture), place);
    if (type == NF_MSDF || (type == NF_MTSDF && !wants_true))
        return median(draft->graph, texel);
    return nf_graph_component(draft->graph, texel, type == NF_SDF ? 0 : 3);
}

static nf_node decode(nf_graph *graph, const nf_encoding *encoding, nf_node value)
{
    nf_node scale = nf_graph_number(graph, (float)encoding->scale);
    return nf_graph_binary(graph, NF_OP_ADD, nf_graph_binary(graph, NF_OP_MULTIPLY, value, scale),
                           nf_graph_number(graph, (float)encoding->offset));
}

/// The numbers that take a point to a texture, for each axis.
typedef struct frame {
    float first[3], last[3]; ///< The outermost samples.
    float origin[3], side[3];
    float margins[2][3]; ///< Twice those of the grid, and negative on the low side.
} frame;

static frame frame_of(const nf_draft *draft, const nf_draft_texture *texture, const nf_field *view)
{
    const nf_layout *layout = &nf_grid_describe(texture->shown.grid)->layout;
    int dimension = nf_layout_dimension(layout);
    frame result = {0};
    for (int axis = 0; axis < dimension; axis++) {
        bool runs_down = dimension == 2 && axis == 1 && !draft->target->textures_run_up;
        result.first[axis] = (float)nf_layout_position(layout, axis, 0, 0);
        result.last[axis] = (float)nf_layout_position(layout, axis, layout->size[axis] - 1, 0);
        result.origin[axis] = (float)(runs_down ? layout->bounds.max : layout->bounds.min)[axis];
        result.side[axis] = (float)nf_box_side(&layout->bounds, axis) * (runs_down ? -1.0f : 1.0f);
        result.margins[0][axis] = -2 * (float)nf_grid_margin(view, axis, 0);
        result.margins[1][axis] = 2 * (float)nf_grid_margin(view, axis, 1);
    }
    return result;
}

/// See `extend` in field/grid.c.
static nf_node extend(nf_graph *graph, const frame *box, nf_node value, nf_node beyond)
{
    int dimension = nf_graph_width(graph, beyond);
    nf_node zero = nf_graph_number(graph, 0);
    nf_node margin =
        nf_graph_ternary(graph, NF_OP_MIX, nf_graph_constant(graph, box->margins[0], dimension),
                         nf_graph_constant(graph, box->margins[1], dimension),
                         nf_graph_binary(graph, NF_OP_STEP, zero, beyond));
    nf_node past = nf_graph_binary(graph, NF_OP_DOT, beyond,
                                   nf_graph_binary(graph, NF_OP_ADD, beyond, margin));
    nf_node outside = nf_graph_binary(graph, NF_OP_MAX, value, zero);
    nf_node squared = nf_graph_binary(
        graph, NF_OP_ADD, nf_graph_binary(graph, NF_OP_MULTIPLY, outside, outside), past);
    nf_node reach = nf_graph_unary(graph, NF_OP_SQRT, squared);
    return nf_graph_binary(graph, NF_OP_ADD, reach, nf_graph_binary(graph, NF_OP_MIN, value, zero));
}

static nf_node read_at(nf_draft *draft, int index, bool wants_true, nf_node point)
{
    nf_graph *graph = draft->graph;
    const nf_draft_texture *texture = &draft->textures[index];
    const nf_field *view = texture->baked ? nf_grid_field(texture->baked) : texture->field;
    frame box = frame_of(draft, texture, wants_true ? nf_field_true_distance(view) : view);
    int dimension = nf_field_dimension(view);
    nf_node limits[] = {point, nf_graph_constant(graph, box.first, dimension),
                        nf_graph_constant(graph, box.last, dimension)};
    nf_node within = nf_portable_apply(graph, NF_OP_CLAMP, limits, 3);
    nf_node offset = nf_graph_binary(graph, NF_OP_SUBTRACT, within,
                                     nf_graph_constant(graph, box.origin, dimension));
    nf_node place =
        nf_graph_binary(graph, NF_OP_DIVIDE, offset, nf_graph_constant(graph, box.side, dimension));
    nf_node value = decode(graph, &nf_grid_describe(texture->shown.grid)->encoding,
                           nf_draft_texel(draft, index, place, wants_true));
    return extend(graph, &box, value, nf_graph_binary(graph, NF_OP_SUBTRACT, point, within));
}

nf_node nf_draft_read(nf_draft *draft, const nf_field *field, const char *source, nf_node point)
{
    int index = nf_draft_texture_of(draft, field, source);
    if (nf_draft_failed(draft))
        return 0;
    nf_draft_texture *texture = &draft->textures[index];
    bool wants_true = field != texture->field;
    if (draft->inlines)
        return read_at(draft, index, wants_true, point);
    int *reader = &texture->readers[wants_true];
    if (!*reader) {
        nf_graph_input input = {"p", nf_graph_placeholder(draft->graph, field->dimension), 0};
        const char *name = nf_draft_format(draft, "read_%s%s", wants_true ? "true_" : "",
                                           texture->shown.identifier);
        nf_node body = read_at(draft, index, wants_true, input.placeholder);
        *reader = 1 + nf_draft_define(draft, (nf_function){name, &input, 1, body, 0});
    }
    return nf_draft_call(draft, *reader - 1, &point);
}
