// Marching squares over a window of a texture.
#include "base/geometry.h"
#include "mesh/cutout_outline.h"

/// Around the window: its border repeated twice, then clear cells. So the loops close well outside
/// any triangle, even once simplified.
enum { MARGIN = 3 };

/// A cell holds how much of it is opaque, and whether the loop along its left has been traced.
enum { FULL = 127, TRACED = 128 };

/// A pooled window of more texels than this, which is a texture tiled many times, skips some. So
/// does one with a longer side, as where a single texture coordinate is wild.
#define MOST_TEXELS_READ 0x1p26
#define LONGEST_SIDE_READ (1 << 18)

typedef struct tracer {
    const nf_window *window;
    const nf_cutout_material *material;
    bool pooled;
    uint8_t *cells; ///< Points to the window's first cell, within the margin.
    ptrdiff_t stride;
} tracer;

/// The side of an opaque cell that faces a clear one.
typedef struct crack {
    int x, y;
    int out_x, out_y;
} crack;

int nf_wrap_texel(const nf_cutout_material *material, int axis, int64_t index)
{
    int64_t size = material->size[axis];
    if (index >= 0 && index < size)
        return (int)index;
    if (material->wrap[axis] == NF_WRAP_CLAMP)
        return index < 0 ? 0 : (int)size - 1;
    int64_t place = (index % (2 * size) + 2 * size) % (2 * size);
    if (place < size)
        return (int)place;
    return (int)(material->wrap[axis] == NF_WRAP_MIRROR ? 2 * size - 1 - place : place - size);
}

static const uint8_t *texel_row(const tracer *self, int y)
{
    int row = nf_wrap_texel(self->material, 1, (int64_t)self->window->low[1] + y);
    return self->material->alpha + (size_t)row * (size_t)self->material->size[0];
}

static int texel_column(const tracer *self, int x)
{
    return nf_wrap_texel(self->material, 0, (int64_t)self->window->low[0] + x);
}

static float gain_at(const nf_window *window, int x, int y)
{
    return window->gain[0] + window->gain[2] * (float)y + window->gain[1] * (float)x;
}

static int cell_start(const nf_window *window, int axis, int cell)
{
    return (int)((int64_t)cell * window->size[axis] / window->cells[axis]);
}

/// The texels that are read in each row.
typedef struct columns {
    int *places, *texels; ///< Along the window, and along the texture.
    int *firsts;          ///< Each cell's first entry, then the count.
    int *opaque;          ///< For each entry, over the rows of one cell.
} columns;

/// From each texel that is read to the next. Odd, so that it does not keep missing the same part of
/// each tile.
static int step_along(const nf_window *window, int axis)
{
    int step = (int)sqrt((double)window->size[0] * window->size[1] / MOST_TEXELS_READ);
    return nf_max_int(step, window->size[axis] / LONGEST_SIDE_READ) | 1;
}

static bool choose_columns(const tracer *self, columns *chosen, nf_arena *scratch)
{
    const nf_window *window = self->window;
    int step = step_along(window, 0);
    size_t most = (size_t)(window->size[0] / step) + (size_t)window->cells[0] + 1;
    int *room = nf_arena_take(scratch, 4 * most, sizeof *room);
    if (!room)
        return false;
    *chosen = (columns){room, room + most, room + 2 * most, room + 3 * most};
    int count = 0;
    for (int cell = 0; cell < window->cells[0]; cell++) {
        chosen->firsts[cell] = count;
        int end = cell_start(window, 0, cell + 1);
        for (int x = cell_start(window, 0, cell); x < end; x += step, count++) {
            chosen->places[count] = x;
            chosen->texels[count] = texel_column(self, x);
        }
    }
    chosen->firsts[window->cells[0]] = count;
    return true;
}

static void fill_row(const tracer *self, const columns *chosen, int step, int cell_y)
{
    const nf_window window = *self->window;
    int count = chosen->firsts[window.cells[0]];
    int *restrict opaque = chosen->opaque;
    memset(opaque, 0, (size_t)count * sizeof *opaque);
    int rows = 0;
    int end = cell_start(&window, 1, cell_y + 1);
    for (int y = cell_start(&window, 1, cell_y); y < end; y += step, rows++) {
        const uint8_t *texels = texel_row(self, y);
        for (int i = 0; i < count; i++)
            opaque[i] +=
                (float)texels[chosen->texels[i]] * gain_at(&window, chosen->places[i], y) >=
                window.level;
    }
    uint8_t *cells = self->cells + cell_y * self->stride;
    for (int x = 0; x < window.cells[0]; x++) {
        int64_t sum = 0, all = (int64_t)rows * (chosen->firsts[x + 1] - chosen->firsts[x]);
        for (int i = chosen->firsts[x]; i < chosen->firsts[x + 1]; i++)
            sum += opaque[i];
        cells[x] = (uint8_t)(sum == 0 ? 0 : sum == all ? FULL : 1 + (FULL - 1) * sum / all);
    }
    memset(cells - (MARGIN - 1), cells[0], MARGIN - 1);
    memset(cells + window.cells[0], cells[window.cells[0] - 1], MARGIN - 1);
}

