// Refusing a 3D picture that makes no sense.
#include "base/error.h"
#include "base/vector.h"
#include "render/shot.h"

#define WIDEST_FOV 179.0

static bool is_within(double value, double low, double high)
{
    return value >= low && value <= high;
}

static bool is_direction(const double vector[3])
{
    nf_point point = NF_POINT(vector);
    return nf_point_in_range(point) && nf_length(point) > 0;
}

static bool check_camera(const nf_camera *camera, bool has_eye, bool has_look, nf_error *error)
{
    nf_point eye = NF_POINT(camera->eye), look = NF_POINT(camera->look);
    if ((has_eye && !nf_point_in_range(eye)) || (has_look && !nf_point_in_range(look)))
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "the camera's coordinates must be within %g",
                       NF_MAX_COORDINATE);
    if (has_eye && has_look && nf_point_distance(eye, look) == 0)
        return NF_FAIL(error, NF_ERROR_ARGUMENT,
                       "the eye is at the point that it looks at; move one of them");
    return is_within(camera->fov, 0, WIDEST_FOV) ||
           NF_FAIL(error, NF_ERROR_ARGUMENT,
                   "the field of view must be above 0 and at most %g degrees", WIDEST_FOV);
}

static bool check_light(const double *sun, int samples, nf_error *error)
{
    if (sun && !is_direction(sun))
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "the sun needs a direction, such as -1,2,1");
    return (samples >= 0 && samples <= NF_MAX_SAMPLES) ||
           NF_FAIL(error, NF_ERROR_ARGUMENT, "a pixel takes 1 to %d samples, not %d",
                   NF_MAX_SAMPLES, samples);
}

static bool is_length(double length)
{
    return is_within(length, 0, 100 * NF_MAX_COORDINATE);
}

bool nf_check_shot_options(const nf_shot_options *options, nf_error *error)
{
    if (!check_camera(&options->camera, options->has_eye, options->has_look, error) ||
        !check_light(options->has_sun ? options->sun : NULL, options->samples, error))
        return false;
    if (options->has_floor_level && !is_length(fabs(options->floor_level)))
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "the floor must be within %g", NF_MAX_COORDINATE);
    return (is_length(options->depth_limit) && is_length(options->stride) &&
            (options->shadow_reach == NF_EFFECT_AUTO || is_length(options->shadow_reach)) &&
            (options->occlusion_reach == NF_EFFECT_AUTO || is_length(options->occlusion_reach))) ||
           NF_FAIL(error, NF_ERROR_ARGUMENT,
                   "the depth limit, the stride and the reaches must be from 0 to %g",
                   NF_MAX_COORDINATE);
}

bool nf_check_shot(const nf_shot *shot, nf_error *error)
{
    if (!check_camera(&shot->camera, true, true, error) ||
        !check_light(shot->sun, shot->samples, error))
        return false;
    const double positive[] = {
        shot->camera.fov, shot->samples, shot->depth_limit - shot->haze_start,
        shot->tolerance,  shot->stride,  shot->most_steps,
        shot->gain,       shot->band};
    bool is_sound = is_direction(shot->up) && is_length(shot->haze_start) &&
                    is_length(shot->normal_reach) && is_length(shot->shadow_reach) &&
                    is_length(shot->occlusion_reach) && is_length(fabs(shot->floor_level));
    for (size_t i = 0; i < sizeof positive / sizeof *positive; i++)
        is_sound = is_sound && positive[i] > 0 && isfinite(positive[i]);
    return is_sound || NF_FAIL(error, NF_ERROR_ARGUMENT,
                               "the view's shot is out of range; start from nf_render_plan");
}
