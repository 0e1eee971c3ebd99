// What nearfield atlas shares with its two relatives: msdf-atlas-gen's flags, and render --string.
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

/// Whether INPUT is to be read by load_string.
bool wants_string(const request *asked);

/// Sets the job's field to the string, or says why not.
exit_status load_string(job *work);

#endif
