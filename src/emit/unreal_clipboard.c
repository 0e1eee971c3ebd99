// Each box is a MaterialGraphNode object that holds its expression, then a line for each pin.
#include "emit/unreal_clipboard.h"

#include "base/decimal.h"
#include "base/geometry.h"

#include <math.h>
#include <stdlib.h>

/// The engine puts constants into its shaders with eight decimals. A smaller one, which is there to
/// keep a divisor from zero, would be zero.
#define LEAST_CONSTANT 1e-8f

typedef struct writer {
    const ue_layout *layout;
    nf_unreal_version version;
    nf_chars *text;
} writer;

static inline void put_bytes(const writer *out, const char *bytes, size_t count)
{
    nf_chars *text = out->text;
    if (text->count + count >= text->capacity && !nf_list_reserve(text, count))
        return;
    memcpy((char *)text->items + text->count, bytes, count);
    text->count += count;
}

/// Inlined, so that a literal's length is known. A large graph is ten megabytes of these.
static inline void put(const writer *out, const char *string)
{
    put_bytes(out, string, strlen(string));
}

static void put_integer(const writer *out, int32_t value)
{
    char digits[32] = "-";
    char *end = nf_write_fixed(digits + (value < 0), (uint64_t)llabs(value), 0);
    put_bytes(out, digits, (size_t)(end - digits));
}

/// With no exponent, at which Unreal stops reading a number.
static void put_number(const writer *out, float value)
{
    float size = value == 0 ? 0 : fmaxf(fabsf(value), LEAST_CONSTANT);
    put(out, nf_plain_float_text(value < 0 ? -size : size).text);
}

static void put_quoted(const writer *out, const char *string)
{
    put(out, "\"");
    for (; *string; string++) {
        if (*string == '\n')
            put(out, "\\r\\n");
        else if (*string == '"' || *string == '\\')
            put_bytes(out, (char[]){'\\', *string}, 2);
        else
            put_bytes(out, (unsigned char)*string < ' ' ? " " : string, 1);
    }
    put(out, "\"");
}

/// Unique within the text for each `box` and `part`. Pasting gives nodes new ones.
static void put_guid(const writer *out, uint32_t salt, int32_t box, int32_t part)
{
    const uint32_t words[3] = {salt, (uint32_t)box, (uint32_t)part};
    char digits[33] = "4E464346000000000000000000000000";
    for (int i = 0; i < 3; i++) {
        char *last = digits + 15 + 8 * i;
        for (uint32_t rest = words[i]; rest != 0; rest /= 16)
            *last-- = "0123456789ABCDEF"[rest % 16];
    }
    put_bytes(out, digits, 32);
}

static void put_key(const writer *out, const char *key)
{
    put(out, "      ");
    put(out, key);
    put(out, "=");
}

static void put_number_line(const writer *out, const char *key, float value)
{
    put_key(out, key);
    put_number(out, value);
    put(out, "\n");
}

static void put_integer_line(const writer *out, const char *start, int32_t value)
{
    put(out, start);
    put_integer(out, value);
    put(out, "\n");
}

/// Puts nothing for NULL.
static void put_string_line(const writer *out, const char *key, const char *string)
{
    if (!string)
        return;
    put_key(out, key);
    put_quoted(out, string);
    put(out, "\n");
}

static void put_tuple_line(const writer *out, const char *key, const char *letters,
                           const float *values)
{
    put_key(out, key);
    for (int i = 0; i < 4; i++) {
        put_bytes(out, (char[]){i == 0 ? '(' : ',', letters[i], '='}, 3);
        put_number(out, values[i]);
    }
    put(out, ")\n");
}

/// The engine matches a function's pins, and an instance's parameters, by this.
static void put_identity_line(const writer *out, const char *key, const ue_node *node)
{
    put_key(out, key);
    put_guid(out, nf_hash_text(node->label->name, strlen(node->label->name)), node->detail,
             (int32_t)node->kind);
    put(out, "\n");
}

