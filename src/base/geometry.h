// Points and boxes in double precision, and small integer helpers.
#ifndef NF_BASE_GEOMETRY_H
#define NF_BASE_GEOMETRY_H

#include <math.h>
#include <nearfield/base.h>

/// Coordinates stay within this, so that distances fit in a float.
#define NF_MAX_COORDINATE 1e30

#define NF_PI 3.14159265358979323846

typedef struct nf_point {
    double at[3];
} nf_point;

/// From an array of three floats or doubles, which is evaluated three times.
#define NF_POINT(array) ((nf_point){{(array)[0], (array)[1], (array)[2]}})

#define NF_EMPTY_BOX ((nf_box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

/// Unlike fmin and fmax, these compile to one instruction.
static inline double nf_min(double a, double b)
{
    return a < b ? a : b;
}

static inline double nf_max(double a, double b)
{
    return a > b ? a : b;
}

static inline double nf_clamp(double value, double low, double high)
{
    return nf_min(nf_max(value, low), high);
}

static inline double nf_median(double a, double b, double c)
{
    return nf_max(nf_min(a, b), nf_min(nf_max(a, b), c));
}

static inline int nf_min_int(int a, int b)
{
    return a < b ? a : b;
}

static inline int nf_max_int(int a, int b)
{
    return a > b ? a : b;
}

static inline size_t nf_max_size(size_t a, size_t b)
{
    return a > b ? a : b;
}

static inline size_t nf_min_size(size_t a, size_t b)
{
    return a < b ? a : b;
}

/// How many groups of `size` it takes to hold `count`.
static inline size_t nf_groups(size_t count, size_t size)
{
    return (count + size - 1) / size;
}

/// The cells in a block of this size.
static inline size_t nf_product(const int size[3])
{
    return (size_t)size[0] * (size_t)size[1] * (size_t)size[2];
}

static inline nf_point nf_points_get_2d(nf_points points, size_t index)
{
    if (points.precision == NF_DOUBLE) {
        const double *from = (const double *)points.coordinates + 2 * index;
        return (nf_point){{from[0], from[1], 0}};
    }
    const float *from = (const float *)points.coordinates + 2 * index;
    return (nf_point){{from[0], from[1], 0}};
}

static inline nf_point nf_points_get(nf_points points, size_t index)
{
    if (points.precision == NF_DOUBLE)
        return NF_POINT((const double *)points.coordinates + 3 * index);
    return NF_POINT((const float *)points.coordinates + 3 * index);
}

/// False for NaN too.
static inline bool nf_point_in_range(nf_point point)
{
    return fabs(point.at[0]) <= NF_MAX_COORDINATE && fabs(point.at[1]) <= NF_MAX_COORDINATE &&
           fabs(point.at[2]) <= NF_MAX_COORDINATE;
}

static inline double nf_point_distance(nf_point a, nf_point b)
{
    double x = a.at[0] - b.at[0], y = a.at[1] - b.at[1], z = a.at[2] - b.at[2];
    return sqrt(x * x + y * y + z * z);
}

static inline void nf_box_include(nf_box *box, nf_point point)
{
    for (int axis = 0; axis < 3; axis++) {
        box->min[axis] = nf_min(box->min[axis], point.at[axis]);
        box->max[axis] = nf_max(box->max[axis], point.at[axis]);
    }
}

static inline void nf_box_merge(nf_box *box, const nf_box *other)
{
    for (int axis = 0; axis < 3; axis++) {
        box->min[axis] = nf_min(box->min[axis], other->min[axis]);
        box->max[axis] = nf_max(box->max[axis], other->max[axis]);
    }
}

/// With a margin on both sides of its first `dimension` axes.
static inline nf_box nf_box_grown(nf_box box, int dimension, double margin)
{
    for (int axis = 0; axis < dimension; axis++) {
        box.min[axis] -= margin;
        box.max[axis] += margin;
    }
    return box;
}

static inline double nf_box_side(const nf_box *box, int axis)
{
    return box->max[axis] - box->min[axis];
}

/// Of a grid's box. A field's own box cannot tell: a mesh may be flat.
static inline int nf_box_dimension(const nf_box *box)
{
    return box->min[2] == 0 && box->max[2] == 0 ? 2 : 3;
}

static inline int nf_box_longest_axis(const nf_box *box)
{
    int axis = nf_box_side(box, 1) > nf_box_side(box, 0) ? 1 : 0;
    return nf_box_side(box, 2) > nf_box_side(box, axis) ? 2 : axis;
}

static inline double nf_box_longest_side(const nf_box *box)
{
    return nf_box_side(box, nf_box_longest_axis(box));
}

static inline nf_point nf_box_centre(const nf_box *box)
{
    nf_point centre;
    for (int axis = 0; axis < 3; axis++)
        centre.at[axis] = (box->min[axis] + box->max[axis]) / 2;
    return centre;
}

/// From the centre to a corner.
static inline double nf_box_radius(const nf_box *box)
{
    return nf_point_distance(nf_box_centre(box), NF_POINT(box->max));
}

/// One of a sequence of points that spread evenly through a box: Roberts's R2 if it is flat, or R3.
static inline nf_point nf_box_scatter(const nf_box *box, int index)
{
    static const double strides[2][3] = {{0.7548776662, 0.5698402910, 0},
                                         {0.8191725134, 0.6710436067, 0.5497004779}};
    nf_point point;
    for (int axis = 0; axis < 3; axis++) {
        double turns = index * strides[nf_box_dimension(box) - 2][axis];
        point.at[axis] = box->min[axis] + (turns - floor(turns)) * nf_box_side(box, axis);
    }
    return point;
}

/// Halves a box across its longest axis: `box` becomes the lower half, and the upper is returned.
static inline nf_box nf_box_split(nf_box *box)
{
    int axis = nf_box_longest_axis(box);
    nf_box upper = *box;
    box->max[axis] = upper.min[axis] = nf_box_centre(box).at[axis];
    return upper;
}

#endif
