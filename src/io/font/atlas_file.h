// What the writers of an atlas's files share.
#ifndef NF_IO_ATLAS_FILE_H
#define NF_IO_ATLAS_FILE_H

#include "base/error.h"
#include "io/buffer.h"
#include "text/atlas.h"

/// Text on its way to one of an atlas's layout files.
typedef struct nf_layout_file {
    const nf_atlas *atlas;
    const char *image; ///< The first page's path, or NULL.
    bool y_down;
    nf_buffer text;
} nf_layout_file;

void nf_write_atlas_json(nf_layout_file *file);
void nf_write_atlas_csv(nf_layout_file *file);

/// In the form that the atlas was made for.
void nf_write_bmfont(nf_layout_file *file);

/// The path of a page, and of the file that a format adds. Both fail if it is too long.
bool nf_atlas_page_path(const char *image, int page, nf_path *path, nf_error *error);
bool nf_atlas_format_path(const char *image, nf_atlas_format format, nf_path *path,
                          nf_error *error);

/// Adds `before` and then the number, with at most 12 decimals, whatever the locale.
void nf_add_number(nf_buffer *text, const char *before, double number);

/// Adds `before` and then a JSON string, with U+FFFD for bytes that are not UTF-8.
void nf_add_json_string(nf_buffer *text, const char *before, const char *string);

/// Adds the names of the pages' files as a JSON array.
void nf_add_page_names(nf_layout_file *file, const char *before);

#endif
