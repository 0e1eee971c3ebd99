#include "text/charset.h"

#include "base/ascii.h"
#include "base/error.h"
#include "base/parallel.h"
#include "base/utf8.h"

#include <string.h>

enum { WORDS = (NF_MAX_CHARACTER + 1) / 64, BYTE_ORDER_MARK = 0xFEFF, MOST_SHOWN = 24 };

nf_charset *nf_charset_create(const nf_host *host, nf_error *error)
{
    const nf_allocator *allocator = &nf_host_or_default(host)->allocator;
    nf_charset *set = nf_allocate(allocator, 1, sizeof *set, error);
    if (set) {
        set->allocator = *allocator;
        memset(set->bits, 0, sizeof set->bits);
    }
    return set;
}

void nf_charset_free(nf_charset *set)
{
    if (!set)
        return;
    nf_allocator allocator = set->allocator;
    nf_release(&allocator, set);
}

size_t nf_charset_count(const nf_charset *set)
{
    size_t count = 0;
    for (size_t i = 0; i < WORDS; i++)
        count += set->bits[i] ? (size_t)__builtin_popcountll(set->bits[i]) : 0;
    return count;
}

int32_t nf_charset_next(const nf_charset *set, int32_t from)
{
    for (int32_t at = from < 0 ? 0 : from; at <= NF_MAX_CHARACTER; at = (at | 63) + 1) {
        uint64_t rest = set->bits[at / 64] >> at % 64;
        if (rest)
            return at + __builtin_ctzll(rest);
    }
    return -1;
}

bool nf_charset_add_range(nf_charset *set, uint32_t first, uint32_t last, nf_error *error)
{
    if (first > NF_MAX_CHARACTER || last > NF_MAX_CHARACTER)
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "a code is past U+10FFFF, where Unicode ends");
    if (first > last)
        return NF_FAIL(error, NF_ERROR_ARGUMENT,
                       "the range from U+%04X to U+%04X runs backwards; put the lower end first",
                       (unsigned)first, (unsigned)last);
    for (uint32_t at = first; at <= last; at = (at | 63) + 1) {
        uint64_t upto = last >= (at | 63) ? UINT64_MAX : UINT64_MAX >> (63 - last % 64);
        set->bits[at / 64] |= upto & UINT64_MAX << at % 64;
    }
    return true;
}

void nf_charset_add_drawn(nf_charset *set, uint32_t code)
{
    bool is_control = code < ' ' || (code >= 0x7F && code < 0xA0);
    bool is_break = code == 0x2028 || code == 0x2029, is_surrogate = code >> 11 == 0xD800 >> 11;
    if (!is_control && !is_break && !is_surrogate && code != BYTE_ORDER_MARK &&
        code <= NF_MAX_CHARACTER)
        set->bits[code / 64] |= UINT64_C(1) << code % 64;
}

bool nf_check_text(const char *text, size_t length, nf_error *error)
{
    size_t line = 1;
    for (const char *end = text + length; text < end;) {
        uint32_t code;
        size_t bytes = nf_utf8_read(text, (size_t)(end - text), &code);
        if (bytes == 0 || code == 0)
            return NF_FAIL(error, NF_ERROR_INPUT,
                           "line %zu: the byte 0x%02X is not UTF-8 text; save the text as UTF-8",
                           line, (unsigned char)*text);
        line += code == '\n';
        text += bytes;
    }
    return true;
}

bool nf_charset_add_text(nf_charset *set, const char *text, size_t length, nf_error *error)
{
    if (!nf_check_text(text, length, error))
        return false;
    for (size_t at = 0; at < length;) {
        uint32_t code;
        at += nf_utf8_read(text + at, length - at, &code);
        nf_charset_add_drawn(set, code);
    }
    return true;
}

int nf_take_code(const char **at, const char *end, int base, int most, uint32_t *value)
{
    static const char digits[] = "0123456789abcdef";
    int count = 0;
    for (*value = 0; *at < end && count < most; ++*at, count++) {
        const char *digit = memchr(digits, nf_lower_case(**at), (size_t)base);
        if (!digit)
            break;
        if (*value <= NF_MAX_CHARACTER)
            *value = *value * (uint32_t)base + (uint32_t)(digit - digits);
    }
    return count;
}

/// Moves past `word`, which is in lower case, and returns whether it was there.
static bool skip(const char **at, const char *end, const char *word)
{
    const char *next = *at;
    for (; *word; word++)
        if (next == end || nf_lower_case(*next++) != *word)
            return false;
    *at = next;
    return true;
}

static void skip_any(const char **at, const char *end, const char *characters)
{
    while (*at < end && strchr(characters, **at))
        ++*at;
}

static bool take_hexadecimal(const char **at, const char *end, uint32_t *code)
{
    (void)(skip(at, end, "u+") || skip(at, end, "0x") || skip(at, end, "\\u") ||
           skip(at, end, "u"));
    return nf_take_code(at, end, 16, 8, code) > 0 || (*at < end && **at == '?');
}

static bool take_unicode_range(const char **at, const char *end, uint32_t range[2])
{
    if (!take_hexadecimal(at, end, &range[0]))
        return false;
    for (range[1] = range[0]; range[1] <= NF_MAX_CHARACTER && skip(at, end, "?");) {
        range[0] *= 16;
        range[1] = range[1] * 16 + 15;
    }
    const char *after = *at;
    skip_any(&after, end, " ");
    if (!skip(&after, end, "-") && !skip(&after, end, "..") && !skip(&after, end, "\xE2\x80\x93"))
        return true;
    skip_any(&after, end, " ");
    *at = after;
    return take_hexadecimal(at, end, &range[1]);
}

bool nf_charset_read_unicodes(nf_charset *set, const char *text, size_t length, nf_error *error)
{
    static const char separators[] = " ,;\t\r\n";
    const char *at = text, *end = text + length;
    for (skip_any(&at, end, separators); at < end; skip_any(&at, end, separators)) {
        const char *start = at;
        uint32_t range[2];
        if (!take_unicode_range(&at, end, range) || (at < end && !strchr(separators, *at))) {
            while (at < end && at - start < MOST_SHOWN && !strchr(separators, *at))
                at++;
            return NF_FAIL(error, NF_ERROR_ARGUMENT,
                           "'%.*s' is not a hexadecimal code or range; write them as 20-7E,A0",
                           (int)(at - start < MOST_SHOWN ? at - start : MOST_SHOWN), start);
        }
        if (!nf_charset_add_range(set, range[0], range[1], error))
            return false;
    }
    return true;
}

bool nf_charset_add_unicodes(nf_charset *set, const char *list, nf_error *error)
{
    return nf_charset_read_unicodes(set, list, strlen(list), error);
}