static bool fill_cells(tracer *self, nf_arena *scratch)
{
    const nf_window *window = self->window;
    int height = window->cells[1];
    self->stride = window->cells[0] + 2 * MARGIN;
    size_t bytes = (size_t)self->stride * (size_t)(height + 2 * MARGIN);
    uint8_t *grid = nf_arena_zeros(scratch, bytes, 1);
    columns chosen;
    if (!grid || !choose_columns(self, &chosen, scratch))
        return false;
    self->cells = grid + MARGIN * self->stride + MARGIN;
    for (int y = 0, step = step_along(window, 1); y < height; y++)
        fill_row(self, &chosen, step, y);
    uint8_t *top = self->cells - MARGIN, *bottom = top + (height - 1) * self->stride;
    for (int i = 1; i < MARGIN; i++) {
        memcpy(top - i * self->stride, top, (size_t)self->stride);
        memcpy(bottom + i * self->stride, bottom, (size_t)self->stride);
    }
    return true;
}

static int cover(const tracer *self, int x, int y)
{
    return self->cells[y * self->stride + x] & FULL;
}

static float value_at(const tracer *self, int x, int y)
{
    x = nf_max_int(0, nf_min_int(x, self->window->size[0] - 1));
    y = nf_max_int(0, nf_min_int(y, self->window->size[1] - 1));
    return (float)texel_row(self, y)[texel_column(self, x)] * gain_at(self->window, x, y);
}

/// How far the outline is from the opaque cell's centre, towards the clear cell's, in cells.
static double reach(const tracer *self, crack at)
{
    if (self->pooled)
        return nf_max(0.25, (double)cover(self, at.x, at.y) / FULL - 0.5);
    float inside = value_at(self, at.x, at.y);
    float outside = value_at(self, at.x + at.out_x, at.y + at.out_y);
    if (self->material->nearest || inside <= outside)
        return 0.5;
    return (inside - self->window->level) / (inside - outside);
}

/// The point `outward` and `onward` units from the cell's centre.
static nf_outline_corner corner_by(crack at, int outward, int onward)
{
    return (nf_outline_corner){
        at.x * NF_CELL_UNITS + NF_CELL_UNITS / 2 + outward * at.out_x - onward * at.out_y,
        at.y * NF_CELL_UNITS + NF_CELL_UNITS / 2 + outward * at.out_y + onward * at.out_x};
}

/// Opaque cells that meet at a corner are joined. `turn` is 1 around a clear cell, -1 around an
/// opaque one, else 0.
static crack next_crack(const tracer *self, crack at, int *turn)
{
    int on_x = -at.out_y, on_y = at.out_x;
    int x = at.x + on_x, y = at.y + on_y;
    *turn = cover(self, x + at.out_x, y + at.out_y) ? 1 : cover(self, x, y) ? 0 : -1;
    if (*turn > 0)
        return (crack){x + at.out_x, y + at.out_y, -on_x, -on_y};
    return *turn == 0 ? (crack){x, y, at.out_x, at.out_y} : (crack){at.x, at.y, on_x, on_y};
}

static void trace_loop(const tracer *self, crack start, nf_raw_loops *loops)
{
    const int half = NF_CELL_UNITS / 2;
    for (crack at = start;;) {
        // Short of the centres, so that loops never touch.
        int outward = (int)nf_clamp(reach(self, at) * NF_CELL_UNITS + 0.5, 2, NF_CELL_UNITS - 2);
        nf_outline_corner corner = corner_by(at, outward, 0);
        NF_PUSH(&loops->corners, &corner);
        uint8_t *cell = &self->cells[at.y * self->stride + at.x];
        if (at.out_x < 0 && *cell & TRACED)
            break;
        if (at.out_x < 0)
            *cell |= TRACED;
        int turn;
        crack next = next_crack(self, at, &turn);
        if (turn && self->material->nearest && !self->pooled) {
            corner = corner_by(at, half + turn, half - 1);
            NF_PUSH(&loops->corners, &corner);
        }
        at = next;
    }
    NF_PUSH(&loops->ends, &(size_t){loops->corners.count - 1});
}

bool nf_window_trace(const nf_window *window, const nf_cutout_material *material,
                     nf_raw_loops *loops, nf_arena *scratch)
{
    tracer self = {.window = window, .material = material, .pooled = nf_window_is_pooled(window)};
    if (!fill_cells(&self, scratch))
        return false;
    *loops = (nf_raw_loops){NF_LIST(nf_outline_corner, scratch), NF_LIST(size_t, scratch)};
    for (int y = 1 - MARGIN; y < window->cells[1] + MARGIN - 1; y++) {
        const uint8_t *row = self.cells + y * self.stride;
        for (int x = 1 - MARGIN; x < window->cells[0] + MARGIN - 1; x++)
            if (!row[x - 1] && row[x] && row[x] < TRACED)
                trace_loop(&self, (crack){x, y, -1, 0}, loops);
    }
    return !loops->corners.failed && !loops->ends.failed;
}
