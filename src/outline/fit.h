// Fitting an MSDF to its outline. Where strokes and gaps are only a texel or two wide, as in small
// ideographs, exact channels do not filter to the exact shape: bars thin, corners clog and specks
// appear. So the texels are taken as unknowns, and the filtered median is held to rules:
//
// - at points along the outline, it is zero;
// - at guards off the outline, it is on the right side of zero, by a share of the true distance.
//
// Only the rules around a fault take part, so a plain letter costs little. fit_hunt_simd.c places
// guards where they are needed, fit_solve_simd.c moves the texels, and fit_simd.c alternates the
// two and then removes what fit_specks_simd.c still finds. Lengths and values are in texels.
#ifndef NF_OUTLINE_FIT_H
#define NF_OUTLINE_FIT_H

#include "base/quad.h"
#include "outline/canvas.h"

typedef struct nf_fit_rule {
    quad shares;   ///< Of its cell's four texels in the filtered value there.
    uint32_t cell; ///< The index of the lower left one.
    float weight;
    float side;  ///< For a guard: 1 outside, and -1 inside.
    float least; ///< For a guard: the median, times `side`, must reach this.
} nf_fit_rule;

/// A cell's flags.
enum {
    NF_FIT_UNHUNTED = 1,  ///< It has changed since it was last hunted in.
    NF_FIT_UNCHECKED = 2, ///< Or since it was last checked for specks.
    NF_FIT_CHANGED = NF_FIT_UNHUNTED | NF_FIT_UNCHECKED,
    NF_FIT_ASTRAY = 4,  ///< It is wrong at the outline, however safe its corners look.
    NF_FIT_IN_PLAY = 8, ///< It shares a texel with a fault.
};

typedef struct nf_fit_cell {
    uint16_t depths;   ///< 1 + its place in `depths`, or 0 while they are not known.
    uint16_t guarded;  ///< A bit for each of its probes that has a guard.
    uint16_t cornered; ///< And for each whose square holds a corner of the outline.
} nf_fit_cell;

/// The arrays have the canvas's layout.
typedef struct nf_fitting {
    const nf_canvas *canvas;
    size_t stride;
    float level;  ///< From one 8-bit value to the next.
    quad *texels; ///< Red, green and blue.
    nf_fit_cell *cells;
    uint8_t *flags; ///< With a margin of a row and eight cells at each end.
    nf_list depths; ///< Of nf_fit_depths.
    nf_fit_rule *points;
    size_t point_count, playing; ///< Those in play come first.
    nf_list guards;              ///< Of nf_fit_rule.
    nf_arena *scratch;
} nf_fitting;

enum { NF_FIT_PROBES = 16 };

/// The true distance at 4 x 4 probes in a cell, and its gradient.
typedef struct nf_fit_depths {
    float at[NF_FIT_PROBES], slope[2][NF_FIT_PROBES];
} nf_fit_depths;

/// `x` and `y` run from 0 to 1 across a cell.
NF_INLINE quad nf_fit_shares(float x, float y)
{
    return (quad){1 - x, x, 1 - x, x} * (quad){1 - y, 1 - y, y, y};
}

NF_INLINE size_t nf_fit_corner(const nf_fitting *work, uint32_t cell, int corner)
{
    return cell + (size_t)(corner & 1) + (size_t)(corner >> 1) * work->stride;
}

NF_INLINE quad nf_fit_filter(const nf_fitting *work, const nf_fit_rule *rule)
{
    const quad *below = work->texels + rule->cell, *above = below + work->stride;
    const float *shares = (const float *)&rule->shares;
    return below[0] * shares[0] + below[1] * shares[1] + above[0] * shares[2] +
           above[1] * shares[3];
}

/// How far each channel must go to bring the median to a guard's least: only those between the two
/// need move. All are 0 if it is there.
NF_INLINE quad nf_fit_shortfall(const nf_fitting *work, const nf_fit_rule *guard)
{
    quad values = nf_fit_filter(work, guard) * guard->side;
    return quad_where(values >= quad_median(values),
                      quad_max(guard->least - values, quad_splat(0)));
}

/// One flag of the eight cells from `first` on, each in its own byte.
NF_INLINE uint64_t nf_fit_eight(const uint8_t *first, unsigned flag)
{
    uint64_t eight;
    memcpy(&eight, first, sizeof eight);
    return eight & flag * UINT64_C(0x0101010101010101);
}

/// Puts a cell in play, and the eight that share its texels.
NF_INLINE void nf_fit_alert(const nf_fitting *work, uint32_t cell)
{
    for (ptrdiff_t row = -1; row <= 1; row++)
        for (ptrdiff_t column = -1; column <= 1; column++)
            work->flags[cell + row * (ptrdiff_t)work->stride + column] |= NF_FIT_IN_PLAY;
}

/// Spreads points along the outline, none yet in play.
bool NF_KERNEL(nf_fit_add_points)(nf_fitting *work);

/// Alerts the cells where a point that is not in play is astray.
void NF_KERNEL(nf_fit_check_points)(const nf_fitting *work);

/// Adds a guard wherever the median is too faint in a cell, and alerts it. This and the next leave
/// it to the caller to check the lists for failure.
void NF_KERNEL(nf_fit_hunt)(nf_fitting *work, uint32_t cell);

void NF_KERNEL(nf_fit_mark_corners)(const nf_fitting *work);

/// Adds a guard in each speck of a cell: a wrong place that is cut off from the outline or, with
/// `deep_too`, just far from it.
void NF_KERNEL(nf_fit_find_specks)(nf_fitting *work, uint32_t cell, bool deep_too);

/// Brings the points of alerted cells into play, and moves the texels towards meeting all rules.
bool NF_KERNEL(nf_fit_solve)(nf_fitting *work, int sweeps);

#endif
