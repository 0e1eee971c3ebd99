#include "render_options.h"

#include "options.h"
#include "text.h"
#include "values.h"

#include <ctype.h>
#include <string.h>

static bool read_size(request *asked, argument given)
{
    double sides[2] = {0, 0};
    int count = scan_numbers(given.text, sides, 2);
    if (count == 0)
        return refuse_value(given, "a width and a height in pixels (800x600), or a width (800)");
    for (int i = 0; i < 2; i++) {
        if (i < count && !is_whole(sides[i], 1, NF_MAX_PICTURE_SIDE))
            return REFUSE("--size needs whole numbers from 1 to %d, not '%s'", NF_MAX_PICTURE_SIDE,
                          given.text);
        asked->render.size[i] = (int)sides[i];
    }
    return true;
}

static bool read_style(request *asked, argument given)
{
    static const nf_style styles[] = {NF_STYLE_SHADED, NF_STYLE_DEBUG,  NF_STYLE_MASK,
                                      NF_STYLE_DEPTH,  NF_STYLE_NORMAL, NF_STYLE_STEPS,
                                      NF_STYLE_TILES,  NF_STYLE_GLOBAL};
    int index;
    if (!read_choice(given, &index))
        return false;
    asked->render.style = styles[index];
    asked->picture.has_style = true;
    return true;
}

static bool read_slice(request *asked, argument given)
{
    char axis = (char)tolower((unsigned char)given.text[0]);
    const char *rest = given.text + (axis != '\0');
    rest += strspn(rest, " ");
    asked->picture.slice.axis = axis;
    asked->picture.slice.has_place = *rest == '=';
    return (axis >= 'x' && axis <= 'z' &&
            (*rest == '\0' ||
             (*rest == '=' && scan_numbers(rest + 1, &asked->picture.slice.place, 1)))) ||
           refuse_value(given, "a plane such as z=0, or x, y or z for the middle");
}

const option picture_options[] = {
    {"--output", "-o", "OUT",
     "A .png picture, a .gif or .apng animation, or the\n"
     "depths of a 3D picture as a float .npy",
     read_output, 0},
    {"--size", NULL, "W[xH]", "In pixels (512 on the longer side; in 3D, 800x600)", read_size, 0},
    {"--bounds", NULL, "BOX", "The box to show, as for bake (all of INPUT)", read_bounds, 0},
    {"--style", NULL, "shaded|debug|mask|depth|normal|steps|tiles|global",
     "shaded, the default: with effects, or lit in 3D.\n"
     "debug: blue outside, green inside, a red line on the\n"
     "surface, and bands. mask: white on black. depth,\n"
     "normal, steps: what each ray found in 3D. tiles, global:\n"
     "a world's instances per shadow tile, and its global field",
     read_style, 0},
    {"--slice", NULL, "AXIS[=AT]", "Show a plane of a 3D shape, such as z=0, in the debug\nstyle",
     read_slice, 0},
    {0},
};

static bool read_color(argument given, nf_color *color)
{
    return nf_color_from_text(given.text, color) ||
           refuse_value(given,
                        "a colour as RRGGBB or RRGGBBAA (ff8800), a basic name (white), or none");
}

static bool read_effect(argument given, double *size)
{
    *size = NF_EFFECT_AUTO;
    if (!given.text ||
        (scan_numbers(given.text, size, 1) && *size >= 0 && *size <= NF_MAX_PICTURE_SIDE))
        return true;
    return refuse_value(given, "a size in pixels, such as 4");
}

/// To say anything about an effect is to ask for it.
static bool switch_on(double *size)
{
    *size = *size == 0 ? NF_EFFECT_AUTO : *size;
    return true;
}

static bool read_fill(request *asked, argument given)
{
    asked->render.paint.overrides_color = true;
    return read_color(given, &asked->render.paint.fill);
}

static bool read_background(request *asked, argument given)
{
    asked->render.shot.no_sky = true;
    return read_color(given, &asked->render.paint.background);
}

static bool read_outline(request *asked, argument given)
{
    return read_effect(given, &asked->render.paint.outline);
}

static bool read_outline_color(request *asked, argument given)
{
    nf_paint *paint = &asked->render.paint;
    return read_color(given, &paint->outline_color) && switch_on(&paint->outline);
}

static bool read_glow(request *asked, argument given)
{
    return read_effect(given, &asked->render.paint.glow);
}

static bool read_glow_color(request *asked, argument given)
{
    nf_paint *paint = &asked->render.paint;
    return read_color(given, &paint->glow_color) && switch_on(&paint->glow);
}

static bool read_shadow(request *asked, argument given)
{
    return read_effect(given, &asked->render.paint.shadow);
}

static bool read_shadow_color(request *asked, argument given)
{
    nf_paint *paint = &asked->render.paint;
    return read_color(given, &paint->shadow_color) && switch_on(&paint->shadow);
}

static bool read_shadow_offset(request *asked, argument given)
{
    nf_paint *paint = &asked->render.paint;
    paint->has_shadow_offset = true;
    return scan_numbers(given.text, paint->shadow_offset, 2) == 2
               ? switch_on(&paint->shadow)
               : refuse_value(given, "pixels to the right and down, such as 6,8");
}

const option paint_options[] = {
    {"--fill", NULL, "COLOR",
     "RRGGBB, RRGGBBAA, a basic name or none (a formula's\nown, else f5f2eb, or clay in 3D)",
     read_fill, 0},
    {"--background", NULL, "COLOR", "none leaves it transparent (262d40; in 3D, the sky)",
     read_background, 0},
    {"--outline", NULL, "[PX]", "A border this wide (1/80 of the picture)", read_outline, 0},
    {"--outline-color", NULL, "COLOR", "(ff7a33)", read_outline_color, 0},
    {"--glow", NULL, "[PX]", "Light that reaches this far (1/12 of the picture)", read_glow, 0},
    {"--glow-color", NULL, "COLOR", "(3db5ff)", read_glow_color, 0},
    {"--shadow", NULL, "[PX]", "A shadow this soft (1/28 of the picture)", read_shadow, 0},
    {"--shadow-offset", NULL, "X,Y", "Pixels right and down (half its softness)",
     read_shadow_offset, 0},
    {"--shadow-color", NULL, "COLOR", "(000000d9)", read_shadow_color, 0},
    {0},
};

static bool read_morph(request *asked, argument given)
{
    return read_path(given, &asked->picture.morph);
}

bool read_frames(request *asked, argument given)
{
    return read_whole(given, 1, NF_MAX_FRAMES, &asked->timing.frames);
}

bool read_rate(request *asked, argument given)
{
    return read_positive(given, "frames a second, such as 25", &asked->timing.rate);
}

const option animation_options[] = {
    {"--morph", NULL, "OTHER",
     "Turn INPUT into OTHER: a file, or a formula such as\n"
     "'sd_heart(p)'. One frame shows the half-way shape",
     read_morph, 0},
    {"--bounce", NULL, NULL, "Morph there and back, so that it loops", NULL,
     offsetof(request, picture.bounce)},
    {"--turntable", NULL, NULL, "Circle a 3D shape once (if nothing else moves)", NULL,
     offsetof(request, picture.turntable)},
    {"--moving-sun", NULL, NULL, "Carry the sun once around the sky", NULL,
     offsetof(request, picture.moving_sun)},
    {"--frames", NULL, "N",
     "A .png is written for each: OUT-000.png and on, or as\n"
     "a %04d in OUT says (1; 50 for a moving .gif or .apng)",
     read_frames, 0},
    {"--fps", NULL, "RATE", "Frames a second, of playback and of iTime (25)", read_rate, 0},
    {0},
};
