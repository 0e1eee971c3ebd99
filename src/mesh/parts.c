// Sorting faces into parts. Faces that are alone together on an edge form patches, each of which
// is turned to face as most of its area did. Where more meet, those on either side of a wedge of
// solid belong together.
#include "mesh/equal.h"
#include "mesh/mend.h"

#include <stdlib.h>

/// A two-sided face's say in which way its patch faces: enough to break a tie.
#define WEAK_VOTE 1e-6

/// Faces that leave an edge within this angle, in radians, lie against each other.
#define SAME_ANGLE 1e-4

/// Sets over the two sides of each face: 2 i is the front of face i, and 2 i + 1 its back.
typedef uint32_t *side_sets;

/// Faces whose directions from an edge have a larger cosine are two sides of one surface.
#define FOLDED 0.9

/// And beyond this they are flush: if they face the same way, each belongs to a solid of its own.
#define FLUSH 0.99999

/// The direction from an edge into its face, turned a quarter about `axis`.
static nf_point direction_from(const nf_mending *work, const nf_edge *edge, nf_point axis)
{
    nf_corners corners = nf_face_corners(work, &nf_faces(work)[edge->face]);
    return nf_cross(axis,
                    nf_minus(nf_within(&corners, 1.0 / 3, 1.0 / 3), work->points[edge->from]));
}

/// The cosine between two faces' directions from the edge that they share.
static double fold_of(const nf_mending *work, const nf_edge *a, const nf_edge *b)
{
    nf_point axis = nf_minus(work->points[a->to], work->points[a->from]);
    return nf_dot(nf_unit(direction_from(work, a, axis)), nf_unit(direction_from(work, b, axis)));
}

/// Finds the two edges of a ring that bound the same solid beyond doubt: all that it has, or all
/// that belong to one-sided faces, unless those are the two sides of a quad that was split both
/// ways.
static bool find_sole_pair(const nf_mending *work, uint32_t first, uint32_t pair[2])
{
    const nf_edge *edges = work->edges.items;
    bool has_two = edges[first].next != first && edges[edges[first].next].next == first;
    int count = 0;
    uint32_t edge = first;
    do {
        if (has_two || !nf_faces(work)[edges[edge].face].is_two_sided) {
            if (count == 2)
                return false;
            pair[count++] = edge;
        }
        edge = edges[edge].next;
    } while (edge != first);
    if (count != 2)
        return false;
    const nf_edge *a = &edges[pair[0]], *b = &edges[pair[1]];
    if (!has_two)
        return fold_of(work, a, b) <= FOLDED;
    return a->from != b->from || fold_of(work, a, b) <= FLUSH;
}

/// Rings are linked so that only their first edge leads to a later one.
static bool starts_ring(const nf_mending *work, uint32_t edge)
{
    return ((const nf_edge *)work->edges.items)[edge].next > edge;
}

static void join_patches(const nf_mending *work, side_sets sides)
{
    const nf_edge *edges = work->edges.items;
    for (uint32_t i = 0; i < work->edges.count; i++) {
        uint32_t pair[2];
        if (!starts_ring(work, i) || !find_sole_pair(work, i, pair))
            continue;
        const nf_edge *a = &edges[pair[0]], *b = &edges[pair[1]];
        uint32_t front = 2 * a->face, facing = 2 * b->face + (a->from == b->from);
        // A patch with one side, like a Möbius strip, is left with a cut.
        if (nf_sets_find(sides, front) != nf_sets_find(sides, facing ^ 1)) {
            nf_sets_join(sides, front, facing);
            nf_sets_join(sides, front ^ 1, facing ^ 1);
        }
    }
}

/// Flips the faces that most of their patch's area disagrees with, and starts `parts` as the
/// patches.
static bool orient_patches(const nf_mending *work, side_sets sides, uint32_t *parts)
{
    nf_face *faces = nf_faces(work);
    double *votes = nf_arena_zeros(work->edges.arena, work->faces.count, sizeof *votes);
    if (!votes)
        return false;
    for (uint32_t i = 0; i < work->faces.count; i++) {
        uint32_t side = nf_sets_find(sides, 2 * i);
        nf_corners corners = nf_face_corners(work, &faces[i]);
        parts[i] = side / 2;
        votes[parts[i]] +=
            nf_area(&corners) * (faces[i].is_two_sided ? WEAK_VOTE : 1) * (side % 2 ? -1 : 1);
    }
    for (uint32_t i = 0; i < work->faces.count; i++) {
        if ((nf_sets_find(sides, 2 * i) % 2 == 1) != (votes[parts[i]] < 0))
            nf_face_flip(&faces[i]);
    }
    return true;
}

/// A face around an edge.
typedef struct blade {
    double angle;
    uint32_t face;
    bool leaves; ///< Turning to larger angles, one passes through it out of its solid.
} blade;

