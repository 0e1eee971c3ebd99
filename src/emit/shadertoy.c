// Shadertoy: one image shader, with parameters as constants.
#include "base/geometry.h"
#include "emit/engine.h"
#include "emit/target.h"

enum { CHANNELS = 4 };

static const char flat_main[] = "void mainImage(out vec4 fragColor, in vec2 fragCoord) {\n"
                                "    vec4 color = $a_material($b);\n"
                                "    fragColor = vec4(mix($c, color.rgb, color.a), 1.0);\n"
                                "}\n";

static const char solid_main[] =
    "// Drag to turn around the shape.\n"
    "void mainImage(out vec4 fragColor, in vec2 fragCoord) {\n"
    "    nf_marching marching = $a_scene_marching();\n"
    "    vec3 look = $b;\n"
    "    vec3 arm = $c - look;\n"
    "    float turn = iMouse.z > 0.0 ? 6.2831853 * (iMouse.z - iMouse.x) / iResolution.x : 0.0;\n"
    "    vec3 rise = marching.up * dot(arm, marching.up);\n"
    "    vec3 eye = look + rise + (arm - rise) * cos(turn) + cross(marching.up, arm) * sin(turn);\n"
    "    vec3 forward = normalize(look - eye);\n"
    "    vec3 right = normalize(cross(forward, marching.up) + vec3(1.0e-6, 0.0, 0.0));\n"
    "    vec2 screen = (2.0 * fragCoord - iResolution.xy) / min(iResolution.y, iResolution.x / "
    "$d);\n"
    "    vec3 direction = nf_ray_direction(forward, right * $e, cross(right, forward) * $e,\n"
    "                                      screen.x, screen.y);\n"
    "    vec3 color = nf_trace_color(marching, eye, direction, $f, $g, $h);\n"
    "    fragColor = vec4(lanes3_to_srgb(color), 1.0);\n"
    "}\n";

static const char *background(nf_draft *draft)
{
    nf_color color = draft->view->paint.background;
    float parts[] = {nf_tidy(color.red, 3), nf_tidy(color.green, 3), nf_tidy(color.blue, 3)};
    return nf_print_constant(draft, parts, 3);
}

static const char *number(nf_draft *draft, double value)
{
    return nf_print_constant(draft, &(float){nf_tidy(value, 5)}, 1);
}

static void put_solid_main(nf_draft *draft, nf_chars *text)
{
    const nf_shot *shot = &draft->view->shot;
    const nf_picture_info *picture = &draft->view->picture;
    double height = 0;
    for (int axis = 0; axis < 3; axis++)
        height += shot->camera.eye[axis] * shot->up[axis];
    const char *behind = shot->has_sky
                             ? "nf_sky_color(dot(direction, marching.up))"
                             : nf_draft_format(draft, "lanes3_from_srgb(%s)", background(draft));
    NF_PUT_FILLED(text, solid_main, draft->options.prefix,
                  nf_print_vector(draft, shot->camera.look),
                  nf_print_vector(draft, shot->camera.eye),
                  number(draft, (double)picture->width / picture->height),
                  number(draft, tan(shot->camera.fov * NF_PI / 360)), behind,
                  number(draft, shot->is_endless ? shot->haze_start : 0),
                  number(draft, shot->has_floor ? nf_max(height - shot->floor_level, 0) : 0));
}

static void put_channels(nf_draft *draft, nf_chars *text)
{
    const nf_shader *shader = &draft->shader;
    if (shader->texture_count > CHANNELS)
        (void)NF_DRAFT_FAIL(draft, NF_ERROR_LIMIT,
                            "Shadertoy has %d channels, and this reads %d textures", CHANNELS,
                            shader->texture_count);
    for (int i = 0; i < shader->texture_count; i++)
        nf_put_format(text, "#define %s iChannel%d%s\n", shader->textures[i].identifier, i,
                      nf_texture_note(draft, &shader->textures[i]));
}

static void write_shadertoy(nf_draft *draft, nf_chars *text)
{
    bool is_flat = draft->shader.dimension == 2;
    nf_engine_code code;
    if (is_flat) {
        nf_node size = nf_draft_given(draft, "iResolution", 3);
        nf_node aspect =
            nf_graph_binary(draft->graph, NF_OP_DIVIDE, nf_graph_component(draft->graph, size, 0),
                            nf_graph_component(draft->graph, size, 1));
        code = nf_print_flat_material(draft, (nf_canvas){.aspect = aspect});
    } else {
        // A texture's name is a macro.
        nf_reserve_marcher_words(draft);
        nf_reserve_words(draft, solid_main);
        code = nf_print_marcher(draft, true);
    }
    nf_put_heading(draft,
                   draft->shader.texture_count > 0
                       ? "// For Shadertoy's Image tab. Give each channel its file, filtered "
                         "linearly, with VFlip on in 2D.\n"
                       : "// For Shadertoy's Image tab.\n",
                   text);
    nf_put_chars(text, &code.before);
    nf_put_parameters(draft, "const $a $b = $c;$d\n", text);
    put_channels(draft, text);
    nf_put_gap(text);
    nf_put_chars(text, &code.after);
    if (!is_flat) {
        put_solid_main(draft, text);
        return;
    }
    bool is_world = draft->options.material.space == NF_SHADER_SPACE_WORLD;
    NF_PUT_FILLED(text, flat_main, draft->options.prefix,
                  is_world ? "fragCoord" : "fragCoord / iResolution.xy", background(draft));
}

const nf_target nf_shadertoy_target = {
    .shown = {"shadertoy", "A whole image shader for Shadertoy", ".frag", false, true},
    .language = &nf_glsl,
    .reserved =
        " color fragColor fragCoord iChannel0 iChannel1 iChannel2 iChannel3 iChannelResolution"
        " iChannelTime iDate iFrame iFrameRate iMouse iResolution iSampleRate iTime"
        " iTimeDelta mainImage outColor HW_PERFORMANCE ",
    .time = "iTime",
    .textures_run_up = true,
    .texture_extensions = {".exr", ".ktx2"},
    .write = write_shadertoy,
};