static void put_node_name(const writer *out, int32_t box)
{
    put(out, "Node_");
    put_integer(out, box);
}

static void put_class(const writer *out, int32_t box)
{
    put(out, "MaterialExpression");
    put(out, nf_ue_describe(out->layout->boxes[box].node->kind)->name);
}

static void put_expression_name(const writer *out, int32_t box)
{
    put(out, nf_ue_describe(out->layout->boxes[box].node->kind)->name);
    put(out, "_");
    put_integer(out, box);
}

static void put_reference(const writer *out, int32_t box, bool from_another)
{
    static const char *const spellings[][3] = {
        [NF_UNREAL_5] = {"\"/Script/Engine.", "'", "'\""},
        [NF_UNREAL_5_EARLY] = {"/Script/Engine.", "'\"", "\"'"},
        [NF_UNREAL_4] = {"", "'\"", "\"'"},
    };
    put(out, spellings[out->version][0]);
    put_class(out, box);
    put(out, spellings[out->version][1]);
    if (from_another) {
        put_node_name(out, box);
        put(out, ".");
    }
    put_expression_name(out, box);
    put(out, spellings[out->version][2]);
}

static void put_input(const writer *out, const ue_wire *wire)
{
    static const char *const masks[] = {
        ",Mask=1,MaskR=1,MaskG=1,MaskB=1", ",OutputIndex=1,Mask=1,MaskR=1",
        ",OutputIndex=2,Mask=1,MaskG=1", ",OutputIndex=3,Mask=1,MaskB=1",
        ",OutputIndex=4,Mask=1,MaskA=1"};
    put(out, "(Expression=");
    put_reference(out, wire->from, true);
    if (nf_ue_describe(out->layout->boxes[wire->from].node->kind)->has_channels)
        put(out, masks[wire->output]);
    put(out, ")");
}

static void put_inputs(const writer *out, const ue_box *box)
{
    for (int pin = 0; pin < box->pin_count; pin++) {
        const ue_wire *wire = &out->layout->wires[box->first_pin + pin];
        if (box->node->kind == UE_CUSTOM) {
            nf_put_format(out->text, "      Inputs(%d)=(InputName=", pin);
            put_quoted(out, box->node->label->input_names[pin]);
            put(out, ",Input=");
            put_input(out, wire);
            put(out, ")\n");
        } else if (wire->from >= 0) {
            put_key(out, nf_ue_describe(box->node->kind)->pins[pin].property);
            put_input(out, wire);
            put(out, "\n");
        } else if (!isnan(wire->number)) {
            put_number_line(out, nf_ue_describe(box->node->kind)->pins[pin].constant, wire->number);
        }
    }
}

static void put_function_input(const writer *out, const ue_node *node)
{
    static const char *const types[] = {"Scalar", "Vector2", "Vector3", "Vector4"};
    put_string_line(out, "InputName", node->label->name);
    nf_put_format(out->text, "      InputType=FunctionInput_%s\n", types[node->width - 1]);
    put_tuple_line(out, "PreviewValue", "XYZW", node->label->parameter.value);
    if (!node->label->parameter.lacks_value)
        put(out, "      bUsePreviewValueAsDefault=True\n");
}

static void put_parameter(const writer *out, const ue_node *node)
{
    const nf_parameter *parameter = &node->label->parameter;
    if (node->kind == UE_SCALAR_PARAMETER) {
        put_number_line(out, "DefaultValue", parameter->value[0]);
        if (parameter->has_range) {
            put_number_line(out, "SliderMin", parameter->low);
            put_number_line(out, "SliderMax", parameter->high);
        }
    } else if (node->kind == UE_VECTOR_PARAMETER) {
        put_tuple_line(out, "DefaultValue", "RGBA", parameter->value);
    } else if (node->kind != UE_TEXTURE_OBJECT) {
        // The editor sets SamplerType when the user picks the texture.
        put(out, "      SamplerSource=SSM_Clamp_WorldGroupSettings\n");
    }
    put_string_line(out, "ParameterName", node->label->name);
    put_identity_line(out, "ExpressionGUID", node);
}

