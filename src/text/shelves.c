#include "text/shelves.h"

#include "base/geometry.h"

/// Spans that follow each other, from `first` on.
typedef struct stretch {
    uint32_t first; ///< 0: none was found.
    uint64_t used;  ///< The latest use of any of them.
} stretch;

size_t nf_shelves_spans(const nf_shelves *shelves)
{
    size_t rows = (size_t)(shelves->size[1] / shelves->least[1]);
    return 1 + rows * (1 + (size_t)(shelves->size[0] / shelves->least[0]));
}

static uint32_t add_span(nf_shelves *shelves, nf_shelf_span span)
{
    uint32_t index = shelves->spare ? shelves->spare : shelves->fresh++;
    if (shelves->spare)
        shelves->spare = shelves->spans[index].next;
    shelves->spans[index] = span;
    return index;
}

/// Returns the one after it.
static uint32_t drop_span(nf_shelves *shelves, uint32_t index)
{
    uint32_t next = shelves->spans[index].next;
    shelves->spans[index].next = shelves->spare;
    shelves->spare = index;
    return next;
}

/// Gives an empty shelf one free slot.
static uint32_t furnish(nf_shelves *shelves, uint32_t shelf)
{
    nf_shelf_span slot = {.link = shelf, .length = (uint16_t)shelves->size[0]};
    return shelves->spans[shelf].link = add_span(shelves, slot);
}

void nf_shelves_start(nf_shelves *shelves)
{
    shelves->spare = 0;
    shelves->fresh = 1;
    shelves->top = add_span(shelves, (nf_shelf_span){.length = (uint16_t)shelves->size[1]});
    furnish(shelves, shelves->top);
}

/// Improves on `best` with any staler stretch of `length` texels in the run that starts at `first`.
static void find_stalest(const nf_shelves *shelves, uint32_t first, int length, stretch *best)
{
    const nf_shelf_span *spans = shelves->spans;
    for (uint32_t start = first; start && best->used > 0; start = spans[start].next) {
        uint64_t used = 0;
        int missing = length;
        for (uint32_t i = start; i && missing > 0 && used < best->used; i = spans[i].next) {
            used = spans[i].used > used ? spans[i].used : used;
            missing -= spans[i].length;
        }
        if (missing <= 0 && used < best->used)
            *best = (stretch){start, used};
    }
}

static void find_slot(const nf_shelves *shelves, const int size[2], int tallest, stretch *best)
{
    const nf_shelf_span *spans = shelves->spans;
    for (uint32_t shelf = shelves->top; shelf; shelf = spans[shelf].next)
        if (spans[shelf].length >= size[1] && spans[shelf].length <= tallest)
            find_stalest(shelves, spans[shelf].link, size[0], best);
}

static void empty_slot(nf_shelves *shelves, uint32_t slot)
{
    for (; shelves->spans[slot].used; slot = shelves->spans[slot].fellow) {
        shelves->evict(shelves->user, slot);
        shelves->spans[slot].used = 0;
    }
}

static void empty_shelf(nf_shelves *shelves, uint32_t shelf)
{
    for (uint32_t slot = shelves->spans[shelf].link; slot; slot = drop_span(shelves, slot))
        empty_slot(shelves, slot);
}

/// Makes one span of `length` texels, along an axis, from `first` and those after it.
static void claim(nf_shelves *shelves, uint32_t first, int axis, int length)
{
    void (*empty)(nf_shelves *, uint32_t) = axis == 0 ? empty_slot : empty_shelf;
    nf_shelf_span *span = &shelves->spans[first];
    empty(shelves, first);
    while (span->next && (span->length < length || !shelves->spans[span->next].used)) {
        empty(shelves, span->next);
        span->length += shelves->spans[span->next].length;
        span->next = drop_span(shelves, span->next);
    }
    if (span->length - length < shelves->least[axis])
        return;
    span->next = add_span(shelves, (nf_shelf_span){.next = span->next,
                                                   .link = span->link,
                                                   .start = (uint16_t)(span->start + length),
                                                   .length = (uint16_t)(span->length - length)});
    span->length = (uint16_t)length;
    if (axis == 1)
        furnish(shelves, span->next);
}

