// Running the parsed text on graph nodes.
#ifndef NF_LANGUAGE_RUN_H
#define NF_LANGUAGE_RUN_H

#include "language/flow.h"
#include "language/syntax.h"

typedef struct nf_variable {
    const nf_type *type;
    nf_slot *slots;
    bool is_const;
} nf_variable;

/// One call of a function.
struct nf_call_frame {
    const nf_routine *routine; ///< NULL outside any function.
    nf_variable *locals;
    nf_variable result;
    nf_slot *object; ///< A method's.
};

/// One of the places that a reference may be to.
typedef struct nf_target {
    nf_cell condition;
    nf_slot *slots;
    uint8_t picks[4];
} nf_target;

/// A variable, or a part of one. It has several targets if an index varies.
typedef struct nf_reference {
    const nf_type *type;
    nf_target *targets;
    int count;
    bool is_swizzle;     ///< It is the `picks` of one cell.
    const char *refusal; ///< Why it cannot be assigned to, or NULL.
} nf_reference;

/// A call's arguments.
typedef struct nf_arguments {
    nf_value *values;
    nf_reference *references;  ///< Has no type where the argument is no variable. May be NULL.
    const nf_expression *list; ///< May be NULL.
    int count;
} nf_arguments;

// reference.c

bool nf_is_reference(const nf_expression *expression);
nf_reference nf_locate(nf_compiler *c, const nf_expression *expression);
nf_reference nf_refer_to(nf_compiler *c, nf_variable variable);
nf_value nf_reference_read(nf_compiler *c, const nf_reference *reference);

/// Returns the value as it was stored.
nf_value nf_reference_write(nf_compiler *c, const nf_reference *reference, nf_value value);

// expression.c

nf_value nf_evaluate(nf_compiler *c, const nf_expression *expression);

/// One bool.
nf_cell nf_evaluate_condition(nf_compiler *c, const nf_expression *expression);

/// A value, or a list in braces, as a value of `type`.
nf_value nf_evaluate_as(nf_compiler *c, const nf_expression *expression, const nf_type *type);

/// Where an expression starts.
nf_place nf_expression_place(const nf_expression *expression);

// statement.c

void nf_run_statements(nf_compiler *c, const nf_statement *list);

/// Runs a body in `frame`, whose locals are set, and gives what it returns.
nf_value nf_run_body(nf_compiler *c, nf_call_frame *frame, const nf_statement *body,
                     const nf_type *result);

// global.c

const nf_type *nf_resolve_type(nf_compiler *c, nf_type_name name);

/// A variable's first value: the one given, or zeros.
nf_value nf_first_value(nf_compiler *c, const nf_declaration *declared, const nf_type *type);

/// Whether a name that is not a local variable means something.
bool nf_is_global(const nf_compiler *c, const nf_symbol *name);

nf_variable nf_find_global(nf_compiler *c, nf_symbol *name);

/// Makes `name` a global variable that starts as `value`.
void nf_bind_global(nf_compiler *c, nf_symbol *name, nf_value value);

const nf_setting *nf_find_setting(const nf_compiler *c, const char *name);

/// A value that can be set after compiling. Its default is the declared value, or zeros.
/// The range and whether it is a colour, as the text around a parameter's name says.
nf_parameter nf_read_hints(const nf_compiler *c, const nf_token *name);

nf_value nf_declare_parameter(nf_compiler *c, const nf_declaration *declared, const nf_type *type);

/// Offers the names that could stand where a variable does.
void nf_suggest_variables(const nf_compiler *c, nf_suggestion *suggestion);

// setup.c

/// Gives the globals that `entry` uses the values that they have when the shader first calls it.
void nf_run_setup(nf_compiler *c, nf_routine *entry);

// call.c

/// Parses a function's header, and finds its types.
void nf_prepare_routine(nf_compiler *c, nf_routine *routine);

/// Runs a function's body, with a value of the right type for each parameter. Leaves in `values`
/// what the parameters hold at the end.
nf_value nf_inline_routine(nf_compiler *c, nf_routine *routine, nf_value *values, nf_slot *object);

/// The default of a parameter that has one.
nf_value nf_default_value(nf_compiler *c, const nf_formal *formal);

/// Whether the last parameter is an array that also takes its elements as arguments.
bool nf_is_variadic(const nf_routine *routine);

nf_value nf_evaluate_call(nf_compiler *c, const nf_expression *call);
nf_value nf_evaluate_method(nf_compiler *c, const nf_expression *call);

// builtin.c

void nf_builtins_start(nf_compiler *c);

/// Whether the built-in function of this name takes so many arguments. The name may have none.
bool nf_builtin_takes(const nf_symbol *name, int count);

/// Fails, saying why, unless it takes these arguments.
nf_value nf_call_builtin(nf_compiler *c, const nf_symbol *name, nf_values arguments);

/// field() or field_fit().
nf_value nf_evaluate_field(nf_compiler *c, const nf_expression *call);

#endif
