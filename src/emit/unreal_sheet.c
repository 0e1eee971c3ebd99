// Unreal's kinds of node, adding them, and gathering components into them.
#include "emit/unreal_sheet.h"

#include "base/error.h"

#include <math.h>
#include <string.h>

const ue_kind_info *nf_ue_describe(ue_kind kind)
{
    // clang-format off
#define PIN(name) {name, NULL, NULL}
#define PAIR {{"A", "ConstA", NULL}, {"B", "ConstB", NULL}}
    static const ue_kind_info kinds[UE_KIND_COUNT] = {
        [UE_CONSTANT] = {.name = "Constant"},
        [UE_CONSTANT_2] = {.name = "Constant2Vector"},
        [UE_CONSTANT_3] = {.name = "Constant3Vector"},
        [UE_CONSTANT_4] = {.name = "Constant4Vector"},
        [UE_SCALAR_PARAMETER] = {.name = "ScalarParameter"},
        [UE_VECTOR_PARAMETER] = {.name = "VectorParameter", .has_channels = true},
        [UE_FUNCTION_INPUT] = {"FunctionInput", {PIN("Preview")}, false},
        [UE_FUNCTION_OUTPUT] = {"FunctionOutput", {{"A", NULL, "Input"}}, false},
        [UE_TEXTURE_COORDINATE] = {.name = "TextureCoordinate"},
        [UE_WORLD_POSITION] = {.name = "WorldPosition"},
        [UE_TIME] = {.name = "Time"},
        [UE_TEXTURE_2D] = {"TextureSampleParameter2D", {{"Coordinates", NULL, "UVs"}}, true},
        [UE_TEXTURE_VOLUME] = {"TextureSampleParameterVolume", {{"Coordinates", NULL, "UVs"}}, true},
        [UE_TEXTURE_OBJECT] = {.name = "TextureObjectParameter"},
        [UE_CUSTOM] = {.name = "Custom"},
        [UE_MASK] = {"ComponentMask", {PIN("Input")}, false},
        [UE_APPEND] = {"AppendVector", {PIN("A"), PIN("B")}, false},
        [UE_ADD] = {"Add", PAIR, false},
        [UE_SUBTRACT] = {"Subtract", PAIR, false},
        [UE_MULTIPLY] = {"Multiply", PAIR, false},
        [UE_DIVIDE] = {"Divide", PAIR, false},
        [UE_MIN] = {"Min", PAIR, false},
        [UE_MAX] = {"Max", PAIR, false},
        [UE_FMOD] = {"Fmod", {PIN("A"), PIN("B")}, false},
        [UE_POWER] = {"Power", {PIN("Base"), {"Exponent", "ConstExponent", "Exp"}}, false},
        [UE_DOT] = {"DotProduct", {PIN("A"), PIN("B")}, false},
        [UE_CROSS] = {"CrossProduct", {PIN("A"), PIN("B")}, false},
        [UE_DISTANCE] = {"Distance", {PIN("A"), PIN("B")}, false},
        [UE_ARCTANGENT_2] = {"Arctangent2", {PIN("Y"), PIN("X")}, false},
        [UE_STEP] = {"Step", {{"Y", "ConstY", NULL}, {"X", "ConstX", NULL}}, false},
        [UE_ABS] = {"Abs", {PIN("Input")}, false},
        [UE_SIGN] = {"Sign", {PIN("Input")}, false},
        [UE_FLOOR] = {"Floor", {PIN("Input")}, false},
        [UE_CEIL] = {"Ceil", {PIN("Input")}, false},
        [UE_TRUNCATE] = {"Truncate", {PIN("Input")}, false},
        [UE_ROUND] = {"Round", {PIN("Input")}, false},
        [UE_FRAC] = {"Frac", {PIN("Input")}, false},
        [UE_SATURATE] = {"Saturate", {PIN("Input")}, false},
        [UE_ONE_MINUS] = {"OneMinus", {PIN("Input")}, false},
        [UE_SQUARE_ROOT] = {"SquareRoot", {PIN("Input")}, false},
        [UE_LOGARITHM_2] = {"Logarithm2", {PIN("X")}, false},
        [UE_SINE] = {"Sine", {PIN("Input")}, false},
        [UE_COSINE] = {"Cosine", {PIN("Input")}, false},
        [UE_TANGENT] = {"Tangent", {PIN("Input")}, false},
        [UE_ARCSINE] = {"Arcsine", {PIN("Input")}, false},
        [UE_ARCCOSINE] = {"Arccosine", {PIN("Input")}, false},
        [UE_ARCTANGENT] = {"Arctangent", {PIN("Input")}, false},
        [UE_NORMALIZE] = {"Normalize", {PIN("VectorInput")}, false},
        [UE_DDX] = {"DDX", {PIN("Value")}, false},
        [UE_DDY] = {"DDY", {PIN("Value")}, false},
        [UE_CLAMP] = {"Clamp",
            {PIN("Input"), {"Min", "MinDefault", NULL}, {"Max", "MaxDefault", NULL}}, false},
        [UE_LERP] = {"LinearInterpolate",
            {{"A", "ConstA", NULL}, {"B", "ConstB", NULL}, {"Alpha", "ConstAlpha", NULL}}, false},
        [UE_SMOOTHSTEP] = {"SmoothStep",
            {{"Min", "ConstMin", NULL}, {"Max", "ConstMax", NULL}, {"Value", "ConstValue", NULL}},
            false},
        [UE_IF] = {"If",
            {PIN("A"), {"B", "ConstB", NULL}, {"AGreaterThanB", NULL, "A > B"},
             {"AEqualsB", NULL, "A == B"}, {"ALessThanB", NULL, "A < B"}}, false},
    };
#undef PIN
#undef PAIR
    // clang-format on
    return &kinds[kind];
}

