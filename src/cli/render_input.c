// Loading what nearfield render draws.
#include "formula.h"
#include "image.h"
#include "render_options.h"
#include "rendering.h"
#include "system.h"

static exit_status load_one(job *work)
{
    exit_status status = job_load(work);
    const nf_image_info *image = status == STATUS_DONE ? nf_field_image(work->field) : NULL;
    if (image && image_problem(image) && !work->asked->quiet)
        COMPLAIN("warning: %s: %s", work->asked->input, image_problem(image));
    return status;
}

exit_status load_morph(job *work, nf_field **field)
{
    const request *asked = work->asked;
    request second = *asked;
    second.expression = is_expression(asked->picture.morph) ? asked->picture.morph : NULL;
    second.input = asked->picture.morph;
    second.load.entry = NULL;
    second.load.asset = (nf_asset_options){0};
    second.font = (font_request){0};
    if (nf_is_font_path(second.input)) {
        second.font.string = asked->font.string;
        second.font.shaping = asked->font.shaping;
    }
    second.load.formula.setting_count = 0;
    second.bake.has_bounds = asked->bake.has_bounds && nf_field_is_formula(work->field);
    job other = {.asked = &second, .dimension = 2};
    exit_status status = load_one(&other);
    *field = other.field;
    nf_asset_free(other.asset);
    work->seconds.load += other.seconds.load;
    return status;
}

static bool has_solid_bounds(const request *asked)
{
    return asked->bake.has_bounds && asked->bake.bounds.max[2] > asked->bake.bounds.min[2];
}

/// The box to show is the slice's side of the one given, if that is 3D.
static exit_status take_slice(rendering *self)
{
    const request *asked = self->work.asked;
    nf_box box = has_solid_bounds(asked) ? asked->bake.bounds : nf_field_bounds(self->work.field);
    int axis = asked->picture.slice.axis ? asked->picture.slice.axis - 'x' : 2;
    double place = asked->picture.slice.has_place ? asked->picture.slice.place
                                                  : (box.min[axis] + box.max[axis]) / 2;
    int x = axis == 0 ? 2 : 0, y = axis == 1 ? 2 : 1;
    if (has_solid_bounds(asked))
        self->bounds = (nf_box){{box.min[x], box.min[y], 0}, {box.max[x], box.max[y], 0}};
    nf_error error;
    self->shown = self->slice = nf_field_slice(self->work.field, axis, place, NULL, &error);
    return self->slice ? STATUS_DONE : complain_of_job(asked, &error);
}

/// The name of an option that only a 3D picture takes, or NULL.
static const char *solid_option(const request *asked)
{
    return asked->picture.turntable    ? "--turntable"
           : asked->picture.moving_sun ? "--moving-sun"
                                       : asked->solid_option;
}

bool check_picture_dimension(const request *asked, const nf_field *shown)
{
    const nf_paint *paint = &asked->render.paint;
    if (nf_field_dimension(shown) == 2)
        return !solid_option(asked) ||
               REFUSE("%s: %s is for 3D pictures, and this one is 2D; leave it out", asked->input,
                      solid_option(asked));
    return (paint->outline == 0 && paint->glow == 0 && paint->shadow == 0) ||
           REFUSE("%s: --outline, --glow and --shadow are for 2D, and this is 3D; leave them out",
                  asked->input);
}

exit_status render_load(rendering *self)
{
    const request *asked = self->work.asked;
    bool wants_solid = solid_option(asked) || asked->picture.slice.axis ||
                       render_writes_depths(asked) || asked->render.style >= NF_STYLE_DEPTH ||
                       has_solid_bounds(asked);
    self->work.dimension = wants_solid ? 3 : 2;
    exit_status status = load_one(&self->work);
    if (status != STATUS_DONE)
        return status;
    nf_error error;
    if (!nf_field_set_space(self->work.field, asked->source_space, &error))
        return complain_of(&error);
    self->shown = self->work.field;
    self->bounds = asked->bake.bounds;
    bool is_sliced = asked->picture.slice.axis || (asked->render.style == NF_STYLE_DEBUG &&
                                                   nf_field_dimension(self->shown) == 3);
    if (is_sliced && (status = take_slice(self)) != STATUS_DONE)
        return status;
    if (!check_picture_dimension(asked, self->shown))
        return STATUS_USAGE;
    return asked->picture.morph ? load_morph(&self->work, &self->other) : STATUS_DONE;
}
