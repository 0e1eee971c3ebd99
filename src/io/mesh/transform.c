#include "io/mesh/transform.h"
#include "base/vector.h"

nf_transform nf_transform_compose(const nf_transform *outer, const nf_transform *inner)
{
    nf_transform result = {0};
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++)
            for (int k = 0; k < 3; k++)
                result.rows[row][column] += outer->rows[row][k] * inner->rows[k][column];
        result.rows[row][3] += outer->rows[row][3];
    }
    return result;
}

nf_transform nf_transform_of(const nf_placement *placement)
{
    const double *turn = placement->parts[1];
    double x = turn[0], y = turn[1], z = turn[2], w = turn[3];
    double norm = x * x + y * y + z * z + w * w, s = norm > 0 ? 2 / norm : 0;
    nf_transform result = {{{1 - s * (y * y + z * z), s * (x * y - z * w), s * (x * z + y * w)},
                            {s * (x * y + z * w), 1 - s * (x * x + z * z), s * (y * z - x * w)},
                            {s * (x * z - y * w), s * (y * z + x * w), 1 - s * (x * x + y * y)}}};
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++)
            result.rows[row][column] *= placement->parts[2][column];
        result.rows[row][3] = placement->parts[0][row];
    }
    return result;
}

bool nf_transform_mirrors(const nf_transform *map)
{
    const double(*m)[4] = map->rows;
    return nf_dot(NF_POINT(m[0]), nf_cross(NF_POINT(m[1]), NF_POINT(m[2]))) < 0;
}
