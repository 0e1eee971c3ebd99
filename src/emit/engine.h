// What the materials that are printed as code share. Each engine adds only its declarations and
// its entry, which calls one of these, under the draft's prefix and after any context:
//
//   2D   vec4 nf_material(vec2 place)            see nf_draft_material
//   3D   vec4 nf_march(vec3 eye, vec3 direction)  see nf_put_mesh_marcher
#ifndef NF_EMIT_ENGINE_H
#define NF_EMIT_ENGINE_H

#include "emit/material.h"
#include "emit/scene.h"

typedef struct nf_engine_code {
    nf_chars before; ///< Goes before the declarations of parameters and textures.
    nf_chars after;  ///< And after them.
} nf_engine_code;

/// Prints the 2D material. `canvas.place` is ignored.
nf_engine_code nf_print_flat_material(nf_draft *draft, nf_canvas canvas);

/// Prints the scene, the ray marcher of src/portable with its hooks, and nf_scene_marching(), which
/// gives its settings. With `sees_far`, an endless shape goes on past its box.
nf_engine_code nf_print_marcher(nf_draft *draft, bool sees_far);

/// Puts nf_march. It takes a ray in the space of a mesh with y up, or of the world, and gives the
/// colour in linear light and how far along the ray the shape is, which is below 0 for a miss.
/// Where the space is UV, the shape's box fits a cube of side 1.
void nf_put_mesh_marcher(nf_draft *draft, bool is_left_handed, nf_chars *text);

/// In the same space: a length that is more than the mesh is deep, as code.
const char *nf_mesh_depth(nf_draft *draft);

/// A 3-vector in the draft's language.
const char *nf_print_vector(nf_draft *draft, const double vector[3]);

/// Keeps users' names apart from all the words in a piece of code that has no comments but lines.
void nf_reserve_words(nf_draft *draft, const char *code);

/// The same for the part of the marcher that follows the declarations.
void nf_reserve_marcher_words(nf_draft *draft);

#endif
