// Finding the files that a mesh refers to. Exporters write paths from the artist's machine, and
// assets are then moved, unzipped and converted.
#ifndef NF_IO_FIND_FILE_H
#define NF_IO_FIND_FILE_H

#include "io/text.h"

#include <nearfield/file.h>

/// Looks for `name` from the folder of the file `referrer` and the usual folders near it, in any
/// letter case and with either kind of slash, dropping its leading folders one by one. Tells the
/// options' `on_search` of each place.
bool nf_find_file(const char *referrer, const char *name, const nf_load_options *options,
                  nf_path *found);

/// Unless the file is there, respells its path as Windows would read it: with either kind of slash,
/// and in any letter case. Leaves it as it is if that finds nothing.
void nf_path_mend(nf_path *path);

typedef enum nf_link_kind { NF_LINK_INCLUDE, NF_LINK_HREF } nf_link_kind;

/// Skims the text of the file `referrer` for a formula's includes or an SVG's links to files, and
/// tells `visit` of each path. One in a comment counts too.
void nf_skim_links(const char *referrer, nf_span text, nf_link_kind kind,
                   void (*visit)(void *user, const char *path), void *user);

/// `path` with another extension. Fails if that is too long.
bool nf_path_with_extension(const char *path, const char *extension, nf_path *result);

#endif
