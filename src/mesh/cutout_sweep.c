// One sweep along y, after Hertel and Mehlhorn, "Fast triangulation of simple polygons" (1983).
#include "mesh/cutout_sweep.h"

#include <stdlib.h>
#include <string.h>

enum { LEFT, RIGHT };

typedef struct chain_link {
    uint32_t corner;
    struct chain_link *beside[2];
} chain_link;

/// A stretch of the sweep line that is inside. Behind it, a chain of corners that still lack
/// triangles runs from the start of its left edge to the start of its right edge.
typedef struct span {
    chain_link *ends[2];
    chain_link *latest;
    uint32_t goals[2]; ///< Where the two edges end.
} span;

typedef struct sweep {
    const nf_sweep_corner *corners;
    /// From left to right, with all the unused room as a gap after the first `before_gap`. The gap
    /// follows the corners along a row, so that adding or removing a span moves few others.
    span *spans;
    size_t span_count, before_gap, capacity;
    chain_link *spare_links;
    nf_sweep_result *result;
} sweep;

typedef struct event {
    double y, x;
    uint32_t corner;
} event;

static int compare_events(const void *first, const void *second)
{
    const event *a = first, *b = second;
    return a->y != b->y ? (a->y > b->y ? 1 : -1) : (a->x > b->x) - (a->x < b->x);
}

static double area(const sweep *self, uint32_t a, uint32_t b, uint32_t c)
{
    return nf_sweep_area(&self->corners[a], &self->corners[b], &self->corners[c]);
}

static bool is_right_of(const sweep *self, const span *stretch, int edge, uint32_t corner)
{
    return corner != stretch->goals[edge] &&
           area(self, stretch->ends[edge]->corner, stretch->goals[edge], corner) < 0;
}

static const span *span_at(const sweep *self, size_t place)
{
    return &self->spans[place < self->before_gap ? place
                                                 : self->capacity - self->span_count + place];
}

/// Brings the span at `place`, and the next, before the gap.
static void move_gap(sweep *self, size_t place)
{
    size_t from = self->before_gap,
           to = place + 2 < self->span_count ? place + 2 : self->span_count;
    span *front = self->spans, *back = front + self->capacity - self->span_count;
    if (to > from)
        memmove(front + from, back + from, (to - from) * sizeof *front);
    else
        memmove(back + to, front + to, (from - to) * sizeof *front);
    self->before_gap = to;
}

static chain_link *new_link(sweep *self, uint32_t corner)
{
    *self->spare_links = (chain_link){.corner = corner};
    return self->spare_links++;
}

/// Adds a corner at one end of a chain, after cutting off the ears that it makes.
static void extend(sweep *self, span *stretch, int edge, uint32_t corner, uint32_t goal)
{
    chain_link *tip = stretch->ends[edge];
    for (chain_link *inner; (inner = tip->beside[!edge]); tip = inner) {
        uint32_t left = edge == LEFT ? corner : inner->corner;
        uint32_t right = edge == LEFT ? inner->corner : corner;
        if (area(self, left, tip->corner, right) <= 0)
            break;
        memcpy(self->result->triangles[self->result->count++],
               (uint32_t[]){left, tip->corner, right}, sizeof(uint32_t[3]));
    }
    chain_link *added = new_link(self, corner);
    added->beside[!edge] = tip;
    tip->beside[edge] = stretch->ends[edge] = stretch->latest = added;
    stretch->goals[edge] = goal;
}