static int by_angle(const void *a, const void *b)
{
    const blade *first = a, *second = b;
    if (first->angle != second->angle)
        return first->angle < second->angle ? -1 : 1;
    return first->face < second->face ? -1 : 1;
}

static void list_blades(const nf_mending *work, uint32_t first, nf_list *blades)
{
    const nf_edge *edges = work->edges.items;
    nf_point start = work->points[edges[first].from];
    nf_point axis = nf_unit(nf_minus(work->points[edges[first].to], start));
    nf_point zero_angle = {{0}};
    uint32_t edge = first;
    do {
        const nf_face *face = &nf_faces(work)[edges[edge].face];
        nf_point out = direction_from(work, &edges[edge], axis);
        zero_angle = edge == first ? out : zero_angle;
        bool leaves = (edges[edge].from == edges[first].from) != face->is_flipped;
        double angle = atan2(nf_dot(nf_cross(zero_angle, out), axis), nf_dot(zero_angle, out));
        // Of two that lie against each other, one solid ends before the next begins.
        angle = remainder(angle - (leaves ? SAME_ANGLE : 0), 8 * atan(1));
        NF_PUSH(blades, &(blade){angle, edges[edge].face, leaves});
        edge = edges[edge].next;
    } while (edge != first);
}

/// Matches each face that enters a solid with the one that leaves it, like brackets in a circle.
/// `open` is room for the faces that are waiting.
static void pair_blades(blade *blades, size_t count, uint32_t *open, uint32_t *parts)
{
    qsort(blades, count, sizeof *blades, by_angle);
    size_t depth = 0;
    for (size_t turn = 0; turn < 2 * count; turn++) {
        blade *next = &blades[turn < count ? turn : turn - count];
        if (!next->leaves && turn < count) {
            open[depth++] = next->face;
        } else if (next->leaves && depth > 0) {
            nf_sets_join(parts, open[--depth], next->face);
            next->leaves = false;
        }
    }
}

static bool join_wedges(const nf_mending *work, uint32_t *parts)
{
    nf_list blades = NF_LIST(blade, work->edges.arena), open = NF_LIST(uint32_t, work->edges.arena);
    for (uint32_t i = 0; i < work->edges.count; i++) {
        uint32_t pair[2];
        if (!starts_ring(work, i) || find_sole_pair(work, i, pair))
            continue;
        blades.count = 0;
        list_blades(work, i, &blades);
        if (blades.failed || !nf_list_reserve(&open, blades.count))
            return false;
        pair_blades(blades.items, blades.count, open.items, parts);
    }
    return true;
}

/// Numbers the parts, and makes each face and seam the property of one.
static void assign_owners(nf_mending *work, uint32_t *parts)
{
    nf_face *faces = nf_faces(work), *seams = work->seams.items;
    for (uint32_t i = 0; i < work->faces.count; i++) {
        uint32_t first = nf_sets_find(parts, i);
        faces[i].owner = first == i ? (uint32_t)work->parts.count : faces[first].owner;
        if (first == i)
            NF_PUSH(&work->parts, &(nf_part){.role = NF_ROLE_SOLID});
    }
    for (size_t i = 0; i < work->seams.count; i++) {
        const nf_face *face = &faces[seams[i].owner];
        if (face->is_flipped)
            nf_face_flip(&seams[i]);
        seams[i].owner = face->owner;
    }
}

static bool sort_by_part(nf_mending *work)
{
    const nf_list *sources[] = {&work->faces, &work->seams};
    nf_list sorted = NF_LIST(nf_face, work->arena);
    if (work->parts.failed || !nf_list_reserve(&sorted, work->faces.count + work->seams.count))
        return false;
    nf_part *parts = nf_parts(work);
    for (int source = 0; source < 2; source++) {
        for (size_t i = 0; i < sources[source]->count; i++)
            parts[((const nf_face *)sources[source]->items)[i].owner].count++;
    }
    for (size_t i = 0; i < work->parts.count; i++) {
        parts[i].first = sorted.count;
        sorted.count += parts[i].count;
        parts[i].count = 0;
    }
    for (int source = 0; source < 2; source++) {
        const nf_face *faces = sources[source]->items;
        for (size_t i = 0; i < sources[source]->count; i++) {
            nf_part *part = &parts[faces[i].owner];
            ((nf_face *)sorted.items)[part->first + part->count++] = faces[i];
        }
    }
    work->faces = sorted;
    return true;
}

bool nf_find_parts(nf_mending *work)
{
    side_sets sides = nf_sets_make(2 * work->faces.count, work->edges.arena);
    uint32_t *parts = nf_arena_take(work->edges.arena, work->faces.count, sizeof *parts);
    if (!sides || !parts)
        return false;
    join_patches(work, sides);
    if (!orient_patches(work, sides, parts) || !join_wedges(work, parts))
        return false;
    assign_owners(work, parts);
    return sort_by_part(work);
}
