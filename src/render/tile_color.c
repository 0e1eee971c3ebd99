// Colours are sampled once for each pixel that the shape touches. No distance tells where one
// colour meets another, so pixels that differ from a neighbour are sampled again, all over.
#include "render/tile_color.h"

#include "render/picture.h"
#include "render/shade.h"

#include <string.h>

enum { FINE_SAMPLES = 16, FINE_SHEAR = 7, ROUND_POINTS = 1024 };

/// A step in linear light between neighbours that is an edge, and no gradient.
#define JUMP 0.03f

typedef struct coloring {
    const nf_field *field;
    const nf_block *edge;
    const nf_gamma_table *gamma;
    float *colors;
    nf_point points[ROUND_POINTS];
    float sampled[ROUND_POINTS][3];
    bool touched[NF_TILE_VALUES];
    uint16_t pixels[NF_TILE_VALUES];
} coloring;

void nf_gamma_table_fill(nf_gamma_table *table)
{
    for (int i = 0; i < NF_GAMMA_STEPS + 2; i++)
        table->linear[i] = nf_srgb_to_linear((float)i / NF_GAMMA_STEPS);
}

/// Clamps the value first; NaN is black.
static float to_linear(const nf_gamma_table *gamma, float value)
{
    float place = value > 0 ? (value < 1 ? value : 1) * NF_GAMMA_STEPS : 0;
    const float *low = &gamma->linear[(int)place];
    return low[0] + (low[1] - low[0]) * (place - (float)(int)place);
}

/// Places samples within a pixel so that no two share a row or a column.
static void place_samples(const nf_block *edge, int pixel, int samples, nf_point *points)
{
    const nf_layout *layout = edge->layout;
    double side = nf_layout_spacing(layout, 0);
    double left = layout->bounds.min[0] + (edge->first[0] + pixel % NF_TILE_STRIDE) * side;
    int row = pixel / NF_TILE_STRIDE;
    double bottom = layout->bounds.min[1] + (edge->first[1] + row) * side, step = side / samples;
    for (int i = 0; i < samples; i++)
        points[i] =
            (nf_point){{left + (i + 0.5) * step, bottom + (i * FINE_SHEAR % samples + 0.5) * step}};
}

/// Sets the colours of the first `count` listed pixels, each to the mean of `samples`.
static bool sample_pixels(coloring *work, int count, int samples, nf_arena *scratch)
{
    for (int first = 0; first < count; first += ROUND_POINTS / samples) {
        const uint16_t *pixels = work->pixels + first;
        size_t round = nf_min_int(count - first, ROUND_POINTS / samples);
        for (size_t i = 0; i < round; i++)
            place_samples(work->edge, pixels[i], samples, work->points + i * samples);
        nf_batch batch = {work->points, round * samples, work->sampled[0], NULL};
        if (!nf_field_sample_attribute(work->field, batch, scratch))
            return false;
        for (size_t i = 0; i < round; i++) {
            for (int channel = 0; channel < 3; channel++) {
                float sum = 0;
                for (int k = 0; k < samples; k++)
                    sum += to_linear(work->gamma, work->sampled[i * samples + k][channel]);
                work->colors[channel * NF_TILE_VALUES + pixels[i]] = sum / (float)samples;
            }
        }
    }
    return true;
}

/// Lists the pixels that are inside, or beside one that is. Returns how many.
static int list_touched(coloring *work)
{
    const int *size = work->edge->size;
    int count = 0;
    for (int y = 0; y < size[1]; y++) {
        for (int x = 0; x < size[0]; x++) {
            int pixel = y * NF_TILE_STRIDE + x;
            const float *at = work->edge->values + pixel;
            work->touched[pixel] =
                *at <= 0 || (x > 0 && at[-1] <= 0) || (x + 1 < size[0] && at[1] <= 0) ||
                (y > 0 && at[-NF_TILE_STRIDE] <= 0) || (y + 1 < size[1] && at[NF_TILE_STRIDE] <= 0);
            if (work->touched[pixel])
                work->pixels[count++] = (uint16_t)pixel;
        }
    }
    return count;
}

static bool jumps(const coloring *work, int pixel, int neighbour)
{
    float step = 0;
    for (int plane = 0; plane < 3 * NF_TILE_VALUES; plane += NF_TILE_VALUES)
        step += fabsf(work->colors[plane + pixel] - work->colors[plane + neighbour]);
    return step > JUMP && work->touched[neighbour];
}

/// Lists the pixels, within the border, whose colour jumps. Returns how many.
static int list_jumps(coloring *work)
{
    int count = 0;
    for (int y = 1; y + 1 < work->edge->size[1]; y++) {
        for (int x = 1; x + 1 < work->edge->size[0]; x++) {
            int at = y * NF_TILE_STRIDE + x;
            if (work->touched[at] &&
                (jumps(work, at, at - 1) || jumps(work, at, at + 1) ||
                 jumps(work, at, at - NF_TILE_STRIDE) || jumps(work, at, at + NF_TILE_STRIDE)))
                work->pixels[count++] = (uint16_t)at;
        }
    }
    return count;
}

const float *nf_color_tile(const nf_field *field, const nf_block *edge, const nf_gamma_table *gamma,
                           nf_arena *scratch)
{
    float *colors = nf_arena_zeros(scratch, 3, NF_TILE_VALUES * sizeof *colors);
    coloring *work = nf_arena_take(scratch, 1, sizeof *work);
    if (!colors || !work)
        return NULL;
    work->field = field;
    work->edge = edge;
    work->gamma = gamma;
    work->colors = colors;
    bool done = sample_pixels(work, list_touched(work), 1, scratch) &&
                sample_pixels(work, list_jumps(work), FINE_SAMPLES, scratch);
    return done ? colors : NULL;
}
