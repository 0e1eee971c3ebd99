// Globals, parameters and named types. Each is made when it is first used.
#include "base/ascii.h"
#include "formula/graph.h"
#include "language/run.h"

#include <math.h>
#include <string.h>

typedef enum given_kind { GIVEN_PARAMETER, GIVEN_CONSTANT, GIVEN_TIME, GIVEN_FRAME } given_kind;

/// A name that Shadertoy or an engine supplies.
typedef struct given_name {
    const char *name;
    given_kind kind;
    int width;
    float value[4]; ///< For a time: what the seconds are multiplied by.
} given_name;

enum { FRAME_RATE = 60 };

static const given_name given_names[] = {
    {"iTime", GIVEN_TIME, 1, {1}},
    {"iGlobalTime", GIVEN_TIME, 1, {1}},
    {"TIME", GIVEN_TIME, 1, {1}},
    {"_Time", GIVEN_TIME, 4, {0.05f, 1, 2, 3}},
    {"iFrame", GIVEN_FRAME, 1, {FRAME_RATE}},
    {"iResolution", GIVEN_PARAMETER, 3, {800, 450, 1}},
    {"iMouse", GIVEN_PARAMETER, 4, {0}},
    {"iDate", GIVEN_PARAMETER, 4, {0}},
    {"iTimeDelta", GIVEN_PARAMETER, 1, {1.0f / FRAME_RATE}},
    {"iFrameRate", GIVEN_PARAMETER, 1, {FRAME_RATE}},
    {"PI", GIVEN_CONSTANT, 1, {3.14159265f}},
    {"UNITY_PI", GIVEN_CONSTANT, 1, {3.14159265f}},
    {"TAU", GIVEN_CONSTANT, 1, {6.28318531f}},
};

static const given_name *find_given(const nf_symbol *name)
{
    for (size_t i = 0; i < sizeof given_names / sizeof *given_names; i++)
        if (nf_symbol_is(name, given_names[i].name))
            return &given_names[i];
    return NULL;
}

static void resolve_struct(nf_compiler *c, nf_structure *structure)
{
    if (structure->is_resolving)
        nf_refuse(c, "the struct '%s' contains itself", structure->name->symbol->text);
    structure->is_resolving = true;
    nf_type *type = nf_keep(c, 1, sizeof *type);
    *type = (nf_type){.kind = TYPE_STRUCT, .structure = structure};
    for (int i = 0; i < structure->members.count; i++) {
        nf_member *member = &structure->members.items[i];
        member->type = nf_resolve_type(c, nf_parse_global(c, &member->found).type);
        member->first_cell = type->cells;
        type->cells += member->type->cells;
        c->at = nf_token_place(member->found.name);
        if (member->type->kind == TYPE_ANY || (member->type->element && !member->type->length))
            nf_refuse(c, "a struct's member needs a size");
        if (type->cells > NF_MAX_ARRAY_CELLS)
            nf_refuse_as(c, NF_ERROR_LIMIT, "a struct may hold at most %d numbers or vectors",
                         NF_MAX_ARRAY_CELLS);
    }
    structure->type = type;
}

static int resolve_length(nf_compiler *c, const nf_expression *length)
{
    if (length->kind == EXPRESSION_EMPTY)
        return 0;
    nf_cell count = nf_evaluate_as(c, length, nf_vector_type(c, SCALAR_INT, 1)).cells[0];
    c->at = nf_expression_place(length);
    if (count.node || count.whole[0] < 1)
        nf_refuse(c, "an array's length must be a constant above 0");
    return count.whole[0];
}

const nf_type *nf_resolve_type(nf_compiler *c, nf_type_name name)
{
    const nf_symbol *base = name.base->symbol;
    nf_check_type_name(c, name.base);
    nf_nest(c);
    const nf_type *type = base->type;
    if (name.lengths) {
        type = nf_resolve_type(c, (nf_type_name){name.base, name.lengths->next});
        if (type->kind == TYPE_ANY)
            nf_refuse(c, "there cannot be an array of genType");
        type = nf_array_type(c, type, resolve_length(c, name.lengths));
    } else if (base->structure) {
        if (!base->structure->type)
            resolve_struct(c, base->structure);
        type = base->structure->type;
    }
    nf_unnest(c);
    return type;
}

nf_value nf_first_value(nf_compiler *c, const nf_declaration *declared, const nf_type *type)
{
    if (declared->value)
        return nf_evaluate_as(c, declared->value, type);
    c->at = nf_token_place(declared->name);
    if (type->kind == TYPE_ANY || type->kind == TYPE_VOID || (type->element && !type->length))
        nf_refuse(c, "'%s' needs a size, or a value to take it from", declared->name->symbol->text);
    return nf_value_filled(c, type, nf_cell_whole(SCALAR_INT, 0));
}

const nf_setting *nf_find_setting(const nf_compiler *c, const char *name)
{
    const nf_formula_options *options = &c->options.formula;
    for (int i = options->setting_count - 1; i >= 0; i--)
        if (strcmp(options->settings[i].name, name) == 0)
            return &options->settings[i];
    return NULL;
}

