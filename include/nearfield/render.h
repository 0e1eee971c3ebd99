/// Pictures of fields.
#ifndef NEARFIELD_RENDER_H
#define NEARFIELD_RENDER_H

#include <nearfield/field.h>

#define NF_MAX_PICTURE_SIDE 16384

/// For the size of an effect: in proportion to the picture, and within what the field stores.
#define NF_EFFECT_AUTO (-1.0)

#define NF_MAX_SAMPLES 256

/// Each part runs from 0 to 1. The colour is sRGB, and not multiplied by alpha.
typedef struct nf_color {
    float red, green, blue, alpha;
} nf_color;

/// Reads RGB, RGBA, RRGGBB or RRGGBBAA, with or without a #, one of CSS's basic names, or "none".
/// Returns false, and leaves `color` as it was, for any other text.
NF_API bool nf_color_from_text(const char *text, nf_color *color);

/// Pixels are packed 8-bit sRGB, with the top row first.
typedef struct nf_picture_info {
    int width, height;
    int channels; ///< 1: grey. 3: red, green, blue. 4: those and alpha, not premultiplied.
} nf_picture_info;

typedef enum nf_style {
    NF_STYLE_SHADED, ///< In 2D, the shape and its effects. In 3D, lit by sun and sky.
    NF_STYLE_DEBUG,  ///< 2D: blue outside, green inside, red on the surface, and bands of distance.
    NF_STYLE_MASK,   ///< White where the centre of a pixel is on the shape, else black.
    NF_STYLE_DEPTH,  ///< 3D: white at the front of the subject, fading to black behind it.
    NF_STYLE_NORMAL, ///< 3D: x, y and z of the normal as red, green and blue, with 0 as mid-grey.
    NF_STYLE_STEPS,  ///< 3D: the steps that a ray took, from dark blue through red to white at 128.
    NF_STYLE_TILES,  ///< A world: the instances that each tile's shadows march, in those colours.
    NF_STYLE_GLOBAL, ///< A world: its global field around `look`, with a colour for each level.
} nf_style;

/// The layers of a 2D field in the shaded style, from the top down. Sizes are in pixels.
/// An effect is off at size 0, the default. A 3D picture uses only the fill and the background.
typedef struct nf_paint {
    nf_color fill;
    bool overrides_color; ///< Use `fill` even if the field has colours of its own.

    double outline; ///< The width of a border around the outside of the shape.
    nf_color outline_color;

    double glow; ///< How far light reaches past the shape and its outline.
    nf_color glow_color;

    double shadow;           ///< The width of the shadow's soft edge.
    bool has_shadow_offset;  ///< Without it, the shadow falls down and to the right.
    double shadow_offset[2]; ///< Right and down.
    nf_color shadow_color;

    nf_color background;
} nf_paint;

typedef struct nf_camera {
    double eye[3];
    double look[3]; ///< A point in the middle of the picture.
    double fov;     ///< From the top of the picture to the bottom, in degrees.
} nf_camera;

/// What a 3D picture is asked to be. Lengths are in the field's units, and all else is found from
/// the subject.
typedef struct nf_shot_options {
    nf_camera camera; ///< A `fov` of 0 is 30 degrees.
    bool has_eye, has_look;
    bool has_sun;
    double sun[3]; ///< The direction towards it, of any length.
    int samples;   ///< Rays for each pixel, up to NF_MAX_SAMPLES. 0: one, and 8 at edges.

    double depth_limit;     ///< Where rays end. 0: well behind the subject.
    double shadow_reach;    ///< How far a shadow is cast: NF_EFFECT_AUTO, or 0 for no shadows.
    double occlusion_reach; ///< The size of the hollows that darken, likewise.
    double sun_size;        ///< For a world: the sun's diameter in degrees, or NF_EFFECT_AUTO.
    double stride; ///< The share of the field's value that a ray steps. 0: measured from the field.

    bool has_floor_level; ///< Without it, the floor is at the shape's lowest point.
    double floor_level;   ///< Along the up axis.

    bool no_floor;  ///< Leave out the clear floor that catches the shadow of a bounded shape.
    bool no_sky;    ///< Use the paint's background in its place.
    bool will_turn; ///< Frame the subject from every side, for nf_view_turn.
} nf_shot_options;

