// Files and directives.
#include "base/ascii.h"
#include "language/preprocessor.h"
#include "language/run.h"

#include <string.h>

/// Shadertoy's version of GLSL.
static const char predefined[] = "#define __VERSION__ 300\n";

/// Engines' own headers, which are nowhere near the formula and hold nothing that a shape needs.
static const char *const engine_headers[] = {"/Engine/", "Packages/com.unity.", "UnityCG.cginc",
                                             "UnityShaderVariables.cginc", "HLSLSupport.cginc"};

static void open_file(nf_preprocessor *p, nf_text_file file)
{
    nf_compiler *c = p->c;
    nf_place start = {0, (uint16_t)c->files.count};
    NF_APPEND(c, c->files, file);
    nf_open_file *opened = &p->files[++p->depth];
    opened->lexer = nf_lexer_at(c, start);
    opened->outer_conditionals = p->conditionals.count;
    opened->ahead = nf_lex(c, &opened->lexer);
}

/// Returns what is wrong with text that is about to be read, or NULL.
static const char *find_text_fault(nf_preprocessor *p, const char *text, size_t length)
{
    p->bytes += length;
    if (p->bytes > NF_MAX_SOURCE_BYTES)
        return "a formula and what it includes may be at most 16 MiB";
    if (length >= 2 && (memcmp(text, "\xFF\xFE", 2) == 0 || memcmp(text, "\xFE\xFF", 2) == 0))
        return "the text is in UTF-16; save it as UTF-8";
    if (length && memchr(text, '\0', length))
        return "this is not text, or is in UTF-16: it has a zero byte; save the formula as UTF-8";
    return NULL;
}

