// Cutting a boundary into edges, and telling inside from outside by them.
#include "outline/outline.h"

/// In the outline's frame, a bulge that single precision would lose.
#define NO_BULGE 1e-7

/// The most acceleration in an edge, in chords: about the radians that it turns by.
#define MOST_BEND 0.85

typedef struct cutting {
    nf_list edges;   ///< Of nf_edge.
    nf_list corners; ///< Of bool: whether each edge starts at one.
    bool at_corner;
} cutting;

static void set_pair(float pair[2], nf_xy value)
{
    pair[0] = (float)value.x;
    pair[1] = (float)value.y;
}

static void add_gentle(cutting *work, const nf_curve *curve)
{
    nf_xy chord = nf_curve_chord(curve), first = nf_curve_leg(curve, 0);
    nf_xy early = nf_xy_subtract(nf_curve_leg(curve, 1), first);
    nf_xy late = nf_xy_subtract(nf_curve_leg(curve, 2), nf_curve_leg(curve, 1));
    double squared_length = nf_max(nf_xy_dot(chord, chord), 1e-24);
    double bulge =
        0.75 / sqrt(squared_length) *
        nf_max(fabs(nf_xy_cross(chord, first)), fabs(nf_xy_cross(chord, nf_curve_leg(curve, 2))));
    bool straight = bulge <= NO_BULGE;
    if (!straight && 36 * nf_max(nf_xy_dot(early, early), nf_xy_dot(late, late)) >
                         MOST_BEND * MOST_BEND * squared_length) {
        nf_curve before, after;
        nf_curve_split(*curve, 0.5, &before, &after);
        add_gentle(work, &before);
        add_gentle(work, &after);
        return;
    }
    if (!nf_list_reserve(&work->edges, 1))
        return;
    nf_edge *edge = (nf_edge *)work->edges.items + work->edges.count++;
    set_pair(edge->start, curve->at[0]);
    set_pair(edge->end, curve->at[3]);
    set_pair(edge->chord, chord);
    edge->chord_scale = (float)(1 / squared_length);
    edge->bulge = straight ? 0 : (float)bulge;
    double turning = 3 * nf_xy_cross(chord, nf_xy_add(early, late)) / squared_length;
    edge->curvature = straight ? 0 : (float)(turning / sqrt(squared_length));
    set_pair(edge->c[0], nf_xy_scale(first, 3));
    set_pair(edge->c[1], nf_xy_scale(early, 3));
    set_pair(edge->c[2], nf_xy_subtract(late, early));
    NF_PUSH(&work->corners, &work->at_corner);
    work->at_corner = false;
}

static void add_curve(cutting *work, nf_curve curve)
{
    double turns[2], done = 0;
    int count = nf_curve_turning_points(&curve, 1, turns);
    for (int i = 0; i < count; i++) {
        nf_curve before;
        nf_curve_split(curve, (turns[i] - done) / (1 - done), &before, &curve);
        add_gentle(work, &before);
        done = turns[i];
    }
    add_gentle(work, &curve);
}

static nf_box box_around(const nf_curve *curves, size_t count)
{
    nf_box box = NF_EMPTY_BOX;
    for (size_t i = 0; i < count; i++) {
        nf_box_include(&box, (nf_point){{curves[i].at[0].x, curves[i].at[0].y}});
        for (int axis = 0; axis < 2; axis++) {
            double turns[2];
            for (int k = nf_curve_turning_points(&curves[i], axis, turns); k-- > 0;) {
                nf_xy p = nf_curve_point(&curves[i], turns[k]);
                nf_box_include(&box, (nf_point){{p.x, p.y}});
            }
        }
    }
    return box;
}

/// Narrows the outline's frame to the boundary, which moves into it, and sets the field's bounds.
static void fit_frame(nf_outline *outline, nf_curve *curves, size_t count)
{
    nf_box box = box_around(curves, count);
    nf_xy centre = {nf_box_centre(&box).at[0], nf_box_centre(&box).at[1]};
    double size = nf_box_longest_side(&box), scale = 1 / size;
    for (size_t i = 0; i < count; i++)
        for (int k = 0; k < 4; k++)
            curves[i].at[k] = nf_xy_scale(nf_xy_subtract(curves[i].at[k], centre), scale);
    nf_xy low = nf_xy_step(outline->centre, (nf_xy){box.min[0], box.min[1]}, outline->size);
    nf_xy high = nf_xy_step(outline->centre, (nf_xy){box.max[0], box.max[1]}, outline->size);
    outline->field.bounds = (nf_box){{low.x, low.y}, {high.x, high.y}};
    outline->centre = nf_xy_step(outline->centre, centre, outline->size);
    outline->size *= size;
}

bool nf_chords_take(nf_chords *chords, size_t count, nf_arena *arena)
{
    size_t stride = (nf_groups(count, NF_FANOUT) + 1) * NF_FANOUT;
    uint32_t *all = nf_arena_take(arena, stride * NF_CHORD_COLUMNS, sizeof *all);
    for (size_t i = 0; all && i < NF_CHORD_COLUMNS; i++)
        chords->column[i] = all + i * stride;
    chords->count = count;
    return all != NULL;
}

