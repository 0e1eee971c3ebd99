// A parameter's hints: Godot's, after its name, or @range and @color in a comment at the end of its
// line or on the line above. A hint that makes no sense is no more than a comment.
#include "base/ascii.h"
#include "base/decimal.h"
#include "language/run.h"

#include <math.h>
#include <string.h>

/// With the bytes of a no-break space, which web pages leave in copied text.
#define BLANKS " \t\xC2\xA0"

typedef struct stretch {
    const char *at, *end;
} stretch;

/// What follows `word`, or NULL.
static const char *find(stretch text, const char *word)
{
    size_t length = strlen(word);
    for (const char *at = text.at; (size_t)(text.end - at) >= length; at++)
        if (memcmp(at, word, length) == 0)
            return at + length;
    return NULL;
}

static bool read_limit(stretch *text, float *limit)
{
    const char *at = text->at + strspn(text->at, BLANKS "([,:=");
    at += nf_starts_with(at, "..") || nf_starts_with(at, "to") ? 2 : 0;
    at += strspn(at, BLANKS);
    size_t length = 0;
    while (at[length] && strchr("+-.0123456789eE", at[length]) &&
           !nf_starts_with(at + length, ".."))
        length++;
    double number;
    if (at + length > text->end || !nf_read_decimal(at, length, &number) || fabs(number) > 1e38)
        return false;
    *limit = (float)number;
    text->at = at + length + (at[length] == 'f');
    return true;
}

static void read_hints(stretch text, const char *range, const char *color, nf_parameter *hints)
{
    hints->is_color = hints->is_color || find(text, color);
    text.at = find(text, range);
    float low, high;
    if (text.at && read_limit(&text, &low) && read_limit(&text, &high) && low < high) {
        hints->has_range = true;
        hints->low = low;
        hints->high = high;
    }
}

static bool is_break(char letter)
{
    return letter == '\n' || letter == '\r';
}

static bool starts_comment(const char *at)
{
    at += strspn(at, BLANKS);
    return at[0] == '/' && (at[1] == '/' || at[1] == '*');
}

/// Further than this from a name, a hint is not looked for, so that long lines cost no more.
enum { REACH = 500 };

static const char *line_start(const char *file, const char *at)
{
    for (int i = 0; i < REACH && at > file && !is_break(at[-1]); i++)
        at--;
    return at;
}

nf_parameter nf_read_hints(const nf_compiler *c, const nf_token *name)
{
    nf_parameter hints = {0};
    const char *file = c->files.items[name->file].text, *at = file + name->offset;
    stretch rest = {at, at};
    while (rest.end - at < REACH && *rest.end && !is_break(*rest.end))
        rest.end++;

    const char *start = line_start(file, at);
    if (start > file && is_break(start[-1])) {
        const char *end = start - 1 - (start - 1 > file && start[-1] == '\n' && start[-2] == '\r');
        stretch above = {line_start(file, end), end};
        if (starts_comment(above.at))
            read_hints(above, "@range", "@colo", &hints);
    }
    const char *end = find(rest, ";");
    if (!end || starts_comment(end))
        read_hints(rest, "@range", "@colo", &hints);
    rest.end = end ? end : rest.end;
    read_hints(rest, "hint_range", "source_color", &hints);
    hints.is_color = hints.is_color || find(rest, "hint_color");
    return hints;
}
