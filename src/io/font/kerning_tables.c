// Which pairs of glyphs a font may kern, from its GPOS pair adjustments and its kern table
// (OpenType 1.9). HarfBuzz cannot list them, and to ask it about every pair would take the square
// of their number. No value is read here but to see that it is not zero.
#include "base/error.h"
#include "io/font/kerning.h"

#include <stdlib.h>

enum { PAIR_LOOKUP = 2, CONTEXT_LOOKUP = 7, CHAINED_LOOKUP = 8, EXTENSION_LOOKUP = 9 };

#define MOST_STEPS 500000000

static unsigned word(nf_font_bytes bytes, size_t at)
{
    return bytes.size >= 2 && at <= bytes.size - 2
               ? (unsigned)bytes.data[at] << 8 | bytes.data[at + 1]
               : 0;
}

static size_t long_word(nf_font_bytes bytes, size_t at)
{
    return (size_t)word(bytes, at) << 16 | word(bytes, at + 2);
}

/// An offset of 0 stands for nothing.
static nf_font_bytes part(nf_font_bytes bytes, size_t offset)
{
    return offset > 0 && offset < bytes.size
               ? (nf_font_bytes){bytes.data + offset, bytes.size - offset}
               : (nf_font_bytes){0};
}

bool nf_check_pair_count(size_t count, nf_error *error)
{
    return count <= NF_MAX_KERNING_PAIRS ||
           NF_FAIL(error, NF_ERROR_LIMIT,
                   "the font has too much kerning for these characters (the most is %d pairs); use "
                   "fewer of them, or no kerning",
                   NF_MAX_KERNING_PAIRS);
}

static bool spend(nf_pair_search *search, size_t steps)
{
    search->steps += steps;
    return nf_check_pair_count(search->steps <= MOST_STEPS ? search->pairs : SIZE_MAX,
                               search->scratch->error);
}

bool nf_mark_pair(nf_pair_search *search, size_t first, size_t second)
{
    uint64_t **row = &search->rows[first], bit = UINT64_C(1) << second % 64;
    if (!*row) {
        size_t words = nf_groups(search->count, 64);
        if (!(*row = nf_arena_zeros(search->scratch, words, sizeof **row)))
            return false;
    }
    search->pairs += !((*row)[second / 64] & bit);
    (*row)[second / 64] |= bit;
    return spend(search, 1);
}