/// The same with every choice made. Directions have length 1.
typedef struct nf_shot {
    nf_camera camera;
    double up[3]; ///< From the field's nf_space.
    double sun[3];
    int samples;
    bool only_at_edges; ///< A pixel gets one sample, unless that differs from its neighbours'.

    /// The shape goes on past the view's bounds, and fades into the background between
    /// `haze_start` and `depth_limit`. Any other is cut off at the bounds.
    bool is_endless;
    double haze_start, depth_limit;
    double tolerance; ///< A ray hits when it is nearer than this for each unit of its depth.
    int most_steps;
    double stride;       ///< The field's value times this is a safe step.
    double gain;         ///< The field's value times this is, as a rule, the distance.
    double band;         ///< The field is clamped to this distance.
    double normal_reach; ///< The least distance over which a normal is measured.
    double shadow_reach, occlusion_reach;
    double sun_size; ///< Only a world's shadows follow it.

    bool has_sky, has_floor;
    double floor_level; ///< Along `up`.
} nf_shot;

typedef struct nf_render_options {
    /// Width and height. A side that is 0 follows from the other and the shape of the box, or in 3D
    /// from 4:3. With neither, the longer is 512 in 2D and 800 in 3D.
    int size[2];

    /// The box to show. Without it, the field's own, grown where an effect would be cut off.
    /// Pixels are square, so one side grows evenly if the picture is of another shape.
    /// In 3D, the camera frames the box and the shape is cut off at it.
    bool has_bounds;
    nf_box bounds;

    nf_style style;
    nf_paint paint;
    nf_shot_options shot; ///< For 3D.
    nf_host host;
} nf_render_options;

/// Options with every choice made. Use one for all the frames of an animation.
typedef struct nf_view {
    nf_picture_info picture;
    nf_box bounds;
    nf_style style;
    nf_paint paint;
    nf_shot shot; ///< For 3D.
    /// Effects were made narrower than was asked, as the field stores distances only this many
    /// pixels from its surface. Else 0.
    double narrowed_to;
} nf_view;

NF_API nf_render_options nf_render_defaults(void);

/// Works out the view that these options give of a field. `options` may be NULL.
NF_API bool nf_render_plan(const nf_field *field, const nf_render_options *options, nf_view *view,
                           nf_error *error);

/// The same for a formula that moves: the view holds it at every time from `start` to `end`, as
/// seen in that many frames. Leaves the formula at another time, with the box for that time.
NF_API bool nf_render_plan_motion(nf_field *field, const nf_render_options *options, double start,
                                  double end, int frames, nf_view *view, nf_error *error);

/// Carries a 3D view's camera around what it looks at, and its sun around the sky. Both are in
/// degrees, anticlockwise as seen from above.
NF_API void nf_view_turn(nf_view *view, double camera, double sun);

NF_API size_t nf_picture_bytes(const nf_picture_info *picture);

/// Draws a field into `pixels`, which has room for the view's picture. Layers are mixed in linear
/// light. `host` may be NULL.
NF_API bool nf_render(const nf_field *field, const nf_view *view, uint8_t *pixels,
                      const nf_host *host, nf_error *error);

/// For each pixel of a 3D view, with the top row first, writes the distance from the eye to the
/// shape along the ray through its centre, or infinity. `host` may be NULL.
NF_API bool nf_render_depth(const nf_field *field, const nf_view *view, float *depths,
                            const nf_host *host, nf_error *error);

/// The plane of a 3D field at which `axis` (0, 1 or 2) is `at`, as a 2D field of the same
/// distances. Its x and y are z and y, x and z, or x and y. It borrows `field`; free it first.
/// `host` may be NULL.
NF_API nf_field *nf_field_slice(const nf_field *field, int axis, double at, const nf_host *host,
                                nf_error *error);

#endif
