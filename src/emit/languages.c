// The languages' tables. Their reserved words are in words.c.
#include "emit/language.h"

#include "emit/words.h"

/// As in GLSL, unless it has no such function.
static const char *const shared[NF_OP_COUNT] = {
    [NF_OP_NEGATE] = "-$a",
    [NF_OP_ABS] = "abs($a)",
    [NF_OP_SIGN] = "sign($a)",
    [NF_OP_FLOOR] = "floor($a)",
    [NF_OP_CEIL] = "ceil($a)",
    [NF_OP_TRUNC] = "trunc($a)",
    [NF_OP_ROUND] = "trunc($a + sign($a) * 0.49999997)",
    [NF_OP_ROUND_EVEN] = "round($a)",
    [NF_OP_FRACT] = "fract($a)",
    [NF_OP_SATURATE] = "clamp($a, 0.0, 1.0)",
    [NF_OP_SQRT] = "sqrt($a)",
    [NF_OP_INVERSE_SQRT] = "rsqrt($a)",
    [NF_OP_EXP] = "exp($a)",
    [NF_OP_EXP2] = "exp2($a)",
    [NF_OP_LOG] = "log($a)",
    [NF_OP_LOG2] = "log2($a)",
    [NF_OP_SIN] = "sin($a)",
    [NF_OP_COS] = "cos($a)",
    [NF_OP_TAN] = "tan($a)",
    // A GPU's own asin and acos may be right to only three digits.
    [NF_OP_ASIN] = "atan2($a, sqrt(1.0 - $a * $a))",
    [NF_OP_ACOS] = "atan2(sqrt(1.0 - $a * $a), $a)",
    [NF_OP_ATAN] = "atan($a)",
    [NF_OP_SINH] = "sinh($a)",
    [NF_OP_COSH] = "cosh($a)",
    // Drivers divide two exponentials, which overflow.
    [NF_OP_TANH] = "tanh(clamp($a, -10.0, 10.0))",
    [NF_OP_NOT] = "!$A",
    [NF_OP_RANDOM] = "#(@_scramble($a, 0u) >> 9u) / 8388608.0",
    [NF_OP_LENGTH] = "length($a)",
    [NF_OP_ADD] = "$x + $y",
    [NF_OP_SUBTRACT] = "$x - $y",
    [NF_OP_MULTIPLY] = "$x * $y",
    [NF_OP_DIVIDE] = "$x / $y",
    [NF_OP_MIN] = "min($a, $y)",
    [NF_OP_MAX] = "max($a, $y)",
    [NF_OP_POW] = "pow($a, $b)",
    [NF_OP_ATAN2] = "atan2($a, $b)",
    [NF_OP_MOD] = "$x - $y * floor($x / $y)",
    [NF_OP_FMOD] = "$x - $y * trunc($x / $y)",
    [NF_OP_STEP] = "step($x, $b)",
    [NF_OP_LESS] = "$a < $b",
    [NF_OP_LESS_EQUAL] = "$a <= $b",
    [NF_OP_GREATER] = "$a > $b",
    [NF_OP_GREATER_EQUAL] = "$a >= $b",
    [NF_OP_EQUAL] = "$a == $b",
    [NF_OP_NOT_EQUAL] = "$a != $b",
    [NF_OP_AND] = "$A && $B",
    [NF_OP_OR] = "$A || $B",
    [NF_OP_HASH] = "@_hash_of($a, $b)",
    [NF_OP_DOT] = "dot($a, $b)",
    [NF_OP_DISTANCE] = "distance($a, $b)",
    [NF_OP_CROSS] = "cross($a, $b)",
    [NF_OP_SELECT] = "$A ? $b : $c",
    [NF_OP_MIX] = "mix($a, $b, $z)",
    [NF_OP_CLAMP] = "clamp($a, $y, $z)",
    [NF_OP_SMOOTHSTEP] = "smoothstep($x, $y, $c)",
};

const char *nf_language_pattern(const nf_language *language, nf_op op)
{
    return language->operations[op] ? language->operations[op] : shared[op];
}

/// What C's family has in common.
#define C_SYNTAX .local = "$a $b = $c;\n", .input = "$a $b", .function = "$a $b($c) {\n"