int nf_ue_pin_count(const ue_node *node)
{
    if (node->kind == UE_CUSTOM)
        return node->label->input_count;
    const ue_pin_info *pins = nf_ue_describe(node->kind)->pins;
    int count = 0;
    while (count < UE_MAX_PINS && pins[count].property)
        count++;
    return count;
}

int nf_ue_channel_pin(const ue_sheet *sheet, const ue_node *node)
{
    if (node->kind != UE_MASK ||
        !nf_ue_describe(sheet->nodes.items[node->inputs[0]].kind)->has_channels)
        return -1;
    for (int channel = 0; channel < 4; channel++) {
        if (node->detail == 1 << channel)
            return 1 + channel;
    }
    return node->detail == 7 ? 0 : -1;
}

bool nf_ue_start(ue_sheet *sheet)
{
    if (!NF_ARRAY_RESERVE(sheet->nodes, &sheet->allocator, &sheet->error))
        return false;
    sheet->nodes.items[sheet->nodes.count++] = (ue_node){.kind = UE_TIME, .width = 1};
    return true;
}

void nf_ue_clear(ue_sheet *sheet)
{
    nf_release(&sheet->allocator, sheet->nodes.items);
    nf_release(&sheet->allocator, sheet->table.entries);
}

static uint32_t hash_node(const ue_node *node)
{
    uint32_t hash = (uint32_t)node->kind << 8 ^ (uint32_t)node->detail, bits[4];
    memcpy(bits, node->value, sizeof bits);
    for (int i = 0; i < UE_MAX_PINS; i++)
        hash = nf_hash_add(hash, (uint32_t)node->inputs[i] ^ (i < 4 ? bits[i] : 0));
    return node->label ? hash ^ nf_hash_text(node->label->name, strlen(node->label->name)) : hash;
}

static bool is_same(const ue_node *a, const ue_node *b)
{
    bool same = a->kind == b->kind && a->detail == b->detail && a->label == b->label &&
                memcmp(a->inputs, b->inputs, sizeof a->inputs) == 0;
    for (int i = 0; i < 4; i++)
        same = same && a->value[i] == b->value[i];
    return same;
}

ue_id nf_ue_add(ue_sheet *sheet, ue_node node)
{
    if (sheet->error.status != NF_OK)
        return 0;
    uint32_t hash = hash_node(&node), tried = 0;
    for (ue_id found; (found = nf_table_next(&sheet->table, hash, &tried));) {
        if (is_same(&sheet->nodes.items[found], &node))
            return found;
    }
    ue_id added = sheet->nodes.count;
    if (added > UE_MAX_NODES)
        return NF_FAIL(&sheet->error, NF_ERROR_LIMIT,
                       "the formula needs more than %d of Unreal's nodes; bake it to a texture",
                       UE_MAX_NODES);
    if (!NF_ARRAY_RESERVE(sheet->nodes, &sheet->allocator, &sheet->error) ||
        !nf_table_add(&sheet->table, hash, added, &sheet->allocator, &sheet->error))
        return 0;
    sheet->nodes.items[sheet->nodes.count++] = node;
    return added;
}

