// nearfield render: a field to a picture or an animation.
#include "asset.h"
#include "atlas.h"
#include "formula.h"
#include "image.h"
#include "options.h"
#include "render_options.h"
#include "rendering.h"
#include "report.h"
#include "system.h"

static bool has_effects(const request *asked)
{
    const nf_paint *paint = &asked->render.paint;
    return paint->outline != 0 || paint->glow != 0 || paint->shadow != 0;
}

static bool check_usage(const request *asked)
{
    if (!require_path(&render_command, asked->input, "an INPUT") ||
        !require_path(&render_command, asked->output, "an output"))
        return false;
    if (asked->render.style != NF_STYLE_SHADED && has_effects(asked))
        return REFUSE("--outline, --glow and --shadow are for the shaded style; leave out --style");
    if (render_writes_depths(asked) &&
        (asked->timing.frames > 1 ||
         (asked->picture.has_style && asked->render.style != NF_STYLE_DEPTH)))
        return REFUSE(
            "a .npy holds the depths of one picture; for other styles or frames, write a .png");
    if ((asked->picture.turntable || asked->picture.moving_sun) && asked->timing.frames == 0 &&
        !nf_is_animation_path(asked->output))
        return REFUSE(
            "--turntable and --moving-sun need frames; write a .gif or .apng, or add --frames");
    return !asked->picture.bounce || asked->picture.morph ||
           REFUSE("--bounce is for a morph; add --morph OTHER");
}

static nf_timing choose_timing(const request *asked, bool moves)
{
    nf_timing timing = asked->timing;
    if (timing.frames == 0)
        timing.frames = moves && nf_is_animation_path(asked->output) ? NF_DEFAULT_FRAMES : 1;
    if (timing.rate == 0)
        timing.rate = NF_DEFAULT_FRAME_RATE;
    return timing;
}

static bool plan(rendering *self, nf_error *error)
{
    const request *asked = self->work.asked;
    nf_render_options options = asked->render;
    options.has_bounds = asked->bake.has_bounds;
    options.bounds = self->bounds;
    options.shot.will_turn = self->turns;
    options.host = self->host;
    if (asked->font.string)
        nf_string_render_options(self->shown, &options);
    if (self->slice && !asked->picture.has_style && !has_effects(asked))
        options.style = NF_STYLE_DEBUG;
    if (self->other)
        return nf_render_plan(self->shown, &options, &self->view, error) &&
               render_plan_morph(self, &options, error);
    int frames = self->timing.frames;
    return nf_render_plan_motion(self->shown, &options, render_time(self, 0),
                                 render_time(self, frames - 1), frames, &self->view, error);
}

/// With nothing else to show, the frames of a 3D shape circle it.
static void choose_motion(rendering *self)
{
    const request *asked = self->work.asked;
    bool is_solid = nf_field_dimension(self->shown) == 3;
    self->timing =
        choose_timing(asked, self->other || is_solid || nf_field_is_formula(self->work.field));
    bool moves = asked->picture.moving_sun || nf_formula_is_animated(self->work.field);
    self->turns = is_solid && self->timing.frames > 1 && (asked->picture.turntable || !moves);
}

static exit_status render(rendering *self)
{
    job *work = &self->work;
    const request *asked = work->asked;
    nf_error error;
    self->reporting = self->host = job_begin(work, "Rendering");
    self->host.progress = NULL;
    double start = nf_system_seconds();
    bool done = plan(self, &error);
    work->seconds.compute = nf_system_seconds() - start;
    done = done && render_write(self, &error);
    work->seconds.write = nf_system_seconds() - start - work->seconds.compute;
    job_end(work);
    if (!done) {
        bool other_is_3d = self->other && nf_field_dimension(self->shown) == 2 &&
                           nf_field_dimension(self->other) == 3;
        return other_is_3d ? complain_of_data(asked->picture.morph, &error)
                           : complain_of_job(asked, &error);
    }

    if (self->view.narrowed_to > 0 && !asked->quiet)
        COMPLAIN("warning: %s holds distances only %.3g pixels from its edge at this size, so the "
                 "effects are narrower than asked; bake it with a larger --range",
                 asked->input, self->view.narrowed_to);
    if (job_wants_summary(work))
        render_print_summary(self);
    return asked->json ? report_print(work, &render_command, render_describe(self)) : STATUS_DONE;
}

static exit_status run(const request *asked)
{
    if (!check_usage(asked))
        return STATUS_USAGE;
    rendering self = {.work = {.asked = asked}, .timing = choose_timing(asked, true)};
    nf_error error;
    if (!require_frames_spare(asked, asked->input, "the input") ||
        (asked->picture.morph &&
         !require_frames_spare(asked, asked->picture.morph, "the morph's input")))
        return STATUS_USAGE;
    if (!(render_writes_depths(asked)
              ? nf_check_samples_output(asked->output, &error)
              : nf_check_picture_output(asked->output, self.timing, &error)))
        return complain_of(&error);

    exit_status status = render_load(&self);
    if (status == STATUS_DONE) {
        choose_motion(&self);
        status = render(&self);
    }
    nf_morph_free(self.morph);
    nf_field_free(self.other);
    nf_field_free(self.slice);
    job_free(&self.work);
    return status;
}

static const option_group groups[] = {
    {"Picture", picture_options}, {"3D", shot_options},         {"Paint", paint_options},
    {"Text", string_options},     {"Font", font_options},       {"Animation", animation_options},
    {"Input", input_options},     {"Meshes", asset_options},    {"Formula", formula_options},
    {"Images", image_options},    {"General", general_options}, {0},
};

const command render_command = {
    .name = "render",
    .summary = "Draw a picture or an animation of a 2D or 3D shape",
    .usage = "INPUT -o OUT",
    .description =
        "Ray-marches a mesh, a baked volume or a 3D formula under sun and sky. Draws an\n"
        "image, an SVG, a texture or a 2D formula from its distances, so it is sharp at\n"
        "any size. Defaults are in parentheses.\n",
    .examples = "  nearfield render examples/still_life.glsl -o still.png\n"
                "  nearfield render examples/knot.obj -o cut.png --slice z=0\n"
                "  nearfield render examples/fox.svg -o fox.png --outline --shadow\n"
                "  nearfield render -e 'sd_heart(p)' -o bands.png --style debug --size 800x600\n"
                "  nearfield render -e 'sd_heart(p)' -o morph.gif --morph 'sd_star5(p)' --bounce\n",
    .groups = groups,
    .run = run,
};
