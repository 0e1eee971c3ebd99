// Keeping too much only dents the field, while dropping too much would tear it, so doubt keeps.
//
// A piece carries the sections of the surface just in front of it and just behind. They give the
// winding numbers there, and often show that all of it has one fate, however many lines cross it.
#include "mesh/carve.h"

#include "mesh/losses.h"
#include "mesh/sections.h"
#include "mesh/sweep.h"

enum {
    DEEPEST_CUT = 100,
    MOST_TRIMS = 64,
    DEEP_WINDING = 3, // More than faces that touch could plausibly take from the film between them.
};

/// The kinds of line: sections at the contact distance on each side, and where to cut.
enum { FRONT, BACK, TRACES, KINDS };

/// How far mortar reaches from a dropped piece, in contact distances.
#define MORTAR_DEPTH 2.5

/// Faces whose normals have a lower cosine face each other.
#define FACING (-0.99)

/// A section within this many contact distances of a piece's edge, and with less than this slope to
/// it, is that of the face that made the edge. It tells nothing about the rest of the piece.
#define EDGE_WIDTH 8
#define EDGE_SLOPE 0.01

static const nf_point up = {{0, 0, 1}};

/// A triangle in the carver's frame.
typedef struct neighbour {
    nf_corners corners;
    uint32_t triangle, convex_part;
} neighbour;

/// A convex piece's lines, and its winding numbers at one point.
typedef struct region {
    size_t first[KINDS], end[KINDS];
    nf_point at;
    int windings[2];
    uint32_t cutter; ///< The convex part that made its latest edge.
} region;

static nf_point enter_frame(const nf_carver *carver, nf_point point)
{
    nf_point offset = nf_minus(point, carver->origin);
    const nf_point *axes = carver->axes;
    return (nf_point){{nf_dot(offset, axes[0]), nf_dot(offset, axes[1]), nf_dot(offset, axes[2])}};
}

static nf_point leave_frame(const nf_carver *carver, nf_point point)
{
    nf_point offset = {{0}};
    for (int axis = 0; axis < 3; axis++)
        offset = nf_step(offset, carver->axes[axis], point.at[axis]);
    return nf_step(carver->origin, offset, 1);
}

static nf_convex laid_level(const nf_carver *carver, const nf_convex *shape)
{
    nf_convex level = {.count = shape->count};
    for (int i = 0; i < shape->count; i++) {
        level.at[i] = enter_frame(carver, shape->at[i]);
        level.at[i].at[2] = 0;
    }
    return level;
}

static nf_line *lines_of(const nf_carver *carver, int kind)
{
    return carver->lines[kind].items;
}

static nf_sides sides_at(const nf_carver *carver, const region *piece, nf_point point)
{
    int windings[2] = {piece->windings[FRONT], piece->windings[BACK]};
    for (int side = FRONT; side <= BACK; side++) {
        for (size_t i = piece->first[side]; i < piece->end[side]; i++)
            windings[side] += nf_section_gain(&lines_of(carver, side)[i], piece->at, point);
    }
    return (nf_sides){windings[FRONT], windings[BACK]};
}

/// The least and the greatest winding number on one side of a piece.
static nf_interval bound_side(const nf_carver *carver, const region *piece, int side,
                              nf_losses *losses)
{
    int most = piece->windings[side];
    nf_losses_start(losses);
    for (size_t i = piece->first[side]; i < piece->end[side]; i++) {
        const nf_line *line = &lines_of(carver, side)[i];
        if (line->is_on_edge)
            continue;
        bool shows_back = nf_is_left_of(line, piece->at);
        nf_losses_add(losses, line->convex_part, shows_back);
        most += !shows_back;
    }
    return (nf_interval){(double)(piece->windings[side] - losses->most), most};
}

/// Near the centre, but off the lines of symmetry, where modelled edges lie.
static nf_point inner_point(const nf_convex *shape)
{
    return nf_between(nf_convex_centre(shape), nf_between(shape->at[0], shape->at[1], 0.3719),
                      0.0137);
}

