// The table of symbols, and suggestions from it.
#include "language/token.h"
#include "language/value.h"

#include <string.h>

enum { LONGEST_SUGGESTION = 64 };

static const struct {
    const char *text;
    uint8_t word, applies;
} words[] = {
    {"++", WORD_INCREMENT, 0},
    {"--", WORD_DECREMENT, 0},
    {"<<", WORD_SHIFT_LEFT, 0},
    {">>", WORD_SHIFT_RIGHT, 0},
    {"<=", WORD_LESS_EQUAL, 0},
    {">=", WORD_GREATER_EQUAL, 0},
    {"==", WORD_EQUAL, 0},
    {"!=", WORD_NOT_EQUAL, 0},
    {"&&", WORD_AND, 0},
    {"||", WORD_OR, 0},
    {"^^", WORD_XOR, 0},
    {"##", WORD_PASTE, 0},
    {"...", WORD_ELLIPSIS, 0},
    {"+=", WORD_COMPOUND, '+'},
    {"-=", WORD_COMPOUND, '-'},
    {"*=", WORD_COMPOUND, '*'},
    {"/=", WORD_COMPOUND, '/'},
    {"%=", WORD_COMPOUND, '%'},
    {"&=", WORD_COMPOUND, '&'},
    {"|=", WORD_COMPOUND, '|'},
    {"^=", WORD_COMPOUND, '^'},
    {"<<=", WORD_COMPOUND, WORD_SHIFT_LEFT},
    {">>=", WORD_COMPOUND, WORD_SHIFT_RIGHT},
    {"if", WORD_IF, 0},
    {"else", WORD_ELSE, 0},
    {"for", WORD_FOR, 0},
    {"while", WORD_WHILE, 0},
    {"do", WORD_DO, 0},
    {"switch", WORD_SWITCH, 0},
    {"case", WORD_CASE, 0},
    {"default", WORD_DEFAULT, 0},
    {"break", WORD_BREAK, 0},
    {"continue", WORD_CONTINUE, 0},
    {"return", WORD_RETURN, 0},
    {"discard", WORD_DISCARD, 0},
    {"struct", WORD_STRUCT, 0},
    {"typedef", WORD_TYPEDEF, 0},
    {"true", WORD_TRUE, 0},
    {"false", WORD_FALSE, 0},
};

static const struct {
    const char *names;
    uint8_t qualifier;
} qualifiers[] = {
    {"const", QUALIFIER_CONST},
    {"static", QUALIFIER_STATIC},
    {"uniform extern", QUALIFIER_UNIFORM},
    {"in varying attribute", QUALIFIER_IN},
    {"out inout", QUALIFIER_OUT},
    {"highp mediump lowp precise invariant inline flat smooth noperspective centroid sample patch "
     "linear nointerpolation row_major column_major shared groupshared buffer volatile coherent "
     "restrict readonly writeonly unorm snorm export global instance layout",
     QUALIFIER_IGNORED},
};

nf_symbol *nf_intern(nf_compiler *c, const char *text, size_t length, int word)
{
    uint32_t hash = nf_hash_text(text, length), tried = 0;
    for (int32_t place; (place = nf_table_next(&c->symbol_table, hash, &tried));) {
        nf_symbol *known = c->symbols.items[place - 1].symbol;
        if (known->length == length && memcmp(known->text, text, length) == 0)
            return known;
    }
    nf_symbol *symbol = nf_keep(c, 1, sizeof *symbol + length + 1);
    symbol->text = memcpy(symbol + 1, text, length);
    symbol->length = (uint32_t)length;
    symbol->word = (uint8_t)word;
    if (word == WORD_NAME)
        symbol->type = nf_type_spelled(c, symbol->text);
    NF_APPEND(c, c->symbols, (nf_symbol_link){symbol});
    nf_allocator room = nf_arena_allocator(&c->lasting.arena);
    if (!nf_table_add(&c->symbol_table, hash, c->symbols.count, &room, &c->error))
        longjmp(c->failed, 1);
    return symbol;
}

nf_symbol *nf_name(nf_compiler *c, const char *name)
{
    return nf_intern(c, name, strlen(name), WORD_NAME);
}

nf_symbol *nf_next_name(nf_compiler *c, const char **names)
{
    const char *name = *names;
    size_t length = strcspn(name, " ");
    *names += length + (name[length] == ' ');
    return nf_intern(c, name, length, WORD_NAME);
}

bool nf_symbol_is(const nf_symbol *symbol, const char *text)
{
    return strcmp(symbol->text, text) == 0;
}

void nf_symbols_start(nf_compiler *c)
{
    nf_intern(c, "", 0, WORD_END);
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        nf_intern(c, words[i].text, strlen(words[i].text), words[i].word)->applies =
            words[i].applies;
    for (size_t i = 0; i < sizeof qualifiers / sizeof *qualifiers; i++)
        for (const char *names = qualifiers[i].names; *names;)
            nf_next_name(c, &names)->qualifier = qualifiers[i].qualifier;
}

void nf_suggest(nf_suggestion *suggestion, const char *name)
{
    // Any letter is one edit from any other, so that says nothing.
    if (!name[0] || !suggestion->typed[0] ||
        (!name[1] && !suggestion->typed[1] && (name[0] ^ suggestion->typed[0]) != 32) ||
        strlen(name) > LONGEST_SUGGESTION)
        return;
    int distance = nf_spelling_distance(suggestion->typed, name);
    if (distance >= 0 && strcmp(name, suggestion->typed) != 0 &&
        (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = name;
        suggestion->distance = distance;
    }
}

void nf_suggest_symbols(const nf_compiler *c, nf_suggestion *suggestion,
                        bool (*fits)(const nf_symbol *symbol))
{
    for (int i = 0; i < c->symbols.count; i++)
        if (fits(c->symbols.items[i].symbol))
            nf_suggest(suggestion, c->symbols.items[i].symbol->text);
}

const char *nf_suggestion_text(nf_compiler *c, const nf_suggestion *suggestion,
                               const char *otherwise)
{
    return suggestion->best ? nf_keep_text(c, "; did you mean '%s'?", suggestion->best) : otherwise;
}
