// Characters to tokens.
#include "base/ascii.h"
#include "base/utf8.h"
#include "language/token.h"

#include <string.h>

static bool is_name_letter(char letter)
{
    return nf_is_letter(letter) || letter == '_' || nf_is_digit(letter);
}

/// The length of a backslash and the line break that it cancels, or 0.
static size_t continuation_length(const char *text)
{
    if (text[0] != '\\')
        return 0;
    size_t length = 1 + strspn(text + 1, " \t");
    if (text[length] == '\r' && text[length + 1] == '\n')
        return length + 2;
    return text[length] == '\r' || text[length] == '\n' ? length + 1 : 0;
}

/// The length of one of the spaces that come along when code is copied from a page, or 0.
static size_t wide_space_length(const char *text)
{
    // No-break space, byte order mark, ideographic space and narrow no-break space.
    static const char *const spaces[] = {"\xC2\xA0", "\xEF\xBB\xBF", "\xE3\x80\x80",
                                         "\xE2\x80\xAF"};
    for (size_t i = 0; i < sizeof spaces / sizeof *spaces; i++)
        if (nf_starts_with(text, spaces[i]))
            return strlen(spaces[i]);
    // U+2000 to U+200F: spaces of fixed width or none, and marks of direction.
    return strncmp(text, "\xE2\x80", 2) == 0 && (text[2] & 0xF0) == 0x80 ? 3 : 0;
}

static size_t comment_length(nf_compiler *c, const nf_lexer *lexer)
{
    const char *end = lexer->next + 1;
    if (*end == '/') {
        while (*(end += strcspn(end, "\\\r\n")) == '\\')
            end += continuation_length(end) ? continuation_length(end) : 1;
        return (size_t)(end - lexer->next);
    }
    if (*end != '*')
        return 0;
    for (end++; *end; end++)
        if (end[0] == '*' && end[1] == '/')
            return (size_t)(end + 2 - lexer->next);
    c->at = (nf_place){(uint32_t)(lexer->next - lexer->text), lexer->file};
    nf_refuse(c, "this comment is never closed; end it with */");
}

/// Returns whether it passed the end of a line.
static bool skip_space(nf_compiler *c, nf_lexer *lexer)
{
    bool new_line = lexer->next == lexer->text;
    for (size_t length = 1; length; lexer->next += length) {
        char letter = *lexer->next;
        new_line = new_line || letter == '\n' || letter == '\r' || !letter;
        if (letter == ' ' || (letter >= '\t' && letter <= '\r'))
            length = 1;
        else if (letter == '/')
            length = comment_length(c, lexer);
        else if (letter & 0x80)
            length = wide_space_length(lexer->next);
        else
            length = continuation_length(lexer->next);
    }
    return new_line;
}

/// Takes in any letters that follow, for the parser to judge.
static const char *end_of_number(const char *text)
{
    bool is_hex = text[0] == '0' && (text[1] | 32) == 'x';
    while (nf_is_digit(*text))
        text++;
    // In HLSL, 1.xxx is a swizzle.
    if (text[0] == '.' && text[1] != 'x' && text[1] != 'r')
        text++;
    for (; is_name_letter(*text); text++)
        if (!is_hex && (*text | 32) == 'e' && (text[1] == '-' || text[1] == '+'))
            text++;
    return text;
}

static size_t punctuation_length(const char *text)
{
    bool doubled = text[1] == text[0];
    if (doubled && text[2] == (text[0] == '.' ? '.' : '=') && strchr("<>.", text[0]))
        return 3;
    if (doubled && strchr("+-<>&|^#", text[0]))
        return 2;
    return text[1] == '=' && strchr("+-*/%&|^<>=!", text[0]) ? 2 : 1;
}

/// Returns the end of the token that starts `text`, and sets its kind in case it is a new symbol.
static const char *end_of_token(const char *text, int *word)
{
    const char *end = text;
    if (nf_is_digit(text[0]) || (text[0] == '.' && nf_is_digit(text[1]))) {
        *word = WORD_NUMBER;
        return end_of_number(text);
    }
    if (is_name_letter(text[0])) {
        *word = WORD_NAME;
        while (is_name_letter(*end))
            end++;
        return end;
    }
    if (text[0] == '"' && *(end = text + 1 + strcspn(text + 1, "\"\r\n")) == '"') {
        *word = WORD_STRING;
        return end + 1;
    }
    *word = (unsigned char)text[0];
    if (*word > ' ' && *word < 127)
        return text + punctuation_length(text);
    if (!text[0])
        return text;
    *word = WORD_STRAY;
    for (end = text + 1; nf_utf8_continues(*end) && end < text + 4;)
        end++;
    return end;
}

nf_lexer nf_lexer_at(const nf_compiler *c, nf_place place)
{
    const char *text = c->files.items[place.file].text;
    return (nf_lexer){text, text + place.offset, place.file};
}

nf_token nf_lex(nf_compiler *c, nf_lexer *lexer)
{
    const char *before = lexer->next;
    bool starts_line = skip_space(c, lexer);
    const char *start = lexer->next;
    int word;
    lexer->next = end_of_token(start, &word);
    return (nf_token){.symbol = nf_intern(c, start, (size_t)(lexer->next - start), word),
                      .offset = (uint32_t)(start - lexer->text),
                      .file = lexer->file,
                      .starts_line = starts_line,
                      .follows_space = start != before};
}

const char *nf_string_text(nf_compiler *c, const nf_symbol *string)
{
    return nf_keep_text(c, "%.*s", (int)string->length - 2, string->text + 1);
}
