#include "language/custom_node.h"

#include "base/ascii.h"
#include "base/decimal.h"

#include <string.h>

#define KIND_START ".MaterialExpression"
#define PIN_START "CustomProperties Pin ("

typedef struct line {
    const char *text; ///< Without its indent.
} line;

/// One node of the editor's graph.
typedef struct block {
    const char *name, *kind;
    int first, end; ///< Its lines.
} block;

struct nf_clipboard {
    NF_ARRAY(line) lines;
    NF_ARRAY(block) blocks;
    block custom;
    int search_steps; ///< What looking through all of it counts as.
};

/// What follows `start`, or NULL if the text does not begin with it.
static const char *after(const char *text, const char *start)
{
    return text && nf_starts_with(text, start) ? text + strlen(start) : NULL;
}

/// What follows the first `key` in the text, or NULL.
static const char *past(const char *text, const char *key)
{
    return text ? after(strstr(text, key), key) : NULL;
}

/// The text up to any of `ends`. Empty for NULL.
static const char *word(nf_compiler *c, const char *text, const char *ends)
{
    return text ? nf_keep_text(c, "%.*s", (int)strcspn(text, ends), text) : "";
}

/// A string in quotes, or a bare name. Empty for NULL.
static const char *read_string(nf_compiler *c, const char *text)
{
    if (!text || *text != '"')
        return word(c, text, ",)");
    char *string = nf_keep(c, strlen(text), 1), *next = string;
    for (text++; *text != '"'; text++) {
        bool is_escaped = *text == '\\';
        text += is_escaped;
        if (!*text)
            nf_refuse_formula(c, "a string in the clipboard text has no closing quote; copy the "
                                 "node again, and save it without wrapping its lines");
        const char *special = is_escaped ? strchr("n\nr\rt\t", *text) : NULL;
        *next++ = special ? special[1] : *text;
    }
    return string;
}

static float read_number(nf_compiler *c, const char *text, float absent)
{
    double value = absent;
    if (text && !nf_read_decimal(text, strcspn(text, ",) \t"), &value))
        nf_refuse_formula(c, "the clipboard text has '%.20s' in place of a number", text);
    return (float)value;
}

/// What follows `start` on the first of a block's lines that begins with it, or NULL.
static const char *property(const nf_clipboard *clipboard, block node, const char *start)
{
    const char *found = NULL;
    for (int i = node.first; i < node.end && !found; i++)
        found = after(clipboard->lines.items[i].text, start);
    return found;
}

static void split(nf_compiler *c, nf_clipboard *clipboard, char *text)
{
    for (text += strspn(text, " \t\r\n"); *text; text += strspn(text, " \t\r\n")) {
        line next = {text};
        text += strcspn(text, "\r\n");
        if (*text)
            *text++ = '\0';
        const char *class = after(next.text, "Begin Object Class=");
        if (class && strstr(word(c, class, " "), "GraphNode")) {
            block node = {read_string(c, past(class, " Name=")), "", clipboard->lines.count, 0};
            NF_APPEND(c, clipboard->blocks, node);
        }
        NF_APPEND(c, clipboard->lines, next);
        if (clipboard->blocks.count == 0)
            continue;
        block *last = &clipboard->blocks.items[clipboard->blocks.count - 1];
        last->end = clipboard->lines.count;
        if (class && !*last->kind)
            last->kind = word(c, past(word(c, class, " "), KIND_START), " ");
    }
}

static block find_custom(nf_compiler *c, const nf_clipboard *clipboard)
{
    block custom = {0};
    int count = 0;
    for (int i = 0; i < clipboard->blocks.count; i++) {
        if (strcmp(clipboard->blocks.items[i].kind, "Custom") == 0) {
            custom = clipboard->blocks.items[i];
            count++;
        }
    }
    if (count != 1)
        nf_refuse_formula(c,
                          "this clipboard text from Unreal has %d Custom nodes; copy just one, "
                          "with the constants and parameters that are wired to it",
                          count);
    if (!property(clipboard, custom, "Code="))
        nf_refuse_formula(c, "the Custom node has no code");
    if (property(clipboard, custom, "AdditionalOutputs("))
        nf_refuse_formula(c, "the Custom node has additional outputs, but a formula has one "
                             "result; make a node for each");
    return custom;
}

