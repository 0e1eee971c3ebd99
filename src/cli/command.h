// Commands and their options are tables, from which the parser and the help both work.
#ifndef NF_CLI_COMMAND_H
#define NF_CLI_COMMAND_H

#include "request.h"

typedef enum exit_status {
    STATUS_DONE,
    STATUS_FAILED, ///< Bad input or a failed write.
    STATUS_USAGE,
} exit_status;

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
