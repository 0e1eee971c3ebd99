// From a volume and a transform to an instance's record.
#include "base/error.h"
#include "base/vector.h"
#include "world/world.h"

static void invert(double rows[3][3], double inverse[3][3])
{
    double determinant = 0;
    for (int row = 0; row < 3; row++) {
        const double *a = rows[(row + 1) % 3], *b = rows[(row + 2) % 3];
        for (int column = 0; column < 3; column++) {
            int next = (column + 1) % 3, last = (column + 2) % 3;
            inverse[column][row] = a[next] * b[last] - a[last] * b[next];
        }
        determinant += rows[row][0] * inverse[0][row];
    }
    for (int i = 0; i < 9; i++)
        inverse[i / 3][i % 3] /= determinant;
}

/// The most that a matrix lengthens any vector: the root of the greatest eigenvalue of its product
/// with its transpose, in closed form (Smith, 1961).
static double greatest_scale(double m[3][3])
{
    double s[3][3], mean = 0, spread = 0;
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 3; j++)
            s[i][j] = m[i][0] * m[j][0] + m[i][1] * m[j][1] + m[i][2] * m[j][2];
        mean += s[i][i] / 3;
    }
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 3; j++) {
            s[i][j] = s[i][j] / mean - (i == j);
            spread += s[i][j] * s[i][j] / 6;
        }
    }
    spread = sqrt(spread);
    if (spread < 1e-12)
        return sqrt(mean);
    double determinant = nf_dot(NF_POINT(s[0]), nf_cross(NF_POINT(s[1]), NF_POINT(s[2])));
    double angle = acos(nf_clamp(determinant / (2 * spread * spread * spread), -1, 1)) / 3;
    return sqrt(mean * (1 + 2 * spread * cos(angle)));
}

/// The least value, in voxels, on one plane of a volume's samples.
static double least_on_plane(const nf_bricks *volume, int axis, double coordinate)
{
    nf_box plane = {0};
    for (int k = 0; k < 3; k++) {
        plane.min[k] = volume->origin.at[k] + (k == axis ? coordinate : 0) * volume->info.voxel;
        plane.max[k] =
            volume->origin.at[k] + (k == axis ? coordinate : volume->last[k]) * volume->info.voxel;
    }
    return nf_volume_bound(volume, &plane).low;
}

/// How many voxels from one side of the lattice are sure to hold no surface.
static double clear_depth(const nf_bricks *volume, int axis, bool from_last)
{
    double last = volume->last[axis], clear = 0;
    for (int depth = 0; depth <= clear && depth <= last;) {
        double least = least_on_plane(volume, axis, from_last ? last - depth : depth);
        if (least <= 0)
            return depth;
        // Between four samples of a plane, the square of a distance dips by at most a half.
        clear = nf_max(clear, depth + sqrt(nf_max(least * least - 0.5, 0)));
        depth += nf_max_int((int)(least - volume->info.band), 1);
    }
    return nf_min(clear, last);
}

nf_world_shape nf_shape_of(nf_field *field)
{
    const nf_bricks *volume = nf_field_bricks(field);
    nf_world_shape shape = {.field = field};
    for (int axis = 0; axis < 3; axis++) {
        double low = clear_depth(volume, axis, false);
        double high = volume->last[axis] - clear_depth(volume, axis, true);
        shape.middle[axis] = (float)((low + high) / 2);
        shape.extent[axis] = (float)nf_max((high - low) / 2, 0);
    }
    return shape;
}

/// Sets the record's scales: the lengths of the columns, less what shear can take from a step.
static void set_scales(nf_instance_record *record, double linear[3][3])
{
    double lengths[3], unit[3][3], inverse[3][3];
    for (int column = 0; column < 3; column++) {
        lengths[column] = hypot(linear[0][column], hypot(linear[1][column], linear[2][column]));
        for (int row = 0; row < 3; row++)
            unit[row][column] = linear[row][column] / lengths[column];
    }
    invert(unit, inverse);
    double kept = 1 / greatest_scale(inverse);
    record->least = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        record->axes[axis].scale = (float)(kept * lengths[axis]);
        record->least = fminf(record->least, record->axes[axis].scale);
    }
}

/// `linear` turns a step in the lattice into one in the world.
static bool check_scales(double linear[3][3], double inverse[3][3], nf_error *error)
{
    double least = 1 / greatest_scale(inverse);
    if (!(greatest_scale(linear) <= NF_MAX_STRETCH * least))
        return NF_FAIL(error, NF_ERROR_ARGUMENT,
                       "an instance's transform flattens it; no scale may be 0, or over %g times "
                       "another",
                       NF_MAX_STRETCH);
    if (least < NF_LEAST_WORLD_VOXEL)
        return NF_FAIL(
            error, NF_ERROR_LIMIT,
            "an instance's voxels are %g across, and the least is %g; scale the level up", least,
            NF_LEAST_WORLD_VOXEL);
    return true;
}

static bool set_box(nf_world_slot *slot, const nf_world_shape *shape, double linear[3][3],
                    nf_error *error)
{
    const nf_bricks *volume = slot->volume;
    for (int axis = 0; axis < 3; axis++) {
        const double *row = slot->instance.transform.rows[axis];
        double centre = row[3], reach = 0;
        for (int k = 0; k < 3; k++) {
            centre += row[k] * volume->origin.at[k] + linear[axis][k] * shape->middle[k];
            reach += fabs(linear[axis][k]) * (shape->extent[k] + 1);
        }
        if (!(fabs(centre) + reach <= NF_MAX_WORLD_EXTENT))
            return NF_FAIL(error, NF_ERROR_LIMIT,
                           "an instance reaches %g from the origin, and the limit is %g",
                           fabs(centre) + reach, NF_MAX_WORLD_EXTENT);
        slot->centre.at[axis] = centre;
        slot->record.centre[axis] = (float)centre;
        slot->record.reach[axis] = (float)reach;
    }
    return true;
}

bool nf_slot_complete(nf_world_slot *slot, const nf_world_shape *shape, nf_error *error)
{
    const nf_bricks *volume = slot->volume = nf_field_bricks(shape->field);
    double linear[3][3], inverse[3][3];
    for (int i = 0; i < 12; i++) {
        double value = slot->instance.transform.rows[i / 4][i % 4];
        if (!(fabs(value) <= NF_MAX_COORDINATE))
            return NF_FAIL(error, NF_ERROR_ARGUMENT,
                           "an instance's transform holds %g; it must be finite and within %g",
                           value, NF_MAX_COORDINATE);
        if (i % 4 < 3)
            linear[i / 4][i % 4] = value * volume->info.voxel;
    }
    invert(linear, inverse);
    if (!check_scales(linear, inverse, error) || !set_box(slot, shape, linear, error))
        return false;

    nf_instance_record *record = &slot->record;
    set_scales(record, linear);
    record->band = volume->info.band;
    record->margin = volume->info.margin;
    record->first_entry = (float)shape->first_entry;
    record->volume = (float)slot->instance.volume;
    for (int axis = 0; axis < 3; axis++) {
        for (int k = 0; k < 3; k++)
            record->axes[axis].from_world[k] = (float)inverse[axis][k];
        record->middle[axis] = shape->middle[axis];
        record->extent[axis] = shape->extent[axis];
        record->last[axis] = volume->last[axis];
    }
    return true;
}
