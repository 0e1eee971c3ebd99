// A file's name with settings after it, as in "Outfit.ttf?wght=700&face=0".
#ifndef NF_IO_FONT_PATH_H
#define NF_IO_FONT_PATH_H

#include "io/path.h"

#include <nearfield/font.h>

enum { NF_MOST_PATH_AXES = 64 };

/// Do not copy it: the axes' names are in `file`, past the end of its text.
typedef struct nf_font_path {
    nf_path file;
    bool has_face;
    int face;
    uint32_t code; ///< For an icon, or 0.
    nf_axis_setting axes[NF_MOST_PATH_AXES];
    size_t axis_count;
} nf_font_path;

/// A file that exists under the whole name has no settings.
bool nf_font_path_parse(const char *path, nf_font_path *named, nf_error *error);

/// The path's own face and axes, if it has any, take the place of those in `options`.
nf_font *nf_font_path_open(const nf_font_path *named, const nf_font_options *options,
                           nf_error *error);

#endif
