/// Formulas: graphs compiled to fields.
#ifndef NEARFIELD_FORMULA_H
#define NEARFIELD_FORMULA_H

#include <nearfield/graph.h>

/// A value for a parameter. One of width 1 is repeated to fill a wider parameter.
typedef struct nf_setting {
    const char *name;
    int width;
    float value[4];
} nf_setting;

/// All zeros is the default.
typedef struct nf_formula_options {
    const nf_setting *settings;
    int setting_count;
    double time; ///< In seconds.

    /// The field's box. Without it, the box is found as by nf_formula_find_bounds.
    bool has_bounds;
    nf_box bounds;

    nf_host host;
} nf_formula_options;

/// Makes a field of `result`: a distance, (distance, material) or (red, green, blue, distance).
/// Takes over the graph, even on failure. Nodes that `result` does not use cost nothing.
/// `options` may be NULL.
NF_API nf_field *nf_graph_compile(nf_graph *graph, nf_node result,
                                  const nf_formula_options *options, nf_error *error);

/// Reads a Fidget .vm listing into `graph` and returns its result, or 0 with the graph failed.
/// A listing that never uses z is 2D, unless the graph has a 3D point already.
NF_API nf_node nf_graph_read_vm(nf_graph *graph, const char *text, size_t length);

NF_API bool nf_field_is_formula(const nf_field *field);

/// A formula's parameters with their present values, or none for another field. The field owns
/// them.
NF_API const nf_parameter *nf_formula_parameters(const nf_field *field, int *count);

/// These three change a formula without compiling it again. No other thread may be using it.
/// The first two leave its box as it was. Time reaches the formulas within a formula too, and does
/// nothing to other fields.
NF_API bool nf_formula_set(nf_field *field, const nf_setting *setting, nf_error *error);
NF_API void nf_formula_set_time(nf_field *field, double seconds);

/// Sets the field's box to the one around all that is inside. Along an axis where the shape has
/// no end, the box shows the part near the origin. `host` may be NULL.
NF_API bool nf_formula_find_bounds(nf_field *field, const nf_host *host, nf_error *error);

/// Whether its distance or its attribute depends on time.
NF_API bool nf_formula_is_animated(const nf_field *field);

/// Whether the shape goes on past the box that was found for it.
NF_API bool nf_formula_is_endless(const nf_field *field);

#endif