/// The bits of a float, hashed as nf_pcg_hash does. Both zeros hash alike.
#define HASH_HELPER(start, unsigned_type, bits_of_a, float_of_hash)                                \
    start unsigned_type                                                                            \
        " $a_scramble(float a, " unsigned_type " added) {\n"                                       \
        "    " unsigned_type " state = ((a == 0.0f ? 0u : " bits_of_a ") + added) * 747796405u"    \
        " + 2891336453u;\n"                                                                        \
        "    " unsigned_type " word = ((state >> ((state >> 28u) + 4u)) ^ state) * 277803737u;\n"  \
        "    return (word >> 22u) ^ word;\n"                                                       \
        "}\n\n" start "float $a_hash_of(float a, float b) {\n"                                     \
        "    " unsigned_type " hashed = $a_scramble(a, $a_scramble(b, 0u));\n"                     \
        "    return " float_of_hash ";\n"                                                          \
        "}\n"

/// Trilinear filtering of floats, as a GPU does it for a texture.
#define READ_HELPER(start, pointer)                                                                \
    start "float $a_read(" pointer "texels, int width, int height, int depth,\n"                   \
          "        float u, float v, float w) {\n"                                                 \
          "    float x = u * (float)width - 0.5f, y = v * (float)height - 0.5f;\n"                 \
          "    float z = w * (float)depth - 0.5f, sum = 0.0f;\n"                                   \
          "    int i = (int)x, j = (int)y, k = (int)z;\n"                                          \
          "    x -= (float)i;\n"                                                                   \
          "    y -= (float)j;\n"                                                                   \
          "    z -= (float)k;\n"                                                                   \
          "    for (int corner = 0; corner < 8; corner++) {\n"                                     \
          "        int column = i + ((corner & 1) && i + 1 < width);\n"                            \
          "        int row = j + ((corner & 2) && j + 1 < height);\n"                              \
          "        int slice = k + ((corner & 4) && k + 1 < depth);\n"                             \
          "        float weight = (corner & 1 ? x : 1.0f - x) * (corner & 2 ? y : 1.0f - y);\n"    \
          "        weight *= corner & 4 ? z : 1.0f - z;\n"                                         \
          "        sum += weight * texels[(slice * height + row) * width + column];\n"             \
          "    }\n"                                                                                \
          "    return sum;\n"                                                                      \
          "}\n"

const nf_language nf_glsl = {
    .types = {"bool", "float", "vec2", "vec3", "vec4"},
    .number_suffix = "",
    .vector = "#($a)",
    .splat = "#($a)",
    .number_of_truth = "float($A)",
    .splats_constants = true,
    C_SYNTAX,
    .globals = {"$a", "$a", "$a", "$a"},
    .samples = {"textureLod($b, $a, 0.0)", "textureLod($b, $a, 0.0)"},
    .derivatives = {"dFdx($a)", "dFdy($a)"},
    .operations =
        {
            [NF_OP_ROUND_EVEN] = "roundEven($a)",
            [NF_OP_INVERSE_SQRT] = "inversesqrt($a)",
            [NF_OP_ASIN] = "atan($a, sqrt(1.0 - $a * $a))",
            [NF_OP_ACOS] = "atan(sqrt(1.0 - $a * $a), $a)",
            [NF_OP_ATAN2] = "atan($a, $b)",
            [NF_OP_MOD] = "mod($a, $y)",
        },
    .helpers = {[NF_HELPER_HASH] =
                    HASH_HELPER("", "uint", "floatBitsToUint(a)", "uintBitsToFloat(hashed)")},
    .reserved = nf_glsl_words,
};

const nf_language nf_hlsl = {
    .types = {"bool", "float", "float2", "float3", "float4"},
    .number_suffix = "",
    .vector = "#($a)",
    .splat = "(#)$a",
    .number_of_truth = "float($A)",
    .widens_scalars = true,
    C_SYNTAX,
    .globals = {"$a", "$a", "$a", "$a"},
    .samples = {"$b.SampleLevel($c, $a, 0.0)", "$b.SampleLevel($c, $a, 0.0)"},
    .derivatives = {"ddx($a)", "ddy($a)"},
    .operations =
        {
            [NF_OP_SIGN] = "#(sign($a))",
            [NF_OP_FRACT] = "frac($a)",
            [NF_OP_SATURATE] = "saturate($a)",
            [NF_OP_MIX] = "lerp($a, $b, $c)",
            [NF_OP_HASH] = "asfloat(@_scramble($a, @_scramble($b, 0u)))",
        },
    // Macros, as a Custom node has no place for functions.
    .helpers = {[NF_HELPER_HASH] =
                    "#define $a_state(a, added) ((((a) == 0.0 ? 0u : asuint(a)) + (added)) * "
                    "747796405u + 2891336453u)\n"
                    "#define $a_word(state) (((state >> ((state >> 28u) + 4u)) ^ state) * "
                    "277803737u)\n"
                    "#define $a_fold(word) ((word >> 22u) ^ word)\n"
                    "#define $a_scramble(a, added) $a_fold($a_word($a_state(a, added)))\n"},
    .reserved = nf_hlsl_words,
};

