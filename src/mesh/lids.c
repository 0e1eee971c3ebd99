// Lids: the rim of a part is split into loops, and each is spanned by the triangles of least area.
#include "mesh/equal.h"
#include "mesh/mend.h"

#include <stdlib.h>

/// Finding the least area takes cubic time, so longer loops first lose every other vertex.
enum { LONGEST_EXACT_LOOP = 48 };

typedef struct lidding {
    const nf_mending *work;
    uint32_t part;
    nf_list *lids;
} lidding;

static void add_lid(const lidding *state, uint32_t a, uint32_t b, uint32_t c)
{
    NF_PUSH(state->lids,
            &(nf_face){.vertices = {a, b, c}, .owner = state->part, .kind = NF_FACE_LID});
}

typedef uint8_t apex_table[LONGEST_EXACT_LOOP][LONGEST_EXACT_LOOP];

static void add_chosen(const lidding *state, const uint32_t *loop, apex_table apexes, size_t first,
                       size_t last)
{
    if (last - first < 2)
        return;
    size_t apex = apexes[first][last];
    add_lid(state, loop[first], loop[apex], loop[last]);
    add_chosen(state, loop, apexes, first, apex);
    add_chosen(state, loop, apexes, apex, last);
}

/// Dynamic programming over the loop's stretches (Barequet and Sharir 1995).
static void span_exactly(const lidding *state, const uint32_t *loop, size_t count)
{
    const nf_point *points = state->work->points;
    double least[LONGEST_EXACT_LOOP][LONGEST_EXACT_LOOP];
    apex_table apexes;
    for (size_t span = 1; span < count; span++) {
        for (size_t first = 0, last = span; last < count; first++, last++) {
            least[first][last] = span == 1 ? 0 : INFINITY;
            apexes[first][last] = (uint8_t)(first + 1);
            for (size_t apex = first + 1; apex < last; apex++) {
                nf_corners lid = {{points[loop[first]], points[loop[apex]], points[loop[last]]}};
                double area = least[first][apex] + least[apex][last] + nf_area(&lid);
                if (area < least[first][last]) {
                    least[first][last] = area;
                    apexes[first][last] = (uint8_t)apex;
                }
            }
        }
    }
    add_chosen(state, loop, apexes, 0, count - 1);
}

/// Where the loop is concave an ear folds back over the rest, and the two cancel.
static void span_loop(const lidding *state, uint32_t *loop, size_t count)
{
    while (count > LONGEST_EXACT_LOOP) {
        size_t kept = 0;
        for (size_t i = 0; i < count; i += 2) {
            if (i + 1 < count)
                add_lid(state, loop[i], loop[i + 1], loop[(i + 2) % count]);
            loop[kept++] = loop[i];
        }
        count = kept;
    }
    if (count >= 3)
        span_exactly(state, loop, count);
}

bool nf_find_rim(const nf_face *faces, size_t count, nf_list *rim, nf_arena *scratch)
{
    uint64_t *keys = nf_arena_take(scratch, 3 * count, sizeof *keys);
    int32_t *net = nf_arena_take(scratch, 3 * count, sizeof *net);
    if (!keys || !net)
        return false;
    for (size_t i = 0; i < 3 * count; i++) {
        uint32_t from = faces[i / 3].vertices[i % 3], to = faces[i / 3].vertices[(i + 1) % 3];
        keys[i] = nf_edge_key(from, to);
        net[i] = from < to ? 1 : -1;
    }
    uint32_t *first = nf_first_equal(keys, sizeof *keys, 3 * count, scratch);
    if (!first)
        return false;
    for (size_t i = 3 * count; i-- > 0;) {
        net[first[i]] += first[i] == i ? 0 : net[i];
        uint32_t low = (uint32_t)(keys[i] >> 32), high = (uint32_t)keys[i];
        for (int times = first[i] == i ? abs(net[i]) : 0; times > 0; times--)
            NF_PUSH(rim, net[i] > 0 ? &(nf_link){high, low} : &(nf_link){low, high});
    }
    return !rim->failed;
}

static int by_ends(const void *a, const void *b)
{
    const nf_link *first = a, *second = b;
    if (first->from != second->from)
        return first->from < second->from ? -1 : 1;
    return (first->to > second->to) - (first->to < second->to);
}

/// A rim's vertices, each filed under the first of its links.
typedef struct station {
    size_t used;  ///< How many of its links have been walked.
    size_t place; ///< On the path, counted from 1; 0 if it is not on it.
} station;

static size_t first_link(const nf_link *rim, size_t count, uint32_t vertex)
{
    size_t low = 0;
    while (count > 0) {
        size_t half = count / 2;
        bool is_after = rim[low + half].from < vertex;
        low += is_after ? half + 1 : 0;
        count = is_after ? count - half - 1 : half;
    }
    return low;
}

/// Walks the rim, and cuts a loop off the path whenever it meets itself. As many links leave each
/// vertex as arrive, so the walk never sticks.
static bool span_rim(const lidding *state, nf_link *rim, size_t count, size_t *loops,
                     nf_arena *scratch)
{
    station *stations = nf_arena_zeros(scratch, count, sizeof *stations);
    uint32_t *path = nf_arena_take(scratch, count, sizeof *path);
    if (!stations || !path)
        return false;
    qsort(rim, count, sizeof *rim, by_ends);
    size_t length = 0;
    for (size_t start = 0; start < count; start++) {
        size_t at = first_link(rim, count, rim[start].from);
        while (length > 0 || at + stations[at].used <= start) {
            path[length++] = rim[at].from;
            stations[at].place = length;
            at = first_link(rim, count, rim[at + stations[at].used++].to);
            if (stations[at].place == 0)
                continue;
            size_t first = stations[at].place - 1;
            for (size_t i = first; i < length; i++)
                stations[first_link(rim, count, path[i])].place = 0;
            span_loop(state, path + first, length - first);
            length = first;
            ++*loops;
        }
    }
    return !state->lids->failed;
}

bool nf_make_lids(const nf_mending *work, const nf_part *part, nf_list *lids, nf_rim *rim,
                  nf_arena *scratch)
{
    nf_arena_mark mark = scratch->top;
    const nf_face *faces = nf_faces(work) + part->first;
    nf_list found = NF_LIST(nf_link, scratch);
    if (!nf_find_rim(faces, part->count, &found, scratch))
        return false;
    nf_link *links = found.items;
    *rim = (nf_rim){.centre = work->points[faces->vertices[0]]};
    for (size_t i = 0; i < found.count; i++) {
        nf_point from = work->points[links[i].from], to = work->points[links[i].to];
        double length = nf_point_distance(from, to);
        rim->length += length;
        if (length > 0)
            rim->centre = nf_between(rim->centre, nf_between(from, to, 0.5), length / rim->length);
    }
    lidding state = {work, faces->owner, lids};
    bool done = found.count == 0 || span_rim(&state, links, found.count, &rim->loops, scratch);
    scratch->top = mark;
    return done;
}
