// nearfield shader: a field as source code, or as a material for an engine.
#include "asset.h"
#include "atlas.h"
#include "formula.h"
#include "image.h"
#include "options.h"
#include "render_options.h"
#include "rendering.h"
#include "report.h"
#include "spelling.h"
#include "system.h"
#include "unreal.h"
#include "values.h"

#include <string.h>
#include <strings.h>

enum { TARGET_LIST_BYTES = 256 };

static const char *list_targets(char names[TARGET_LIST_BYTES])
{
    const nf_shader_target *target;
    for (int i = 0, used = 0; (target = nf_shader_target_at(i)); i++)
        used += snprintf(names + used, (size_t)(TARGET_LIST_BYTES - used), "%s%s",
                         i > 0 ? ", " : "", target->name);
    return names;
}

static bool read_target(request *asked, argument given)
{
    asked->shader.target = given.text;
    if (nf_shader_target_named(given.text))
        return true;
    guess meant = {.typed = given.text};
    const nf_shader_target *target;
    for (int i = 0; (target = nf_shader_target_at(i)); i++)
        guess_offer(&meant, target->name);
    char names[TARGET_LIST_BYTES];
    return meant.best
               ? REFUSE("there is no target '%s'; did you mean %s?", given.text, meant.best)
               : REFUSE("there is no target '%s'; choose from %s", given.text, list_targets(names));
}

static bool read_name(request *asked, argument given)
{
    asked->shader.name = given.text;
    return true;
}

static bool read_prefix(request *asked, argument given)
{
    asked->shader.prefix = given.text;
    return true;
}

static const option code_options[] = {
    {"--target", "-t", "T",
     "A function: glsl, hlsl, wgsl, c, opencl. A material:\n"
     "shadertoy, godot, unity, unity-urp, unity-graph.\n"
     "Either: unreal-custom, unreal-nodes (by OUT's type)",
     read_target, 0},
    {"--output", "-o", "OUT", "Where to write it (standard output)", read_output, 0},
    {"--name", NULL, "NAME", "Of the material and its textures' files (OUT's)", read_name, 0},
    {"--prefix", NULL, "WORD", "Starts the names of functions (nf)", read_prefix, 0},
    {"--constants", NULL, NULL, "Print the values of parameters in their place", NULL,
     offsetof(request, shader.constants)},
    {0},
};

static bool read_space(request *asked, argument given)
{
    int index;
    if (!read_choice(given, &index))
        return false;
    asked->shader.material.space = (nf_shader_space)index;
    return true;
}

static bool read_style(request *asked, argument given)
{
    int index;
    if (!read_choice(given, &index))
        return false;
    asked->render.style = (nf_style)index;
    return true;
}

static bool read_layers(request *asked, argument given)
{
    static const char *const names[] = {"outline", "glow", "shadow", "fill", "none"};
    unsigned layers = 0;
    for (const char *word = given.text; *word; word += strspn(word, ", ")) {
        size_t length = strcspn(word, ", "), i = 0, count = sizeof names / sizeof *names;
        while (i < count && (strlen(names[i]) != length || strncmp(word, names[i], length) != 0))
            i++;
        if (i == count)
            return refuse_value(given, "any of outline, glow and shadow, with commas, or none");
        layers |= 1u << i;
        word += length;
    }
    asked->shader.material.layers = layers & NF_ALL_LAYERS;
    return true;
}

static bool read_morph(request *asked, argument given)
{
    return read_path(given, &asked->picture.morph);
}

static const option material_options[] = {
    {"--material", NULL, NULL, "For Unreal: the complete material, not the distance", NULL,
     offsetof(request, shader.wants_material)},
    {"--space", NULL, "uv|centered|world",
     "uv, the default: UV, or a unit cube, shows the box.\n"
     "centered: it spans -1 to 1. world: world units",
     read_space, 0},
    {"--style", NULL, "shaded|debug|mask", "As for render. In 3D, only shaded", read_style, 0},
    {"--layers", NULL, "LIST",
     "The effects to build in, for turning up later, or\n"
     "none (outline,glow,shadow)",
     read_layers, 0},
    {"--morph", NULL, "OTHER", "A second 2D shape, which a property blends in", read_morph, 0},
    {0},
};

static const option channel_options[] = {
    {"--type", NULL, "sdf|msdf|mtsdf", "For 2D textures: the last two keep corners sharp (sdf)",
     read_distance_type, 0},
    {0},
};

/// The first target whose files end as `path` does, or NULL.
static const char *target_for(const char *path)
{
    const char *extension = path ? strrchr(path, '.') : NULL;
    const nf_shader_target *target;
    for (int i = 0; extension && (target = nf_shader_target_at(i)); i++) {
        if (strcasecmp(extension, target->extension) == 0)
            return target->name;
    }
    return NULL;
}