const nf_language nf_wgsl = {
    .types = {"bool", "f32", "vec2f", "vec3f", "vec4f"},
    .number_suffix = "",
    .vector = "#($a)",
    .splat = "#($a)",
    .number_of_truth = "f32($A)",
    .splats_constants = true,
    .local = "let $b = $c;\n",
    .input = "$b: $a",
    .function = "fn $b($c) -> $a {\n",
    .globals = {"$a", "$a", "$a", "$a"},
    .samples = {"textureSampleLevel($b, $c, $a, 0.0)", "textureSampleLevel($b, $c, $a, 0.0)"},
    .operations =
        {
            [NF_OP_SATURATE] = "saturate($a)",
            [NF_OP_INVERSE_SQRT] = "inverseSqrt($a)",
            [NF_OP_TANH] = "tanh(clamp($a, #(-10.0), #(10.0)))",
            [NF_OP_MIN] = "min($a, $b)",
            [NF_OP_MAX] = "max($a, $b)",
            [NF_OP_STEP] = "step($a, $b)",
            // The brackets keep a < b, c > d from being read as a template's arguments.
            [NF_OP_LESS] = "($a < $b)",
            [NF_OP_SELECT] = "select($c, $b, $A)",
            [NF_OP_CLAMP] = "clamp($a, $b, $c)",
            [NF_OP_SMOOTHSTEP] = "smoothstep($a, $b, $c)",
            [NF_OP_HASH] = "bitcast<f32>(@_scramble($a, @_scramble($b, 0u)))",
        },
    .helpers = {[NF_HELPER_HASH] =
                    "fn $a_scramble(a: f32, added: u32) -> u32 {\n"
                    "    let state = (select(bitcast<u32>(a), 0u, a == 0.0) + added) * 747796405u"
                    " + 2891336453u;\n"
                    "    let word = ((state >> ((state >> 28u) + 4u)) ^ state) * 277803737u;\n"
                    "    return (word >> 22u) ^ word;\n"
                    "}\n"},
    .reserved = nf_wgsl_words,
};

