// A face is thin where another faces the other way within the limit behind it. Clipping that one to
// the space behind the first gives the thin region exactly, and halfway between them is its core.
#include "mesh/thin.h"

#include "mesh/convex.h"
#include "mesh/probe.h"
#include "mesh/sign.h"
#include "mesh/sweep.h"

enum { SHARE_SAMPLES = 256, TRIANGLES_PER_ITEM = 256 };

/// Cosines between the normals of two faces. Up to the first they form a wall or a blade. Up to
/// the second they may be a three-sided rod, or only the blunt edge of something thick.
#define OPPOSED (-0.85)
#define LEANING (-0.45)

/// One face, looking for what is behind it.
typedef struct gauge {
    const nf_surface *hull;
    double limit;
    size_t triangle;
    nf_corners corners;
    nf_plane walls[5]; ///< Of the prism behind the face: its own plane, the far end, the sides.
    double thin_area;
    nf_list *cores; ///< Or NULL.
} gauge;

static bool is_all_within(const nf_corners *corners, const nf_plane *plane, double limit)
{
    nf_convex shape;
    nf_convex_start(&shape, corners);
    return nf_convex_heights(&shape, plane).low > -limit;
}

/// Whether the solid ends within the limit of the edge where two planes meet, beside `near`, a
/// point on the second. Small faces alone do not tell: a thick wedge has them too where it is
/// finely cut.
static bool is_rod(const gauge *face, const nf_plane *other, nf_point near)
{
    const nf_plane *own = &face->walls[0];
    nf_point slope = nf_step(own->normal, other->normal, -nf_dot(own->normal, other->normal));
    nf_point edge = nf_step(near, slope, -nf_height(own, near) / nf_dot(slope, own->normal));
    nf_point beyond = nf_step(edge, nf_unit(nf_step(own->normal, other->normal, 1)), -face->limit);
    return NF_PICK(face->hull->isa, nf_winding)(face->hull, beyond, NULL, NULL) <= 0;
}

static void meet(void *data, const nf_surface *skin, size_t triangle)
{
    gauge *face = data;
    const nf_plane *own = &face->walls[0];
    if (nf_dot(own->normal, nf_surface_normal(skin, triangle)) > LEANING)
        return;
    nf_corners other = nf_surface_corners(skin, triangle);
    nf_plane plane = nf_plane_of(&other);
    bool leans = nf_dot(own->normal, plane.normal) > OPPOSED;
    if (leans && !is_all_within(&face->corners, &plane, face->limit))
        return;

    nf_convex shape;
    nf_convex_start(&shape, &other);
    for (int i = 0; i < 5 && shape.count >= 3; i++)
        nf_convex_cut(&shape, &face->walls[i]);
    double area = nf_convex_area(&shape) * -nf_dot(own->normal, plane.normal);
    if (area <= 1e-9 * face->limit * face->limit ||
        (leans && !is_rod(face, &plane, nf_convex_centre(&shape))))
        return;
    face->thin_area += area;
    // Across a wall, the two faces would make the same core.
    if (!face->cores || (triangle < face->triangle && nf_dot(own->normal, plane.normal) < -0.999))
        return;
    for (int i = 0; i < shape.count; i++)
        shape.at[i] = nf_step(shape.at[i], own->normal, -nf_height(own, shape.at[i]) / 2);
    nf_convex_push(&shape, face->cores);
}

/// Returns the share of the triangle that is thin.
static double gauge_triangle(const nf_repaired *mesh, size_t triangle, double limit, nf_list *cores)
{
    const nf_surface *skin = &mesh->skin;
    gauge face = {&mesh->hull, limit, triangle, nf_surface_corners(skin, triangle), .cores = cores};
    double area = nf_area(&face.corners);
    if (area == 0)
        return 0;
    nf_plane own = nf_plane_of(&face.corners);
    nf_point depth = nf_step((nf_point){{0}}, own.normal, -limit);
    face.walls[0] = own;
    face.walls[1] = nf_plane_reversed((nf_plane){nf_step(own.point, depth, 1), own.normal});
    for (int i = 0; i < 3; i++)
        face.walls[2 + i] =
            nf_edge_plane(face.corners.at[i], face.corners.at[(i + 1) % 3], own.normal);
    nf_visit_near(skin, (nf_swept_shape){face.corners.at, 3, 0, depth}, meet, &face);
    return nf_min(face.thin_area / area, 1);
}

typedef struct coring {
    const nf_repaired *mesh;
    double limit;
} coring;

static bool core_some(void *data, size_t index, nf_list *cores, nf_arena *scratch)
{
    (void)scratch;
    const coring *work = data;
    size_t end = nf_min_size((index + 1) * TRIANGLES_PER_ITEM, work->mesh->skin.counts[0]);
    for (size_t i = index * TRIANGLES_PER_ITEM; i < end; i++)
        gauge_triangle(work->mesh, i, work->limit, cores);
    return true;
}

/// No wall is thicker than the skin's box, and a longer sweep would lose precision.
static double useful_limit(const nf_surface *skin, double limit)
{
    return nf_min(limit, 4 * nf_box_radius(&skin->bounds));
}

bool nf_find_cores(const nf_repaired *mesh, double limit, const nf_host *host, nf_arena *store,
                   nf_surface *cores)
{
    const nf_surface *skin = &mesh->skin;
    *cores = (nf_surface){0};
    nf_arena arena = {.allocator = store->allocator, .error = store->error};
    nf_list found = NF_LIST(nf_corners, &arena);
    bool done = nf_parallel_collect(host, nf_groups(skin->counts[0], TRIANGLES_PER_ITEM), core_some,
                                    &(coring){mesh, useful_limit(skin, limit)}, &found) &&
                (found.count == 0 || nf_surface_from_corners(cores, &found, host, store));
    nf_arena_clear(&arena);
    return done;
}

typedef struct tally {
    coring work;
    size_t last_triangle;
    double last_share, sum;
} tally;

static void add_sample(void *data, size_t triangle, nf_point point)
{
    (void)point;
    tally *count = data;
    if (triangle != count->last_triangle)
        count->last_share = gauge_triangle(count->work.mesh, triangle, count->work.limit, NULL);
    count->last_triangle = triangle;
    count->sum += count->last_share;
}

double nf_thin_share(const nf_repaired *mesh, double limit)
{
    const nf_surface *skin = &mesh->skin;
    tally count = {.work = {mesh, useful_limit(skin, limit)}, .last_triangle = SIZE_MAX};
    nf_survey(skin, SHARE_SAMPLES, add_sample, &count);
    return count.sum / SHARE_SAMPLES;
}