static bool index_edges(nf_outline *outline, size_t count, nf_arena *keep, nf_arena *scratch)
{
    nf_rectangle *rectangles = nf_arena_take(scratch, count, sizeof *rectangles);
    if (!rectangles || !nf_chords_take(&outline->chords, count, keep))
        return false;
    outline->near = outline->chords;
    for (size_t i = 0; i < count + NF_FANOUT; i++) {
        uint32_t index = i < count ? (uint32_t)i : 0;
        const nf_edge *edge = &outline->edges[index];
        float values[] = {edge->start[0], edge->start[1],    edge->chord[0],
                          edge->chord[1], edge->chord_scale, edge->bulge};
        for (int column = 0; column < NF_CHORD_EDGE; column++)
            memcpy(&outline->chords.column[column][i], &values[column], sizeof(float));
        outline->chords.column[NF_CHORD_EDGE][i] = index;
    }
    for (size_t i = 0; i < count; i++) {
        const nf_edge *edge = &outline->edges[i];
        nf_xy ends[2] = {{edge->start[0], edge->start[1]}, {edge->end[0], edge->end[1]}};
        rectangles[i] = nf_rectangle_around(ends, 2);
        rectangles[i].left -= edge->bulge;
        rectangles[i].right += edge->bulge;
    }
    return nf_boxes_build(&outline->boxes, rectangles, count, outline->isa, keep);
}

static void add_contour(cutting *work, const nf_curve *curves, size_t count, double straight_on,
                        nf_outline_info *info)
{
    nf_xy arriving = nf_curve_direction(&curves[count - 1], 3);
    for (size_t i = 0; i < count; i++) {
        work->at_corner = nf_xy_dot(arriving, nf_curve_direction(&curves[i], 0)) < straight_on;
        info->corners += work->at_corner;
        info->area += nf_curve_area(&curves[i], (nf_xy){0, 0});
        add_curve(work, curves[i]);
        arriving = nf_curve_direction(&curves[i], 3);
    }
}

bool nf_outline_set_edges(nf_outline *outline, const nf_contours *boundary, double corner_degrees,
                          nf_arena *keep, nf_arena *scratch)
{
    nf_curve *curves = boundary->curves.items;
    size_t count = boundary->curves.count;
    fit_frame(outline, curves, count);
    outline->info = (nf_outline_info){.contours = boundary->ends.count, .curves = count};

    cutting work = {NF_LIST(nf_edge, keep), NF_LIST(bool, scratch), false};
    if (!nf_list_reserve(&work.edges, 2 * count) || !nf_list_reserve(&work.corners, 2 * count))
        return false;
    double straight_on = cos(corner_degrees * NF_PI / 180) - 1e-9;
    for (size_t i = 0; i < boundary->ends.count; i++) {
        size_t first = nf_contours_start(boundary, i), first_edge = work.edges.count;
        add_contour(&work, curves + first, nf_contours_start(boundary, i + 1) - first, straight_on,
                    &outline->info);
        if (work.edges.failed || work.corners.failed ||
            !nf_colour_contour((nf_edge *)work.edges.items + first_edge,
                               (const bool *)work.corners.items + first_edge,
                               work.edges.count - first_edge, scratch))
            return false;
    }
    outline->info.area *= outline->size * outline->size;
    outline->edges = work.edges.items;
    return index_edges(outline, work.edges.count, keep, scratch);
}

/// The root in 0..1 of a t^2 + b t = c, for a parabola that rises there.
static inline float rising_root(float a, float b, float c)
{
    float squared = b * b + 4 * a * c;
    return 2 * c / (b + sqrtf(squared > 0 ? squared : 0) + 1e-30f);
}

float nf_edge_crossing(const nf_edge *edge, float y)
{
    float height = y - edge->start[1], rise = edge->end[1] - edge->start[1];
    float t = height / rise;
    if (edge->bulge == 0)
        return edge->start[0] + t * edge->chord[0];

    // Steps along the parabola that fits at t: unlike Newton's, they are quick at a level end.
    float up = rise > 0 ? 1 : -1, low = 0, high = 1;
    float c0 = up * edge->c[0][1], c1 = up * edge->c[1][1], c2 = up * edge->c[2][1];
    for (int i = 0; i < 24; i++) {
        float missing = up * height - t * (c0 + t * (c1 + t * c2));
        if (fabsf(missing) < 1e-7f)
            break;
        low = missing > 0 ? t : low;
        high = missing > 0 ? high : t;
        t += rising_root(c1 + 3 * t * c2, c0 + t * (2 * c1 + 3 * t * c2), missing);
        t = t > low && t < high ? t : (low + high) / 2;
    }
    return edge->start[0] + t * (edge->c[0][0] + t * (edge->c[1][0] + t * edge->c[2][0]));
}

bool nf_outline_contains(const nf_outline *outline, float x, float y, uint32_t *found)
{
    nf_rectangle ray = {-1, y, x, y};
    size_t count = NF_PICK(outline->isa, nf_boxes_find)(&outline->boxes, &ray, found);
    bool inside = false;
    for (size_t i = 0; i < count; i++) {
        const nf_edge *edge = &outline->edges[found[i]];
        bool passed = edge->start[0] + edge->bulge < x && edge->end[0] + edge->bulge < x;
        inside ^= nf_edge_spans(edge, y) && (passed || nf_edge_crossing(edge, y) < x);
    }
    return inside;
}
