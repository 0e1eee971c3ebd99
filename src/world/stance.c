// From an instance's transform to what a query needs of it.
#include "base/error.h"
#include "world/world.h"

static void invert(const double rows[3][4], double inverse[3][3])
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
    double determinant = s[0][0] * (s[1][1] * s[2][2] - s[1][2] * s[1][2]) -
                         s[0][1] * (s[0][1] * s[2][2] - s[1][2] * s[0][2]) +
                         s[0][2] * (s[0][1] * s[1][2] - s[1][1] * s[0][2]);
    double angle = acos(nf_clamp(determinant / (2 * spread * spread * spread), -1, 1)) / 3;
    return sqrt(mean * (1 + 2 * spread * cos(angle)));
}

static nf_box place_box(const nf_transform *transform, const nf_box *shape)
{
    nf_box box;
    for (int axis = 0; axis < 3; axis++) {
        const double *row = transform->rows[axis];
        box.min[axis] = box.max[axis] = row[3];
        for (int k = 0; k < 3; k++) {
            box.min[axis] += nf_min(row[k] * shape->min[k], row[k] * shape->max[k]);
            box.max[axis] += nf_max(row[k] * shape->min[k], row[k] * shape->max[k]);
        }
    }
    return box;
}

bool nf_stance_of(const nf_transform *transform, const nf_box *shape, nf_stance *stance,
                  nf_error *error)
{
    double linear[3][3];
    for (int i = 0; i < 12; i++) {
        double value = transform->rows[i / 4][i % 4];
        if (!(fabs(value) <= NF_MAX_COORDINATE))
            return NF_FAIL(error, NF_ERROR_ARGUMENT,
                           "an instance's transform holds %g; it must be finite and within %g",
                           value, NF_MAX_COORDINATE);
        if (i % 4 < 3)
            linear[i / 4][i % 4] = value;
    }
    invert(transform->rows, stance->inverse);
    stance->least_scale = 1 / greatest_scale(stance->inverse);
    if (!(greatest_scale(linear) <= NF_MAX_STRETCH * stance->least_scale))
        return NF_FAIL(error, NF_ERROR_ARGUMENT,
                       "an instance's transform flattens it; no scale may be 0, or over %g times "
                       "another",
                       NF_MAX_STRETCH);
    stance->box = place_box(transform, shape);
    return true;
}