/// Copies the parts of some lines that are below a cut, and returns how many have one. `to` may be
/// `from`. Traces along the cut go, while sections must hold all that is in the piece.
static size_t cut_lines(const nf_carver *carver, int kind, const nf_plane *cut, const nf_line *from,
                        size_t count, nf_line *to)
{
    double margin = kind == TRACES ? carver->contact / 2 : -carver->contact / 16;
    double width = EDGE_WIDTH * carver->contact;
    size_t kept = 0;
    for (const nf_line *line = from; count > 0; count--, line++) {
        double first = nf_line_height(line, 0, cut) + margin;
        double second = nf_line_height(line, 1, cut) + margin;
        double run = fabs(line->x[1] - line->x[0]) + fabs(line->y[1] - line->y[0]);
        nf_line part = nf_line_below(line, first, second);
        part.is_on_edge |=
            (first > -width) & (second > -width) & (fabs(second - first) < EDGE_SLOPE * run);
        to[kept] = part;
        kept += (first < 0) | (second < 0);
    }
    return kept;
}

static void add_product(const nf_carver *carver, nf_point a, nf_point b, nf_point c, bool is_mortar)
{
    NF_PUSH(carver->products,
            &(nf_offcut){{{leave_frame(carver, a), leave_frame(carver, b), leave_frame(carver, c)}},
                         is_mortar});
}

static void keep_piece(const nf_carver *carver, const nf_convex *piece)
{
    for (int i = 2; i < piece->count; i++)
        add_product(carver, piece->at[0], piece->at[i - 1], piece->at[i], false);
}

/// Between two faces that touch, rounding leaves a film whose winding number is neither side's. A
/// sample there would get the wrong sign, far from the skin. A thin prism around the piece, of
/// solid (`winding` 1) or of air (-1), covers it.
static void add_mortar(const nf_carver *carver, const nf_convex *piece, int winding)
{
    double depth = MORTAR_DEPTH * carver->contact;
    nf_point centre = nf_convex_centre(piece), top[NF_MOST_CORNERS], bottom[NF_MOST_CORNERS];
    for (int i = 0; i < piece->count; i++) {
        nf_point wider = nf_step(piece->at[i], nf_unit(nf_minus(piece->at[i], centre)), depth);
        top[i] = nf_step(wider, up, depth * winding);
        bottom[i] = nf_step(wider, up, -depth * winding);
    }
    for (int i = 0; i < piece->count; i++) {
        int next = (i + 1) % piece->count;
        add_product(carver, bottom[i], bottom[next], top[next], true);
        add_product(carver, bottom[i], top[next], top[i], true);
        if (i > 0 && next > 0) {
            add_product(carver, top[0], top[i], top[next], true);
            add_product(carver, bottom[0], bottom[next], bottom[i], true);
        }
    }
}

/// 1 for solid on both sides, -1 for a lid with solid on neither, else 0.
static int burial_of(const nf_carver *carver, nf_sides sides)
{
    if (sides.front > 0 && sides.back > 0)
        return 1;
    return carver->is_lid && sides.front <= 0 && sides.back <= 0 ? -1 : 0;
}

/// Judges a piece that nothing crosses. A second probe guards against a tip that touches the first.
static bool keeps_piece(const nf_carver *carver, const nf_convex *shape, const region *piece)
{
    if (carver->keeps)
        return carver->keeps(carver->keeps_data, leave_frame(carver, nf_convex_centre(shape)));
    nf_sides sides = {piece->windings[FRONT], piece->windings[BACK]};
    int burial = burial_of(carver, sides);
    nf_point aside = nf_between(piece->at, nf_between(shape->at[0], shape->at[1], 0.3), 0.4);
    if (burial == 0 || burial != burial_of(carver, sides_at(carver, piece, aside)))
        return true;
    bool has_width =
        nf_convex_area(shape) > carver->contact * nf_point_distance(piece->at, shape->at[0]);
    if (has_width && (burial < 0 || sides.back <= sides.front))
        add_mortar(carver, shape, burial);
    return false;
}

typedef enum fate { UNSETTLED, STAYS, GOES } fate;

