// A skyline packer that picks the rectangle for the place, as in Burke, Kendall and Whitwell's
// best-fit heuristic: the lowest gap gets the tallest rectangle that fits it. Rectangles of one
// size form a pile, so the work per rectangle does not grow with their number.
#include "text/pack.h"

#include "base/geometry.h"

#include <stdlib.h>
#include <string.h>

/// A gap is planned to its end once it is at most this many rectangles wide, among this many piles.
enum { PLANNED_WIDTHS = 3, PLANNED_PILES = 24 };

typedef struct pile {
    int width, height;
    nf_packed **next, **end;
} pile;

/// A level stretch of the skyline.
typedef struct ledge {
    int x, width, y;
} ledge;

typedef struct packer {
    pile *piles; ///< The tallest first, and then the widest. None is empty.
    size_t pile_count;
    ledge *ledges; ///< From left to right. Neighbours differ in height.
    size_t ledge_count;
} packer;

static int compare_items(const void *first, const void *second)
{
    const nf_packed *one = *(nf_packed *const *)first, *other = *(nf_packed *const *)second;
    for (int axis = 1; axis >= 0; axis--)
        if (one->size[axis] != other->size[axis])
            return one->size[axis] > other->size[axis] ? -1 : 1;
    return (one > other) - (one < other);
}

static bool make_piles(packer *self, nf_packed *items, size_t count, nf_arena *scratch)
{
    nf_packed **order = nf_arena_take(scratch, count + 1, sizeof(nf_packed *));
    self->piles = nf_arena_take(scratch, count + 1, sizeof *self->piles);
    if (!order || !self->piles)
        return false;
    size_t used = 0;
    for (nf_packed *item = items; item < items + count; item++) {
        item->page = item->at[0] = item->at[1] = 0;
        if (item->size[0] > 0 && item->size[1] > 0)
            order[used++] = item;
    }
    qsort((void *)order, used, sizeof(nf_packed *), compare_items);
    for (nf_packed **at = order; at < order + used; at++) {
        const int *size = (*at)->size;
        if (at == order || memcmp(size, at[-1]->size, sizeof(*at)->size) != 0)
            self->piles[self->pile_count++] = (pile){size[0], size[1], at, at};
        self->piles[self->pile_count - 1].end++;
    }
    return true;
}

/// The first pile that is no taller than `room`.
static pile *first_below(const packer *self, int room)
{
    size_t low = 0, high = self->pile_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (self->piles[middle].height > room)
            low = middle + 1;
        else
            high = middle;
    }
    return self->piles + low;
}

/// The most area that `depth` more rectangles from these piles can put side by side in `width`.
static int64_t most_area(pile *first, const pile *end, int width, int depth, pile **choice)
{
    int64_t most = 0;
    for (pile *each = first; depth > 0 && each < end; each++) {
        if (each->width > width || each->next == each->end)
            continue;
        each->next++;
        int64_t area = (int64_t)each->width * each->height +
                       most_area(each, end, width - each->width, depth - 1, NULL);
        each->next--;
        if (area > most && choice)
            *choice = each;
        most = area > most ? area : most;
    }
    return most;
}

static pile *choose(const packer *self, int width, int room)
{
    pile *choice = first_below(self, room), *end = self->piles + self->pile_count;
    while (choice < end && choice->width > width)
        choice++;
    if (choice == end)
        return NULL;
    // The last few of a row are chosen together, to leave the least over at its end.
    if (width < PLANNED_WIDTHS * choice->width) {
        const pile *last = choice;
        while (last < end && last < choice + PLANNED_PILES && last->height == choice->height)
            last++;
        most_area(choice, last, width, PLANNED_WIDTHS + 1, &choice);
    }
    return choice;
}

static void remove_ledge(packer *self, size_t index)
{
    self->ledge_count--;
    memmove(&self->ledges[index], &self->ledges[index + 1],
            (self->ledge_count - index) * sizeof(ledge));
}

/// Lifts the left `width` of a ledge to `y`.
static void lift(packer *self, size_t index, int width, int y)
{
    ledge *here = &self->ledges[index];
    if (width < here->width) {
        memmove(here + 1, here, (self->ledge_count++ - index) * sizeof(ledge));
        here[1].x += width;
        here[1].width -= width;
    }
    *here = (ledge){here->x, width, y};
    if (index + 1 < self->ledge_count && here[1].y == y) {
        here->width += here[1].width;
        remove_ledge(self, index + 1);
    }
    if (index > 0 && here[-1].y == y) {
        here[-1].width += here->width;
        remove_ledge(self, index);
    }
}

static void take_from(packer *self, pile *from, const ledge *place, int page)
{
    nf_packed *item = *from->next++;
    item->at[0] = place->x;
    item->at[1] = place->y;
    item->page = page;
    if (from->next == from->end)
        memmove(from, from + 1, (size_t)(self->piles + --self->pile_count - from) * sizeof *from);
}

static void fill_page(packer *self, const int size[2], int page)
{
    self->ledges[0] = (ledge){0, size[0], 0};
    self->ledge_count = 1;
    while (self->pile_count > 0) {
        size_t lowest = 0;
        for (size_t i = 1; i < self->ledge_count; i++)
            lowest = self->ledges[i].y < self->ledges[lowest].y ? i : lowest;
        ledge gap = self->ledges[lowest];
        pile *from = choose(self, gap.width, size[1] - gap.y);
        if (from) {
            lift(self, lowest, from->width, gap.y + from->height);
            take_from(self, from, &gap, page);
        } else if (self->ledge_count > 1) {
            int left = lowest > 0 ? self->ledges[lowest - 1].y : size[1];
            int right = lowest + 1 < self->ledge_count ? self->ledges[lowest + 1].y : size[1];
            lift(self, lowest, gap.width, nf_min_int(left, right));
        } else {
            return;
        }
    }
}

int nf_pack_rectangles(nf_packed *items, size_t count, const int page[2], int most_pages,
                       nf_arena *scratch)
{
    nf_arena_mark mark = scratch->top;
    packer self = {.ledges = nf_arena_take(scratch, (size_t)page[0] + 1, sizeof(ledge))};
    if (!self.ledges || !make_piles(&self, items, count, scratch))
        return -1;
    int pages = 0;
    do
        fill_page(&self, page, pages++);
    while (self.pile_count > 0 && pages < most_pages);
    scratch->top = mark;
    return self.pile_count == 0 ? pages : 0;
}