const nf_language nf_c = {
    .types = {"int", "float", "@_float2", "@_float3", "@_float4"},
    .number_suffix = "f",
    .vector = "#_of($a)",
    .splat = "#_all($a)",
    .number_of_truth = "(#)$A",
    .splats_constants = true,
    .lacks_vectors = true,
    .reads_floats = true,
    C_SYNTAX,
    .private_function = "static ",
    .globals = {"@_parameters.$a", "@_parameters.$a", "@_parameters.$a", "@_parameters.$a"},
    .samples = {"@_read(@_parameters.$b, $c, $a.x, $a.y, 0.5)",
                "@_read(@_parameters.$b, $c, $a.x, $a.y, $a.z)"},
    .operations =
        {
            [NF_OP_ABS] = "fabsf($a)",
            [NF_OP_SIGN] = "$a > 0.0 ? 1.0 : $a < 0.0 ? -1.0 : 0.0",
            [NF_OP_FLOOR] = "floorf($a)",
            [NF_OP_CEIL] = "ceilf($a)",
            [NF_OP_TRUNC] = "truncf($a)",
            [NF_OP_ROUND] = "roundf($a)",
            [NF_OP_ROUND_EVEN] = "rintf($a)",
            [NF_OP_FRACT] = "$a - floorf($a)",
            [NF_OP_SATURATE] = "fminf(fmaxf($a, 0.0), 1.0)",
            [NF_OP_SQRT] = "sqrtf($a)",
            [NF_OP_INVERSE_SQRT] = "1.0 / sqrtf($a)",
            [NF_OP_EXP] = "expf($a)",
            [NF_OP_EXP2] = "exp2f($a)",
            [NF_OP_LOG] = "logf($a)",
            [NF_OP_LOG2] = "log2f($a)",
            [NF_OP_SIN] = "sinf($a)",
            [NF_OP_COS] = "cosf($a)",
            [NF_OP_TAN] = "tanf($a)",
            [NF_OP_ASIN] = "asinf($a)",
            [NF_OP_ACOS] = "acosf($a)",
            [NF_OP_ATAN] = "atanf($a)",
            [NF_OP_SINH] = "sinhf($a)",
            [NF_OP_COSH] = "coshf($a)",
            [NF_OP_TANH] = "tanhf($a)",
            [NF_OP_RANDOM] = "(float)(@_scramble($a, 0u) >> 9u) / 8388608.0",
            [NF_OP_MIN] = "fminf($a, $b)",
            [NF_OP_MAX] = "fmaxf($a, $b)",
            [NF_OP_POW] = "powf($a, $b)",
            [NF_OP_ATAN2] = "atan2f($a, $b)",
            [NF_OP_MOD] = "$a - $b * floorf($a / $b)",
            [NF_OP_FMOD] = "fmodf($a, $b)",
            [NF_OP_STEP] = "$b >= $a ? 1.0 : 0.0",
            [NF_OP_MIX] = "$a * (1.0 - $c) + $b * $c",
            [NF_OP_CLAMP] = "fminf(fmaxf($a, $b), $c)",
            [NF_OP_SMOOTHSTEP] = "@_ease(($c - $a) / ($b - $a))",
        },
    .helpers =
        {
            [NF_HELPER_HASH] =
                "typedef union $a_bits {\n    float number;\n    unsigned word;\n} $a_bits;\n\n"
                "static inline unsigned $a_word_of(float a) {\n    $a_bits bits;\n"
                "    bits.number = a;\n    return bits.word;\n}\n\n"
                "static inline float $a_number_of(unsigned a) {\n    $a_bits bits;\n"
                "    bits.word = a;\n    return bits.number;\n}\n\n" HASH_HELPER(
                    "static inline ", "unsigned", "$a_word_of(a)", "$a_number_of(hashed)"),
            [NF_HELPER_READ] = READ_HELPER("static ", "const float *"),
            [NF_HELPER_EASE] = "static inline float $a_ease(float share) {\n"
                               "    float t = fminf(fmaxf(share, 0.0f), 1.0f);\n"
                               "    return t * t * (3.0f - 2.0f * t);\n"
                               "}\n",
        },
    .reserved = nf_c_words,
};

const nf_language nf_opencl = {
    .types = {"bool", "float", "float2", "float3", "float4"},
    .number_suffix = "f",
    .vector = "(#)($a)",
    .splat = "(#)($a)",
    .number_of_truth = "(#)$A",
    .splats_constants = true,
    .reads_floats = true,
    C_SYNTAX,
    .globals = {"@_data[$a]", "vload2(0, @_data + $a)", "vload3(0, @_data + $a)",
                "vload4(0, @_data + $a)"},
    .packs_data = true,
    .samples = {"@_read(@_data + $b, $c, $a.x, $a.y, 0.5)",
                "@_read(@_data + $b, $c, $a.x, $a.y, $a.z)"},
    .operations =
        {
            [NF_OP_ABS] = "fabs($a)",
            [NF_OP_ROUND] = "round($a)",
            [NF_OP_ROUND_EVEN] = "rint($a)",
            [NF_OP_FRACT] = "$a - floor($a)",
            [NF_OP_TANH] = "tanh($a)",
            [NF_OP_RANDOM] = "(float)(@_scramble($a, 0u) >> 9u) / 8388608.0",
            // Its own length and distance rescale against overflow, which is slow.
            [NF_OP_LENGTH] = "sqrt(dot($a, $a))",
            [NF_OP_DISTANCE] = "sqrt(dot($a - $b, $a - $b))",
            [NF_OP_MIN] = "fmin($a, $y)",
            [NF_OP_MAX] = "fmax($a, $y)",
            [NF_OP_MIX] = "$x * (1.0 - $z) + $y * $z",
            [NF_OP_CLAMP] = "fmin(fmax($a, $y), $z)",
        },
    .helpers = {[NF_HELPER_HASH] = HASH_HELPER("", "uint", "as_uint(a)", "as_float(hashed)"),
                [NF_HELPER_READ] = READ_HELPER("", "__global const float *")},
    .reserved = nf_opencl_words,
};