static bool require_target(const char *target)
{
    char names[TARGET_LIST_BYTES];
    return target || REFUSE("shader needs --target; choose from %s", list_targets(names));
}

/// The stem of the output's name, or else the input's.
static void choose_name(const request *asked, char name[PATH_BYTES])
{
    bool has_file = !asked->expression && strcmp(asked->input, "-") != 0;
    const char *path = nf_path_name(asked->output ? asked->output : has_file ? asked->input : "");
    const char *dot = strrchr(path, '.');
    int length = dot ? (int)(dot - path) : (int)strlen(path);
    snprintf(name, PATH_BYTES, "%.*s", length, path);
    if (length == 0)
        snprintf(name, PATH_BYTES, "%s", nf_shader_defaults().name);
}

static bool spares_inputs(const request *asked, const char *path)
{
    return require_distinct(path, asked->input, "the input") &&
           (!asked->picture.morph ||
            require_distinct(path, asked->picture.morph, "the shape to morph into"));
}

/// No texture may replace an input, and there must be a place for them.
static bool check_textures(const request *asked, const nf_shader *shader)
{
    if (shader->texture_count > 0 && !asked->output)
        return REFUSE("%s: the code reads textures, which are written beside it; add -o OUT%s",
                      asked->input, shader->target->extension);
    for (int i = 0; i < shader->texture_count; i++) {
        char path[PATH_BYTES];
        snprintf(path, sizeof path, "%.*s%s", (int)(nf_path_name(asked->output) - asked->output),
                 asked->output, shader->textures[i].file);
        if (!spares_inputs(asked, path))
            return false;
        for (int j = 0; j < shader->texture_count; j++) {
            const char *source = shader->textures[j].source;
            if (source && !require_distinct(path, source, "a file that the formula reads"))
                return false;
        }
    }
    return true;
}

static json_t *describe_parameter(const nf_shader_parameter *listed)
{
    json_t *value = json_array();
    for (int i = 0; i < listed->parameter.width; i++)
        json_array_append_new(value, json_real(listed->parameter.value[i]));
    return json_pack("{s:o, s:s, s:o}", "name", report_path(listed->parameter.name), "identifier",
                     listed->identifier, "value", value);
}

static json_t *describe(const request *asked, const nf_shader *shader)
{
    json_t *parameters = json_array(), *textures = json_array();
    for (int i = 0; i < shader->parameter_count; i++)
        json_array_append_new(parameters, describe_parameter(&shader->parameters[i]));
    for (int i = 0; i < shader->texture_count; i++) {
        const nf_shader_texture *texture = &shader->textures[i];
        json_t *names = json_pack("{s:s, s:o}", "identifier", texture->identifier, "file",
                                  report_path(texture->file));
        json_array_append_new(textures,
                              report_merge(names, report_grid(nf_grid_describe(texture->grid))));
    }
    return json_pack("{s:s, s:i, s:o, s:o, s:s?, s:[o*], s:s*}", "target", shader->target->name,
                     "dimension", shader->dimension, "parameters", parameters, "textures", textures,
                     "time", shader->time, "files",
                     asked->output ? report_path(asked->output) : NULL, "text",
                     asked->output ? NULL : shader->text);
}

static void print_summary(const job *work, const nf_shader *shader)
{
    print_line(stderr, "Wrote %s (%s, %s, %s) in %s", work->asked->output, shader->target->name,
               phrase_count((size_t)shader->parameter_count, "parameter").text,
               phrase_count((size_t)shader->texture_count, "texture").text,
               job_duration(work).text);
    for (int i = 0; i < shader->texture_count; i++)
        print_line(stderr, "  Give %s the texture %s, as linear data with no lossy compression",
                   shader->textures[i].identifier, shader->textures[i].file);
    if (strcmp(shader->target->name, "unreal-nodes") == 0)
        print_line(stderr, "  Copy all of its text, and paste that into the graph of a %s",
                   work->asked->shader.wants_material || work->asked->shader.unreal.parameters
                       ? "Material"
                       : "Material Function");
}

static exit_status deliver(job *work, const nf_shader *shader)
{
    const request *asked = work->asked;
    if (!check_textures(asked, shader))
        return STATUS_USAGE;
    if (!asked->output && !asked->json)
        fwrite(shader->text, 1, shader->length, stdout);
    if (asked->output) {
        nf_error error;
        nf_host host = job_begin(work, "Writing");
        double start = nf_system_seconds();
        bool saved = nf_save_shader(shader, asked->output, &host, &error);
        work->seconds.write = nf_system_seconds() - start;
        job_end(work);
        if (!saved)
            return complain_of(&error);
    }
    if (asked->output && job_wants_summary(work))
        print_summary(work, shader);
    return asked->json ? report_print(work, &shader_command, describe(asked, shader)) : STATUS_DONE;
}

