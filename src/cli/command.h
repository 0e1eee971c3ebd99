// Commands and their options are tables, from which the parser and the help both work.
#ifndef NF_CLI_COMMAND_H
#define NF_CLI_COMMAND_H

#include "atlas_request.h"

#include <nearfield/nearfield.h>

typedef enum exit_status {
    STATUS_DONE,
    STATUS_FAILED, ///< Bad input or a failed write.
    STATUS_USAGE,
} exit_status;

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

typedef struct batch_request {
    nf_names match;
    double load_seconds; ///< 0 if not given.
    char extension[16];  ///< With its dot, or empty.
    bool force, keep_extension;
    bool is_worker; ///< This process works for another, which runs the batch.
} batch_request;

/// What the command line asks for. Strings are borrowed from it, and NULL when not given.
typedef struct request {
    const char *input;
    const char **inputs; ///< `input`, then any more.
    size_t input_count;
    argument *given; ///< Every option, in its order.
    size_t given_count;
    const char *output;
    const char *points;
    const char *gradient;
    const char *expression;             ///< With it, `input` is "-e".
    named_value settings[MAX_SETTINGS]; ///< `load` has their count.
    nf_load_options load;
    bool has_time;
    nf_bake_options bake;
    nf_save_options save;
    bool bleed, separate;
    nf_space source_space;
    bool no_keep_thin, no_normalize; ///< Undo what a preset turns on.
    nf_render_options render;
    nf_timing timing; ///< 0 where not given.
    const char *morph;
    nf_shader_options shader;   ///< Its look and textures come from `render` and `bake`.
    nf_extract_options extract; ///< Its grid is `bake`.
    bool bounce, has_tolerance;
    bool has_style, turntable, moving_sun;
    struct {
        char axis; ///< 'x', 'y' or 'z', or 0.
        bool has_place;
        double place;
    } slice;
    const char *solid_option; ///< The name of one that was given and is for 3D pictures only.
    nf_pack_options pack;     ///< Only its budget and `fresh`.
    const char *export_folder;
    font_request font;
    batch_request batch;
    int threads; ///< 0: one for each core.
    bool only_cpu;
    nf_device_options device_options;
    nf_device *device; ///< Made from those before the command runs. NULL for the CPU.
    bool devices, all, json, quiet, help;
} request;

struct option {
    const char *name;  ///< With its dashes.
    const char *alias; ///< A short name, or NULL.
    const char *value; ///< What the help calls the value, or its choices: "a|b". NULL for a flag.
    const char *help;  ///< Each line at most 54 columns.
    /// Stores the value, or says what is wrong with it and returns false.
    bool (*read)(request *asked, argument given);
    size_t flag; ///< In place of `read`: the offset in a request of the bool that a flag sets.
};

typedef struct option_group {
    const char *title;
    const option *options; ///< Ends with one that has no name.
} option_group;

typedef struct command {
    const char *name;
    const char *summary;
    const char *usage; ///< What follows the name.
    const char *description;
    const char *examples;
    const option_group *groups; ///< Ends with one that has no title.
    exit_status (*run)(const request *asked);
} command;

extern const command bake_command, atlas_command, shader_command, render_command, sample_command,
    pack_command, info_command, shapes_command;

extern const command mesh_command, view_command;

/// Ends with NULL.
extern const command *const all_commands[];

#endif