ue_id nf_ue_number(ue_sheet *sheet, float value)
{
    // Unreal has no way to write a value that is not a number, nor a zero with a sign.
    float written = isnan(value) || value == 0 ? 0 : value;
    return nf_ue_add(sheet, (ue_node){.kind = UE_CONSTANT, .width = 1, .value = {written}});
}

float nf_ue_number_of(const ue_sheet *sheet, ue_id id)
{
    const ue_node *node = &sheet->nodes.items[id];
    return node->kind == UE_CONSTANT ? node->value[0] : NAN;
}

ue_value nf_ue_components(ue_id id, int width)
{
    ue_value value = {.width = width};
    for (int i = 0; i < value.width; i++) {
        value.at[i].node = id;
        value.at[i].component = i;
    }
    return value;
}

ue_value nf_ue_whole(const ue_sheet *sheet, ue_id id)
{
    return nf_ue_components(id, sheet->nodes.items[id].width);
}

ue_value nf_ue_source(ue_sheet *sheet, ue_kind kind, int width)
{
    return nf_ue_components(nf_ue_add(sheet, (ue_node){.kind = kind, .width = width}), width);
}

ue_value nf_ue_constant(ue_sheet *sheet, const float *values, int width)
{
    ue_value value = {.width = width};
    for (int i = 0; i < width; i++)
        value.at[i].node = nf_ue_number(sheet, values[i]);
    return value;
}

ue_value nf_ue_component(ue_value value, int index)
{
    return (ue_value){1, {value.at[index < value.width ? index : 0]}};
}

ue_value nf_ue_join(ue_value a, ue_value b)
{
    for (int i = 0; i < b.width && a.width < 4; i++)
        a.at[a.width++] = b.at[i];
    return a;
}

ue_value nf_ue_widen(ue_value value, int width)
{
    while (value.width < width)
        value.at[value.width++] = value.at[0];
    return value;
}

/// Gathers the components from `*next` on that one constant or one mask can give.
static ue_id gather_run(ue_sheet *sheet, const ue_value *value, int *next)
{
    ue_node run = {.kind = UE_CONSTANT};
    for (; *next < value->width && !isnan(nf_ue_number_of(sheet, value->at[*next].node)); ++*next) {
        run.kind = (ue_kind)(UE_CONSTANT + run.width);
        run.value[run.width++] = nf_ue_number_of(sheet, value->at[*next].node);
    }
    if (run.width > 0)
        return nf_ue_add(sheet, run);

    ue_id source = value->at[*next].node;
    const ue_node *from = &sheet->nodes.items[source];
    bool has_channels = nf_ue_describe(from->kind)->has_channels;
    run = (ue_node){.kind = UE_MASK, .inputs = {source}};
    // A mask cannot reorder, and alpha is not on the pin that has the other channels.
    for (; *next < value->width && value->at[*next].node == source; ++*next, run.width++) {
        int bit = 1 << value->at[*next].component;
        if (bit <= run.detail || (has_channels && bit == 8 && run.detail))
            break;
        run.detail |= bit;
    }
    return run.width == from->width ? source : nf_ue_add(sheet, run);
}

ue_id nf_ue_gather(ue_sheet *sheet, ue_value value)
{
    int next = 0;
    ue_id all = gather_run(sheet, &value, &next);
    while (next < value.width) {
        ue_id run = gather_run(sheet, &value, &next);
        all = nf_ue_add(sheet, (ue_node){.kind = UE_APPEND, .width = next, .inputs = {all, run}});
    }
    return all;
}

ue_id nf_ue_gather_narrow(ue_sheet *sheet, ue_value value)
{
    for (int i = 1; i < value.width; i++) {
        if (value.at[i].node != value.at[0].node || value.at[i].component != value.at[0].component)
            return nf_ue_gather(sheet, value);
    }
    return nf_ue_gather(sheet, nf_ue_component(value, 0));
}
