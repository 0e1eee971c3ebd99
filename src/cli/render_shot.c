// The options of a 3D picture.
#include "engine.h"
#include "render_options.h"
#include "values.h"

static nf_shot_options *shot_of(request *asked, argument given)
{
    asked->solid_option = given.option->name;
    return &asked->render.shot;
}

static bool read_vector(argument given, double vector[3], bool *is_given)
{
    *is_given = true;
    return scan_numbers(given.text, vector, 3) == 3 ||
           refuse_value(given, "X,Y,Z, such as 2,1.5,-3");
}

static bool read_eye(request *asked, argument given)
{
    nf_shot_options *shot = shot_of(asked, given);
    return read_vector(given, shot->camera.eye, &shot->has_eye);
}

static bool read_look(request *asked, argument given)
{
    nf_shot_options *shot = shot_of(asked, given);
    return read_vector(given, shot->camera.look, &shot->has_look);
}

static bool read_sun(request *asked, argument given)
{
    nf_shot_options *shot = shot_of(asked, given);
    return read_vector(given, shot->sun, &shot->has_sun);
}

static bool read_fov(request *asked, argument given)
{
    return read_positive(given, "degrees, such as 45", &shot_of(asked, given)->camera.fov);
}

static bool read_samples(request *asked, argument given)
{
    return read_whole(given, 1, NF_MAX_SAMPLES, &asked->render.shot.samples);
}

static bool read_far(request *asked, argument given)
{
    return read_positive(given, "a distance above 0", &shot_of(asked, given)->depth_limit);
}

static bool read_stride(request *asked, argument given)
{
    return read_positive(given, "a factor above 0, such as 0.5", &shot_of(asked, given)->stride);
}

static bool read_reach(argument given, double *reach)
{
    return (scan_numbers(given.text, reach, 1) && *reach >= 0) ||
           refuse_value(given, "a distance, or 0 for none");
}

static bool read_shadow_reach(request *asked, argument given)
{
    return read_reach(given, &shot_of(asked, given)->shadow_reach);
}

static bool read_occlusion(request *asked, argument given)
{
    return read_reach(given, &shot_of(asked, given)->occlusion_reach);
}

static bool read_floor(request *asked, argument given)
{
    nf_shot_options *shot = shot_of(asked, given);
    shot->has_floor_level = true;
    return scan_numbers(given.text, &shot->floor_level, 1) ||
           refuse_value(given, "a height, such as 0");
}

static bool read_sun_size(request *asked, argument given)
{
    double *size = &shot_of(asked, given)->sun_size;
    return (scan_numbers(given.text, size, 1) && *size >= 0 && *size <= NF_MAX_SUN_SIZE) ||
           refuse_value(given, "degrees from 0 to 25");
}

const option shot_options[] = {
    {"--eye", NULL, "X,Y,Z", "Where the camera is (so that it frames the shape)", read_eye, 0},
    {"--look", NULL, "X,Y,Z", "What it looks at (the middle of the shape)", read_look, 0},
    {"--fov", NULL, "DEGREES", "The field of view from top to bottom (30)", read_fov, 0},
    {"--source-up", NULL, "y|z", "INPUT's up axis (what the file states, else y)", read_up, 0},
    {"--sun", NULL, "X,Y,Z", "The direction to it (above, left of the camera)", read_sun, 0},
    {"--sun-size", NULL, "DEGREES", "For a world: how soft shadows are, or 0 for hard (2)",
     read_sun_size, 0},
    {"--samples", NULL, "N", "Rays for every pixel (1, and 8 at edges)", read_samples, 0},
    {"--shadow-reach", NULL, "DISTANCE", "How far shadows are cast, or 0 (the shape's size)",
     read_shadow_reach, 0},
    {"--occlusion", NULL, "DISTANCE", "The size of hollows that darken, or 0 (1/13 of it)",
     read_occlusion, 0},
    {"--floor", NULL, "HEIGHT", "Where the shadow falls (the shape's lowest point)", read_floor, 0},
    {"--no-floor", NULL, NULL, "Cast no shadow below the shape", NULL,
     offsetof(request, render.shot.no_floor)},
    {"--far", NULL, "DISTANCE", "Where rays end (well behind the shape)", read_far, 0},
    {"--stride", NULL, "FACTOR",
     "Rays step this times the field's value; lower it if\n"
     "there are holes (measured from the field)",
     read_stride, 0},
    {0},
};
