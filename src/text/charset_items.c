// msdf-atlas-gen's charset syntax.
#include "base/ascii.h"
#include "base/error.h"
#include "base/utf8.h"
#include "text/charset.h"

#include <limits.h>
#include <string.h>

enum { MOST_NAME_BYTES = 1024 };

static const char blanks[] = " \t\r\n", separators[] = " \t\r\n,;", include_word[] = "@include";

typedef struct reader {
    const char *at, *end;
    nf_charset *set; ///< NULL: only look.
    const nf_includer *includer;
    const char *wanted; ///< After a fault in the syntax: what should be at `at`.
    size_t telling;     ///< Items so far that a plain list would hardly hold.
} reader;

static bool want(reader *self, const char *what)
{
    self->wanted = what;
    return false;
}

static bool is_at(const reader *self, const char *characters)
{
    return self->at < self->end && strchr(characters, *self->at);
}

static bool take(reader *self, const char *characters)
{
    bool found = is_at(self, characters);
    self->at += found;
    return found;
}

static void take_all(reader *self, const char *characters)
{
    while (take(self, characters))
        continue;
}

static bool starts_with(const char *at, const char *end, const char *word)
{
    return (size_t)(end - at) >= strlen(word) && memcmp(at, word, strlen(word)) == 0;
}

/// Takes one character between quotes.
static bool take_quoted(reader *self, uint32_t *code)
{
    static const char names[] = "nrts0", meanings[] = "\n\r\t ";
    bool is_escape = take(self, "\\");
    if (self->at == self->end)
        return want(self, "a closing quote");
    const char *name = is_escape ? strchr(names, nf_lower_case(*self->at)) : NULL;
    self->at += nf_utf8_read(self->at, (size_t)(self->end - self->at), code);
    if (name)
        *code = (uint32_t)meanings[name - names];
    return true;
}

/// Takes a number or a character.
static bool take_code(reader *self, uint32_t *code)
{
    if (take(self, "'"))
        return take_quoted(self, code) &&
               (take(self, "'") || want(self, "a ' after one character; a string goes in \"\""));
    bool is_hexadecimal =
        starts_with(self->at, self->end, "0x") || starts_with(self->at, self->end, "0X");
    const char *after = self->at + (is_hexadecimal ? 2 : 0);
    if (!nf_take_code(&after, self->end, is_hexadecimal ? 16 : 10, INT_MAX, code))
        return want(self, "a number, 'c', \"text\" or [first, last]");
    if (*code > NF_MAX_CHARACTER)
        return want(self, "a number up to 0x10FFFF");
    self->at = after;
    return true;
}

static void add(const reader *self, uint32_t first, uint32_t last)
{
    if (self->set)
        nf_charset_add_range(self->set, first, last, NULL);
}

static bool read_string(reader *self)
{
    for (uint32_t code; !take(self, "\""); add(self, code, code))
        if (!take_quoted(self, &code))
            return false;
    return true;
}

static bool read_range(reader *self)
{
    uint32_t ends[2];
    for (int i = 0; i < 2; i++) {
        take_all(self, blanks);
        const char *start = self->at;
        if (!take_code(self, &ends[i]))
            return false;
        self->telling++;
        if (ends[i] < ends[0]) {
            self->at = start;
            return want(self, "a range to end at or after its start");
        }
        take_all(self, blanks);
        if (!take(self, i == 0 ? ",;" : "]"))
            return want(self, i == 0 ? "a comma between the ends of a range" : "a ]");
    }
    add(self, ends[0], ends[1]);
    return true;
}

static bool read_include(reader *self, nf_error *error)
{
    if (self->set && !self->includer)
        return want(self, "an item: @include works only in a file");
    self->at += strlen(include_word);
    take_all(self, blanks);
    const char *close = take(self, "\"") ? memchr(self->at, '"', self->end - self->at) : NULL;
    if (!close || close - self->at >= MOST_NAME_BYTES)
        return want(self, "a file's name in double quotes");
    char name[MOST_NAME_BYTES];
    size_t length = 0;
    // Names from Windows part their folders with one backslash or an escaped one.
    for (; self->at < close; self->at++)
        name[length++] = *self->at == '\\' ? '/' : *self->at;
    name[length] = '\0';
    self->at++;
    return !self->set || self->includer->include(self->includer->user, name, error);
}

static bool read_item(reader *self, nf_error *error)
{
    const char *start = self->at;
    bool read;
    if (take(self, "\"")) {
        read = read_string(self);
    } else if (take(self, "[")) {
        read = read_range(self);
    } else if (starts_with(self->at, self->end, include_word)) {
        read = read_include(self, error);
    } else {
        uint32_t code;
        read = take_code(self, &code);
        if (read)
            add(self, code, code);
    }
    if (read && self->at < self->end && !is_at(self, separators))
        return want(self, "a space or a comma between items");
    self->telling += read && self->at - start > 1;
    return read;
}

static bool read_all(reader *self, nf_error *error)
{
    for (take_all(self, separators); self->at < self->end; take_all(self, separators))
        if (!read_item(self, error))
            return false;
    return true;
}

bool nf_looks_like_items(const char *text, size_t length)
{
    reader self = {.at = text, .end = text + length};
    bool is_whole = read_all(&self, NULL);
    // A list's characters may pass for one item, but that opens neither a range nor a second.
    if (self.telling > (is_whole || *text == '[' ? 0 : 1))
        return true;
    for (const char *at = text; at < self.end; at++) {
        const char *digits = at + (starts_with(at, self.end, "0x") ? 2 : 0);
        uint32_t code;
        if (starts_with(at, self.end, include_word) ||
            (starts_with(at, self.end, "['") && self.end - at > 3 && at[3] == '\'') ||
            (digits > at && nf_take_code(&digits, self.end, 16, 2, &code) == 2))
            return true;
    }
    return false;
}

bool nf_charset_read_items(nf_charset *set, const char *text, size_t length,
                           const nf_includer *includer, nf_error *error)
{
    reader self = {.at = text, .end = text + length, .set = set, .includer = includer};
    if (read_all(&self, error))
        return true;
    if (!self.wanted)
        return false;
    size_t line = 1, column = 1;
    for (const char *at = text; at < self.at; at++) {
        line += *at == '\n';
        column = *at == '\n' ? 1 : column + !nf_utf8_continues(*at);
    }
    return NF_FAIL(error, NF_ERROR_INPUT, "line %zu, column %zu: expected %s", line, column,
                   self.wanted);
}

bool nf_charset_add_items(nf_charset *set, const char *items, nf_error *error)
{
    size_t length = strlen(items);
    return nf_check_text(items, length, error) &&
           nf_charset_read_items(set, items, length, NULL, error);
}
