// A string that is named by a path, as in "Outfit.ttf?wght=700&text=Hello".
#ifndef NF_IO_STRING_FILE_H
#define NF_IO_STRING_FILE_H

#include <nearfield/file.h>

/// A file that exists under the whole name has no text.
bool nf_path_has_text(const char *path);

/// The text is all the rest of such a path. Fails if a character is missing.
nf_field *nf_load_path_text(const char *path, const nf_load_options *options, nf_error *error);

#endif