/// Does not jump on failure, so that the caller can release `text` first.
static nf_text_file copy_text(nf_preprocessor *p, nf_source source, nf_error *error)
{
    const char *fault = find_text_fault(p, source.text, source.length);
    if (fault) {
        nf_error_set(error, p->bytes > NF_MAX_SOURCE_BYTES ? NF_ERROR_LIMIT : NF_ERROR_INPUT,
                     "%s: %s", source.path, fault);
        return (nf_text_file){0};
    }
    size_t skipped = source.length >= 3 && memcmp(source.text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    size_t length = source.length - skipped;
    char *text = nf_arena_take(&p->c->lasting.arena, length + 1, 1);
    if (!text) {
        *error = p->c->error;
        return (nf_text_file){0};
    }
    if (length)
        memcpy(text, source.text + skipped, length);
    text[length] = '\0';
    return (nf_text_file){.path = source.path, .text = text, .length = length};
}

static bool same_text(const nf_text_file *a, const nf_text_file *b)
{
    return a->length == b->length && memcmp(a->text, b->text, a->length) == 0;
}

/// Files are compared by their text, as one file has many paths.
static bool was_included_once(const nf_compiler *c, const nf_text_file *file)
{
    for (int i = 0; i < c->files.count; i++)
        if (c->files.items[i].once && same_text(&c->files.items[i], file))
            return true;
    return false;
}

/// A file may come round again if a guard then stops it, so a cycle shows only at the limit.
static noreturn void refuse_depth(nf_preprocessor *p, const nf_text_file *file, const char *name)
{
    for (int i = 0; i <= p->depth; i++)
        if (same_text(&p->c->files.items[p->files[i].lexer.file], file))
            nf_refuse(p->c,
                      "'%s' includes itself, in a cycle; remove an #include or add #pragma "
                      "once",
                      name);
    nf_refuse_as(p->c, NF_ERROR_LIMIT, "includes are nested more than %d deep",
                 NF_MAX_INCLUDE_DEPTH);
}

static const char *included_name(nf_preprocessor *p, const nf_token *line)
{
    nf_compiler *c = p->c;
    c->at = nf_token_place(line);
    if (line->symbol->word == WORD_STRING)
        return nf_string_text(c, line->symbol);
    const char *text = c->files.items[line->file].text + line->offset;
    size_t length = strcspn(text, ">\r\n");
    if (text[0] != '<' || text[length] != '>')
        nf_refuse(c, "expected a file's name in quotes after #include");
    return nf_keep_text(c, "%.*s", (int)length - 1, text + 1);
}

static bool is_engine_header(const char *name)
{
    for (size_t i = 0; i < sizeof engine_headers / sizeof *engine_headers; i++)
        if (nf_starts_with(name, engine_headers[i]))
            return true;
    return false;
}

__attribute__((noinline)) static void include(nf_preprocessor *p, const nf_token *line)
{
    nf_compiler *c = p->c;
    const char *name = included_name(p, line);
    if (is_engine_header(name))
        return;
    const nf_files *files = &c->options.files;
    if (!files->read)
        nf_refuse(c, "this formula cannot read files; paste '%s' in place of the #include", name);
    if (++p->includes > NF_MAX_INCLUDES)
        nf_refuse_as(c, NF_ERROR_LIMIT, "files are included more than %d times; add #pragma once",
                     NF_MAX_INCLUDES);

    nf_error error = {0};
    nf_source source = {.path = nf_path_from_here(c, name)};
    char *text = files->read(files->user, source.path, &source.length, &error);
    source.text = text;
    nf_text_file file = text ? copy_text(p, source, &error) : (nf_text_file){0};
    nf_release(&c->options.formula.host.allocator, text);
    if (!file.text)
        nf_refuse_with(c, &error);
    if (was_included_once(c, &file))
        return;
    if (p->depth == NF_MAX_INCLUDE_DEPTH)
        refuse_depth(p, &file, name);
    open_file(p, file);
}

static nf_symbol *macro_name(nf_compiler *c, const nf_token *token)
{
    c->at = nf_token_place(token);
    if (token->symbol->word < WORD_NAME)
        nf_refuse(c, "expected the name of a macro");
    return token->symbol;
}

static nf_token truth_token(nf_compiler *c, nf_token token, bool truth)
{
    token.symbol = nf_intern(c, truth ? "1" : "0", 1, WORD_NUMBER);
    return token;
}

/// Copies a condition to the output, with each `defined` answered.
static const nf_token *answer_defined(nf_preprocessor *p, const nf_token *next)
{
    for (; next->symbol->word != WORD_END; next++) {
        nf_token token = *next;
        if (nf_symbol_is(token.symbol, "defined")) {
            bool bracketed = next[1].symbol->word == '(';
            next += 1 + bracketed;
            token = truth_token(p->c, token, macro_name(p->c, next)->macro);
            if (bracketed && (++next)->symbol->word != ')')
                nf_refuse(p->c, "expected ')' after this name");
        }
        NF_APPEND(p->c, p->output, token);
    }
    return next;
}

static bool evaluate_condition(nf_preprocessor *p, const nf_token *line)
{
    nf_compiler *c = p->c;
    int outer = p->output.count;
    nf_token end = *answer_defined(p, line);
    int first = p->output.count;
    nf_expand_range(p, outer, first);
    for (int i = first; i < p->output.count; i++) {
        nf_token *token = &p->output.items[i];
        if (token->symbol->word >= WORD_NAME)
            *token = truth_token(c, *token, token->symbol->word == WORD_TRUE);
    }
    NF_APPEND(c, p->output, end);

    nf_parser parser = {.c = c, .next = &p->output.items[first]};
    const nf_expression *condition = nf_parse_expression(&parser);
    if (parser.next->symbol->word != WORD_END)
        nf_refuse_token(&parser, "the end of the line");
    p->output.count = outer;
    return nf_evaluate_condition(c, condition).whole[0];
}

/// `line` starts at the directive's name.
static bool test_directive(nf_preprocessor *p, const nf_token *line)
{
    const char *name = line->symbol->text;
    if (strstr(name, "def"))
        return (macro_name(p->c, line + 1)->macro != NULL) == !strstr(name, "ndef");
    return line->symbol->word == WORD_ELSE || evaluate_condition(p, line + 1);
}

static bool is_active(const nf_preprocessor *p)
{
    return !p->conditionals.count || p->conditionals.items[p->conditionals.count - 1].is_active;
}

/// Returns false if the directive is not one of the #if family.
static bool obey_conditional(nf_preprocessor *p, const nf_token *line)
{
    nf_compiler *c = p->c;
    const nf_symbol *name = line->symbol;
    if (name->word == WORD_IF || nf_symbol_is(name, "ifdef") || nf_symbol_is(name, "ifndef")) {
        nf_conditional opened = {.at = c->at, .is_settled = !is_active(p)};
        NF_APPEND(c, p->conditionals, opened);
    } else if (name->word != WORD_ELSE && !nf_symbol_is(name, "elif") &&
               !nf_symbol_is(name, "endif")) {
        return false;
    } else if (p->conditionals.count == p->files[p->depth].outer_conditionals) {
        nf_refuse(c, "this #%s has no #if", name->text);
    }
    if (nf_symbol_is(name, "endif")) {
        p->conditionals.count--;
        return true;
    }
    nf_conditional *open = &p->conditionals.items[p->conditionals.count - 1];
    if (open->has_else)
        nf_refuse(c, "this #%s comes after an #else", name->text);
    open->has_else = name->word == WORD_ELSE;
    open->is_active = !open->is_settled && test_directive(p, line);
    open->is_settled = open->is_settled || open->is_active;
    return true;
}

static void obey(nf_preprocessor *p, const nf_token *line)
{
    static const char *const known[] = {"define", "undef", "include", "if",     "ifdef", "ifndef",
                                        "elif",   "else",  "endif",   "pragma", "error"};
    nf_compiler *c = p->c;
    const nf_symbol *name = line->symbol;
    c->at = nf_token_place(line);
    if (obey_conditional(p, line) || !is_active(p))
        return;
    if (nf_symbol_is(name, "define")) {
        macro_name(c, line + 1);
        nf_define_macro(c, line + 1);
    } else if (nf_symbol_is(name, "undef")) {
        macro_name(c, line + 1)->macro = NULL;
    } else if (nf_symbol_is(name, "include")) {
        include(p, line + 1);
    } else if (nf_symbol_is(name, "pragma")) {
        c->files.items[line->file].once |= nf_symbol_is(line[1].symbol, "once");
    } else if (nf_symbol_is(name, "error")) {
        const char *text = c->files.items[line->file].text + line->offset;
        nf_refuse(c, "#%.*s", (int)strcspn(text, "\r\n"), text);
    } else if (name->word == WORD_NAME && !nf_symbol_is(name, "version") &&
               !nf_symbol_is(name, "extension") && !nf_symbol_is(name, "line") &&
               !nf_symbol_is(name, "warning") && !nf_starts_with(name->text, "iChannel")) {
        nf_suggestion meant = {.typed = name->text};
        for (size_t i = 0; i < sizeof known / sizeof *known; i++)
            nf_suggest(&meant, known[i]);
        nf_refuse(c, "#%s is not a directive%s", name->text, nf_suggestion_text(c, &meant, ""));
    }
}

static nf_token advance(nf_preprocessor *p)
{
    nf_open_file *file = &p->files[p->depth];
    nf_token token = file->ahead;
    file->ahead = nf_lex(p->c, &file->lexer);
    return token;
}

static void read_directive(nf_preprocessor *p, nf_token last)
{
    p->line.count = 0;
    while (!p->files[p->depth].ahead.starts_line) {
        last = advance(p);
        NF_APPEND(p->c, p->line, last);
    }
    last.offset += last.symbol->length;
    last.symbol = nf_name(p->c, "");
    NF_APPEND(p->c, p->line, last);
    obey(p, p->line.items);
}

nf_token nf_next_file_token(nf_preprocessor *p)
{
    for (;;) {
        nf_token token = advance(p);
        if (token.symbol->word == '#' && token.starts_line) {
            read_directive(p, token);
        } else if (token.symbol->word != WORD_END) {
            if (is_active(p))
                return token;
        } else if (p->conditionals.count > p->files[p->depth].outer_conditionals) {
            p->c->at = p->conditionals.items[p->conditionals.count - 1].at;
            nf_refuse(p->c, "this #if has no #endif");
        } else if (p->depth == 0) {
            return token;
        } else {
            p->depth--;
        }
    }
}

const nf_token *nf_preprocess(nf_compiler *c, nf_source source)
{
    nf_preprocessor p = {.c = c, .depth = -1};
    nf_text_file file = copy_text(&p, source, &c->error);
    if (!file.text)
        longjmp(c->failed, 1);
    c->call_at = (nf_place){0, (uint16_t)c->files.count};
    open_file(&p, file);
    open_file(&p, (nf_text_file){.path = "", .text = predefined, .length = strlen(predefined)});

    // Room for ordinary code, so that the list seldom grows.
    p.output.capacity = (int)file.length / 2 + 16;
    p.output.items = nf_arena_take(&c->lasting.arena, (size_t)p.output.capacity, sizeof(nf_token));
    if (!p.output.items)
        longjmp(c->failed, 1);
    nf_token end = nf_expand_macros(&p);
    NF_APPEND(c, p.output, end);
    return p.output.items;
}