static void put_labelled(const writer *out, const ue_node *node)
{
    if (node->kind == UE_CUSTOM) {
        put_string_line(out, "Code", node->label->code);
        put_integer_line(out, "      OutputType=CMOT_Float", node->width);
        put_string_line(out, "Description", node->label->name);
    } else if (node->kind == UE_FUNCTION_INPUT || node->kind == UE_FUNCTION_OUTPUT) {
        if (node->kind == UE_FUNCTION_INPUT)
            put_function_input(out, node);
        else
            put_string_line(out, "OutputName", node->label->name);
        put_string_line(out, "Description", node->label->note);
        put_identity_line(out, "Id", node);
        put_integer_line(out, "      SortPriority=", node->detail);
    } else {
        put_parameter(out, node);
    }
}

static void put_properties(const writer *out, const ue_box *box)
{
    const ue_node *node = box->node;
    if (node->label) {
        put_labelled(out, node);
    } else if (node->kind <= UE_CONSTANT_2) {
        for (int i = 0; i < node->width; i++)
            put_number_line(out, i == 0 ? "R" : "G", node->value[i]);
    } else if (node->kind <= UE_CONSTANT_4) {
        put_tuple_line(out, "Constant", "RGBA", node->value);
    } else if (node->kind == UE_MASK) {
        for (int i = 0; i < 4; i++) {
            put_key(out, (char[]){"RGBA"[i], 0});
            put(out, node->detail >> i & 1 ? "True\n" : "False\n");
        }
    } else if (node->kind == UE_SINE || node->kind == UE_COSINE || node->kind == UE_TANGENT) {
        put_number_line(out, "Period", node->value[0]);
    } else if (node->kind == UE_IF && node->inputs[UE_IF_EQUAL]) {
        put_number_line(out, "EqualsThreshold", 0);
    }
    // These would each open a preview, three times their size.
    if (node->label || node->kind <= UE_CONSTANT_4)
        put(out, "      bCollapsed=True\n");
}

/// Input pins count from 0, and output pins follow them. No name needs escaping.
static void put_pin_start(const writer *out, int32_t box, int32_t pin, const char *name,
                          bool is_output)
{
    put(out, "   CustomProperties Pin (PinId=");
    put_guid(out, 0, box, pin);
    put(out, ",PinName=\"");
    put(out, name);
    put(out, is_output ? "\",Direction=\"EGPD_Output\"," : "\",");
    if (out->version == NF_UNREAL_4)
        put(out, "PinType.PinCategory=\"\",PinType.PinSubCategory=\"\","
                 "PinType.PinSubCategoryObject=None,PinType.PinSubCategoryMemberReference=(),"
                 "PinType.PinValueType=(),PinType.ContainerType=None,PinType.bIsReference=False,"
                 "PinType.bIsConst=False,PinType.bIsWeakPointer=False,");
}

static void put_pin_end(const writer *out)
{
    if (out->version == NF_UNREAL_4)
        put(out, "PersistentGuid=00000000000000000000000000000000,bHidden=False,"
                 "bNotConnectable=False,bDefaultValueIsReadOnly=False,"
                 "bDefaultValueIsIgnored=False,bAdvancedView=False,bOrphanedPin=False,");
    put(out, ")\n");
}

static void put_link(const writer *out, int32_t box, int32_t pin)
{
    put_node_name(out, box);
    put(out, " ");
    put_guid(out, 0, box, pin);
    put(out, ",");
}

