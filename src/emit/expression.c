#include "emit/expression.h"

#include "base/ascii.h"
#include "emit/target.h"

#include <math.h>

/// Beside an operand where there is no operator.
enum { NO_OPERATOR = -1 };

nf_speller nf_speller_start(nf_draft *draft)
{
    return (nf_speller){
        .draft = draft, .language = draft->target->language, .line = NF_LIST(char, &draft->arena)};
}

/// The binding of the binary operator at `at`, which follows a space, or NO_OPERATOR.
static int operator_at(const char *at)
{
    size_t length = strspn(at, "?:|&<>=!+-*/");
    if (length == 0 || at[length] != ' ')
        return NO_OPERATOR;
    if (strchr("?:", *at))
        return NF_BINDS_CHOICE;
    if (strchr("|&", *at))
        return NF_BINDS_LOGIC;
    if (strchr("+-", *at))
        return NF_BINDS_SUM;
    return strchr("*/", *at) ? NF_BINDS_PRODUCT : NF_BINDS_COMPARISON;
}

static int operator_before(const char *pattern, const char *at)
{
    if (at > pattern && strchr("-!)", at[-1]))
        return NF_BINDS_PREFIX;
    if (at == pattern || at[-1] != ' ')
        return NO_OPERATOR;
    for (at--; at > pattern && at[-1] != ' ';)
        at--;
    return operator_at(at);
}

static nf_binding binding_of(const char *pattern)
{
    bool has_prefix = *pattern == '-' || *pattern == '!' || nf_starts_with(pattern, "(#)$");
    int least = has_prefix ? NF_BINDS_PREFIX : NF_BINDS_ATOM, depth = 0;
    for (const char *at = pattern; *at; at++) {
        depth += (*at == '(') - (*at == ')');
        int found = depth == 0 && *at == ' ' ? operator_at(at + 1) : NO_OPERATOR;
        if (found != NO_OPERATOR && found < least)
            least = found;
    }
    return (nf_binding)least;
}

/// Sums and products group to the left. WGSL wants brackets wherever other equals meet.
static bool needs_brackets(const char *pattern, const char *mark, nf_binding binding)
{
    int before = operator_before(pattern, mark);
    int after = mark[2] == ' ' ? operator_at(mark + 3) : NO_OPERATOR;
    return (int)binding <= before || (int)binding < after + (after < NF_BINDS_SUM) ||
           (mark[2] == '.' && binding != NF_BINDS_ATOM);
}

static int operand_at(const char *mark)
{
    return mark[1] - (mark[1] >= 'x' ? 'x' : mark[1] >= 'a' ? 'a' : 'A');
}

unsigned nf_pattern_scalars(const char *pattern)
{
    unsigned scalars = 0;
    for (const char *mark = pattern; (mark = strchr(mark, '$')); mark++)
        scalars |= (unsigned)(mark[1] >= 'x') << operand_at(mark);
    return scalars;
}

/// `name` follows the prefix in a pattern.
static void note_helper(nf_speller *speller, const char *name)
{
    static const struct {
        const char *call;
        nf_helper helper;
    } known[] = {{"_scramble(", NF_HELPER_HASH},
                 {"_hash_of(", NF_HELPER_HASH},
                 {"_read(", NF_HELPER_READ},
                 {"_ease(", NF_HELPER_EASE}};
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        if (nf_starts_with(name, known[i].call))
            speller->helpers[known[i].helper] = true;
    }
}

int nf_pattern_uses(const char *pattern, int operand)
{
    int uses = 0;
    for (const char *mark = pattern; (mark = strchr(mark, '$')); mark++)
        uses += operand_at(mark) == operand;
    return uses;
}

/// Puts what stands at the start of a pattern, unless that is an operand. Returns its length.
static size_t put_plain(nf_speller *speller, const char *at, int width)
{
    size_t length = strspn(at, "0123456789");
    if (length > 0 && at[length] == '.') {
        length = strspn(at, "0123456789.e-");
        nf_put_bytes(&speller->line, at, length);
        nf_put(&speller->line, speller->language->number_suffix);
        return length;
    }
    if (*at == '@') {
        note_helper(speller, at + 1);
        nf_put(&speller->line, speller->draft->options.prefix);
    } else if (*at == '#') {
        speller->struct_helpers[NF_STRUCT_TYPE][width] = true;
        for (const char *type = speller->language->types[width]; *type;)
            type += put_plain(speller, type, width);
    } else {
        length = 1 + strcspn(at + 1, "$@#0123456789");
        nf_put_bytes(&speller->line, at, length);
        return length;
    }
    return 1;
}

