// What nearfield atlas shares with its two relatives: msdf-atlas-gen's flags, and --string.
#ifndef NF_CLI_ATLAS_H
#define NF_CLI_ATLAS_H

#include "job.h"

extern const option font_options[], character_options[], atlas_options[], string_options[];

/// The request's axes, whose names stay in it.
void list_axes(const font_request *asked, nf_axis_setting axes[MAX_AXES]);

/// Says on standard error which characters these are, as runs of codes. `what` follows their count.
void warn_of_missing(const uint32_t *codes, size_t count, const char *what);

typedef struct atlas_plan {
    const nf_atlas_variant *variants;
    size_t variant_count;
    nf_atlas_options options;
    nf_atlas_files files;
} atlas_plan;

/// Makes and saves the atlas, and says how that went.
exit_status make_atlas(job *work, atlas_plan plan);

/// Whether a command line, with or without a command's name, is meant for msdf-atlas-gen.
bool has_generator_flags(char *const *words);
exit_status run_as_generator(char *const *words);

/// Fails, saying so, if there is a font or an option for one, but no --string.
bool check_string_options(const request *asked);

/// Sets --string in INPUT, and warns of the characters that it lacks.
nf_field *load_string(const request *asked, const nf_load_options *loading, nf_error *error);

#endif