/// The node's code, after a #define for each of its Additional Defines.
static const char *whole_code(nf_compiler *c, const nf_clipboard *clipboard)
{
    const char *defines = "";
    for (int i = clipboard->custom.first; i < clipboard->custom.end; i++) {
        const char *entry = after(clipboard->lines.items[i].text, "AdditionalDefines(");
        if (!past(entry, "DefineName="))
            continue;
        nf_spend(c, (int)strlen(defines));
        defines = nf_keep_text(c, "%s#define %s %s\n", defines,
                               read_string(c, past(entry, "DefineName=")),
                               read_string(c, past(entry, "DefineValue=")));
    }
    return nf_keep_text(c, "%s%s", defines,
                        read_string(c, property(clipboard, clipboard->custom, "Code=")));
}

const nf_clipboard *nf_open_custom_node(nf_compiler *c, nf_source *source)
{
    static const char start[] = "Begin Object ";
    size_t skipped = 0;
    while (skipped < source->length && strchr(" \t\r\n\xEF\xBB\xBF", source->text[skipped]))
        skipped++;
    size_t length = source->length - skipped;
    if (length < strlen(start) || length > NF_MAX_SOURCE_BYTES ||
        memcmp(source->text + skipped, start, strlen(start)) != 0)
        return NULL;
    nf_clipboard *clipboard = nf_keep(c, 1, sizeof *clipboard);
    // Until the code is opened, messages are about this file.
    nf_text_file whole = {.path = source->path, .text = ""};
    c->call_at = (nf_place){0, (uint16_t)c->files.count};
    NF_APPEND(c, c->files, whole);
    split(c, clipboard, memcpy(nf_keep(c, length + 1, 1), source->text + skipped, length));
    clipboard->search_steps = clipboard->lines.count + (int)(length / 32);
    clipboard->custom = find_custom(c, clipboard);
    source->text = whole_code(c, clipboard);
    source->length = strlen(source->text);
    source->path = nf_keep_text(c, "%s (Code)", source->path);
    return clipboard;
}

static void read_tuple(nf_compiler *c, const char *text, const char *letters, float *values)
{
    for (int i = 0; i < 4; i++)
        values[i] = read_number(c, past(text, (char[]){letters[i], '=', 0}), 0);
}

/// The width that a name such as "CMOT_Float2" ends with.
static int width_named(const char *name, int absent)
{
    const char *digit = name ? strpbrk(name, "1234") : NULL;
    return digit ? *digit - '0' : name ? 1 : absent;
}

static nf_node read_parameter(nf_compiler *c, const nf_clipboard *clipboard, block node)
{
    nf_parameter parameter = {.width = 4};
    const char *name = property(clipboard, node, "ParameterName=");
    const char *value = property(clipboard, node, "DefaultValue=");
    if (strcmp(node.kind, "FunctionInput") == 0) {
        name = property(clipboard, node, "InputName=");
        parameter.width = width_named(property(clipboard, node, "InputType="), 3);
        read_tuple(c, property(clipboard, node, "PreviewValue="), "XYZW", parameter.value);
    } else if (strcmp(node.kind, "VectorParameter") == 0) {
        read_tuple(c, value, "RGBA", parameter.value);
    } else {
        parameter.width = 1;
        parameter.value[0] = read_number(c, value, 0);
        parameter.low = read_number(c, property(clipboard, node, "SliderMin="), 0);
        parameter.high = read_number(c, property(clipboard, node, "SliderMax="), 0);
        parameter.has_range = parameter.low < parameter.high;
    }
    parameter.name = name ? read_string(c, name) : "Param";
    return nf_graph_parameter(c->graph, &parameter);
}

static nf_node read_point(nf_compiler *c, int dimension)
{
    if (c->is_final && c->options.dimension != dimension)
        nf_refuse_formula(c, "the Custom node reads both 2D and 3D coordinates, but a formula has "
                             "one point; make one of them a parameter with --set");
    c->options.dimension = dimension;
    c->is_final = true;
    return nf_graph_point(c->graph, dimension);
}

