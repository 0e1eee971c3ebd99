// Checking what a caller asks for, and handing it to the renderer for the field's dimension.
#include "base/error.h"
#include "base/parallel.h"
#include "field/grid.h"
#include "render/flat.h"
#include "render/level.h"
#include "render/picture.h"
#include "render/shot.h"

#include <nearfield/formula.h>

/// The most moments after the first at which a moving formula is looked at.
enum { MOST_MOMENTS = 24 };

static nf_color opaque(uint32_t hex)
{
    return (nf_color){(float)(hex >> 16) / 255, (float)(hex >> 8 & 0xFF) / 255,
                      (float)(hex & 0xFF) / 255, 1};
}

nf_render_options nf_render_defaults(void)
{
    return (nf_render_options){.paint = {.fill = opaque(0xF5F2EB),
                                         .outline_color = opaque(0xFF7A33),
                                         .glow_color = opaque(0x3DB5FF),
                                         .shadow_color = {0, 0, 0, 0.85f},
                                         .background = opaque(0x262D40)},
                               .shot = {.shadow_reach = NF_EFFECT_AUTO,
                                        .occlusion_reach = NF_EFFECT_AUTO,
                                        .sun_size = NF_EFFECT_AUTO}};
}

static bool is_color(nf_color color)
{
    float parts[] = {color.red, color.green, color.blue, color.alpha};
    for (int i = 0; i < 4; i++)
        if (!(parts[i] >= 0 && parts[i] <= 1))
            return false;
    return true;
}

static bool is_effect(double size, bool may_be_automatic)
{
    return (may_be_automatic && size == NF_EFFECT_AUTO) ||
           (size >= 0 && size <= NF_MAX_PICTURE_SIDE);
}

static bool check_style(const nf_field *field, nf_style style, nf_error *error)
{
    if ((unsigned)style > NF_STYLE_GLOBAL)
        return NF_FAIL(
            error, NF_ERROR_ARGUMENT,
            "the style must be shaded, debug, mask, depth, normal, steps, tiles or global");
    if (style >= NF_STYLE_TILES && !nf_field_world(field))
        return NF_FAIL(error, NF_ERROR_ARGUMENT,
                       "the tiles and global styles show a world; pack a level to make one");
    if (field->dimension == 3 && style == NF_STYLE_DEBUG)
        return NF_FAIL(error, NF_ERROR_ARGUMENT,
                       "the debug style shows a plane, and this is a 3D shape; take a slice of it");
    return field->dimension == 3 || style < NF_STYLE_DEPTH ||
           NF_FAIL(error, NF_ERROR_ARGUMENT,
                   "the depth, normal and steps styles are for 3D, and this shape is 2D");
}

static bool check_paint(const nf_paint *paint, bool may_be_automatic, nf_error *error)
{
    if (!is_color(paint->fill) || !is_color(paint->outline_color) || !is_color(paint->glow_color) ||
        !is_color(paint->shadow_color) || !is_color(paint->background))
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "each part of a colour must be from 0 to 1");
    if (!is_effect(paint->outline, may_be_automatic) || !is_effect(paint->glow, may_be_automatic) ||
        !is_effect(paint->shadow, may_be_automatic) ||
        !is_effect(fabs(paint->shadow_offset[0]), false) ||
        !is_effect(fabs(paint->shadow_offset[1]), false))
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "an effect's size must be from 0 to %d pixels",
                       NF_MAX_PICTURE_SIDE);
    return true;
}

bool nf_check_flat_field(const nf_field *field, nf_error *error)
{
    if (!field)
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "the field must not be NULL");
    return field->dimension == 2 ||
           NF_FAIL(error, NF_ERROR_INPUT,
                   "this is a 3D shape, and only 2D ones can be morphed; in a formula, op_morph "
                   "blends 3D ones");
}

bool nf_check_flat_box(const nf_box *box, nf_error *error)
{
    if (nf_box_dimension(box) != 2)
        return NF_FAIL(error, NF_ERROR_ARGUMENT,
                       "the bounds are 3D and the shape is 2D; give MINX,MINY,MAXX,MAXY");
    return nf_grid_check_bounds(box, error);
}

static bool check_box(const nf_field *field, const nf_box *box, nf_error *error)
{
    if (field->dimension == 2)
        return nf_check_flat_box(box, error);
    if (nf_box_dimension(box) == 2)
        return NF_FAIL(error, NF_ERROR_ARGUMENT,
                       "the bounds are 2D and the shape is 3D; give MINX,MINY,MINZ,MAXX,MAXY,MAXZ");
    return nf_grid_check_bounds(box, error);
}

