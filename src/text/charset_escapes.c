// The characters in a game's text files. Whether the game undoes an escape is known only for JSON,
// so elsewhere both its meaning and its spelling count: a spare glyph does no harm.
#include "base/utf8.h"
#include "text/charset.h"

#include <string.h>

/// Each of these reads the escape at `*at`, and moves past it. Without one, it returns 0.
static uint32_t take_backslash_code(const char **at, const char *end)
{
    if (end - *at < 4 || **at != '\\')
        return 0;
    char kind = (*at)[1];
    bool has_braces = (*at)[2] == '{';
    int wanted = kind == 'u' ? 4 : kind == 'U' ? 8 : kind == 'x' ? 2 : 0;
    const char *after = *at + 2 + has_braces;
    uint32_t code;
    int digits = nf_take_code(&after, end, 16, has_braces ? 6 : wanted, &code);
    // Apple's .strings files write \U with four digits.
    if (kind == 'U' && !has_braces && digits >= 4 && (digits < 8 || code > NF_MAX_CHARACTER)) {
        after = *at + 2;
        wanted = digits = nf_take_code(&after, end, 16, 4, &code);
    }
    if (!wanted || (has_braces ? after == end || *after++ != '}' : digits != wanted))
        return 0;
    *at = after;
    return code;
}

static uint32_t take_backslash(const char **at, const char *end)
{
    uint32_t code = take_backslash_code(at, end);
    if (code >> 10 != 0xD800 >> 10)
        return code;
    const char *after = *at;
    uint32_t low = take_backslash_code(&after, end);
    if (low >> 10 != 0xDC00 >> 10)
        return code;
    *at = after;
    return 0x10000 + ((code & 0x3FF) << 10 | (low & 0x3FF));
}

static uint32_t take_entity(const char **at, const char *end)
{
    static const struct {
        const char *name;
        uint32_t code;
    } named[] = {{"&lt;", '<'}, {"&gt;", '>'}, {"&quot;", '"'}, {"&apos;", '\''}, {"&nbsp;", 0xA0}};
    size_t left = (size_t)(end - *at);
    for (size_t i = 0; i < sizeof named / sizeof *named; i++) {
        size_t length = strlen(named[i].name);
        if (left >= length && memcmp(*at, named[i].name, length) == 0) {
            *at += length;
            return named[i].code;
        }
    }
    if (left < 4 || (*at)[1] != '#')
        return 0;
    bool is_hexadecimal = (*at)[2] == 'x' || (*at)[2] == 'X';
    const char *after = *at + 2 + is_hexadecimal;
    uint32_t code;
    nf_take_code(&after, end, is_hexadecimal ? 16 : 10, 8, &code);
    if (after == end || *after != ';')
        return 0;
    *at = after + 1;
    return code;
}

/// Reads a character within a JSON string.
static uint32_t take_json_character(const char **at, const char *end)
{
    uint32_t code = take_backslash(at, end);
    if (code)
        return code;
    bool is_escape = **at == '\\' && end - *at > 1;
    *at += is_escape;
    *at += nf_utf8_read(*at, (size_t)(end - *at), &code);
    return is_escape && code < 0x80 && strchr("bfnrt", (int)code) ? 0 : code;
}

void nf_charset_read_game_text(nf_charset *set, const char *text, size_t length, bool is_json)
{
    bool in_string = false;
    for (const char *at = text, *end = text + length; at < end;) {
        const char *escape = at;
        if (*at == '&' || (*at == '\\' && !is_json))
            nf_charset_add_drawn(set, *at == '&' ? take_entity(&escape, end)
                                                 : take_backslash(&escape, end));
        uint32_t code;
        if (in_string && *at != '"') {
            code = take_json_character(&at, end);
        } else {
            at += nf_utf8_read(at, (size_t)(end - at), &code);
            in_string = is_json && code == '"' ? !in_string : in_string;
            // A quote in a comment would turn the strings inside out, so only ASCII is dropped.
            code = is_json && code < 0x80 ? 0 : code;
        }
        in_string = in_string && at[-1] != '\n';
        nf_charset_add_drawn(set, code);
    }
}