/// All the components that a node gives, or 0 if it is of another kind.
static nf_node read_source(nf_compiler *c, const nf_clipboard *clipboard, block node)
{
    float values[4] = {0};
    if (strcmp(node.kind, "TextureCoordinate") == 0) {
        if (property(clipboard, node, "CoordinateIndex=") || property(clipboard, node, "UnMirror"))
            return 0;
        values[0] = read_number(c, property(clipboard, node, "UTiling="), 1);
        values[1] = read_number(c, property(clipboard, node, "VTiling="), 1);
        nf_node tiling = nf_graph_constant(c->graph, values, 2);
        return nf_graph_binary(c->graph, NF_OP_MULTIPLY, read_point(c, 2), tiling);
    }
    if (strcmp(node.kind, "WorldPosition") == 0)
        return read_point(c, 3);
    if (strcmp(node.kind, "Time") == 0 && !property(clipboard, node, "bOverride_Period=True"))
        return nf_graph_time(c->graph);
    if (strcmp(node.kind, "ScalarParameter") == 0 || strcmp(node.kind, "VectorParameter") == 0 ||
        strcmp(node.kind, "FunctionInput") == 0)
        return read_parameter(c, clipboard, node);
    const char *size = after(node.kind, "Constant");
    if (!size || (*size && !(strchr("234", *size) && strcmp(size + 1, "Vector") == 0)))
        return 0;
    int width = width_named(size, 1);
    read_tuple(c, property(clipboard, node, "Constant="), "RGBA", values);
    for (int i = 0; i < width && width <= 2; i++)
        values[i] = read_number(c, property(clipboard, node, i == 0 ? "R=" : "G="), 0);
    return nf_graph_constant(c->graph, values, width);
}

/// Which of a node's outputs has this identity, or -1.
static int find_output(const nf_clipboard *clipboard, block node, const char *identity)
{
    for (int i = node.first, output = 0; i < node.end; i++) {
        const char *pin = after(clipboard->lines.items[i].text, PIN_START);
        if (!past(pin, "EGPD_Output"))
            continue;
        if (after(past(pin, "PinId="), identity))
            return output;
        output++;
    }
    return -1;
}

/// A node's first output is all of it, or a parameter's RGB, and the next are its components.
static nf_node pick_output(nf_compiler *c, block node, nf_node whole, int output)
{
    if (output == 0 && strcmp(node.kind, "VectorParameter") == 0)
        return nf_graph_swizzle(c->graph, whole, "rgb");
    if (output > 0 && strcmp(node.kind, "WorldPosition") == 0)
        return nf_graph_swizzle(c->graph, whole, output == 1 ? "xy" : "z");
    bool is_part = output > 0 && output <= nf_graph_width(c->graph, whole);
    return is_part ? nf_graph_component(c->graph, whole, output - 1) : whole;
}

static nf_node follow(nf_compiler *c, const nf_clipboard *clipboard, const char *link,
                      bool is_point);

/// What a node's input pin brings, or 0. If it has no wire, that is the number that `key` names.
static nf_node read_input(nf_compiler *c, const nf_clipboard *clipboard, block node,
                          const char *name, const char *key, float absent)
{
    for (int i = node.first; i < node.end; i++) {
        const char *pin = after(clipboard->lines.items[i].text, PIN_START);
        if (after(past(pin, "PinName="), name) && past(pin, "LinkedTo=("))
            return follow(c, clipboard, past(pin, "LinkedTo=("), false);
    }
    return key ? nf_graph_number(c->graph, read_number(c, property(clipboard, node, key), absent))
               : 0;
}

static nf_node read_mask(nf_compiler *c, const nf_clipboard *clipboard, block node)
{
    static const char *const keys[] = {"R=True", "G=True", "B=True", "A=True"};
    char letters[5] = "";
    for (int i = 0; i < 4; i++) {
        if (property(clipboard, node, keys[i]))
            letters[strlen(letters)] = "rgba"[i];
    }
    nf_node input = read_input(c, clipboard, node, "\"Input\"", NULL, 0);
    return input ? nf_graph_swizzle(c->graph, input, letters) : 0;
}

