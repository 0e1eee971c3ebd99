// What the command line asks for. Strings are borrowed from it, and NULL when not given.
#ifndef NF_CLI_REQUEST_H
#define NF_CLI_REQUEST_H

#include "atlas_request.h"

#include <nearfield/nearfield.h>

enum { MAX_SETTINGS = 256, SETTING_NAME_BYTES = 96 };

/// An nf_setting that holds its own name.
typedef struct named_value {
    char name[SETTING_NAME_BYTES];
    int width;
    float value[4];
} named_value;

enum { MAX_INPUTS = 4096, MAX_OPTIONS = 4096 };

typedef struct option option;

/// An option and the value that it was given.
typedef struct argument {
    const option *option;
    const char *text; ///< NULL if left out, as a number whose name is in brackets may be: "[PX]".
} argument;

typedef struct texture_request {
    nf_save_options save;
    bool bleed, separate;
    bool no_normalize; ///< Undoes what a preset turns on.
} texture_request;

typedef struct picture_request {
    const char *morph;
    struct {
        double place;
        char axis; ///< 'x', 'y' or 'z', or 0.
        bool has_place;
    } slice;
    bool has_style, bounce, turntable, moving_sun;
} picture_request;

typedef struct mesh_request {
    nf_extract_options options; ///< Its grid is the request's `bake`.
    bool has_tolerance;
} mesh_request;

typedef struct pack_request {
    nf_pack_options options; ///< Only its budget and `fresh`.
    const char *export_folder;
} pack_request;

typedef struct batch_request {
    nf_names match;
    double load_seconds; ///< 0 if not given.
    char extension[16];  ///< With its dot, or empty.
    bool force, keep_extension;
    bool is_worker; ///< This process works for another, which runs the batch.
} batch_request;

typedef struct request {
    // For every command.
    const char *input;
    const char **inputs; ///< `input`, then any more.
    size_t input_count;
    argument *given; ///< Every option, in its order.
    size_t given_count;
    const char *output;
    nf_device_options device_options;
    nf_device *device; ///< Made from those before the command runs. NULL for the CPU.
    int threads;       ///< 0: one for each core.
    bool only_cpu, json, quiet, help;

    // For those that load a field.
    const char *expression;             ///< With it, `input` is "-e".
    named_value settings[MAX_SETTINGS]; ///< `load` has their count.
    nf_load_options load;
    nf_space source_space;
    nf_timing timing; ///< 0 where not given.
    bool has_time;

    // For those that lay a grid over it.
    bool no_keep_thin;
    nf_bake_options bake;

    // For those that draw it: render, view and shader.
    nf_render_options render;
    const char *solid_option; ///< The name of one that was given and is for 3D pictures only.

    // Each command's own.
    texture_request texture;  ///< bake
    batch_request batch;      ///< bake and mesh, into a folder
    font_request font;        ///< atlas, and render with --string
    picture_request picture;  ///< render
    nf_shader_options shader; ///< Its look and textures come from `render` and `bake`.
    mesh_request mesh;
    pack_request pack;
    const char *points, *gradient; ///< sample
    struct {
        bool devices;
    } info;
    struct {
        bool all;
    } shapes;
} request;

#endif
