// The targets that give the scene as functions, for a program of the user's own.
#include "emit/scene.h"
#include "emit/target.h"

/// Prints the scene, and puts the heading, with `usage` if there is anything to set.
static nf_printed begin(nf_draft *draft, const char *usage, nf_chars *text)
{
    nf_printed printed;
    nf_print_scene(draft, &printed);
    const nf_shader *shader = &draft->shader;
    bool has_inputs = shader->parameter_count > 0 || shader->time;
    const char *what =
        nf_draft_format(draft, "// %s_scene gives the signed distance, negative inside.\n%s%s",
                        draft->options.prefix, has_inputs ? usage : "",
                        shader->texture_count > 0 && !draft->target->language->reads_floats
                            ? "// Textures are linear data, to be filtered linearly, with their "
                              "first row at 0.\n"
                            : "");
    nf_put_heading(draft, what, text);
    return printed;
}

/// `time` declares the time $a.
static void finish(nf_draft *draft, const char *time, const nf_printed *printed, nf_chars *text)
{
    if (draft->shader.time)
        NF_PUT_FILLED(text, time, draft->shader.time);
    nf_put_gap(text);
    nf_put_chars(text, &printed->helpers);
    nf_put_chars(text, &printed->functions);
}

static void write_glsl(nf_draft *draft, nf_chars *text)
{
    nf_printed printed =
        begin(draft, "// In GLSL ES a uniform has no default, so set each one.\n", text);
    nf_put(text, "#ifdef GL_ES\nprecision highp float;\nprecision highp int;\n");
    nf_put_parameters(draft, "uniform $a $b;\n", text);
    nf_put(text, draft->shader.parameter_count > 0 ? "#else\n" : "");
    nf_put_parameters(draft, "uniform $a $b = $c;$d\n", text);
    nf_put(text, "#endif\n");
    nf_put_textures(draft, "uniform highp sampler$aD $b;$d\n", text);
    finish(draft, "uniform float $a; // In seconds.\n", &printed, text);
}

static void write_hlsl(nf_draft *draft, nf_chars *text)
{
    nf_printed printed =
        begin(draft, "// To change a parameter, assign to it before the call.\n", text);
    nf_put_parameters(draft, "static $a $b = $c;$d\n", text);
    nf_put_textures(draft, "Texture$aD<float4> $b;$d\nSamplerState $c;\n", text);
    finish(draft, "static float $a = 0.0; // In seconds.\n", &printed, text);
}

static void write_wgsl(nf_draft *draft, nf_chars *text)
{
    nf_printed printed =
        begin(draft, "// To change a parameter, assign to it before the call.\n", text);
    nf_put_parameters(draft, "var<private> $b: $a = $c;$d\n", text);
    nf_put_textures(draft,
                    "@group(1) @binding($e) var $b: texture_$ad<f32>;$d\n"
                    "@group(1) @binding($f) var $c: sampler;\n",
                    text);
    finish(draft, "var<private> $a: f32 = 0.0; // In seconds.\n", &printed, text);
}

static void put_c_defaults(nf_draft *draft, nf_chars *text)
{
    const nf_shader *shader = &draft->shader;
    for (int i = 0; i < shader->parameter_count; i++) {
        const nf_parameter *parameter = &shader->parameters[i].parameter;
        nf_put(text, parameter->width > 1 ? "    {" : "    ");
        for (int j = 0; j < parameter->width; j++)
            NF_PUT_FILLED(text, j > 0 ? ", $a" : "$a",
                          nf_print_constant(draft, parameter->value + j, 1));
        nf_put(text, parameter->width > 1 ? "},\n" : ",\n");
    }
    nf_put_textures(draft, "    0,\n", text);
    nf_put(text, shader->time ? "    0.0f,\n" : "");
}

static void write_c(nf_draft *draft, nf_chars *text)
{
    nf_printed printed = begin(draft, "", text);
    const nf_shader *shader = &draft->shader;
    nf_put(text, "#include <math.h>\n\n");
    nf_put_chars(text, &printed.helpers);
    if (shader->parameter_count > 0 || shader->texture_count > 0 || shader->time) {
        NF_PUT_FILLED(
            text, "// Change these as you like$b.\nstruct $a_parameters {\n", draft->options.prefix,
            shader->texture_count > 0 ? ". Point each texture at the floats of its file" : "");
        nf_put_parameters(draft, "    $a $b;$d\n", text);
        nf_put_textures(draft, "    const float *$b;$d\n", text);
        nf_put(text, shader->time ? "    float time; // In seconds.\n" : "");
        NF_PUT_FILLED(text, "} $a_parameters = {\n", draft->options.prefix);
        put_c_defaults(draft, text);
        nf_put(text, "};\n\n");
    }
    nf_put_chars(text, &printed.functions);
}

static void pass_data(nf_draft *draft, int parameter_count)
{
    (void)parameter_count;
    draft->context_arguments = nf_draft_format(draft, "%s_data, ", draft->options.prefix);
    draft->context_inputs =
        nf_draft_format(draft, "__global const float *%s", draft->context_arguments);
}

static void write_opencl(nf_draft *draft, nf_chars *text)
{
    nf_printed printed = begin(draft, "", text);
    nf_put(text, "// The data is the time, in 4 floats, then:\n");
    nf_put_parameters(draft, "// $a $b = $c, in 4 floats\n", text);
    nf_put_textures(draft, "// the texels of $b$d\n", text);
    finish(draft, "", &printed, text);
}

const nf_target nf_glsl_target = {
    .shown = {"glsl", "A function in GLSL 3.30 and ES 3.00", ".glsl", true, false},
    .language = &nf_glsl,
    .texture_extensions = {".ktx2", ".ktx2"},
    .write = write_glsl,
};

const nf_target nf_hlsl_target = {
    .shown = {"hlsl", "A function in HLSL", ".hlsl", true, false},
    .language = &nf_hlsl,
    .texture_extensions = {".dds", ".dds"},
    .write = write_hlsl,
};

const nf_target nf_wgsl_target = {
    .shown = {"wgsl", "A function for WebGPU", ".wgsl", true, false},
    .language = &nf_wgsl,
    .texture_extensions = {".ktx2", ".ktx2"},
    .write = write_wgsl,
};

const nf_target nf_c_target = {
    .shown = {"c", "A function in C99 or C++", ".c", true, false},
    .language = &nf_c,
    .reserves_capitals = true,
    .texture_extensions = {".npy", ".npy"},
    .write = write_c,
};

const nf_target nf_opencl_target = {
    .shown = {"opencl", "A function in OpenCL C 1.2", ".cl", true, false},
    .language = &nf_opencl,
    .plan_context = pass_data,
    .texture_extensions = {".npy", ".npy"},
    .write = write_opencl,
};