/// The trace of a convex part that is around the piece's point, as all within that is soon settled;
/// best of all that of the part that cut last. Else the middle one, as they come in spatial order.
static size_t best_trace(const nf_carver *carver, const region *piece, const nf_losses *losses)
{
    size_t best = (piece->first[TRACES] + piece->end[TRACES]) / 2;
    double furthest = -1;
    for (size_t i = piece->first[TRACES]; i < piece->end[TRACES]; i++) {
        const nf_line *line = &lines_of(carver, TRACES)[i];
        if (!nf_losses_is_around(losses, line->convex_part))
            continue;
        if (line->convex_part == piece->cutter)
            return i;
        double x = line->x[1] - line->x[0], y = line->y[1] - line->y[0];
        double span = fabs(x * (piece->at.at[1] - line->y[0]) - y * (piece->at.at[0] - line->x[0]));
        best = span > furthest ? i : best;
        furthest = nf_max(span, furthest);
    }
    return best;
}

/// Settles a piece by bounds alone, but never one that may need mortar. If it cannot, it puts the
/// best trace to cut along in the middle.
static fate foresee(const nf_carver *carver, const region *piece)
{
    nf_losses losses;
    nf_interval back = bound_side(carver, piece, BACK, &losses);
    nf_interval front = bound_side(carver, piece, FRONT, &losses);
    double least = nf_min(front.low, back.low);
    if (least >= DEEP_WINDING || (least > 0 && (!carver->is_faced || back.low > front.high)))
        return GOES;
    bool has_air = front.high <= 0 || back.high <= 0, has_solid = front.low > 0 || back.low > 0;
    if (has_air && (has_solid || !carver->is_lid))
        return STAYS;
    if (piece->end[TRACES] > piece->first[TRACES]) {
        nf_line *traces = lines_of(carver, TRACES);
        size_t best = best_trace(carver, piece, &losses);
        size_t middle = (piece->first[TRACES] + piece->end[TRACES]) / 2;
        nf_line moved = traces[middle];
        traces[middle] = traces[best];
        traces[best] = moved;
    }
    return UNSETTLED;
}

/// Chooses where to cut a piece, discarding any traces that only run along its edge. Returns false
/// if none is left.
static bool choose_cut(const nf_carver *carver, const nf_convex *shape, region *piece,
                       nf_plane *cut)
{
    nf_line *traces = lines_of(carver, TRACES);
    while (piece->end[TRACES] > piece->first[TRACES]) {
        if (shape->count >= NF_MOST_CORNERS - 1) {
            *cut = nf_edge_plane(shape->at[0], shape->at[shape->count / 2], up);
            return true;
        }
        nf_line *line = &traces[(piece->first[TRACES] + piece->end[TRACES]) / 2];
        *cut = nf_edge_plane((nf_point){{line->x[0], line->y[0], 0}},
                             (nf_point){{line->x[1], line->y[1], 0}}, up);
        piece->cutter = line->convex_part;
        *line = traces[--piece->end[TRACES]];
        nf_interval heights = nf_convex_heights(shape, cut);
        if (heights.low < -carver->contact && heights.high > carver->contact)
            return true;
    }
    return false;
}

/// The region of `half`, which is what lies below `cut`. Its lines go right after the whole's.
static region narrow(nf_carver *carver, const region *whole, const nf_convex *half,
                     const nf_plane *cut)
{
    region piece = {.at = inner_point(half), .cutter = whole->cutter};
    nf_sides sides = sides_at(carver, whole, piece.at);
    piece.windings[FRONT] = sides.front;
    piece.windings[BACK] = sides.back;
    for (int kind = 0; kind < KINDS; kind++) {
        size_t count = whole->end[kind] - whole->first[kind];
        piece.first[kind] = piece.end[kind] = carver->lines[kind].count = whole->end[kind];
        if (count > 0 && nf_list_reserve(&carver->lines[kind], count)) {
            nf_line *lines = lines_of(carver, kind);
            piece.end[kind] += cut_lines(carver, kind, cut, lines + whole->first[kind], count,
                                         lines + piece.first[kind]);
        }
    }
    return piece;
}

bool nf_carver_join(const nf_carver *carver, const nf_convex halves[2], const bool stays[2])
{
    if (stays[0] != stays[1]) {
        nf_convex kept = laid_level(carver, &halves[stays[1]]);
        keep_piece(carver, &kept);
    }
    return stays[0] && stays[1];
}

