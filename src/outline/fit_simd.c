// Fitting an MSDF: the rounds of hunting and solving, and the removal of specks. See fit.h.
#include "outline/crease.h"
#include "outline/fit.h"

#define CLEAR 0.5f // A texel further from the outline is flattened to end a clash.
#define CLASH 0.5f // How far the median may stray from the plain mix between two texels.
#define SAFE 0.04f // A cell in which two channels stay this far to one side needs no search.

enum {
    NUDGING_ROUNDS = 8, // Specks are first nudged away, which may raise others.
    MOST_ROUNDS = 24,   // Then texels are flattened.
    USUAL_CELLS = 1024, // Few tiles have more that need a search.
};

typedef struct fitting {
    nf_fitting fit;
    quad *settled;     ///< The texels as they were last rounded.
    uint32_t *pending; ///< Room for every cell.
} fitting;

/// Whether the median strays between each texel and a neighbour that is no further off than it.
/// `own` is their channels and their median.
NF_INLINE lane_mask clashes(const nf_canvas *canvas, size_t neighbour, const lanes own[4],
                            lanes depth)
{
    lanes other[4], worst = lanes_splat(0);
    for (int c = 0; c < 3; c++)
        other[c] = lanes_load(canvas->channel[c] + neighbour);
    other[3] = lanes_median(other[0], other[1], other[2]);
    for (int c = 0; c < 3; c++) {
        // Where this channel crosses the next, each texel's share goes by the other's difference.
        lanes before = own[c] - own[(c + 1) % 3], after = other[c] - other[(c + 1) % 3];
        lanes a = lanes_abs(after), b = lanes_abs(before);
        lanes excess = lanes_abs(a * (own[c] - own[3]) + b * (other[c] - other[3])) -
                       (a + b) * (CLASH * canvas->texel);
        worst = lanes_select(lanes_less(before * after, lanes_splat(0)), lanes_max(worst, excess),
                             worst);
    }
    return lanes_less(lanes_splat(0), worst) &
           lanes_less_equal(lanes_abs(lanes_load(canvas->distance + neighbour)), depth);
}

/// The rules watch only the outline itself. This keeps borders and glows clean too.
static void flatten_clashes(const nf_canvas *canvas)
{
    size_t stride = canvas->stride;
    for (size_t i = stride; i + stride < stride * (size_t)canvas->size[1]; i += LANE_COUNT) {
        lanes own[4], depth = lanes_abs(lanes_load(canvas->distance + i));
        for (int c = 0; c < 3; c++)
            own[c] = lanes_load(canvas->channel[c] + i);
        if (lanes_bits(lanes_equal(own[0], own[1]) & lanes_equal(own[1], own[2])) ==
            lanes_first_bits(LANE_COUNT))
            continue;
        own[3] = lanes_median(own[0], own[1], own[2]);
        lane_mask flat =
            lanes_less(lanes_splat(CLEAR * canvas->texel), depth) &
            (clashes(canvas, i - 1, own, depth) | clashes(canvas, i + 1, own, depth) |
             clashes(canvas, i - stride, own, depth) | clashes(canvas, i + stride, own, depth));
        for (int c = 0; c < 3; c++)
            lanes_store(canvas->channel[c] + i, lanes_select(flat, own[3], own[c]));
    }
}

/// To the nearest that 8 bits hold.
NF_INLINE lanes rounded(lanes values, float level)
{
    lanes steps = lanes_floor(values * (1 / level)) + 0.5f;
    return lanes_min(lanes_max(steps, lanes_splat(-127.5f)), lanes_splat(127.5f)) * level;
}

static void take_texels(const fitting *work)
{
    const nf_fitting fit = work->fit;
    const nf_canvas *canvas = fit.canvas;
    const float *red = canvas->channel[0], *green = canvas->channel[1], *blue = canvas->channel[2];
    size_t count = fit.stride * (size_t)canvas->size[1];
    float scale = 1 / canvas->texel;
    for (size_t i = 0; i < count; i++)
        fit.texels[i] = (quad){red[i], green[i], blue[i]} * scale;
    for (size_t i = 0; i < count; i += LANE_COUNT / 4)
        lanes_store((float *)&work->settled[i],
                    rounded(lanes_load((float *)&fit.texels[i]), fit.level));
    for (size_t i = 0; i + fit.stride < count; i += LANE_COUNT)
        for (unsigned cells = nf_creased_cells(canvas, i); cells; cells &= cells - 1)
            fit.flags[i + (size_t)__builtin_ctz(cells)] = NF_FIT_CHANGED;
}

