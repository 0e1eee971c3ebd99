// Choosing a 3D picture's camera, light and reaches from its subject.
#include "render/shot.h"

#include "base/vector.h"
#include "field/space.h"
#include "render/texture.h"

#include <nearfield/formula.h>
#include <string.h>

enum { DEFAULT_SIDE = 800, EDGE_SAMPLES = 8, STEPS = 256, MOST_STEPS = 4096, FEWEST_SCOUTS = 64 };

#define DEGREE (NF_PI / 180)
#define DEFAULT_FOV 30.0

/// Where the camera and the sun stand, in degrees: to the right of the front, and above level.
/// The sun's bearing is from the camera's.
#define CAMERA_BEARING 30.0
#define CAMERA_HEIGHT 24.0
#define SUN_BEARING (-62.0)
#define SUN_HEIGHT 48.0

/// The share of the picture's width or height that the subject fills.
#define FILLED 0.84

/// Room for a shell or for rounding around a field's own box, as a share of its radius.
#define BOX_MARGIN 0.02

bool nf_subject_start(nf_subject *subject, int moments, nf_arena *store)
{
    *subject = (nf_subject){.bounds = NF_EMPTY_BOX, .stride = INFINITY};
    subject->outline = nf_arena_take(store, (size_t)moments * NF_SCOUTS, sizeof(nf_point));
    return subject->outline != NULL;
}

static nf_box box_to_show(const nf_field *field, const nf_render_options *options)
{
    if (options->has_bounds)
        return options->bounds;
    nf_box box = field->bounds;
    double margin = nf_box_radius(&box) > 0 ? BOX_MARGIN * nf_box_radius(&box) : 1;
    return nf_box_grown(box, 3, margin);
}

/// Takes empty slabs off each side of a box.
static bool trim(const nf_field *field, nf_box *box, nf_arena *scratch)
{
    enum { SLABS = 32 };
    for (int side = 0; side < 6; side++) {
        int axis = side / 2;
        double thickness = nf_box_side(box, axis) / SLABS;
        for (int i = 1; i < SLABS / 2; i++) {
            nf_box slab = *box;
            double inner = side % 2 ? box->max[axis] - thickness : box->min[axis] + thickness;
            (side % 2 ? slab.min : slab.max)[axis] = inner;
            nf_interval values;
            if (!nf_field_bound(field, &slab, &values, scratch))
                return false;
            if (!(values.low > 0))
                break;
            (side % 2 ? box->max : box->min)[axis] = inner;
        }
    }
    return true;
}

bool nf_subject_add(nf_subject *subject, const nf_field *field, const nf_render_options *options,
                    nf_arena *store)
{
    nf_box box = box_to_show(field, options);
    nf_arena_mark mark = store->top;
    nf_scouting *found = nf_arena_take(store, 1, sizeof *found);
    if (!found || !nf_scout(field, &box, found, store))
        return false;
    bool is_endless = nf_formula_is_endless(field);
    bool uses_box = found->count < FEWEST_SCOUTS || options->has_bounds;
    nf_box tight = box; // Scouts get lost where a volume is clamped.
    if (uses_box && !options->has_bounds && !trim(field, &tight, store))
        return false;
    for (int i = 0; i < (uses_box ? 8 : found->count); i++) {
        nf_point corner = {{i & 1 ? tight.max[0] : tight.min[0],
                            i & 2 ? tight.max[1] : tight.min[1],
                            i & 4 ? tight.max[2] : tight.min[2]}};
        subject->outline[subject->count++] = uses_box ? corner : found->points[i];
    }
    nf_box_merge(&subject->bounds, &box);
    subject->is_endless |= is_endless && !options->has_bounds;
    if (found->stride < subject->stride) {
        subject->stride = found->stride;
        subject->gain = found->gain;
    }
    store->top = mark;
    return true;
}

static nf_point axis_vector(int axis)
{
    nf_point vector = {{0}};
    vector.at[(axis < 0 ? -axis : axis) - 1] = axis < 0 ? -1 : 1;
    return vector;
}

/// Anticlockwise around `up`, as seen from above.
static nf_point turned(nf_point vector, nf_point up, double degrees)
{
    nf_point level = nf_step(vector, up, -nf_dot(vector, up));
    vector = nf_step(vector, level, cos(degrees * DEGREE) - 1);
    return nf_step(vector, nf_cross(up, level), sin(degrees * DEGREE));
}