static void put_input_pins(const writer *out, int32_t index)
{
    const ue_box *box = &out->layout->boxes[index];
    const ue_pin_info *pins = nf_ue_describe(box->node->kind)->pins;
    for (int pin = 0; pin < box->pin_count; pin++) {
        const ue_wire *wire = &out->layout->wires[box->first_pin + pin];
        const char *name = box->node->kind == UE_CUSTOM ? box->node->label->input_names[pin]
                           : pins[pin].label            ? pins[pin].label
                                                        : pins[pin].property;
        put_pin_start(out, index, pin, name, false);
        if (wire->from >= 0) {
            put(out, "LinkedTo=(");
            put_link(out, wire->from, out->layout->boxes[wire->from].pin_count + wire->output);
            put(out, "),");
        }
        put_pin_end(out);
    }
}

static void put_output_pins(const writer *out, int32_t index)
{
    static const char *const plain[] = {"Output", "Output2", "Output3", "Output4", "Output5"};
    static const char *const channels[] = {"RGB", "R", "G", "B", "A", "RGBA"};
    const ue_box *box = &out->layout->boxes[index];
    const ue_wire *wires = out->layout->wires;
    ue_kind kind = box->node->kind;
    bool is_sample = kind == UE_TEXTURE_2D || kind == UE_TEXTURE_VOLUME;
    int count =
        kind <= UE_CONSTANT_4 && out->version == NF_UNREAL_4 ? 1 : nf_ue_output_count(box->node);
    for (int output = 0; output < count; output++) {
        put_pin_start(out, index, box->pin_count + output, (is_sample ? channels : plain)[output],
                      true);
        bool is_linked = false;
        for (int32_t use = box->first_use; use >= 0; use = wires[use].next) {
            if (wires[use].output != output)
                continue;
            put(out, is_linked ? "" : "LinkedTo=(");
            put_link(out, wires[use].to, use - out->layout->boxes[wires[use].to].first_pin);
            is_linked = true;
        }
        put(out, is_linked ? ")," : "");
        put_pin_end(out);
    }
}

static void put_box(const writer *out, int32_t index)
{
    const ue_box *box = &out->layout->boxes[index];
    put(out, "Begin Object Class=/Script/UnrealEd.MaterialGraphNode Name=\"");
    put_node_name(out, index);
    put(out, "\"\n   Begin Object Class=/Script/Engine.");
    put_class(out, index);
    put(out, " Name=\"");
    put_expression_name(out, index);
    put(out, "\"\n   End Object\n   Begin Object Name=\"");
    put_expression_name(out, index);
    put(out, "\"\n");
    put_inputs(out, box);
    put_properties(out, box);
    put_integer_line(out, "      MaterialExpressionEditorX=", box->x * UE_GRID_PIXELS);
    put_integer_line(out, "      MaterialExpressionEditorY=", box->y * UE_GRID_PIXELS);
    put_string_line(out, "Desc", box->note);
    put(out, box->note ? "      bCommentBubbleVisible=True\n" : "");
    put(out, "   End Object\n   MaterialExpression=");
    put_reference(out, index, false);
    put_integer_line(out, "\n   NodePosX=", box->x * UE_GRID_PIXELS);
    put_integer_line(out, "   NodePosY=", box->y * UE_GRID_PIXELS);
    if (box->note) {
        put(out, "   bCommentBubbleVisible=True\n   NodeComment=");
        put_quoted(out, box->note);
        put(out, "\n");
    }
    put_input_pins(out, index);
    put_output_pins(out, index);
    put(out, "End Object\n");
}

bool nf_ue_check_version(nf_unreal_version version, nf_error *error)
{
    return (unsigned)version <= NF_UNREAL_4 ||
           NF_FAIL(error, NF_ERROR_ARGUMENT, "%d is not an nf_unreal_version", (int)version);
}

void nf_ue_write_clipboard(const ue_layout *layout, nf_unreal_version version, nf_chars *text)
{
    // Roughly what it takes, so that the text is not copied as it grows.
    size_t boxes = (size_t)layout->box_count, pins = boxes + (size_t)layout->wire_count;
    nf_list_reserve(text, 520 * boxes + (version == NF_UNREAL_4 ? 680 : 260) * pins);
    writer out = {layout, version, text};
    for (int32_t i = 0; i < layout->box_count; i++)
        put_box(&out, i);
}