/// Rounds the texels as the texture will. Those that changed go to the canvas, and flag their
/// cells.
static void settle(const fitting *work)
{
    const nf_fitting fit = work->fit;
    const nf_canvas *canvas = fit.canvas;
    size_t count = fit.stride * (size_t)canvas->size[1], changed = 0;
    for (size_t i = 0; i < count; i += LANE_COUNT / 4) {
        lanes now = rounded(lanes_load((float *)&fit.texels[i]), fit.level);
        unsigned bits = ~lanes_bits(lanes_equal(now, lanes_load((float *)&work->settled[i])));
        lanes_store((float *)&fit.texels[i], now);
        lanes_store((float *)&work->settled[i], now);
        for (size_t k = 0; k < LANE_COUNT / 4; k++) {
            work->pending[changed] = (uint32_t)(i + k);
            changed += (bits >> 4 * k & 7) != 0;
        }
    }
    for (size_t i = 0; i < changed; i++) {
        uint32_t texel = work->pending[i];
        for (int c = 0; c < 3; c++)
            canvas->channel[c][texel] = fit.texels[texel][c] * canvas->texel;
        for (int corner = 0; corner < 4; corner++)
            (fit.flags - fit.stride - 1)[nf_fit_corner(&fit, texel, corner)] |= NF_FIT_CHANGED;
    }
}

/// Clears a flag. Lists the cells that had it, and are worth a search, in `pending`, and returns
/// how many.
static size_t take_changed(const fitting *work, unsigned flag)
{
    const nf_fitting fit = work->fit;
    uint32_t *cells = work->pending;
    size_t count = 0, kept = 0, width = (size_t)fit.canvas->size[0];
    for (size_t y = 0, rows = (size_t)fit.canvas->size[1] - 1; y < rows; y++) {
        for (size_t i = y * fit.stride, end = i + width - 1; i < end; i += 8) {
            for (uint64_t set = nf_fit_eight(fit.flags + i, flag); set; set &= set - 1) {
                cells[count] = (uint32_t)(i + (size_t)__builtin_ctzll(set) / 8);
                count += cells[count] < end;
            }
        }
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t cell = cells[kept] = cells[i];
        const quad *below = fit.texels + cell, *above = below + fit.stride;
        quad low = quad_min(quad_min(below[0], below[1]), quad_min(above[0], above[1]));
        quad high = quad_max(quad_max(below[0], below[1]), quad_max(above[0], above[1]));
        bool safe = quad_max(quad_median(low), -quad_median(high))[0] > SAFE;
        kept += !safe | ((fit.flags[cell] & NF_FIT_ASTRAY) != 0);
        fit.flags[cell] &= (uint8_t)~flag;
    }
    return kept;
}

static bool improve(fitting *work, bool hunts, int sweeps)
{
    NF_KERNEL(nf_fit_check_points)(&work->fit);
    for (size_t i = 0, count = hunts ? take_changed(work, NF_FIT_UNHUNTED) : 0; i < count; i++)
        NF_KERNEL(nf_fit_hunt)(&work->fit, work->pending[i]);
    return NF_KERNEL(nf_fit_solve)(&work->fit, sweeps);
}

/// Meets a guard by the least change to its four texels.
static void nudge(const nf_fitting *work, const nf_fit_rule *guard)
{
    quad squares = guard->shares * guard->shares;
    quad step = nf_fit_shortfall(work, guard) *
                (guard->side / (squares[0] + squares[1] + squares[2] + squares[3]));
    for (int corner = 0; corner < 4; corner++)
        work->texels[nf_fit_corner(work, guard->cell, corner)] += step * guard->shares[corner];
}