/// `front` is level and has length 1.
static nf_point direction_from(nf_point front, nf_point up, double bearing, double height)
{
    return nf_unit(nf_step(turned(front, up, bearing), up, tan(height * DEGREE)));
}

/// The level direction to the right of `forward`. Straight up or down, any will do.
static nf_point right_of(nf_point forward, nf_point up)
{
    nf_point right = nf_cross(forward, up);
    return nf_length(right) > 1e-9 ? nf_unit(right) : axis_vector(fabs(up.at[0]) < 0.9 ? 1 : 3);
}

static nf_lens make_lens(nf_point forward, nf_point up, double fov, const nf_picture_info *picture)
{
    double height = tan(fov / 2 * DEGREE), width = height * picture->width / picture->height;
    nf_point zero = {{0}}, right = right_of(forward, up);
    return (nf_lens){forward, nf_step(zero, right, width),
                     nf_step(zero, nf_cross(right, forward), height)};
}

nf_lens nf_lens_of(const nf_view *view)
{
    const nf_camera *camera = &view->shot.camera;
    return make_lens(nf_unit(nf_minus(NF_POINT(camera->look), NF_POINT(camera->eye))),
                     NF_POINT(view->shot.up), camera->fov, &view->picture);
}

/// For each side of the picture, how far behind `look` the eye must be for the subject to stay
/// within that side: [0 across, 1 upward][0 low, 1 high].
static void measure_room(const nf_subject *subject, const nf_lens *lens, nf_point look,
                         double room[2][2])
{
    for (int k = 0; k < 2; k++) {
        nf_point along = k ? lens->up : lens->right;
        room[k][0] = room[k][1] = -INFINITY;
        for (int i = 0; i < subject->count; i++) {
            nf_point offset = nf_minus(subject->outline[i], look);
            double side = nf_dot(offset, along) / (nf_dot(along, along) * FILLED);
            room[k][0] = nf_max(room[k][0], -side - nf_dot(offset, lens->forward));
            room[k][1] = nf_max(room[k][1], side - nf_dot(offset, lens->forward));
        }
    }
}

static nf_box outline_box(const nf_subject *subject)
{
    nf_box box = NF_EMPTY_BOX;
    for (int i = 0; i < subject->count; i++)
        nf_box_include(&box, subject->outline[i]);
    return nf_box_radius(&box) > 1e-3 * nf_box_radius(&subject->bounds) ? box : subject->bounds;
}

/// Backs away along `back` until the subject fits, from every side if the camera is to turn.
static double find_distance(const nf_subject *subject, const nf_view *view, nf_point look,
                            nf_point back, bool will_turn)
{
    nf_point up = NF_POINT(view->shot.up);
    nf_box box = outline_box(subject);
    double distance = 1.05 * nf_box_radius(&box), room[2][2];
    for (int bearing = 0; bearing < (will_turn ? 360 : 1); bearing += 15) {
        nf_point forward = nf_minus((nf_point){{0}}, turned(back, up, bearing));
        nf_lens lens = make_lens(forward, up, view->shot.camera.fov, &view->picture);
        measure_room(subject, &lens, look, room);
        for (int side = 0; side < 4; side++)
            distance = nf_max(distance, room[side / 2][side % 2]);
    }
    return distance;
}

/// Slides `look` until the subject needs as much room on each side as on the opposite one.
static nf_point centre_subject(const nf_subject *subject, const nf_view *view, nf_point look,
                               nf_point back)
{
    nf_lens lens = make_lens(nf_minus((nf_point){{0}}, back), NF_POINT(view->shot.up),
                             view->shot.camera.fov, &view->picture);
    double room[2][2];
    measure_room(subject, &lens, look, room);
    look = nf_step(look, lens.right, FILLED * (room[0][1] - room[0][0]) / 2);
    return nf_step(look, lens.up, FILLED * (room[1][1] - room[1][0]) / 2);
}

static void place_camera(const nf_subject *subject, const nf_shot_options *asked, nf_point front,
                         nf_view *view)
{
    nf_camera *camera = &view->shot.camera;
    camera->fov = asked->camera.fov > 0 ? asked->camera.fov : DEFAULT_FOV;
    nf_box box = outline_box(subject);
    nf_point look = asked->has_look ? NF_POINT(asked->camera.look) : nf_box_centre(&box);
    nf_point eye = NF_POINT(asked->camera.eye);
    if (!asked->has_eye) {
        nf_point back =
            direction_from(front, NF_POINT(view->shot.up), CAMERA_BEARING, CAMERA_HEIGHT);
        if (!asked->has_look && !asked->will_turn)
            look = centre_subject(subject, view, look, back);
        eye = nf_step(look, back, find_distance(subject, view, look, back, asked->will_turn));
    } else if (!asked->has_look && nf_point_distance(eye, look) < 1e-3 * nf_box_radius(&box)) {
        look = nf_step(eye, front, -nf_box_radius(&box));
    }
    memcpy(camera->eye, eye.at, sizeof eye.at);
    memcpy(camera->look, look.at, sizeof look.at);
}

