// Choosing the picture's size, the box that it shows and the sizes of the effects.
#include "base/error.h"
#include "render/flat.h"
#include "render/texture.h"

#include <nearfield/formula.h>

enum { DEFAULT_SIDE = 512, SIDE_PROBES = 256 };

/// Automatic sizes, as shares of the picture's longer side.
#define OUTLINE_SHARE (1.0 / 80)
#define GLOW_SHARE (1.0 / 12)
#define SHADOW_SHARE (1.0 / 28)

/// Room around a formula, whose box is tight, as a share of its longer side.
#define MARGIN_SHARE 0.1

static void choose_size(const int asked[2], const nf_box *box, nf_picture_info *picture)
{
    double aspect = nf_box_side(box, 0) / nf_box_side(box, 1);
    double width = asked[0], height = asked[1];
    if (width == 0 && height == 0)
        *(aspect >= 1 ? &width : &height) = DEFAULT_SIDE;
    width = width > 0 ? width : round(height * aspect);
    height = height > 0 ? height : round(width / aspect);
    picture->width = (int)nf_clamp(width, 1, NF_MAX_PICTURE_SIDE);
    picture->height = (int)nf_clamp(height, 1, NF_MAX_PICTURE_SIDE);
}

/// Centres `box` in the picture, at least `margin` pixels from its sides.
static void frame(nf_view *view, const nf_box *box, double margin)
{
    double size[2] = {view->picture.width, view->picture.height}, pixel = 0;
    for (int axis = 0; axis < 2; axis++) {
        double room = nf_max(size[axis] - 2 * margin, size[axis] / 4);
        pixel = nf_max(pixel, nf_box_side(box, axis) / room);
    }
    view->bounds = *box;
    for (int axis = 0; axis < 2; axis++) {
        double growth = (size[axis] * pixel - nf_box_side(box, axis)) / 2;
        view->bounds.min[axis] -= growth;
        view->bounds.max[axis] += growth;
    }
}

/// Settles an effect's size, within the `room` that is left for it.
static double fit_effect(nf_view *view, double asked, double automatic, double room, double reach)
{
    if (asked == NF_EFFECT_AUTO)
        return nf_min(nf_max(automatic, 1), room);
    if (asked > room)
        view->narrowed_to = reach;
    return nf_min(asked, room);
}

static void choose_effects(const nf_field *field, const nf_paint *asked, nf_view *view)
{
    double side = nf_max_int(view->picture.width, view->picture.height);
    double reach = nf_stored_reach(field) / nf_view_pixel(view);
    nf_paint *paint = &view->paint;
    *paint = *asked;
    // The outline leaves room for the soft effects beyond it.
    bool shares = asked->glow != 0 || asked->shadow != 0;
    paint->outline = fit_effect(view, asked->outline, nf_min(side * OUTLINE_SHARE, reach / 3),
                                reach * (shares ? 0.75 : 1), reach);
    double room = reach - paint->outline;
    paint->glow = fit_effect(view, asked->glow, side * GLOW_SHARE, room, reach);
    paint->shadow = fit_effect(view, asked->shadow, side * SHADOW_SHARE, 2 * room, reach);
    double softness = asked->shadow == NF_EFFECT_AUTO ? side * SHADOW_SHARE : asked->shadow;
    if (!asked->has_shadow_offset)
        paint->shadow_offset[0] = paint->shadow_offset[1] = softness / 2;
}

/// How far the effects reach from the shape, in pixels.
static double effects_reach(const nf_paint *paint)
{
    double offset = nf_max(fabs(paint->shadow_offset[0]), fabs(paint->shadow_offset[1]));
    return paint->outline + nf_max(paint->glow, paint->shadow > 0 ? offset + paint->shadow / 2 : 0);
}

/// The least distance on the sides of a box.
static bool measure_clearance(const nf_field *field, const nf_box *box, const nf_host *host,
                              double *clearance, nf_error *error)
{
    double points[4 * SIDE_PROBES][2];
    float distances[4 * SIDE_PROBES];
    for (int i = 0; i < 4 * SIDE_PROBES; i++) {
        int along = i % 2, across = 1 - along, probe = i / 4;
        points[i][along] = box->min[along] + nf_box_side(box, along) * (probe + 0.5) / SIDE_PROBES;
        points[i][across] = i & 2 ? box->max[across] : box->min[across];
    }
    nf_host quiet = *host;
    quiet.progress = NULL;
    nf_points probes = {points, sizeof points / sizeof *points, NF_DOUBLE};
    if (!nf_sample(field, probes, distances, NULL, &quiet, error))
        return false;
    *clearance = INFINITY;
    for (size_t i = 0; i < probes.count; i++)
        *clearance = nf_min(distances[i], *clearance);
    return true;
}

nf_box nf_natural_box(const nf_field *field)
{
    double share = nf_field_is_formula(field) ? MARGIN_SHARE : 0;
    return nf_box_grown(field->bounds, 2, share * nf_box_longest_side(&field->bounds));
}

bool nf_plan_flat(const nf_field *field, const nf_render_options *options, nf_view *view,
                  nf_error *error)
{
    nf_box box = options->has_bounds ? options->bounds : nf_natural_box(field);
    bool is_shaded = options->style == NF_STYLE_SHADED;
    *view = (nf_view){.style = options->style};
    view->picture.channels = options->style == NF_STYLE_MASK                    ? 1
                             : is_shaded && options->paint.background.alpha < 1 ? 4
                                                                                : 3;
    choose_size(options->size, &box, &view->picture);
    frame(view, &box, 0);
    if (!is_shaded)
        return true;
    choose_effects(field, &options->paint, view);
    double reach = effects_reach(&view->paint), clearance;
    // A texture knows too little of what is beyond it, and is shown as a shader would see it.
    if (options->has_bounds || reach == 0 || nf_is_texture(field))
        return true;
    if (!measure_clearance(field, &box, &options->host, &clearance, error))
        return false;
    clearance = nf_clamp(clearance, 0, nf_min(nf_box_side(&box, 0), nf_box_side(&box, 1)) / 2);
    if (clearance < reach * nf_view_pixel(view)) {
        nf_box shape = nf_box_grown(box, 2, -clearance);
        frame(view, &shape, reach + 1);
    }
    return true;
}