static const char *keep_line(nf_speller *speller)
{
    const char *kept = nf_graph_keep_text(speller->draft->graph, nf_chars_string(&speller->line));
    speller->line.count = 0;
    return kept ? kept : "";
}

static nf_expression convert(nf_speller *speller, nf_expression operand, bool wants_truth)
{
    if (operand.is_truth == wants_truth)
        return operand;
    const char *pattern = wants_truth ? "$a != 0.0" : speller->language->number_of_truth;
    nf_expression converted = nf_spell(speller, pattern, 1, &operand);
    converted.is_truth = wants_truth;
    return converted;
}

nf_expression nf_spell(nf_speller *speller, const char *pattern, int width,
                       const nf_expression *operands)
{
    nf_expression converted[3] = {{0}};
    for (const char *mark = pattern; (mark = strchr(mark, '$')); mark++) {
        int index = operand_at(mark);
        converted[index] = convert(speller, operands[index], mark[1] < 'a');
    }
    for (const char *at = pattern; *at;) {
        if (*at != '$') {
            at += put_plain(speller, at, width);
            continue;
        }
        const nf_expression *operand = &converted[operand_at(at)];
        NF_PUT_FILLED(&speller->line, needs_brackets(pattern, at, operand->binding) ? "($a)" : "$a",
                      operand->text);
        at += 2;
    }
    return (nf_expression){keep_line(speller), binding_of(pattern), false, false};
}

nf_expression nf_spell_name(const char *name)
{
    return (nf_expression){name, NF_BINDS_ATOM, false, true};
}

const char *nf_spell_type(nf_speller *speller, int width)
{
    return nf_spell(speller, "#", width, NULL).text;
}

nf_expression nf_spell_splat(nf_speller *speller, nf_expression scalar, int width)
{
    speller->struct_helpers[NF_STRUCT_SPLAT][width] = true;
    return nf_spell(speller, speller->language->splat, width, &scalar);
}

nf_expression nf_spell_list(nf_speller *speller, const nf_expression *parts, int count)
{
    nf_chars list = NF_LIST(char, &speller->draft->scratch);
    nf_arena_mark mark = speller->draft->scratch.top;
    for (int i = 0; i < count; i++)
        NF_PUT_FILLED(&list, i > 0 ? ", $a" : "$a", convert(speller, parts[i], false).text);
    nf_put_bytes(&speller->line, list.items, list.count);
    speller->draft->scratch.top = mark;
    return nf_spell_name(keep_line(speller));
}

nf_expression nf_spell_join(nf_speller *speller, const nf_expression *parts, int count, int width)
{
    speller->struct_helpers[NF_STRUCT_JOIN][width] = true;
    nf_expression list = nf_spell_list(speller, parts, count);
    return nf_spell(speller, speller->language->vector, width, &list);
}

static nf_expression spell_number(nf_speller *speller, float value)
{
    if (isnan(value))
        (void)NF_DRAFT_FAIL(speller->draft, NF_ERROR_INPUT,
                            "a constant comes out as no number, as sqrt(-1.0) does, and shaders "
                            "have no way to write that");
    NF_PUT_FILLED(&speller->line, "$a$b", nf_float_text(value).text,
                  speller->language->number_suffix);
    return (nf_expression){keep_line(speller), value < 0 ? NF_BINDS_PREFIX : NF_BINDS_ATOM, false,
                           true};
}

nf_expression nf_spell_constant(nf_speller *speller, const float *values, int width)
{
    nf_expression parts[4] = {0};
    bool is_splat = speller->language->splats_constants;
    for (int i = 0; i < width; i++) {
        parts[i] = spell_number(speller, values[i]);
        is_splat = is_splat && values[i] == values[0];
    }
    if (width == 1)
        return parts[0];
    nf_expression vector = is_splat ? nf_spell_splat(speller, parts[0], width)
                                    : nf_spell_join(speller, parts, width, width);
    vector.is_free = true;
    return vector;
}