static bool carve(nf_carver *carver, const nf_convex *shape, region piece, int depth)
{
    fate known = depth > DEEPEST_CUT ? STAYS : carver->keeps ? UNSETTLED : foresee(carver, &piece);
    if (known != UNSETTLED)
        return known == STAYS;
    nf_plane cut;
    if (!choose_cut(carver, shape, &piece, &cut))
        return keeps_piece(carver, shape, &piece);

    nf_convex halves[2];
    nf_convex_halve(shape, &cut, halves);
    bool stays[2];
    for (int side = 0; side < 2; side++, cut = nf_plane_reversed(cut)) {
        const nf_convex *half = &halves[side];
        stays[side] =
            half->count < 3 || carve(carver, half, narrow(carver, &piece, half, &cut), depth + 1);
    }
    if (stays[0] != stays[1])
        keep_piece(carver, &halves[stays[1]]);
    return stays[0] && stays[1];
}

static void note_neighbour(void *data, const nf_surface *surface, size_t triangle)
{
    nf_carver *carver = data;
    if (carver->neighbours.count == carver->neighbours.capacity &&
        !nf_list_reserve(&carver->neighbours, 1))
        return;
    neighbour *other = (neighbour *)carver->neighbours.items + carver->neighbours.count;
    nf_point *at = other->corners.at;
    for (int i = 0; i < 3; i++)
        at[i] =
            enter_frame(carver, nf_surface_world(surface, nf_surface_corner(surface, triangle, i)));
    if (nf_min(at[0].at[2], nf_min(at[1].at[2], at[2].at[2])) > carver->contact ||
        nf_max(at[0].at[2], nf_max(at[1].at[2], at[2].at[2])) < -carver->contact)
        return;
    carver->is_faced |= nf_dot(carver->axes[2], nf_surface_normal(surface, triangle)) < FACING;
    other->convex_part = carver->convex_parts ? carver->convex_parts[triangle] : NF_NOT_CONVEX;
    other->triangle = (uint32_t)triangle;
    carver->neighbours.count++;
}

/// A shape in the frame, and the planes through those of its sides that are long enough to have a
/// direction.
typedef struct outline {
    nf_convex shape;
    nf_plane sides[NF_MOST_CORNERS];
    int side_count;
} outline;

static void start_shape(nf_carver *carver, const nf_convex *shape, outline *level)
{
    level->shape = laid_level(carver, shape);
    level->side_count = 0;
    for (int i = 0; i < shape->count; i++) {
        nf_point from = level->shape.at[i], to = level->shape.at[(i + 1) % shape->count];
        if (nf_point_distance(from, to) > carver->contact / 16)
            level->sides[level->side_count++] = nf_edge_plane(from, to, up);
    }
    carver->neighbours.count = 0;
    carver->is_faced = false;
    nf_visit_near(carver->surface,
                  (nf_swept_shape){shape->at, shape->count, .margin = carver->contact},
                  note_neighbour, carver);
}

/// Starts the stack of one kind with the lines in the whole shape, and returns how many they are.
static size_t find_lines(nf_carver *carver, const outline *level, int kind)
{
    const neighbour *neighbours = carver->neighbours.items;
    double height = kind == BACK ? -carver->contact : carver->contact;
    size_t count = carver->lines[kind].count = 0;
    if (!nf_list_reserve(&carver->lines[kind], carver->neighbours.count))
        return 0;
    nf_line *lines = lines_of(carver, kind);
    for (size_t i = 0; i < carver->neighbours.count; i++) {
        nf_line *line = &lines[count];
        line->convex_part = neighbours[i].convex_part;
        line->is_on_edge = false;
        count += kind == TRACES ? nf_find_trace(&neighbours[i].corners, height, line)
                                : nf_find_section(&neighbours[i].corners, height, line);
    }
    for (int side = 0; side < level->side_count; side++)
        count = cut_lines(carver, kind, &level->sides[side], lines, count, lines);
    return count;
}

