#include "engine.h"

#include "report.h"
#include "steps.h"
#include "values.h"

#include <string.h>
#include <strings.h>

/// In the order of nf_engine.
#define ENGINE_CHOICES "unreal|unity|godot|three|blender|houdini"

static const char *const titles[] = {
    [NF_ENGINE_UNREAL] = "Unreal",   [NF_ENGINE_UNITY] = "Unity",
    [NF_ENGINE_GODOT] = "Godot 4",   [NF_ENGINE_THREE] = "three.js",
    [NF_ENGINE_BLENDER] = "Blender", [NF_ENGINE_HOUDINI] = "Houdini",
};

static bool read_engine(request *asked, argument given)
{
    option choices = {.name = given.option->name, .value = ENGINE_CHOICES};
    int index;
    if (!read_choice((argument){&choices, given.text}, &index))
        return false;
    asked->texture.save.engine = (nf_engine)(NF_ENGINE_UNREAL + index);
    return true;
}

bool read_up(request *asked, argument given)
{
    int index;
    if (!read_choice(given, &index))
        return false;
    nf_space space = index == 0 ? NF_SPACE_Y_UP : NF_SPACE_Z_UP;
    memcpy(asked->source_space.axes, space.axes, sizeof space.axes);
    return true;
}

static bool read_unit(request *asked, argument given)
{
    static const struct {
        const char *name;
        double metres;
    } units[] = {{"m", 1}, {"cm", 0.01}, {"mm", 0.001}, {"in", 0.0254}, {"ft", 0.3048}};
    for (size_t i = 0; i < sizeof units / sizeof *units; i++) {
        if (strcasecmp(given.text, units[i].name) == 0) {
            asked->source_space.unit = units[i].metres;
            return true;
        }
    }
    return read_positive(given, "m, cm, mm, in, ft or a number of metres",
                         &asked->source_space.unit);
}

const option engine_options[] = {
    {"--for", NULL, "ENGINE",
     "unreal, unity, godot, three, blender or houdini: use\n"
     "its axes, units and formats, keep thin walls, and say\n"
     "how to import. OUT may leave out its extension. Other\n"
     "options stay in INPUT's own axes and units",
     read_engine, 0},
    {"--source-up", NULL, "y|z", "INPUT's up axis (what the file states, else y)", read_up, 0},
    {"--source-unit", NULL, "UNIT",
     "INPUT's unit: m, cm, mm, in, ft or a number of metres\n"
     "(what the file states, else m)",
     read_unit, 0},
    {"--no-keep-thin", NULL, NULL, "Do not thicken thin walls", NULL,
     offsetof(request, no_keep_thin)},
    {"--no-normalize", NULL, NULL, "Store plain distances, even for Unity", NULL,
     offsetof(request, texture.no_normalize)},
    {0},
};

bool engine_names_output(const request *asked)
{
    const char *name = nf_path_name(asked->output);
    return asked->texture.save.engine != NF_ENGINE_NONE && *name && !strchr(name, '.');
}

bool engine_apply(request *asked, nf_field *field, char output[PATH_BYTES])
{
    nf_space source = asked->source_space;
    nf_error error;
    if (nf_field_dimension(field) == 2 && (source.axes[0] != 0 || source.unit != 0))
        return REFUSE(
            "%s: --source-up and --source-unit are for 3D, and this is 2D; leave them out",
            asked->input);
    if (!nf_field_set_space(field, source, &error))
        return REFUSE("--source-unit: %s", error.message);
    nf_engine_preset(asked->texture.save.engine, field, &asked->bake, &asked->texture.save);
    asked->bake.keep_thin = asked->bake.keep_thin && !asked->no_keep_thin;
    asked->bake.normalize = asked->bake.normalize && !asked->texture.no_normalize;
    if (engine_names_output(asked)) {
        snprintf(output, PATH_BYTES, "%s%s", asked->output,
                 nf_engine_extension(asked->texture.save.engine, nf_field_dimension(field)));
        asked->output = output;
    }
    return true;
}

void engine_print_steps(const job *work, const nf_bake_report *baked)
{
    nf_engine engine = work->asked->texture.save.engine;
    if (engine == NF_ENGINE_NONE)
        return;
    step_list steps = list_steps(work, baked);
    print_line(stderr, "To use it in %s:", titles[engine]);
    for (int i = 0; i < steps.count; i++)
        print_line(stderr, "  %d. %s", i + 1, steps.lines[i]);
}

json_t *engine_report(const job *work, const nf_bake_report *baked)
{
    nf_engine engine = work->asked->texture.save.engine;
    if (engine == NF_ENGINE_NONE)
        return json_object();
    step_list steps = list_steps(work, baked);
    json_t *lines = json_array();
    for (int i = 0; i < steps.count; i++)
        json_array_append_new(lines, json_string(steps.lines[i]));
    return json_pack("{s:{s:s, s:o, s:o}}", "engine", "name", titles[engine], "texture_bounds",
                     report_box(texture_box(baked), nf_field_dimension(work->field)), "steps",
                     lines);
}
