#include "mesh/probe.h"

#include "mesh/sign.h"
#include "mesh/sweep.h"

enum { SOUNDNESS_SAMPLES = 512 };

/// A determinant within this share of its terms' size may owe its sign to rounding.
#define DOUBT 1e-13

/// Accepts the triangles of some closed parts.
typedef bool filter_fn(const void *data, size_t triangle);

typedef struct filtering {
    filter_fn *counts;
    const void *data;
    int left_out;
} filtering;

static void filter_crossing(void *data, size_t triangle, int side)
{
    filtering *filter = data;
    filter->left_out += filter->counts(filter->data, triangle) ? 0 : side;
}

static int filtered_winding(const nf_surface *surface, nf_point point, filtering filter)
{
    int all = NF_PICK(surface->isa, nf_winding)(surface, point,
                                                filter.counts ? filter_crossing : NULL, &filter);
    return all - filter.left_out;
}

static nf_sides probe_some(const nf_surface *surface, nf_point point, nf_point normal,
                           filter_fn *counts, const void *data)
{
    double step = NF_CONTACT / surface->scale;
    filtering filter = {counts, data, 0};
    return (nf_sides){filtered_winding(surface, nf_step(point, normal, step), filter),
                      filtered_winding(surface, nf_step(point, normal, -step), filter)};
}

nf_sides nf_probe(const nf_surface *surface, nf_point point, nf_point normal)
{
    return probe_some(surface, point, normal, NULL, NULL);
}

static double size_of(nf_point a)
{
    return fabs(a.at[0]) + fabs(a.at[1]) + fabs(a.at[2]);
}

/// 1 or -1, or 0 if in doubt.
static int sign_of_volume(nf_point a, nf_point b, nf_point c)
{
    double volume = nf_dot(a, nf_cross(b, c)), doubt = DOUBT * size_of(a) * size_of(b) * size_of(c);
    return (volume > doubt) - (volume < -doubt);
}

nf_passage nf_passage_from(nf_sounding known, nf_point point)
{
    return (nf_passage){known.at, point, known.winding, isinf(known.at.at[0])};
}

void nf_passage_cross(nf_passage *passage, const nf_surface *surface, size_t triangle)
{
    nf_corners corners = nf_surface_corners(surface, triangle);
    nf_point a = nf_minus(corners.at[0], passage->from), b = nf_minus(corners.at[1], passage->from);
    nf_point c = nf_minus(corners.at[2], passage->from), end = nf_minus(passage->to, passage->from);
    int ab = sign_of_volume(end, a, b), bc = sign_of_volume(end, b, c);
    if (ab * bc < 0)
        return;
    int ca = sign_of_volume(end, c, a);
    if (ab * ca < 0 || bc * ca < 0)
        return;
    int starts_behind = sign_of_volume(a, b, c);
    int ends_behind = sign_of_volume(nf_minus(a, end), nf_minus(b, end), nf_minus(c, end));
    if (starts_behind * ends_behind > 0)
        return;
    passage->winding += ends_behind;
    passage->is_doubtful |= ab * bc * ca * starts_behind * ends_behind == 0;
}

nf_sounding nf_passage_end(const nf_passage *passage, const nf_surface *surface)
{
    nf_sounding found = {passage->to, passage->winding};
    if (passage->is_doubtful)
        found.winding = NF_PICK(surface->isa, nf_winding)(surface, found.at, NULL, NULL);
    return found;
}

static void cross_visited(void *passage, const nf_surface *surface, size_t triangle)
{
    nf_passage_cross(passage, surface, triangle);
}

nf_sounding nf_sound_from(const nf_surface *surface, nf_sounding known, nf_point point)
{
    nf_passage passage = nf_passage_from(known, point);
    nf_swept_shape line = {&known.at, 1, NF_CONTACT / 16 / surface->scale,
                           nf_minus(point, known.at)};
    if (!passage.is_doubtful)
        nf_visit_near(surface, line, cross_visited, &passage);
    return nf_passage_end(&passage, surface);
}