static nf_cell cell_parameter(nf_compiler *c, const char *name, nf_cell value, nf_parameter hints)
{
    nf_parameter parameter = hints;
    parameter.name = name;
    parameter.width = value.width;
    parameter.is_color = hints.is_color && value.width >= 3;
    if (!nf_graph_value(c->graph, nf_cell_node(c, value), parameter.value))
        nf_refuse(c, "the default of the parameter '%s' must be a constant", name);
    nf_cell floats = nf_cell_of_node(c, SCALAR_FLOAT, nf_graph_parameter(c->graph, &parameter));
    return nf_cell_convert(c, floats, value.scalar);
}

/// Each cell of a larger value is a parameter of its own: `lights[0].color`.
static void make_parameters(nf_compiler *c, const char *name, const nf_type *type, nf_cell *cells,
                            nf_parameter hints)
{
    nf_nest(c);
    nf_spend(c, 1 + (int)strlen(name));
    if (type->kind == TYPE_VECTOR)
        cells[0] = cell_parameter(c, name, cells[0], hints);
    for (int i = 0; type->kind != TYPE_VECTOR && i < type->length; i++)
        make_parameters(c, nf_keep_text(c, "%s[%d]", name, i), type->element,
                        cells + i * type->element->cells, hints);
    for (int i = 0; type->kind == TYPE_STRUCT && i < type->structure->members.count; i++) {
        const nf_member *member = &type->structure->members.items[i];
        make_parameters(c, nf_keep_text(c, "%s.%s", name, member->found.name->symbol->text),
                        member->type, cells + member->first_cell, hints);
    }
    nf_unnest(c);
}

/// `value` is the default, and must be constant.
static nf_value make_parameter(nf_compiler *c, const char *name, nf_value value, nf_parameter hints)
{
    nf_value made = nf_value_new(c, value.type);
    memcpy(made.cells, value.cells, (size_t)value.type->cells * sizeof *made.cells);
    make_parameters(c, name, made.type, made.cells, hints);
    return made;
}

static nf_value constant_value(nf_compiler *c, const float *values, int width)
{
    return nf_value_of_cell(
        c, nf_cell_of_node(c, SCALAR_FLOAT, nf_graph_constant(c->graph, values, width)));
}

/// `type` is the one that the text declares it with, or NULL.
static nf_value given_value(nf_compiler *c, const given_name *given, const nf_type *type)
{
    nf_value value = constant_value(c, given->value, type ? type->width : given->width);
    if (given->kind == GIVEN_TIME || given->kind == GIVEN_FRAME) {
        nf_cell time = nf_cell_of_node(c, SCALAR_FLOAT, nf_graph_time(c->graph));
        value = nf_value_of_cell(c, nf_cell_binary(c, '*', time, value.cells[0]));
    }
    if (given->kind == GIVEN_FRAME) {
        nf_node frames =
            nf_graph_binary(c->graph, NF_OP_MAX, value.cells[0].node, nf_graph_number(c->graph, 0));
        nf_cell frame = nf_cell_convert(c, nf_cell_of_node(c, SCALAR_FLOAT, frames), SCALAR_INT);
        c->frame_number = frame.node;
        value = nf_value_of_cell(c, frame);
    }
    if (type)
        value = nf_value_convert(c, value, type);
    return given->kind == GIVEN_PARAMETER ? make_parameter(c, given->name, value, (nf_parameter){0})
                                          : value;
}

nf_value nf_declare_parameter(nf_compiler *c, const nf_declaration *declared, const nf_type *type)
{
    const given_name *given = find_given(declared->name->symbol);
    if (given && type->kind == TYPE_VECTOR && (!declared->value || given->kind == GIVEN_TIME))
        return given_value(c, given, type);
    nf_value value = nf_first_value(c, declared, type);
    c->at = nf_token_place(declared->name);
    nf_parameter hints = nf_read_hints(c, declared->name);
    hints.lacks_value = !declared->value;
    int first = c->graph->parameters.count;
    value = make_parameter(c, declared->name->symbol->text, value, hints);
    // Tokens lie in one array, in the order of the text with its includes.
    for (int i = first; i < c->graph->parameters.count; i++)
        c->graph->parameters.items[i].rank = (uintptr_t)declared->name;
    return value;
}

/// Besides uniforms: in HLSL, any global that is not static, and in GLSL, one with no value, which
/// the shader's main function would have given it. Ints stay constant unless they are set, as they
/// may bound a loop.
static bool is_parameter(nf_compiler *c, const nf_declaration *declared, nf_value value)
{
    if (declared->qualifiers & (QUALIFIER_CONST | QUALIFIER_STATIC) ||
        value.type->kind > TYPE_MATRIX || declared->name->symbol->is_set_up)
        return false;
    if (nf_find_setting(c, declared->name->symbol->text))
        return true;
    float constant[4];
    if (!declared->value)
        return c->hlsl || value.type->scalar == SCALAR_FLOAT;
    return c->hlsl && value.type->kind == TYPE_VECTOR && value.type->scalar == SCALAR_FLOAT &&
           nf_graph_value(c->graph, value.cells[0].node, constant);
}