/// The value of a mask, an append or one of the four sums, or 0.
static nf_node read_arithmetic(nf_compiler *c, const nf_clipboard *clipboard, block node)
{
    static const struct {
        const char *kind;
        nf_op op; ///< NF_OP_COUNT: the two are joined.
        float a, b;
    } kinds[] = {{"Add", NF_OP_ADD, 0, 1},
                 {"Subtract", NF_OP_SUBTRACT, 1, 1},
                 {"Multiply", NF_OP_MULTIPLY, 0, 1},
                 {"Divide", NF_OP_DIVIDE, 1, 2},
                 {"AppendVector", NF_OP_COUNT, 0, 0}};
    if (strcmp(node.kind, "ComponentMask") == 0)
        return read_mask(c, clipboard, node);
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        if (strcmp(node.kind, kinds[i].kind) != 0)
            continue;
        nf_node a = read_input(c, clipboard, node, "\"A\"", "ConstA=", kinds[i].a);
        nf_node b = a ? read_input(c, clipboard, node, "\"B\"", "ConstB=", kinds[i].b) : 0;
        if (!b)
            return 0;
        return kinds[i].op == NF_OP_COUNT ? nf_graph_join(c->graph, (nf_node[]){a, b}, 2)
                                          : nf_graph_binary(c->graph, kinds[i].op, a, b);
    }
    return 0;
}

/// What the wire of a pin brings, or 0. `link` is "NODE IDENTITY,".
static nf_node follow(nf_compiler *c, const nf_clipboard *clipboard, const char *link,
                      bool is_point)
{
    const char *name = word(c, link, " "), *identity = word(c, past(link, " "), ",)");
    nf_spend(c, clipboard->search_steps);
    for (int i = 0; i < clipboard->blocks.count; i++) {
        block node = clipboard->blocks.items[i];
        int output = strcmp(node.name, name) == 0 ? find_output(clipboard, node, identity) : -1;
        if (output < 0)
            continue;
        int width = width_named(property(clipboard, node, "InputType="), 3);
        if (is_point && strcmp(node.kind, "FunctionInput") == 0 && (width == 2 || width == 3))
            return read_point(c, width);
        nf_nest(c);
        nf_node whole = read_source(c, clipboard, node);
        whole = whole ? whole : read_arithmetic(c, clipboard, node);
        nf_unnest(c);
        return whole ? pick_output(c, node, whole, output) : 0;
    }
    return 0;
}

void nf_bind_custom_inputs(nf_compiler *c, const nf_clipboard *clipboard)
{
    for (int i = clipboard->custom.first; i < clipboard->custom.end; i++) {
        const char *pin = after(clipboard->lines.items[i].text, PIN_START);
        if (!past(pin, "LinkedTo=(") || past(pin, "EGPD_Output"))
            continue;
        nf_symbol *name = nf_name(c, read_string(c, past(pin, "PinName=")));
        if (name->global || nf_find_setting(c, name->text))
            continue;
        bool is_point = strstr(" " NF_POINT_NAMES " ", nf_keep_text(c, " %s ", name->text));
        nf_node wired = follow(c, clipboard, past(pin, "LinkedTo=("), is_point);
        if (wired || !nf_graph_check(c->graph, NULL))
            nf_bind_global(c, name, nf_value_of_cell(c, nf_cell_of_node(c, SCALAR_FLOAT, wired)));
    }
}

nf_value nf_fit_custom_output(nf_compiler *c, const nf_clipboard *clipboard, nf_value result)
{
    int width = width_named(property(clipboard, clipboard->custom, "OutputType="), 3);
    if (result.type->kind != TYPE_VECTOR || result.type->width <= width)
        return result;
    nf_node kept = nf_graph_swizzle(c->graph, nf_cell_node(c, result.cells[0]),
                                    nf_keep_text(c, "%.*s", width, "xyzw"));
    return nf_value_of_cell(c, nf_cell_of_node(c, SCALAR_FLOAT, kept));
}