/// Flattens the one texel that helps a guard most. A cell whose texels are all flat, and on their
/// right sides, has no peak or dip within it; if it still fails the guard, it is nudged.
static void flatten(const nf_fitting *work, const nf_fit_rule *guard)
{
    quad *chosen = NULL, value = {0};
    float best = -INFINITY;
    for (int corner = 0; corner < 4; corner++) {
        size_t index = nf_fit_corner(work, guard->cell, corner);
        quad *texel = &work->texels[index], old = *texel;
        float least = 0.3f * work->canvas->distance[index] / work->canvas->texel;
        *texel = least > 0 ? quad_max(quad_median(old), quad_splat(least))
                           : quad_min(quad_median(old), quad_splat(least));
        quad change = quad_abs(*texel - old);
        float reached = guard->side * quad_median(nf_fit_filter(work, guard))[0];
        if (nf_max(change[0], nf_max(change[1], change[2])) > work->level * 0.75 &&
            reached > best) {
            best = reached;
            chosen = texel;
            value = *texel;
        }
        *texel = old;
    }
    if (chosen)
        *chosen = value;
    else
        nudge(work, guard);
}

static void remove_specks(fitting *work)
{
    nf_fitting *fit = &work->fit;
    NF_KERNEL(nf_fit_mark_corners)(fit);
    for (int round = 0; round < MOST_ROUNDS; round++) {
        bool nudges = round < NUDGING_ROUNDS;
        fit->guards.count = 0;
        for (size_t i = 0, count = take_changed(work, NF_FIT_UNCHECKED); i < count; i++)
            NF_KERNEL(nf_fit_find_specks)(fit, work->pending[i], nudges);
        if (fit->guards.count == 0)
            return;
        const nf_fit_rule *guards = fit->guards.items;
        for (const nf_fit_rule *guard = guards; guard < guards + fit->guards.count; guard++) {
            // Nudges may cancel out, and change no texel.
            fit->flags[guard->cell] |= nudges ? NF_FIT_UNCHECKED : 0;
            if (nudges)
                nudge(fit, guard);
            else if (guard->side * quad_median(nf_fit_filter(fit, guard))[0] < guard->least / 5)
                flatten(fit, guard);
        }
        settle(work);
    }
}

static bool begin(fitting *work, const nf_canvas *canvas, float level, nf_arena *scratch)
{
    size_t count = canvas->stride * (size_t)canvas->size[1], margin = canvas->stride + 8;
    nf_fitting *fit = &work->fit;
    *fit = (nf_fitting){.canvas = canvas,
                        .stride = canvas->stride,
                        .level = level,
                        .texels = nf_arena_take(scratch, count, sizeof(quad)),
                        .cells = nf_arena_zeros(scratch, count, sizeof(nf_fit_cell)),
                        .flags = nf_arena_zeros(scratch, count + 2 * margin, 1),
                        .depths = NF_LIST(nf_fit_depths, scratch),
                        .guards = NF_LIST(nf_fit_rule, scratch),
                        .scratch = scratch};
    work->settled = nf_arena_take(scratch, count, sizeof *work->settled);
    work->pending = nf_arena_take(scratch, count + 1, sizeof *work->pending);
    if (!fit->texels || !fit->cells || !fit->flags || !work->settled || !work->pending)
        return false;
    fit->flags += margin;
    return NF_KERNEL(nf_fit_add_points)(fit) &&
           nf_list_reserve(&fit->depths, nf_min_size(fit->point_count * 5 / 8, USUAL_CELLS)) &&
           nf_list_reserve(&fit->guards, fit->point_count);
}

bool NF_KERNEL(nf_canvas_fit)(const nf_canvas *canvas, float level, nf_arena *scratch)
{
    fitting work;
    if (!begin(&work, canvas, level, scratch))
        return false;
    flatten_clashes(canvas);
    take_texels(&work);
    nf_fitting *fit = &work.fit;
    // The first sweeps show which further rules are needed, and the last ones converge.
    if (!improve(&work, true, 3))
        return false;
    if (fit->playing + fit->guards.count > 0) {
        if (!improve(&work, false, 4))
            return false;
        settle(&work);
        if (!improve(&work, true, 8))
            return false;
        settle(&work);
    }
    remove_specks(&work);
    return !fit->depths.failed && !fit->guards.failed;
}
