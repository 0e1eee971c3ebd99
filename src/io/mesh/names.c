#include "io/mesh/names.h"

#include "base/utf8.h"

#include <stdio.h>
#include <stdlib.h>

static const char *next_character(const char *text)
{
    do
        text++;
    while (nf_utf8_continues(*text));
    return text;
}

bool nf_name_matches(nf_span pattern, const char *name)
{
    const char *after_star = NULL, *retry = name, *at = pattern.start;
    if (!*name)
        return false;
    while (*name) {
        if (at < pattern.end && *at == '*') {
            after_star = ++at;
            retry = name;
        } else if (at < pattern.end && (*at == '?' || nf_lower_case(*at) == nf_lower_case(*name))) {
            name = *at++ == '?' ? next_character(name) : name + 1;
        } else if (after_star) {
            at = after_star;
            name = retry = next_character(retry);
        } else {
            return false;
        }
    }
    while (at < pattern.end && *at == '*')
        at++;
    return at == pattern.end;
}

int nf_name_compare(nf_span first, nf_span second)
{
    for (; first.start < first.end && second.start < second.end; first.start++, second.start++)
        if (nf_lower_case(*first.start) != nf_lower_case(*second.start))
            return nf_lower_case(*first.start) - nf_lower_case(*second.start);
    return (first.start < first.end) - (second.start < second.end);
}

/// Without the ".001" that Blender adds to a copy's name, or Maya's "namespace:".
static nf_span stem_of(const char *name)
{
    const char *colon = strrchr(name, ':'), *dot = strrchr(name, '.');
    nf_span stem = nf_span_of(colon ? colon + 1 : name);
    if (dot && dot > stem.start && strspn(dot + 1, "0123456789") == 3 && !dot[4])
        stem.end = dot;
    return stem;
}

bool nf_name_is_hull(const char *name)
{
    static const char *const prefixes[] = {"ucx_", "ubx_", "usp_", "ucp_", "mcdcx_"};
    static const char *const suffixes[] = {"colonly", "convcolonly", "occonly", "navmesh", "noimp"};
    nf_span stem = stem_of(name);
    size_t length = nf_span_length(stem);
    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
        if (length >= strlen(prefixes[i]) &&
            nf_span_is((nf_span){stem.start, stem.start + strlen(prefixes[i])}, prefixes[i]))
            return true;
    for (size_t i = 0; i < sizeof suffixes / sizeof *suffixes; i++) {
        if (length <= strlen(suffixes[i]))
            continue;
        const char *start = stem.end - strlen(suffixes[i]);
        if (strchr("-_$", start[-1]) && nf_span_is((nf_span){start, stem.end}, suffixes[i]))
            return true;
    }
    return false;
}

static nf_span without_separators(nf_span text)
{
    while (text.start < text.end && strchr("_-. ", *text.start))
        text.start++;
    while (text.start < text.end && strchr("_-. ", text.end[-1]))
        text.end--;
    return text;
}

bool nf_name_lod(const char *name, nf_lod *lod)
{
    nf_span stem = stem_of(name);
    *lod = (nf_lod){stem, 0};
    for (const char *at = stem.start; stem.end - at > 3; at++) {
        // "RockLOD1" has a mark, and "Clod1" has none.
        bool starts_word = at == stem.start || !nf_is_letter(at[-1]) ||
                           (*at == 'L' && nf_lower_case(at[-1]) == at[-1]);
        if (!starts_word || !nf_span_is((nf_span){at, at + 3}, "lod"))
            continue;
        nf_span rest = without_separators((nf_span){at + 3, stem.end});
        if (!nf_span_digits(&rest, &lod->level))
            continue;
        nf_span before = without_separators((nf_span){stem.start, at});
        lod->family = nf_span_length(before) ? before : without_separators(rest);
        return true;
    }
    return false;
}

static int compare_strings(const void *first, const void *second)
{
    return strcmp(*(const char *const *)first, *(const char *const *)second);
}

nf_names nf_names_of(nf_list *strings)
{
    const char **items = strings->items;
    if (strings->count > 0)
        qsort(items, strings->count, sizeof *items, compare_strings);
    size_t count = 0;
    for (size_t i = 0; i < strings->count; i++)
        if (*items[i] && (count == 0 || strcmp(items[i], items[count - 1]) != 0))
            items[count++] = items[i];
    return (nf_names){items, count};
}

nf_name_phrase nf_names_phrase(nf_names names)
{
    enum { LONGEST_NAME = 60, ROOM_FOR_REST = 32 };
    nf_name_phrase phrase = {"none"};
    size_t length = 0, shown = 0;
    for (; shown < names.count && length + LONGEST_NAME + ROOM_FOR_REST < sizeof phrase.text;
         shown++)
        length += (size_t)snprintf(phrase.text + length, sizeof phrase.text - length, "%s%.*s",
                                   shown ? ", " : "", LONGEST_NAME, names.items[shown]);
    if (shown < names.count)
        snprintf(phrase.text + length, sizeof phrase.text - length, " and %zu more",
                 names.count - shown);
    return phrase;
}