static void place_sun(const nf_shot_options *asked, nf_shot *shot)
{
    nf_point up = NF_POINT(shot->up);
    nf_point forward = nf_unit(nf_minus(NF_POINT(shot->camera.look), NF_POINT(shot->camera.eye)));
    nf_point sun = asked->has_sun ? nf_unit(NF_POINT(asked->sun))
                                  : direction_from(nf_cross(right_of(forward, up), up), up,
                                                   SUN_BEARING, SUN_HEIGHT);
    memcpy(shot->sun, sun.at, sizeof sun.at);
}

/// A shape that fills all of space, as a gyroid does, would bury the camera. It is cut to its box.
static bool decide_if_endless(const nf_field *field, const nf_subject *subject,
                              const nf_shot_options *asked, nf_shot *shot, nf_arena *scratch)
{
    shot->is_endless = subject->is_endless;
    if (!subject->is_endless || asked->has_eye)
        return true;
    enum { PROBES = 8 };
    nf_point probes[PROBES], look = NF_POINT(shot->camera.look);
    nf_point back = nf_minus(NF_POINT(shot->camera.eye), look);
    float values[PROBES];
    for (int i = 0; i < PROBES; i++)
        probes[i] = nf_step(look, back, 1 - 0.03 * i);
    if (!nf_field_sample(field, (nf_batch){probes, PROBES, values, NULL}, scratch))
        return false;
    for (int i = 0; i < PROBES; i++)
        shot->is_endless &= values[i] * shot->gain > 0.1 * nf_length(back);
    return true;
}

/// How finely a field can be read: a grid's cells, its clamp, and the spacing of floats.
static void choose_precision(const nf_field *field, nf_view *view)
{
    nf_shot *shot = &view->shot;
    double pixel = 2 * tan(shot->camera.fov / 2 * DEGREE) / view->picture.height;
    shot->tolerance = nf_clamp(pixel / 2, 2e-6, 0.0005);
    shot->most_steps = (int)nf_clamp(STEPS * shot->gain / shot->stride, STEPS, MOST_STEPS);
    // A polynomial's overestimate grows without end, and no stride covers that.
    bool overestimates = !shot->is_endless && shot->stride < shot->gain / 2;
    shot->band = overestimates ? nf_box_radius(&view->bounds) : NF_MAX_COORDINATE;
    nf_point centre = nf_box_centre(&view->bounds);
    shot->normal_reach =
        (nf_box_radius(&view->bounds) + (nf_field_is_formula(field) ? nf_length(centre) : 0)) *
        2e-6;

    const nf_layout *cells = nf_field_own_layout(field);
    if (cells)
        shot->normal_reach = 0.5 * nf_layout_cell(cells);
    const nf_grid *grid = nf_field_grid(field);
    if (grid) {
        const nf_grid_info *info = nf_grid_describe(grid);
        shot->band = nf_min(nf_stored_reach(field), NF_MAX_COORDINATE) * shot->gain;
        if (info->encoding.format == NF_FORMAT_U8)
            shot->normal_reach = nf_max(shot->normal_reach, 6 * fabs(info->encoding.scale) / 255);
    }
}

static double reach_or(double asked, double automatic)
{
    return asked == NF_EFFECT_AUTO ? automatic : asked;
}

