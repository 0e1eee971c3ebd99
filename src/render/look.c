#include "render/look.h"

#include "base/vector.h"
#include "render/picture.h"
#include "render/shot.h"

#include <string.h>

/// Stands for no end, and leaves room for the products in nf_clip_to_slab.
#define ENDLESS 1e24f

static nf_showing showing_of(nf_style style)
{
    switch (style) {
    case NF_STYLE_SHADED:
        return NF_SHOW_LIGHT;
    case NF_STYLE_NORMAL:
        return NF_SHOW_NORMAL;
    case NF_STYLE_DEPTH:
        return NF_SHOW_DEPTH;
    case NF_STYLE_STEPS:
    case NF_STYLE_TILES:
        return NF_SHOW_STEPS;
    default:
        return NF_SHOW_MASK;
    }
}

static void place(nf_look *look, const nf_view *view, nf_point origin)
{
    const nf_shot *shot = &view->shot;
    nf_lens lens = nf_lens_of(view);
    for (int axis = 0; axis < 3; axis++) {
        double from = origin.at[axis];
        look->eye[axis] = (float)(shot->camera.eye[axis] - from);
        look->forward[axis] = (float)lens.forward.at[axis];
        look->right[axis] = (float)lens.right.at[axis];
        look->upward[axis] = (float)lens.up.at[axis];
        look->sun[axis] = (float)shot->sun[axis];
        look->up[axis] = (float)shot->up[axis];
        look->low[axis] = shot->is_endless ? -ENDLESS : (float)(view->bounds.min[axis] - from);
        look->high[axis] = shot->is_endless ? ENDLESS : (float)(view->bounds.max[axis] - from);
    }
    nf_point eye = NF_POINT(shot->camera.eye);
    double distance = nf_point_distance(eye, nf_box_centre(&view->bounds));
    double radius = nf_box_radius(&view->bounds);
    look->front = (float)nf_max(distance - radius, 0);
    look->back = (float)(distance + (shot->is_endless ? 3 : 1) * radius);
    look->unknown = (float)(radius / 64 / shot->gain);
    if (shot->has_floor)
        look->drop = (float)(nf_dot(eye, NF_POINT(shot->up)) - shot->floor_level);
}

nf_look nf_look_of(const nf_view *view, bool wants_depths, nf_point origin)
{
    const nf_shot *shot = &view->shot;
    nf_color fill = view->paint.fill;
    nf_look look = {.showing = (int)(wants_depths ? NF_SHOW_DEPTH_BITS : showing_of(view->style)),
                    .fill = {fill.red, fill.green, fill.blue},
                    .has_fill = view->paint.overrides_color,
                    .has_sky = shot->has_sky,
                    .most_steps = shot->most_steps,
                    .haze_start = (float)shot->haze_start,
                    .depth_limit = (float)shot->depth_limit,
                    .tolerance = (float)shot->tolerance,
                    .stride = (float)shot->stride,
                    .gain = (float)shot->gain,
                    .band = (float)shot->band,
                    .normal_reach = (float)shot->normal_reach,
                    .shadow_reach = (float)shot->shadow_reach,
                    .occlusion_reach = (float)shot->occlusion_reach};
    memcpy(look.background, nf_light_of(view->paint.background).parts, sizeof look.background);
    place(&look, view, origin);
    return look;
}
