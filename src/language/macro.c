// Defining and expanding macros, by C's rules.
#include "language/preprocessor.h"

#include <string.h>

typedef struct macro_token {
    nf_token token;
    int parameter; ///< 1 + its index, or 0.
} macro_token;

struct nf_macro {
    bool takes_arguments, is_variadic;
    bool is_expanding;
    int parameter_count;
    NF_ARRAY(macro_token) body;
};

/// Some of the output's tokens.
typedef struct range {
    int first, end;
} range;

typedef struct macro_argument {
    range written;
    range expanded; ///< Its `first` is negative until it is needed.
} macro_argument;

static noreturn void refuse_at(nf_compiler *c, const nf_token *token, const char *message)
{
    c->at = nf_token_place(token);
    nf_refuse(c, "%s", message);
}

static nf_symbol *parameter_name(nf_compiler *c, const nf_token *token)
{
    return token->symbol->word == WORD_ELLIPSIS ? nf_name(c, "__VA_ARGS__") : token->symbol;
}

/// Numbers the parameters in their symbols. Returns the token after their closing bracket.
static const nf_token *read_parameters(nf_compiler *c, nf_macro *macro, const nf_token *next)
{
    if (next->symbol->word == ')')
        return next + 1;
    for (;; next += 2) {
        macro->is_variadic = next->symbol->word == WORD_ELLIPSIS;
        if (next->symbol->word < WORD_NAME && !macro->is_variadic)
            refuse_at(c, next, "expected the name of a macro parameter");
        parameter_name(c, next)->local = ++macro->parameter_count;
        if (next[1].symbol->word == ')')
            return next + 2;
        if (next[1].symbol->word != ',' || macro->is_variadic)
            refuse_at(c, next + 1, "expected ')' after the macro's parameters");
    }
}

void nf_define_macro(nf_compiler *c, const nf_token *line)
{
    nf_macro *macro = nf_keep(c, 1, sizeof *macro);
    macro->takes_arguments = line[1].symbol->word == '(' && !line[1].follows_space;
    const nf_token *body = macro->takes_arguments ? read_parameters(c, macro, line + 2) : line + 1;
    for (const nf_token *next = body; next->symbol->word != WORD_END; next++) {
        if (next->symbol->word == WORD_PASTE && (next == body || next[1].symbol->word == WORD_END))
            refuse_at(c, next, "## needs something on each side");
        macro_token item = {*next, next->symbol->local};
        NF_APPEND(c, macro->body, item);
    }
    for (const nf_token *next = line + 1; next < body; next++)
        parameter_name(c, next)->local = 0;
    line->symbol->macro = macro;
}

static nf_token next_token(nf_preprocessor *p)
{
    while (p->pending.count) {
        nf_token token = p->pending.items[--p->pending.count];
        if (!token.ends_macro)
            return token;
        token.symbol->macro->is_expanding = false;
    }
    return nf_next_file_token(p);
}

static void count_tokens(nf_preprocessor *p, int count)
{
    p->macro_tokens += count;
    if (p->macro_tokens > NF_MAX_MACRO_TOKENS)
        nf_refuse_as(p->c, NF_ERROR_LIMIT,
                     "macros expand to more than the limit of %d tokens; use functions or loops "
                     "in their place",
                     NF_MAX_MACRO_TOKENS);
}

static void push_back(nf_preprocessor *p, int first, int end)
{
    count_tokens(p, end - first + 1);
    for (int i = end - 1; i >= first; i--)
        NF_APPEND(p->c, p->pending, p->output.items[i]);
}

void nf_expand_range(nf_preprocessor *p, int first, int end)
{
    nf_place at = p->c->at;
    nf_token stop = {.symbol = nf_name(p->c, ""), .offset = at.offset, .file = at.file};
    NF_APPEND(p->c, p->pending, stop);
    push_back(p, first, end);
    nf_nest(p->c);
    nf_expand_macros(p);
    nf_unnest(p->c);
    p->c->at = at;
}

/// Copies the arguments to the output, up to their closing bracket.
static macro_argument *read_arguments(nf_preprocessor *p, const nf_token *name,
                                      const nf_macro *macro)
{
    nf_compiler *c = p->c;
    int wanted = macro->parameter_count, count = 0, depth = 0, first = p->output.count;
    count_tokens(p, wanted);
    macro_argument *arguments = nf_borrow(c, (size_t)wanted + 1, sizeof *arguments);
    for (int word = 0; word != ')' || depth >= 0;) {
        nf_token token = next_token(p);
        word = token.symbol->word;
        if (word == WORD_END)
            refuse_at(c, name, "this macro's arguments have no closing ')'");
        depth += (word == '(') - (word == ')');
        bool takes_the_rest = macro->is_variadic && count == wanted - 1;
        if (depth >= 0 && (word != ',' || depth > 0 || takes_the_rest)) {
            NF_APPEND(c, p->output, token);
            continue;
        }
        if (count < wanted)
            arguments[count] = (macro_argument){{first, p->output.count}, {-1, 0}};
        count += wanted > 0 || word == ',' || p->output.count > first;
        first = p->output.count;
    }
    if (macro->is_variadic && count == wanted - 1)
        arguments[count++] = (macro_argument){{first, first}, {-1, 0}};
    c->at = nf_token_place(name);
    if (count != wanted)
        nf_refuse(c, "the macro '%s' takes %d argument%s, not %d", name->symbol->text, wanted,
                  wanted == 1 ? "" : "s", count);
    return arguments;
}