/// The place of the first wanted glyph that is at least `glyph`.
static size_t place_from(const nf_pair_search *search, unsigned glyph)
{
    size_t low = 0, high = search->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (search->glyphs[middle] < glyph)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool find(const nf_pair_search *search, unsigned glyph, size_t *place)
{
    *place = place_from(search, glyph);
    return *place < search->count && search->glyphs[*place] == glyph;
}

/// A wanted glyph, and its index in a coverage table or its class.
typedef struct member {
    uint32_t place, value;
} member;

/// Lists the wanted glyphs in a coverage table or a class definition. Their second formats differ
/// only in whether the value rises along a range.
static bool list_members(nf_pair_search *search, nf_font_bytes table, bool is_coverage,
                         nf_list *members)
{
    bool has_ranges = word(table, 0) == 2, is_array = !has_ranges && !is_coverage;
    unsigned count = word(table, is_array ? 4 : 2);
    members->count = 0;
    for (size_t i = 0; i < count && members->count <= search->count; i++) {
        unsigned first =
            is_array ? word(table, 2) + (unsigned)i : word(table, 4 + (has_ranges ? 6 : 2) * i);
        unsigned last = has_ranges ? word(table, 6 + 6 * i) : first;
        unsigned value = has_ranges ? word(table, 8 + 6 * i)
                         : is_array ? word(table, 6 + 2 * i)
                                    : (unsigned)i;
        for (size_t at = place_from(search, first);
             at < search->count && search->glyphs[at] <= last; at++)
            NF_PUSH(members, &(member){(uint32_t)at,
                                       value + (is_coverage ? search->glyphs[at] - first : 0)});
    }
    return !members->failed && spend(search, 1 + count + members->count);
}

/// The bytes in both value records of a pair.
static size_t values_size(nf_font_bytes subtable)
{
    return 2 *
           (size_t)(__builtin_popcount(word(subtable, 4)) + __builtin_popcount(word(subtable, 6)));
}

/// What one lookup's subtables use in turn.
typedef struct workspace {
    nf_list covered, classed;
    uint16_t *classes; ///< For each wanted glyph.
    member *seconds;   ///< Every wanted glyph, in the order of its second class.
} workspace;

static bool mark_listed_pairs(nf_pair_search *search, nf_font_bytes subtable, const workspace *room)
{
    size_t stride = 2 + values_size(subtable);
    const member *covered = room->covered.items;
    for (size_t i = 0; i < room->covered.count; i++) {
        nf_font_bytes set = part(subtable, word(subtable, 10 + 2 * (size_t)covered[i].value));
        for (size_t k = 0, second; k < word(set, 0); k++)
            if (find(search, word(set, 2 + k * stride), &second) &&
                !nf_mark_pair(search, covered[i].place, second))
                return false;
        if (!spend(search, word(set, 0)))
            return false;
    }
    return true;
}

static bool read_classes(nf_pair_search *search, nf_font_bytes definition, workspace *room)
{
    if (!list_members(search, definition, false, &room->classed))
        return false;
    memset(room->classes, 0, search->count * sizeof *room->classes);
    const member *classed = room->classed.items;
    for (size_t i = 0; i < room->classed.count; i++)
        room->classes[classed[i].place] = (uint16_t)classed[i].value;
    return spend(search, search->count);
}

static int compare_values(const void *first, const void *second)
{
    uint32_t one = ((const member *)first)->value, other = ((const member *)second)->value;
    return (one > other) - (one < other);
}

/// Fills in `seconds`, and returns how many of them have class 0.
static size_t sort_seconds(const nf_pair_search *search, workspace *room)
{
    size_t plain = 0, classed = search->count;
    for (size_t i = 0; i < search->count; i++)
        room->seconds[room->classes[i] ? --classed : plain++] =
            (member){(uint32_t)i, room->classes[i]};
    qsort(room->seconds + plain, search->count - plain, sizeof(member), compare_values);
    return plain;
}

static bool is_zero(nf_font_bytes bytes, size_t at, size_t size)
{
    for (size_t i = 0; i < size; i += 2)
        if (word(bytes, at + i))
            return false;
    return true;
}

static bool mark_class_pairs(nf_pair_search *search, nf_font_bytes subtable, workspace *room)
{
    if (!read_classes(search, part(subtable, word(subtable, 10)), room))
        return false;
    size_t plain = sort_seconds(search, room), size = values_size(subtable);
    if (!read_classes(search, part(subtable, word(subtable, 8)), room))
        return false;
    const member *covered = room->covered.items, *seconds = room->seconds;
    for (size_t i = 0; i < room->covered.count; i++) {
        size_t row = 16 + (size_t)room->classes[covered[i].place] * word(subtable, 14) * size;
        bool kerns = !is_zero(subtable, row, size);
        for (size_t k = kerns ? 0 : plain; k < search->count; k++) {
            if (k == 0 || seconds[k].value != seconds[k - 1].value)
                kerns = !is_zero(subtable, row + seconds[k].value * size, size);
            if (kerns && !nf_mark_pair(search, covered[i].place, seconds[k].place))
                return false;
        }
        if (!spend(search, search->count - plain))
            return false;
    }
    return true;
}

static bool mark_subtable(nf_pair_search *search, nf_font_bytes subtable, workspace *room)
{
    if (!list_members(search, part(subtable, word(subtable, 2)), true, &room->covered))
        return false;
    return room->covered.count == 0 ||
           (word(subtable, 0) == 1 ? mark_listed_pairs(search, subtable, room)
                                   : mark_class_pairs(search, subtable, room));
}

bool nf_mark_lookup(nf_pair_search *search, nf_font_bytes gpos, unsigned index, bool *needs_context)
{
    nf_font_bytes list = part(gpos, word(gpos, 8));
    nf_font_bytes lookup = part(list, word(list, 2 + 2 * (size_t)index));
    nf_arena own = {.allocator = search->scratch->allocator, .error = search->scratch->error};
    workspace room = {NF_LIST(member, &own), NF_LIST(member, &own),
                      nf_arena_take(&own, search->count, sizeof *room.classes),
                      nf_arena_take(&own, search->count, sizeof *room.seconds)};
    bool marked = room.classes && room.seconds && spend(search, word(lookup, 4));
    *needs_context = false;
    for (size_t i = 0; marked && i < word(lookup, 4); i++) {
        nf_font_bytes subtable = part(lookup, word(lookup, 6 + 2 * i));
        unsigned type = word(lookup, 0);
        if (type == EXTENSION_LOOKUP) {
            type = word(subtable, 2);
            subtable = part(subtable, long_word(subtable, 4));
        }
        *needs_context = type == CONTEXT_LOOKUP || type == CHAINED_LOOKUP;
        marked = type != PAIR_LOOKUP || mark_subtable(search, subtable, &room);
    }
    nf_arena_clear(&own);
    return marked;
}

bool nf_mark_kern_table(nf_pair_search *search, nf_font_bytes kern)
{
    // Apple's form of the table has wider counts and lengths, and its format in the other byte.
    bool is_apples = word(kern, 0) == 1;
    size_t count = is_apples ? long_word(kern, 4) : word(kern, 2), header = is_apples ? 8 : 6;
    nf_font_bytes subtable = part(kern, is_apples ? 8 : 4);
    for (size_t i = 0; i < count && subtable.size > 0; i++) {
        unsigned format = is_apples ? word(subtable, 4) & 0xFF : word(subtable, 4) >> 8;
        size_t pairs = format == 0 ? word(subtable, header) : 0, first, second;
        for (size_t at = header + 8; at < header + 8 + 6 * pairs; at += 6)
            if (find(search, word(subtable, at), &first) &&
                find(search, word(subtable, at + 2), &second) &&
                !nf_mark_pair(search, first, second))
                return false;
        if (!spend(search, pairs))
            return false;
        subtable = part(subtable, is_apples ? long_word(subtable, 0) : word(subtable, 2));
    }
    return true;
}
