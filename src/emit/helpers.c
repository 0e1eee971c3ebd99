// Helpers: those that a language lists, and vector functions for one that lacks vectors.
#include "emit/expression.h"

static const char *const axes[] = {"x", "y", "z", "w"};

nf_expression nf_spell_struct_call(nf_speller *speller, nf_op op, int width,
                                   const nf_expression *operands, int count)
{
    speller->struct_helpers[op][width] = speller->struct_helpers[NF_STRUCT_TYPE][width] = true;
    nf_expression list = nf_spell_list(speller, operands, count);
    return nf_spell(speller, nf_draft_format(speller->draft, "#_%s($a)", nf_op_describe(op)->name),
                    width, &list);
}

/// `pattern` for each component, with $a its letter and $b and $c the two after it, in a ring.
static const char *each_axis(nf_speller *speller, const char *pattern, const char *between,
                             int width)
{
    nf_chars text = NF_LIST(char, &speller->draft->arena);
    for (int i = 0; i < width; i++) {
        nf_put(&text, i > 0 ? between : "");
        NF_PUT_FILLED(&text, pattern, axes[i], axes[(i + 1) % width], axes[(i + 2) % width]);
    }
    return nf_chars_string(&text);
}

/// The pattern for each_axis that gives a component of the result, or a term of its sum.
static const char *component_pattern(nf_speller *speller, int helper)
{
    switch (helper) {
    case NF_STRUCT_JOIN:
        return "$a";
    case NF_STRUCT_SPLAT:
        return "a";
    case NF_OP_LENGTH:
        return "a.$a * a.$a";
    case NF_OP_DISTANCE:
        return "(a.$a - b.$a) * (a.$a - b.$a)";
    case NF_OP_DOT:
        return "a.$a * b.$a";
    case NF_OP_CROSS:
        return "a.$b * b.$c - a.$c * b.$b";
    default: {
        nf_expression operands[] = {nf_spell_name("a.$a"), nf_spell_name("b.$a"),
                                    nf_spell_name("c.$a")};
        const char *pattern = nf_language_pattern(speller->language, (nf_op)helper);
        return nf_spell(speller, pattern, 1, operands).text;
    }
    }
}

static void put_struct_helper(nf_speller *speller, int helper, int width, nf_chars *text)
{
    const char *type = nf_spell_type(speller, width), *name = "all", *inputs = "float a";
    if (helper == NF_STRUCT_JOIN) {
        name = "of";
        inputs = each_axis(speller, "float $a", ", ", width);
    } else if (helper < NF_OP_COUNT) {
        const nf_op_info *info = nf_op_describe((nf_op)helper);
        name = info->name;
        inputs = nf_draft_format(speller->draft, "%s a", type);
        for (int i = 1; i < 3 && info->inputs[i]; i++)
            inputs = nf_draft_format(speller->draft, "%s, %s %c", inputs, type, 'a' + i);
    }
    bool is_sum = helper == NF_OP_LENGTH || helper == NF_OP_DISTANCE || helper == NF_OP_DOT;
    const char *pattern = component_pattern(speller, helper);
    bool is_long = strlen(pattern) * (size_t)width > 80;
    const char *between = is_sum    ? (is_long ? " +\n        " : " + ")
                          : is_long ? ",\n        "
                                    : ", ";
    const char *parts = each_axis(speller, pattern, between, width);
    const char *body = !is_sum               ? "$b result = {$e};\n    return result;"
                       : helper == NF_OP_DOT ? "return $e;"
                                             : "return sqrtf($e);";
    const char *const strings[] = {is_sum ? "float" : type, type, name, inputs, parts};
    nf_put_filled(text, "static inline $a $b_$c($d) {\n    ", strings);
    nf_put_filled(text, body, strings);
    nf_put(text, "\n}\n\n");
}

static void put_struct_helpers(nf_speller *speller, int width, nf_chars *text)
{
    if (!speller->struct_helpers[NF_STRUCT_TYPE][width])
        return;
    NF_PUT_FILLED(text, "typedef struct $a {\n    float $b;\n} $a;\n\n",
                  nf_spell_type(speller, width), each_axis(speller, "$a", ", ", width));
    for (int helper = 0; helper < NF_STRUCT_HELPERS; helper++) {
        if (helper != NF_STRUCT_TYPE && speller->struct_helpers[helper][width])
            put_struct_helper(speller, helper, width, text);
    }
}

void nf_put_helpers(nf_speller *speller, nf_chars *text)
{
    // These come last, but may ask for more of the others.
    nf_chars vectors = NF_LIST(char, &speller->draft->arena);
    for (int width = 2; width <= 4 && speller->language->lacks_vectors; width++)
        put_struct_helpers(speller, width, &vectors);
    for (int helper = 0; helper < NF_HELPER_COUNT; helper++) {
        if (speller->helpers[helper]) {
            NF_PUT_FILLED(text, speller->language->helpers[helper], speller->draft->options.prefix);
            nf_put(text, "\n");
        }
    }
    nf_put_bytes(text, vectors.items, vectors.count);
}
