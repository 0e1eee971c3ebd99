// Setting a string in an atlas.
#ifndef NF_IO_STRING_ATLAS_H
#define NF_IO_STRING_ATLAS_H

#include <nearfield/lettering.h>

/// nf_load_string for an atlas. The text is UTF-8. Errors leave it to the caller to name the file.
nf_field *nf_load_atlas_string(const char *path, const char *text, const nf_string_options *options,
                               nf_error *error);

#endif