static bool check_view(const nf_field *field, const nf_view *view, nf_error *error)
{
    if (!field || !view)
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "the field and the view must not be NULL");
    if (!nf_picture_check(&view->picture, error) || !check_box(field, &view->bounds, error) ||
        !check_style(field, view->style, error) ||
        !check_paint(&view->paint, field->dimension == 3, error))
        return false;
    if (field->dimension == 3)
        return nf_check_shot(&view->shot, error);
    return nf_view_pixel(view) >= 1 / NF_MAX_COORDINATE ||
           NF_FAIL(error, NF_ERROR_ARGUMENT, "pixels of %g are too small; show a larger box",
                   nf_view_pixel(view));
}

static bool check_options(const nf_field *field, const nf_render_options *asked, nf_error *error)
{
    if (!field)
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "the field must not be NULL");
    nf_picture_info picture = {asked->size[0] ? asked->size[0] : 1,
                               asked->size[1] ? asked->size[1] : 1, 1};
    return nf_picture_check(&picture, error) &&
           (!asked->has_bounds || check_box(field, &asked->bounds, error)) &&
           check_style(field, asked->style, error) && check_paint(&asked->paint, true, error) &&
           (field->dimension == 2 || nf_check_shot_options(&asked->shot, error));
}

/// The times at which a formula is looked at, evenly spaced. A still field has one, and no formula.
typedef struct moments {
    nf_field *formula;
    double start, end;
    int count;
} moments;

static bool go_to_moment(const moments *when, int index, const nf_render_options *asked,
                         nf_error *error)
{
    if (!when->formula)
        return true;
    nf_formula_set_time(when->formula,
                        when->start + (when->end - when->start) * index / (when->count - 1));
    return asked->has_bounds || nf_formula_find_bounds(when->formula, &asked->host, error);
}

static bool plan_flat(const nf_field *field, const moments *when, nf_render_options asked,
                      nf_view *view, nf_error *error)
{
    if (when->formula && !asked.has_bounds) {
        nf_box all = NF_EMPTY_BOX;
        for (int i = 0; i < when->count; i++) {
            if (!go_to_moment(when, i, &asked, error) || !nf_plan_flat(field, &asked, view, error))
                return false;
            nf_box_merge(&all, &view->bounds);
        }
        asked.has_bounds = true;
        asked.bounds = all;
    }
    return nf_plan_flat(field, &asked, view, error);
}

static bool plan_solid(const nf_field *field, const moments *when, nf_render_options asked,
                       nf_view *view, nf_error *error)
{
    nf_arena store = {.allocator = asked.host.allocator, .error = error};
    nf_subject subject;
    bool done = nf_subject_start(&subject, when->count, &store);
    for (int i = 0; done && i < when->count; i++)
        done =
            go_to_moment(when, i, &asked, error) && nf_subject_add(&subject, field, &asked, &store);
    done = done && nf_plan_shot(field, &subject, &asked, view, &store) &&
           nf_plan_level(field, &asked.shot, &view->shot, error);
    nf_arena_clear(&store);
    return done;
}

static bool plan(const nf_field *field, const moments *when, const nf_render_options *options,
                 nf_view *view, nf_error *error)
{
    nf_render_options asked = options ? *options : nf_render_defaults();
    return check_options(field, &asked, error) &&
           (field->dimension == 2 ? plan_flat : plan_solid)(field, when, asked, view, error) &&
           check_view(field, view, error);
}

bool nf_render_plan(const nf_field *field, const nf_render_options *options, nf_view *view,
                    nf_error *error)
{
    return plan(field, &(moments){.count = 1}, options, view, error);
}

bool nf_render_plan_motion(nf_field *field, const nf_render_options *options, double start,
                           double end, int frames, nf_view *view, nf_error *error)
{
    if (frames < 2 || !nf_formula_is_animated(field))
        return nf_render_plan(field, options, view, error);
    moments when = {field, start, end, nf_min_int(frames, MOST_MOMENTS + 1)};
    return plan(field, &when, options, view, error);
}

static bool draw_solid(const nf_field *field, const nf_view *view, uint8_t *pixels, float *depths,
                       const nf_host *host, nf_error *error)
{
    const nf_world *world = nf_field_world(field);
    return world ? nf_draw_level(world, view, pixels, depths, host, error)
                 : nf_draw_marched(field, view, pixels, depths, host, error);
}

bool nf_render(const nf_field *field, const nf_view *view, uint8_t *pixels, const nf_host *host,
               nf_error *error)
{
    if (!pixels)
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "the pixels must not be NULL");
    if (!check_view(field, view, error))
        return false;
    host = nf_host_or_default(host);
    return field->dimension == 2 ? nf_draw_flat(field, view, pixels, host, error)
                                 : draw_solid(field, view, pixels, NULL, host, error);
}

bool nf_render_depth(const nf_field *field, const nf_view *view, float *depths, const nf_host *host,
                     nf_error *error)
{
    if (!depths)
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "the depths must not be NULL");
    if (field && field->dimension == 2)
        return NF_FAIL(error, NF_ERROR_ARGUMENT,
                       "this shape is 2D, so it has no depth; for its distances, bake it");
    return check_view(field, view, error) &&
           draw_solid(field, view, NULL, depths, nf_host_or_default(host), error);
}