/// The one token that `text` spells.
static nf_symbol *spell_token(nf_preprocessor *p, const char *text)
{
    count_tokens(p, (int)strlen(text));
    nf_lexer lexer = {text, text, p->c->at.file};
    bool is_comment = text[0] == '/' && (text[1] == '*' || text[1] == '/');
    nf_symbol *symbol = is_comment ? NULL : nf_lex(p->c, &lexer).symbol;
    if (!symbol || *lexer.next)
        nf_refuse(p->c, "this macro's # or ## makes '%.60s', which is not one token", text);
    return symbol;
}

static nf_symbol *quote(nf_preprocessor *p, range tokens)
{
    const char *text = "";
    for (int i = tokens.first; i < tokens.end; i++) {
        const nf_token *token = &p->output.items[i];
        text = nf_keep_text(p->c, "%s%s%s", text, *text && token->follows_space ? " " : "",
                            token->symbol->text);
        count_tokens(p, (int)strlen(text));
    }
    return spell_token(p, nf_keep_text(p->c, "\"%s\"", text));
}

static bool body_has(const nf_macro *macro, int index, int word)
{
    return index >= 0 && index < macro->body.count &&
           macro->body.items[index].token.symbol->word == word;
}

/// Whether the parameter at this index of the body stands for its argument as that was written.
static bool is_literal_use(const nf_macro *macro, int index)
{
    return body_has(macro, index - 1, '#') || body_has(macro, index - 1, WORD_PASTE) ||
           body_has(macro, index + 1, WORD_PASTE);
}

static void expand_arguments(nf_preprocessor *p, const nf_macro *macro, macro_argument *arguments)
{
    for (int i = 0; i < macro->body.count; i++) {
        int parameter = macro->body.items[i].parameter;
        if (!parameter || is_literal_use(macro, i) || arguments[parameter - 1].expanded.first >= 0)
            continue;
        macro_argument *argument = &arguments[parameter - 1];
        argument->expanded.first = p->output.count;
        nf_expand_range(p, argument->written.first, argument->written.end);
        argument->expanded.end = p->output.count;
    }
}

/// Adds what one token of the body stands for. Those that are the macro's own are put to its use.
static void add_body_token(nf_preprocessor *p, const nf_macro *macro, int index,
                           const macro_argument *arguments)
{
    macro_token item = macro->body.items[index];
    item.token.offset = p->c->at.offset;
    item.token.file = p->c->at.file;
    if (item.parameter && body_has(macro, index - 1, '#')) {
        item.token.symbol = quote(p, arguments[item.parameter - 1].written);
    } else if (item.parameter) {
        const macro_argument *argument = &arguments[item.parameter - 1];
        range tokens = is_literal_use(macro, index) ? argument->written : argument->expanded;
        count_tokens(p, tokens.end - tokens.first);
        for (int i = tokens.first; i < tokens.end; i++)
            NF_APPEND(p->c, p->output, p->output.items[i]);
        return;
    }
    NF_APPEND(p->c, p->output, item.token);
}

/// Joins the output's token at `index` to the one before it.
static void paste(nf_preprocessor *p, int index)
{
    nf_token *left = &p->output.items[index - 1];
    left->symbol =
        spell_token(p, nf_keep_text(p->c, "%s%s", left[0].symbol->text, left[1].symbol->text));
    left->is_final = false;
    memmove(left + 1, left + 2, (size_t)(--p->output.count - index) * sizeof *left);
}

static void substitute(nf_preprocessor *p, const nf_macro *macro, const macro_argument *arguments)
{
    count_tokens(p, macro->body.count);
    int operand = p->output.count; // Where the left side of a ## would start.
    for (int i = 0; i < macro->body.count; i++) {
        bool quotes = body_has(macro, i, '#') && i + 1 < macro->body.count &&
                      macro->body.items[i + 1].parameter;
        if (quotes || body_has(macro, i, WORD_PASTE))
            continue;
        int start = p->output.count;
        add_body_token(p, macro, i, arguments);
        if (!body_has(macro, i - 1, WORD_PASTE))
            operand = start;
        else if (start > operand && p->output.count > start)
            paste(p, start);
    }
}

/// Puts the expansion before what is still to be read. Returns false if `name` is not a use.
static bool expand(nf_preprocessor *p, nf_token name)
{
    nf_compiler *c = p->c;
    nf_macro *macro = name.symbol->macro;
    if (macro->takes_arguments) {
        nf_token after = next_token(p);
        if (after.symbol->word != '(') {
            NF_APPEND(c, p->pending, after);
            return false;
        }
    }
    nf_pool_mark mark = nf_mark_scratch(c);
    int outer = p->output.count;
    c->at = nf_token_place(&name);
    macro_argument *arguments = macro->takes_arguments ? read_arguments(p, &name, macro)
                                                       : nf_borrow(c, 1, sizeof *arguments);
    // A directive among the arguments may have changed the macro.
    if (name.symbol->macro != macro)
        nf_refuse(c, "the macro '%s' is redefined within its own arguments", name.symbol->text);
    expand_arguments(p, macro, arguments);
    int first = p->output.count;
    substitute(p, macro, arguments);

    name.ends_macro = macro->is_expanding = true;
    NF_APPEND(c, p->pending, name);
    push_back(p, first, p->output.count);
    p->output.count = outer;
    nf_rewind_scratch(c, mark);
    return true;
}

nf_token nf_expand_macros(nf_preprocessor *p)
{
    for (;;) {
        nf_token token = next_token(p);
        if (token.symbol->word == WORD_END)
            return token;
        if (token.symbol->macro && !token.is_final) {
            token.is_final = token.symbol->macro->is_expanding;
            if (!token.is_final && expand(p, token))
                continue;
        }
        NF_APPEND(p->c, p->output, token);
    }
}