static void choose_reaches(const nf_subject *subject, const nf_shot_options *asked, nf_view *view)
{
    nf_shot *shot = &view->shot;
    nf_box box = outline_box(subject);
    nf_point eye = NF_POINT(shot->camera.eye);
    double radius = nf_box_radius(&view->bounds);
    double distance = nf_point_distance(eye, nf_box_centre(&view->bounds));
    // A camera that is placed in an endless scene tells its scale better than the box does.
    double aimed = nf_point_distance(eye, NF_POINT(shot->camera.look));
    double size = shot->is_endless ? nf_max(nf_box_radius(&box), aimed / 5) : nf_box_radius(&box);
    shot->depth_limit =
        asked->depth_limit > 0 ? asked->depth_limit : 3 * nf_max(distance, aimed) + 6 * radius;
    shot->haze_start = shot->is_endless ? nf_min(distance + radius, 0.75 * shot->depth_limit)
                                        : 0.999 * shot->depth_limit;
    shot->shadow_reach = reach_or(asked->shadow_reach, 2 * size);
    shot->occlusion_reach = nf_min(reach_or(asked->occlusion_reach, 0.15 * size), shot->band);

    shot->has_floor = !shot->is_endless && !asked->no_floor;
    shot->floor_level = INFINITY;
    for (int i = 0; i < subject->count; i++)
        shot->floor_level =
            nf_min(shot->floor_level, nf_dot(subject->outline[i], NF_POINT(shot->up)));
    if (asked->has_floor_level)
        shot->floor_level = asked->floor_level;
}

/// The ground's part of the outline says only how large the box is.
static void leave_out_ground(nf_subject *subject, nf_point up)
{
    double lowest = INFINITY, slack = 0.01 * nf_box_radius(&subject->bounds);
    for (int i = 0; i < subject->count; i++)
        lowest = nf_min(lowest, nf_dot(subject->outline[i], up));
    int above = 0;
    for (int i = 0; i < subject->count; i++)
        above += nf_dot(subject->outline[i], up) > lowest + slack;
    if (above < FEWEST_SCOUTS || above > 0.9 * subject->count)
        return;
    // The points that are left get their feet, as far as there is room.
    int kept = 0, count = subject->count;
    for (int i = 0; i < count; i++) {
        if (nf_dot(subject->outline[i], up) > lowest + slack)
            subject->outline[kept++] = subject->outline[i];
    }
    subject->count = nf_min_int(2 * kept, count);
    for (int i = kept; i < subject->count; i++) {
        nf_point top = subject->outline[i - kept];
        subject->outline[i] = nf_step(top, up, lowest - nf_dot(top, up));
    }
}

static nf_picture_info choose_picture(const nf_render_options *options)
{
    int width = options->size[0], height = options->size[1];
    width = width ? width : height ? (4 * height + 1) / 3 : DEFAULT_SIDE;
    height = height ? height : (3 * width + 2) / 4;
    bool is_clear = options->shot.no_sky && options->paint.background.alpha < 1;
    int channels = options->style == NF_STYLE_MASK || options->style == NF_STYLE_DEPTH ? 1
                   : options->style == NF_STYLE_SHADED && is_clear                     ? 4
                                                                                       : 3;
    return (nf_picture_info){nf_min_int(width, NF_MAX_PICTURE_SIDE), height, channels};
}

bool nf_plan_shot(const nf_field *field, nf_subject *subject, const nf_render_options *options,
                  nf_view *view, nf_arena *scratch)
{
    const nf_shot_options *asked = &options->shot;
    *view = (nf_view){.picture = choose_picture(options),
                      .bounds = subject->bounds,
                      .style = options->style,
                      .paint = options->paint};
    nf_shot *shot = &view->shot;
    bool is_exact = field->is_distance;
    shot->gain = is_exact ? 1 : subject->gain;
    shot->stride = asked->stride > 0 ? asked->stride : is_exact ? 1 : subject->stride;
    shot->samples = asked->samples > 0 ? asked->samples : EDGE_SAMPLES;
    shot->only_at_edges = asked->samples == 0;
    shot->has_sky = !asked->no_sky;
    nf_space space = nf_space_or(field->space, NF_SPACE_Y_UP);
    memcpy(shot->up, axis_vector(space.axes[1]).at, sizeof shot->up);

    if (subject->is_endless)
        leave_out_ground(subject, NF_POINT(shot->up));
    place_camera(subject, asked, axis_vector(space.axes[2]), view);
    place_sun(asked, shot);
    if (!decide_if_endless(field, subject, asked, shot, scratch))
        return false;
    choose_precision(field, view);
    choose_reaches(subject, asked, view);
    return true;
}

void nf_view_turn(nf_view *view, double camera, double sun)
{
    nf_shot *shot = &view->shot;
    nf_point up = NF_POINT(shot->up), look = NF_POINT(shot->camera.look);
    nf_point eye = nf_step(look, turned(nf_minus(NF_POINT(shot->camera.eye), look), up, camera), 1);
    memcpy(shot->camera.eye, eye.at, sizeof eye.at);
    memcpy(shot->sun, turned(NF_POINT(shot->sun), up, sun).at, sizeof shot->sun);
}