/// The nth of the R2 sequence (Roberts 2018), folded into a triangle and kept off its edges.
static nf_point spread_point(const nf_corners *triangle, int index)
{
    double u = fmod(0.5 + index * 0.7548776662, 1), v = fmod(0.5 + index * 0.5698402910, 1);
    bool folds = u + v > 1;
    return nf_within(triangle, 0.03 + 0.91 * (folds ? 1 - u : u),
                     0.03 + 0.91 * (folds ? 1 - v : v));
}

void nf_survey(const nf_surface *surface, int count, nf_survey_fn *visit, void *data)
{
    double stride = nf_surface_area(surface) / count;
    double passed = 0;
    int done = 0;
    for (size_t triangle = 0; triangle < surface->counts[0]; triangle++) {
        passed += nf_surface_triangle_area(surface, triangle);
        for (; done < count && (done + 0.5) * stride < passed; done++) {
            nf_corners corners = nf_surface_corners(surface, triangle);
            visit(data, triangle, spread_point(&corners, done));
        }
    }
}

typedef struct tally {
    const nf_surface *surface;
    const uint32_t *parts;
    size_t triangle; ///< The one being probed.
    int buried, hollow;
} tally;

static bool is_same_part(const void *data, size_t triangle)
{
    const tally *count = data;
    return count->parts[triangle] == count->parts[count->triangle];
}

static bool has_failed(const tally *count)
{
    return 100 * count->buried > SOUNDNESS_SAMPLES || (!count->parts && count->hollow > 0);
}

static void tally_sides(void *data, size_t triangle, nf_point point)
{
    tally *count = data;
    if (has_failed(count))
        return;
    nf_corners corners = nf_surface_corners(count->surface, triangle);
    count->triangle = triangle;
    nf_sides sides = probe_some(count->surface, point, nf_plane_of(&corners).normal,
                                count->parts ? is_same_part : NULL, count);
    count->buried += sides.front > 0 || sides.back > 1;
    count->hollow += sides.back <= 0;
}

bool nf_seems_sound(const nf_surface *surface)
{
    tally count = {.surface = surface};
    nf_survey(surface, SOUNDNESS_SAMPLES, tally_sides, &count);
    return !has_failed(&count);
}

bool nf_parts_overlap_themselves(const nf_surface *surface, const uint32_t *parts)
{
    tally count = {.surface = surface, .parts = parts};
    nf_survey(surface, SOUNDNESS_SAMPLES, tally_sides, &count);
    return has_failed(&count);
}

typedef struct neighbourhood {
    const uint32_t *labels;
    uint32_t own;
    bool is_mixed;
} neighbourhood;

static void note_part(void *data, const nf_surface *surface, size_t triangle)
{
    (void)surface;
    neighbourhood *near = data;
    near->is_mixed |= near->labels[triangle] != near->own;
}

bool nf_packet_is_alone(const nf_surface *surface, const uint32_t *labels, size_t packet)
{
    neighbourhood near = {labels, labels[packet * NF_FANOUT], false};
    const nf_extent_group *extents = &surface->extents[1][packet / NF_FANOUT];
    nf_sweep box = {.is_done = &near.is_mixed};
    for (int axis = 0; axis < 3; axis++) {
        box.min[axis] = extents->sides[0][axis][packet % NF_FANOUT] - (float)NF_CONTACT;
        box.max[axis] = extents->sides[1][axis][packet % NF_FANOUT] + (float)NF_CONTACT;
    }
    NF_PICK(surface->isa, nf_visit_sweep)(surface, &box, note_part, &near);
    return !near.is_mixed;
}

bool nf_packet_is_proper(const nf_surface *surface, size_t packet)
{
    size_t first = packet * NF_FANOUT, largest = first;
    for (size_t i = first; i < nf_min_size(first + NF_FANOUT, surface->counts[0]); i++) {
        if (nf_surface_triangle_area(surface, i) > nf_surface_triangle_area(surface, largest))
            largest = i;
    }
    nf_corners corners = nf_surface_corners(surface, largest);
    nf_sides sides =
        nf_probe(surface, nf_within(&corners, 0.3, 0.35), nf_plane_of(&corners).normal);
    return sides.front == 0 && sides.back == 1;
}
