// What targets share: the scene's functions, and the declarations and comments around them.
#ifndef NF_EMIT_SCENE_H
#define NF_EMIT_SCENE_H

#include "emit/print.h"

/// Defines the function that gives the draft's distance or attribute, and returns its index, or -1.
int nf_define_scene(nf_draft *draft, nf_part part);

/// Prints that of the distance and, if the field has one, that of its attribute.
void nf_print_scene(nf_draft *draft, nf_printed *printed);

/// Lists in draft->shader what has been used so far.
void nf_list_inputs(nf_draft *draft);

/// The comment that starts every output. `what` is one or more lines, each starting with "// ".
void nf_put_heading(nf_draft *draft, const char *what, nf_chars *text);

/// For the end of a declaration: a comment with the texture's file, size and format.
const char *nf_texture_note(nf_draft *draft, const nf_shader_texture *texture);

/// Puts each listed parameter through a pattern in which $a is its type, $b its identifier, $c its
/// value and $d its note.
void nf_put_parameters(nf_draft *draft, const char *pattern, nf_chars *text);

/// The same for textures: $a is 2 or 3, $b the identifier, $c the sampler, $d the note, and $e and
/// $f count up through the even and the odd numbers.
void nf_put_textures(nf_draft *draft, const char *pattern, nf_chars *text);

/// Ends a group of lines with an empty one, unless there is one already.
void nf_put_gap(nf_chars *text);

void nf_put_chars(nf_chars *text, const nf_chars *more);

#endif