/// A corner with both edges ahead opens a span, or splits the one that it is in.
static void open_edges(sweep *self, size_t place, uint32_t corner)
{
    const uint32_t *ahead = self->corners[corner].neighbours;
    bool swapped = area(self, corner, ahead[0], ahead[1]) > 0;
    uint32_t left = ahead[swapped], right = ahead[!swapped];
    span *stretch = &self->spans[place];
    bool within = place < self->span_count && is_right_of(self, stretch, LEFT, corner);
    memmove(stretch + 1, stretch, (self->before_gap++ - place) * sizeof *stretch);
    self->span_count++;
    if (!within) {
        chain_link *only = new_link(self, corner);
        *stretch = (span){{only, only}, only, {left, right}};
        return;
    }
    chain_link *latest = stretch->latest, *copy = new_link(self, latest->corner);
    copy->beside[RIGHT] = latest->beside[RIGHT];
    if (copy->beside[RIGHT])
        copy->beside[RIGHT]->beside[LEFT] = copy;
    else
        stretch[1].ends[RIGHT] = copy;
    stretch[0].ends[RIGHT] = latest;
    stretch[1].ends[LEFT] = copy;
    extend(self, &stretch[0], RIGHT, corner, left);
    extend(self, &stretch[1], LEFT, corner, right);
}

/// A corner with both edges behind closes a span, or joins two.
static bool close_edges(sweep *self, size_t place, uint32_t corner)
{
    span *stretch = &self->spans[place];
    if (stretch->goals[RIGHT] != corner)
        return false;
    extend(self, stretch, RIGHT, corner, corner);
    if (stretch->goals[LEFT] != corner) {
        if (++place == self->span_count || stretch[1].goals[LEFT] != corner)
            return false;
        extend(self, &stretch[1], LEFT, corner, corner);
        chain_link *rest = stretch[1].ends[LEFT]->beside[RIGHT];
        stretch->latest->beside[RIGHT] = rest;
        rest->beside[LEFT] = stretch->latest;
        stretch->ends[RIGHT] = stretch[1].ends[RIGHT];
        stretch->goals[RIGHT] = stretch[1].goals[RIGHT];
    }
    memmove(&self->spans[place], &self->spans[place + 1],
            (--self->before_gap - place) * sizeof *stretch);
    self->span_count--;
    return true;
}

static bool pass_corner(sweep *self, uint32_t corner, const bool *passed)
{
    size_t place = 0;
    for (size_t end = self->span_count; place < end;) {
        size_t middle = (place + end) / 2;
        if (is_right_of(self, span_at(self, middle), RIGHT, corner))
            place = middle + 1;
        else
            end = middle;
    }
    move_gap(self, place);
    const uint32_t *neighbours = self->corners[corner].neighbours;
    int behind = passed[neighbours[0]] + passed[neighbours[1]];
    if (behind == 0) {
        open_edges(self, place, corner);
        return true;
    }
    if (place == self->span_count)
        return false;
    if (behind == 2)
        return close_edges(self, place, corner);
    span *stretch = &self->spans[place];
    int edge = stretch->goals[LEFT] == corner ? LEFT : RIGHT;
    if (stretch->goals[edge] != corner)
        return false;
    extend(self, stretch, edge, corner, neighbours[passed[neighbours[0]]]);
    return true;
}

bool nf_sweep_triangulate(const nf_sweep_corner *corners, size_t count, nf_sweep_result *result,
                          nf_arena *scratch)
{
    // A corner makes at most three links, and each triangle takes one away.
    *result =
        (nf_sweep_result){.triangles = nf_arena_take(scratch, 3 * count, sizeof(uint32_t[3]))};
    sweep self = {.corners = corners,
                  .spans = nf_arena_take(scratch, count + 1, sizeof(span)),
                  .capacity = count + 1,
                  .spare_links = nf_arena_take(scratch, 3 * count, sizeof(chain_link)),
                  .result = result};
    event *events = nf_arena_take(scratch, count, sizeof *events);
    bool *passed = nf_arena_take(scratch, count, sizeof *passed);
    if (!result->triangles || !self.spans || !self.spare_links || !events || !passed)
        return false;
    for (size_t i = 0; i < count; i++) {
        events[i] = (event){corners[i].y, corners[i].x, (uint32_t)i};
        passed[i] = false;
    }
    qsort(events, count, sizeof *events, compare_events);
    for (size_t i = 0; i < count && !result->tangled; i++) {
        result->tangled = !pass_corner(&self, events[i].corner, passed);
        passed[events[i].corner] = true;
    }
    return true;
}
