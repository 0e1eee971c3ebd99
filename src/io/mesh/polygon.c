// Ear clipping (Meisters, "Polygons have ears", 1975).
#include "io/mesh/polygon.h"

#include "base/error.h"
#include "base/geometry.h"

#include "base/vector.h"

#include <math.h>
#include <stddef.h>

#define NO_CORNER UINT32_MAX

enum { MOST_CORNERS = 1 << 18 };

typedef nf_polygon_corner corner;

/// Adds twice the vector area of a triangle to `normal`.
static void add_area(const double *vertices, size_t a, size_t b, size_t c, double normal[3])
{
    nf_point first = NF_POINT(vertices + 3 * a);
    nf_point area = nf_cross(nf_minus(NF_POINT(vertices + 3 * b), first),
                             nf_minus(NF_POINT(vertices + 3 * c), first));
    for (int axis = 0; axis < 3; axis++)
        normal[axis] += area.at[axis];
}

static uint32_t *emit(uint32_t *triangles, uint32_t a, uint32_t b, uint32_t c)
{
    triangles[0] = a;
    triangles[1] = b;
    triangles[2] = c;
    return triangles + 3;
}

/// Negative if a quad's halves face opposite ways when it is split from corner `first`.
static double agreement(const double *vertices, const uint32_t quad[4], int first)
{
    double one[3] = {0}, other[3] = {0};
    add_area(vertices, quad[first], quad[first + 1], quad[first + 2], one);
    add_area(vertices, quad[first], quad[first + 2], quad[(first + 3) % 4], other);
    return nf_dot(NF_POINT(one), NF_POINT(other));
}

/// From the first corner where that works, as most programs do: a bent quad's shape depends on it.
static void split_quad(const double *vertices, const uint32_t quad[4], uint32_t *triangles)
{
    int first = agreement(vertices, quad, 0) < 0 && agreement(vertices, quad, 1) >= 0;
    triangles = emit(triangles, quad[first], quad[first + 1], quad[first + 2]);
    emit(triangles, quad[first], quad[first + 2], quad[(first + 3) % 4]);
}

/// Drops the axis that the face is most nearly square to.
static void project(const double *vertices, const uint32_t *indices, uint32_t count,
                    corner *corners)
{
    double normal[3] = {0};
    for (uint32_t i = 2; i < count; i++)
        add_area(vertices, indices[0], indices[i - 1], indices[i], normal);
    int axis = fabs(normal[1]) > fabs(normal[0]);
    axis = fabs(normal[2]) > fabs(normal[axis]) ? 2 : axis;
    double flip = normal[axis] < 0 ? -1 : 1;
    for (uint32_t i = 0; i < count; i++) {
        const double *point = vertices + 3 * (size_t)indices[i];
        corners[i] = (corner){.x = point[(axis + 1) % 3],
                              .y = flip * point[(axis + 2) % 3],
                              .previous = (i + count - 1) % count,
                              .next = (i + 1) % count};
    }
}

