// nearfield render --morph.
#include "rendering.h"

#include <math.h>

enum {
    LEAST_MORPH_CELLS = 256,
    MOST_MORPH_CELLS = 2048,
    /// Two formulas whose sizes differ by more than this factor are taken to have different units.
    MOST_SIZE_RATIO = 10,
};

static double longest_side(nf_box box)
{
    return fmax(box.max[0] - box.min[0], box.max[1] - box.min[1]);
}

/// How far along the morph a frame is. It starts and ends gently.
static double morph_share(const rendering *self)
{
    int frames = self->timing.frames;
    if (frames == 1)
        return 0.5;
    double time = self->work.asked->picture.bounce ? 1 - fabs(1 - 2.0 * self->frame / frames)
                                                   : (double)self->frame / (frames - 1);
    return time * time * (3 - 2 * time);
}

static bool plan_morph_end(const rendering *self, const nf_render_options *options, double share,
                           nf_view *view, nf_error *error)
{
    nf_field *shape = nf_morph_at(self->morph, share, &self->host, error);
    bool planned = shape && nf_render_plan(shape, options, view, error);
    nf_field_free(shape);
    return planned;
}

bool render_plan_morph(rendering *self, const nf_render_options *options, nf_error *error)
{
    const nf_field *from = self->shown, *to = self->other;
    const nf_picture_info *picture = &self->view.picture;
    double ratio = longest_side(nf_field_bounds(from)) / longest_side(nf_field_bounds(to));
    nf_morph_options morph = {
        .resolution = (int)fmin(fmax(fmax(picture->width, picture->height), LEAST_MORPH_CELLS),
                                MOST_MORPH_CELLS),
        .in_place = nf_field_is_formula(from) && nf_field_is_formula(to) &&
                    fmax(ratio, 1 / ratio) <= MOST_SIZE_RATIO,
        .has_bounds = options->has_bounds,
        .bounds = self->view.bounds,
        .color = options->paint.fill,
        .host = self->host};
    self->morph = nf_morph_create(from, to, &morph, error);
    nf_view last;
    if (!self->morph || !plan_morph_end(self, options, 0, &self->view, error) ||
        !plan_morph_end(self, options, 1, &last, error))
        return false;
    if (longest_side(last.bounds) > longest_side(self->view.bounds))
        self->view = last;
    return true;
}

nf_field *render_morph_shape(const rendering *self, nf_error *error)
{
    return nf_morph_at(self->morph, morph_share(self), &self->host, error);
}