/// Whether a triangle, seen from above, may hold a point.
static bool may_cover(const nf_corners *triangle, nf_point point, double margin)
{
    const nf_point *at = triangle->at;
    bool covers = true;
    for (int axis = 0; axis < 2; axis++) {
        double a = at[0].at[axis], b = at[1].at[axis], c = at[2].at[axis];
        covers &= nf_min(a, nf_min(b, c)) <= point.at[axis] + margin;
        covers &= nf_max(a, nf_max(b, c)) >= point.at[axis] - margin;
    }
    return covers;
}

/// The winding number on one side of a point of the shape. The front comes first: only neighbours
/// lie between it and the back.
static int sound_side(nf_carver *carver, nf_point at, int side)
{
    nf_point point =
        leave_frame(carver, nf_step(at, up, side == FRONT ? carver->contact : -carver->contact));
    if (side == FRONT) {
        carver->fix = nf_sound_from(carver->surface, carver->fix, point);
        return carver->fix.winding;
    }
    nf_passage passage = nf_passage_from(carver->fix, point);
    const neighbour *neighbours = carver->neighbours.items;
    for (size_t i = 0; i < carver->neighbours.count; i++) {
        if (may_cover(&neighbours[i].corners, at, carver->contact))
            nf_passage_cross(&passage, carver->surface, neighbours[i].triangle);
    }
    return nf_passage_end(&passage, carver->surface).winding;
}

bool nf_carve(nf_carver *carver, const nf_convex *shape)
{
    outline level;
    start_shape(carver, shape, &level);
    region whole = {.at = inner_point(&level.shape), .cutter = NF_NOT_CONVEX};
    for (int side = FRONT; side <= BACK; side++) {
        whole.windings[side] = sound_side(carver, whole.at, side);
        whole.end[side] = find_lines(carver, &level, side);
        nf_losses losses;
        if (!carver->is_lid && whole.windings[side] <= 0 &&
            bound_side(carver, &whole, side, &losses).high <= 0)
            return true;
    }
    whole.end[TRACES] = find_lines(carver, &level, TRACES);
    return carve(carver, &level.shape, whole, 0);
}

void nf_carver_turn_to(nf_carver *carver, const nf_corners *triangle)
{
    carver->origin = triangle->at[0];
    carver->axes[0] = nf_unit(nf_minus(triangle->at[1], triangle->at[0]));
    carver->axes[2] = nf_plane_of(triangle).normal;
    carver->axes[1] = nf_cross(carver->axes[2], carver->axes[0]);
}

nf_carver nf_carver_make(const nf_surface *surface, nf_list *products, nf_arena *scratch)
{
    nf_list lines = NF_LIST(nf_line, scratch);
    return (nf_carver){.surface = surface,
                       .contact = NF_CONTACT / surface->scale,
                       .products = products,
                       .fix = NF_NO_SOUNDING,
                       .neighbours = NF_LIST(neighbour, scratch),
                       .lines = {lines, lines, lines}};
}

bool nf_carver_is_sound(const nf_carver *carver)
{
    return !carver->products->failed && !carver->neighbours.failed &&
           !carver->lines[FRONT].failed && !carver->lines[BACK].failed &&
           !carver->lines[TRACES].failed;
}

bool nf_trim(const nf_surface *surface, const nf_corners *triangle, double contact,
             nf_keep_fn *keeps, const void *data, nf_list *pieces)
{
    nf_list products = NF_LIST(nf_offcut, pieces->arena);
    nf_carver carver = nf_carver_make(surface, &products, pieces->arena);
    carver.contact = contact;
    nf_carver_turn_to(&carver, triangle);
    carver.keeps = keeps;
    carver.keeps_data = data;
    nf_convex shape;
    nf_convex_start(&shape, triangle);
    outline level;
    start_shape(&carver, &shape, &level);
    region whole = {.end[TRACES] = find_lines(&carver, &level, TRACES)};
    if (whole.end[TRACES] > MOST_TRIMS || carve(&carver, &level.shape, whole, 0))
        NF_PUSH(pieces, triangle);
    for (size_t i = 0; i < products.count; i++)
        NF_PUSH(pieces, &((const nf_offcut *)products.items)[i].corners);
    return nf_carver_is_sound(&carver) && !pieces->failed;
}