static exit_status print(job *work, nf_shader_options options)
{
    nf_error error;
    options.host = job_begin(work, "Baking textures");
    double start = nf_system_seconds();
    nf_shader *shader = nf_shader_print(work->field, &options, &error);
    work->seconds.compute = nf_system_seconds() - start;
    job_end(work);
    exit_status status = shader ? deliver(work, shader) : complain_of_job(work->asked, &error);
    nf_shader_free(shader);
    return status;
}

static nf_shader_options choose_options(const request *asked)
{
    nf_shader_options options = asked->shader;
    options.target = options.target ? options.target : target_for(asked->output);
    options.material.look = asked->render;
    options.material.look.has_bounds = asked->bake.has_bounds;
    options.material.look.bounds = asked->bake.bounds;
    options.textures = asked->bake;
    options.textures.has_bounds = false;
    return options;
}

static bool describes_material(const request *asked)
{
    const nf_paint *paint = &asked->render.paint;
    return paint->outline != 0 || paint->glow != 0 || paint->shadow != 0 || asked->solid_option ||
           paint->overrides_color || paint->background.alpha > 0 ||
           asked->render.style != NF_STYLE_SHADED || asked->picture.morph ||
           asked->shader.material.space != NF_SHADER_SPACE_UV;
}

/// A formula that works in both dimensions makes a 2D material, as it makes a 2D picture.
static exit_status load(job *work, bool is_function)
{
    const request *asked = work->asked;
    bool wants_solid = asked->solid_option || asked->bake.bounds.max[2] > asked->bake.bounds.min[2];
    work->dimension = is_function ? 0 : wants_solid ? 3 : 2;
    work->needs_no_box = is_function;
    exit_status status = job_load(work);
    if (status != STATUS_DONE)
        return status;
    nf_error error;
    if (!nf_field_set_space(work->field, asked->source_space, &error))
        return complain_of(&error);
    if (nf_field_dimension(work->field) == 3 || !asked->solid_option)
        return STATUS_DONE;
    COMPLAIN("%s: %s is for 3D, and this is 2D; leave it out", asked->input, asked->solid_option);
    return STATUS_USAGE;
}

static exit_status run(const request *asked)
{
    nf_shader_options options = choose_options(asked);
    if (!require_path(&shader_command, asked->input, "an INPUT") ||
        !require_target(options.target) || !choose_unreal(asked, &options) ||
        (asked->output && !spares_inputs(asked, asked->output)))
        return STATUS_USAGE;
    char name[PATH_BYTES];
    choose_name(asked, name);
    options.name = options.name ? options.name : name;
    const nf_shader_target *target = nf_shader_target_named(options.target);
    bool is_function = target->gives_function && !options.wants_material;
    if (is_function && describes_material(asked)) {
        COMPLAIN("%s gives the bare distance, so it takes no colours, effects, camera, --space or "
                 "--morph; %s",
                 target->name,
                 target->gives_material ? "add --material" : "choose a target such as godot");
        return STATUS_USAGE;
    }
    // A Custom node that gives a colour can be turned into nodes too.
    request loading = *asked;
    loading.load.accepts_color = strcmp(options.target, "unreal-nodes") == 0;
    job work = {.asked = &loading};
    nf_field *other = NULL;
    exit_status status = load(&work, is_function);
    if (status == STATUS_DONE && asked->picture.morph)
        status = load_morph(&work, &other);
    options.material.morph = other;
    if (status == STATUS_DONE)
        status = print(&work, options);
    nf_field_free(other);
    job_free(&work);
    return status;
}

static const option_group groups[] = {
    {"Code", code_options},     {"Material", material_options}, {"Paint", paint_options},
    {"3D", shot_options},       {"Textures", grid_options},     {"Channels", channel_options},
    {"Unreal", unreal_options}, {"Formula", formula_options},   {"Input", input_options},
    {"Meshes", asset_options},  {"Images", image_options},      {"Text", string_options},
    {"Font", font_options},     {"General", general_options},   {0},
};

const command shader_command = {
    .name = "shader",
    .summary = "Print a formula as shader code, or as a material for an engine",
    .usage = "INPUT --target T [-o OUT]",
    .description = "Prints a formula as a function, nf_scene, or as a complete material. Meshes,\n"
                   "images and baked files become textures, which are written beside OUT.\n",
    .examples = "  nearfield shader examples/drops.glsl --target wgsl\n"
                "  nearfield shader -e 'sd_heart(p)' --target godot --outline -o heart.gdshader\n",
    .groups = groups,
    .run = run,
};