static uint32_t slot_at(const nf_shelves *shelves, uint32_t shelf, int x)
{
    uint32_t slot = shelves->spans[shelf].link;
    while (shelves->spans[slot].start + shelves->spans[slot].length <= x)
        slot = shelves->spans[slot].next;
    return slot;
}

/// The latest use under a tile with its corner in a slot. It stops at `limit`, and returns that
/// too if the tile would leave the texture.
static uint64_t use_under(const nf_shelves *shelves, uint32_t corner, const int size[2],
                          uint64_t limit)
{
    const nf_shelf_span *spans = shelves->spans;
    int left = spans[corner].start, right = left + size[0];
    int bottom = spans[spans[corner].link].start + size[1];
    if (right > shelves->size[0] || bottom > shelves->size[1] || spans[corner].used >= limit)
        return limit;
    uint64_t used = 0;
    for (uint32_t shelf = spans[corner].link; shelf && spans[shelf].start < bottom && used < limit;
         shelf = spans[shelf].next)
        for (uint32_t i = slot_at(shelves, shelf, left); i && spans[i].start < right;
             i = spans[i].next)
            used = spans[i].used > used ? spans[i].used : used;
    return used;
}

/// Looks on shelves of any height, and across several.
static void find_anywhere(const nf_shelves *shelves, const int size[2], stretch *best)
{
    const nf_shelf_span *spans = shelves->spans;
    for (uint32_t shelf = shelves->top; shelf; shelf = spans[shelf].next) {
        for (uint32_t slot = spans[shelf].link; slot; slot = spans[slot].next) {
            uint64_t used = use_under(shelves, slot, size, best->used);
            if (used < best->used)
                *best = (stretch){slot, used};
        }
    }
}

/// Makes a ring of the slots under a tile.
static void claim_tile(nf_shelves *shelves, uint32_t corner, const int size[2])
{
    nf_shelf_span *spans = shelves->spans;
    int left = spans[corner].start, bottom = spans[spans[corner].link].start + size[1];
    uint32_t last = corner;
    for (uint32_t shelf = spans[corner].link; shelf && spans[shelf].start < bottom;
         shelf = spans[shelf].next) {
        uint32_t slot = slot_at(shelves, shelf, left);
        // A slot that reaches far to the left keeps that part, as a free one.
        if (left - spans[slot].start >= shelves->least[0] &&
            spans[slot].length >= left - spans[slot].start + shelves->least[0]) {
            claim(shelves, slot, 0, left - spans[slot].start);
            slot = spans[slot].next;
        }
        claim(shelves, slot, 0, left + size[0] - spans[slot].start);
        spans[slot].fellow = last;
        last = slot;
    }
    spans[corner].fellow = last;
}

uint32_t nf_shelves_take(nf_shelves *shelves, const int size[2], uint64_t kept, uint64_t now)
{
    const int least[2] = {nf_max_int(size[0], shelves->least[0]),
                          nf_max_int(size[1], shelves->least[1])};
    // Heights come in steps, so that tiles which differ a little share shelves.
    int step = 1 + shelves->least[1] / 8;
    int height = nf_min_int((least[1] + step - 1) / step * step, shelves->size[1]);
    stretch slot = {0, kept};
    find_slot(shelves, least, height + height / 4, &slot);
    stretch shelf = {0, slot.used};
    find_stalest(shelves, shelves->top, height, &shelf);
    if (shelf.first) {
        claim(shelves, shelf.first, 1, height);
        slot.first = furnish(shelves, shelf.first);
    } else if (!slot.first) {
        find_anywhere(shelves, least, &slot);
    }
    if (slot.first) {
        claim_tile(shelves, slot.first, least);
        nf_shelves_touch(shelves, slot.first, now);
    }
    return slot.first;
}