static nf_value declared_value(nf_compiler *c, const nf_global *global)
{
    nf_declaration declared = nf_parse_global(c, global);
    const nf_type *type = nf_resolve_type(c, declared.type);
    if (declared.qualifiers & QUALIFIER_UNIFORM)
        return nf_declare_parameter(c, &declared, type);
    nf_value value = nf_first_value(c, &declared, type);
    return is_parameter(c, &declared, value) ? nf_declare_parameter(c, &declared, type) : value;
}

static void start_global(nf_compiler *c, nf_global *global, nf_value value)
{
    size_t count = (size_t)value.type->cells;
    global->first_value = (nf_value){value.type, nf_keep(c, count, sizeof(nf_cell))};
    global->slots = nf_keep(c, count, sizeof(nf_slot));
    for (size_t i = 0; i < count; i++)
        global->slots[i].cell = global->first_value.cells[i] = value.cells[i];
}

void nf_bind_global(nf_compiler *c, nf_symbol *name, nf_value value)
{
    name->global = nf_keep(c, 1, sizeof *name->global);
    start_global(c, name->global, value);
}

static bool is_variable(const nf_symbol *symbol)
{
    return symbol->global;
}

void nf_suggest_variables(const nf_compiler *c, nf_suggestion *suggestion)
{
    nf_suggest_symbols(c, suggestion, is_variable);
    for (size_t i = 0; i < sizeof given_names / sizeof *given_names; i++)
        nf_suggest(suggestion, given_names[i].name);
    for (int i = 0; c->is_bare && i < c->options.formula.setting_count; i++)
        nf_suggest(suggestion, c->options.formula.settings[i].name);
}

static bool is_macro(const nf_symbol *symbol)
{
    return symbol->macro;
}

/// Offers the names that are declared in the running function before the place of the error.
static void suggest_locals(const nf_compiler *c, nf_suggestion *suggestion)
{
    const nf_routine *routine = c->frame->routine;
    if (!routine)
        return;
    for (const nf_token *token = routine->tokens + 2;
         token->symbol->word != WORD_END && !nf_symbol_is(token->symbol, suggestion->typed);
         token++)
        if (token->symbol->word == WORD_NAME && !nf_is_type_name(token->symbol) &&
            token[1].symbol->word != '(' && token[-1].symbol->word != '.')
            nf_suggest(suggestion, token->symbol->text);
}

static noreturn void refuse_name(nf_compiler *c, const nf_symbol *name)
{
    if (nf_starts_with(name->text, "iChannel"))
        nf_refuse(c, "a formula has no textures; to read a file, use field(\"file\", p)");
    if (name->routines || name->builtin || name->library_routines)
        nf_refuse(c, "'%s' is a function, and no variable has that name; call it with (...)",
                  name->text);
    nf_suggestion meant = {.typed = name->text};
    suggest_locals(c, &meant);
    nf_suggest_variables(c, &meant);
    nf_suggest_symbols(c, &meant, is_macro);
    nf_refuse(c, "'%s' is not declared%s", name->text, nf_suggestion_text(c, &meant, ""));
}

bool nf_is_global(const nf_compiler *c, const nf_symbol *name)
{
    return name->global || find_given(name) || (c->is_bare && nf_find_setting(c, name->text));
}

static void bind_undeclared(nf_compiler *c, nf_symbol *name)
{
    const given_name *given = find_given(name);
    const nf_setting *setting = c->is_bare ? nf_find_setting(c, name->text) : NULL;
    if (given && (!setting || given->kind == GIVEN_PARAMETER))
        nf_bind_global(c, name, given_value(c, given, NULL));
    else if (setting)
        nf_bind_global(c, name,
                       make_parameter(c, name->text,
                                      constant_value(c, setting->value, setting->width),
                                      (nf_parameter){0}));
    else
        refuse_name(c, name);
}

/// Out of line, so that its variables are not in the frames of deep recursions.
__attribute__((noinline)) static void initialise(nf_compiler *c, nf_global *global)
{
    if (global->is_initialising)
        nf_refuse(c, "the value of '%s' depends on itself", global->name->symbol->text);
    nf_place use = c->at;
    nf_call_frame *user = c->frame;
    global->is_initialising = true;
    c->frame = nf_keep(c, 1, sizeof *c->frame);
    c->initialising++;
    // This path takes as much of the stack as several levels of an expression.
    c->nesting += 4;
    start_global(c, global, declared_value(c, global));
    c->nesting -= 4;
    c->initialising--;
    c->frame = user;
    c->at = use;
}

nf_variable nf_find_global(nf_compiler *c, nf_symbol *name)
{
    if (!name->global)
        bind_undeclared(c, name);
    nf_global *global = name->global;
    if (!global->first_value.type)
        initialise(c, global);
    bool is_const = global->qualifiers & QUALIFIER_CONST;
    // Another global's first value comes from this one's, whatever has been assigned since.
    bool wants_first = c->initialising && !is_const;
    return (nf_variable){global->first_value.type,
                         wants_first ? nf_slots_new(c, global->first_value) : global->slots,
                         is_const};
}