/// Positive if a, b, c turn left.
static double turn(const corner *a, const corner *b, const corner *c)
{
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static double turn_at(const corner *corners, uint32_t tip)
{
    return turn(&corners[corners[tip].previous], &corners[tip], &corners[corners[tip].next]);
}

static bool coincide(const corner *a, const corner *b)
{
    return a->x == b->x && a->y == b->y;
}

/// If any corner is inside an ear, one that is not convex is. These blockers are sorted into
/// `count` strips of equal width, across the axis along which they spread further.
typedef struct strips {
    bool along_y;
    double low, per_unit;
    uint32_t count;
} strips;

static uint32_t strip_of(const strips *all, const corner *point)
{
    double place = ((all->along_y ? point->y : point->x) - all->low) * all->per_unit;
    return place > 0 ? (uint32_t)nf_min(place, all->count - 1) : 0;
}

static strips link_blockers(corner *corners, uint32_t count)
{
    nf_interval x = {INFINITY, -INFINITY}, y = x;
    strips all = {.count = 1};
    for (uint32_t i = 0; i < count; i++) {
        corners[i].strip_start = NO_CORNER;
        if (turn_at(corners, i) > 0)
            continue;
        x = (nf_interval){nf_min(x.low, corners[i].x), nf_max(x.high, corners[i].x)};
        y = (nf_interval){nf_min(y.low, corners[i].y), nf_max(y.high, corners[i].y)};
        all.count += all.count < count;
    }
    all.along_y = y.high - y.low > x.high - x.low;
    nf_interval spread = all.along_y ? y : x;
    all.low = spread.low;
    all.per_unit = spread.high > spread.low ? all.count / (spread.high - spread.low) : 0;
    for (uint32_t i = 0; i < count; i++) {
        if (turn_at(corners, i) <= 0) {
            uint32_t *start = &corners[strip_of(&all, &corners[i])].strip_start;
            corners[i].next_blocker = *start;
            *start = i;
        }
    }
    return all;
}

static bool blocks(const corner *other, const corner *a, const corner *b, const corner *c)
{
    // A face that runs out to a hole and back passes some places twice.
    return turn(c, a, other) >= 0 && turn(a, b, other) >= 0 && turn(b, c, other) >= 0 &&
           !other->clipped && !coincide(other, a) && !coincide(other, b) && !coincide(other, c);
}

static bool is_ear(const corner *corners, uint32_t tip, const strips *all)
{
    const corner *b = &corners[tip];
    const corner *a = &corners[b->previous];
    const corner *c = &corners[b->next];
    if (coincide(a, b) || coincide(b, c) || coincide(c, a))
        return true;
    if (turn(a, b, c) <= 0)
        return false;
    size_t at_a = strip_of(all, a), at_b = strip_of(all, b), at_c = strip_of(all, c);
    size_t last = nf_max_size(at_a, nf_max_size(at_b, at_c));
    for (size_t strip = nf_min_size(at_a, nf_min_size(at_b, at_c)); strip <= last; strip++)
        for (uint32_t i = corners[strip].strip_start; i != NO_CORNER; i = corners[i].next_blocker)
            if (blocks(&corners[i], a, b, c))
                return false;
    return true;
}

/// Searches the `count` corners from `tip` on. Failing an ear, one in line with its neighbours will
/// do. Returns NO_CORNER if the face crosses itself so that there is neither.
static uint32_t find_ear(const corner *corners, uint32_t tip, uint32_t count, const strips *all)
{
    uint32_t in_line = NO_CORNER;
    for (uint32_t i = 0; i < count; i++, tip = corners[tip].next) {
        if (is_ear(corners, tip, all))
            return tip;
        if (turn_at(corners, tip) == 0)
            in_line = tip;
    }
    return in_line;
}

static void clip_ears(const uint32_t *indices, uint32_t count, corner *corners, uint32_t *triangles)
{
    strips all = link_blockers(corners, count);
    uint32_t tip = 1;
    bool tangled = false;
    for (; count >= 3; count--) {
        uint32_t ear = tangled ? NO_CORNER : find_ear(corners, tip, count, &all);
        tangled = ear == NO_CORNER;
        tip = tangled ? tip : ear;
        uint32_t previous = corners[tip].previous;
        uint32_t next = corners[tip].next;
        triangles = emit(triangles, indices[previous], indices[tip], indices[next]);
        corners[tip].clipped = true;
        corners[previous].next = next;
        corners[next].previous = previous;
        tip = corners[next].next; // Skipping a corner avoids a fan of slivers.
    }
}

bool nf_polygon_check(size_t count, nf_error *error)
{
    return count <= MOST_CORNERS ||
           NF_FAIL(error, NF_ERROR_LIMIT, "a face has over %d corners; export it as triangles",
                   MOST_CORNERS);
}

void nf_polygon_split(const double *vertices, const uint32_t *indices, uint32_t count,
                      nf_polygon_corner *scratch, uint32_t *triangles)
{
    if (count == 3) {
        emit(triangles, indices[0], indices[1], indices[2]);
    } else if (count == 4) {
        split_quad(vertices, indices, triangles);
    } else {
        project(vertices, indices, count, scratch);
        clip_ears(indices, count, scratch, triangles);
    }
}
