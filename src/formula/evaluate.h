// Running a tape at points, for the kernels only.
#ifndef NF_FORMULA_EVALUATE_H
#define NF_FORMULA_EVALUATE_H

#include "formula/elementary.h"
#include "formula/tape.h"

/// Points are run in rows, and each step runs over all rows before the next one starts.
enum { NF_ROW = NF_COLUMN_ROW, NF_ROW_VECTORS = NF_ROW / LANE_COUNT };

/// A value at each point. One that is the same in every row is computed for one row, and one that
/// is the same all along a row for one vector. That hoists all that depends only on the axis along
/// which the rows are stacked, and all that does not depend on it.
typedef struct nf_rows {
    const float *values;
    uint32_t stride; ///< From row to row: NF_ROW, or 0.
    uint32_t step;   ///< From vector to vector of a row: LANE_COUNT, or 0.
} nf_rows;

NF_INLINE const float *nf_rows_vector(nf_rows rows, size_t row, size_t vector)
{
    return rows.values + row * rows.stride + vector * rows.step;
}

/// From a point's index, counted through all rows.
NF_INLINE const float *nf_rows_at(nf_rows rows, size_t index)
{
    return nf_rows_vector(rows, index / NF_ROW, index % NF_ROW / LANE_COUNT) + index % LANE_COUNT;
}

typedef struct nf_run {
    nf_rows points[3];
    int rows;
    nf_rows *contents; ///< If not NULL, gets what each register holds at the end.
    int spare;         ///< The points at the end of the last row whose results are not wanted.
} nf_run;

/// The tape needs registers. The results live in `scratch`.
bool NF_KERNEL(nf_run_values)(const nf_tape *tape, const nf_run *run, nf_rows results[3],
                              nf_arena *scratch);

/// One whole row of points. Writes a row each of the first result, and of its slope along x, y and
/// z.
bool NF_KERNEL(nf_run_gradients)(const nf_tape *tape, const nf_rows points[3],
                                 float results[4][NF_ROW], nf_arena *scratch);

/// A field at `count` points, where `distances` may be one of them. It is NaN at points
/// that are out of range. `gradients`, three for each point, may be NULL.
bool NF_KERNEL(nf_sample_rows)(const nf_field *field, const nf_rows points[3], size_t count,
                               float *distances, float *gradients, nf_arena *scratch);

/// Keeps NaN.
NF_INLINE lanes clamp_to_band(lanes value, lanes band)
{
    return lanes_select(lanes_less(band, lanes_abs(value)), lanes_with_sign(band, value), value);
}

#endif
