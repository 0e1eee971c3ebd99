// A string from an atlas, as a field. An MSDF's median is true only at the edge, and no tile knows
// of its neighbours. So the quads are drawn as a shader would, finely, and that picture is traced.
#include "base/parallel.h"
#include "field/field.h"
#include "text/lettering.h"

#include <string.h>

enum { FINER = 2, BAND_ROWS = 32 };

#define MOST_PIXELS 64e6

typedef struct canvas {
    const nf_quads *quads;
    nf_box box;
    double scale; ///< Pixels to the em.
    int size[2];
    uint8_t *coverage;
    int page;
    nf_image image; ///< Of that page.
} canvas;

/// What a shader reads at a place, in texels from the page's top left.
static float read_value(const canvas *self, double x, double y)
{
    const nf_image *image = &self->image;
    size_t at[2][2];
    float share[2], values[3] = {0};
    for (int axis = 0; axis < 2; axis++) {
        double place = nf_clamp((axis ? y : x) - 0.5, 0, image->size[axis] - 1);
        at[axis][0] = (size_t)place;
        at[axis][1] = nf_min_size(at[axis][0] + 1, (size_t)image->size[axis] - 1);
        share[axis] = (float)(place - floor(place));
    }
    bool has_median = self->quads->has_median && image->channels >= 3;
    int first = has_median ? 0 : image->channels - 1;
    for (int corner = 0; corner < 4; corner++) {
        float weight =
            (corner & 1 ? share[0] : 1 - share[0]) * (corner & 2 ? share[1] : 1 - share[1]);
        size_t texel = at[1][corner >> 1] * (size_t)image->size[0] + at[0][corner & 1];
        const uint8_t *bytes = (const uint8_t *)image->pixels + texel * (size_t)image->channels;
        for (int i = 0; i < (has_median ? 3 : 1); i++)
            values[i] += weight * (float)bytes[first + i];
    }
    return (has_median ? (float)nf_median(values[0], values[1], values[2]) : values[0]) / UINT8_MAX;
}

static void draw_quad(const canvas *self, const nf_quad *quad, int first_row, int end_row)
{
    double left = (quad->plane[0] - self->box.min[0]) * self->scale;
    double right = (quad->plane[2] - self->box.min[0]) * self->scale;
    double top = (self->box.max[1] - quad->plane[3]) * self->scale;
    double bottom = (self->box.max[1] - quad->plane[1]) * self->scale;
    double across = (quad->texels[2] - quad->texels[0]) / (right - left);
    double down = (quad->texels[1] - quad->texels[3]) / (bottom - top);
    for (int y = nf_max_int((int)(top + 0.5), first_row); y < end_row && y + 0.5 < bottom; y++) {
        uint8_t *row = self->coverage + (size_t)y * (size_t)self->size[0];
        for (int x = (int)(left + 0.5); x + 0.5 < right && x < self->size[0]; x++) {
            double value = read_value(self, quad->texels[0] + (x + 0.5 - left) * across,
                                      quad->texels[3] + (y + 0.5 - top) * down);
            double inside = ((value - 0.5) * self->quads->range + self->quads->middle) / across;
            double covered = value > 0 ? nf_clamp(0.5 + inside, 0, 1) : 0;
            row[x] = (uint8_t)nf_max(row[x], covered * UINT8_MAX + 0.5);
        }
    }
}

static bool draw_band(void *data, size_t index, nf_arena *scratch)
{
    (void)scratch;
    const canvas *self = data;
    int first = (int)index * BAND_ROWS, end = nf_min_int(first + BAND_ROWS, self->size[1]);
    for (size_t i = 0; i < self->quads->count; i++)
        if (self->quads->items[i].page == self->page)
            draw_quad(self, &self->quads->items[i], first, end);
    return true;
}

static void choose_canvas(canvas *self, int resolution)
{
    nf_box ink = {{INFINITY, INFINITY, 0}, {-INFINITY, -INFINITY, 0}};
    for (size_t i = 0; i < self->quads->count; i++) {
        for (int axis = 0; axis < 2; axis++) {
            ink.min[axis] = nf_min(ink.min[axis], self->quads->items[i].plane[axis]);
            ink.max[axis] = nf_max(ink.max[axis], self->quads->items[i].plane[axis + 2]);
        }
    }
    nf_box *box = &self->box;
    *box = nf_string_box(ink);
    resolution = nf_min_int(nf_max_int(resolution, nf_string_resolution(box)), NF_MAX_PICTURE_SIDE);
    self->scale = nf_min(FINER * resolution / nf_box_longest_side(box),
                         sqrt(MOST_PIXELS / (nf_box_side(box, 0) * nf_box_side(box, 1))));
    for (int axis = 0; axis < 2; axis++) {
        self->size[axis] = (int)ceil(nf_box_side(box, axis) * self->scale);
        box->max[axis] = box->min[axis] + self->size[axis] / self->scale;
    }
}

/// The first page past `page` that a quad is on, or -1.
static int next_page(const nf_quads *quads, int page)
{
    int next = -1;
    for (size_t i = 0; i < quads->count; i++)
        if (quads->items[i].page > page && (next < 0 || quads->items[i].page < next))
            next = quads->items[i].page;
    return next;
}

nf_field *nf_quads_field(const nf_quads *quads, int resolution, const nf_host *host,
                         nf_arena *scratch)
{
    if (quads->count == 0)
        return nf_fail_as_blank_string(scratch->error);
    canvas self = {.quads = quads, .page = -1};
    choose_canvas(&self, resolution);
    size_t pixels = (size_t)self.size[0] * (size_t)self.size[1];
    if (!(self.coverage = nf_arena_zeros(scratch, pixels, 1)))
        return NULL;
    while ((self.page = next_page(quads, self.page)) >= 0)
        if (!quads->load_page(quads->user, self.page, &self.image, scratch->error) ||
            !nf_parallel_for(host, NF_UNREPORTED, nf_groups((size_t)self.size[1], BAND_ROWS),
                             draw_band, &self, scratch->error))
            return NULL;
    nf_image picture = {self.coverage, {self.size[0], self.size[1], 0}, 1, NF_FORMAT_U8};
    nf_image_options options = {.has_bounds = true, .bounds = self.box};
    nf_field *field = nf_image_create(&picture, &options, host, scratch->error);
    if (field)
        field->is_page = true;
    return field;
}
