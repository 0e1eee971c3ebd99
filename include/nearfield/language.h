/// Formulas as GLSL or HLSL text, and the library of shapes that is in scope in them.
#ifndef NEARFIELD_LANGUAGE_H
#define NEARFIELD_LANGUAGE_H

#include <nearfield/formula.h>

/// Text in UTF-8. It need not end with a NUL.
typedef struct nf_source {
    /// For messages. Files that the text names are looked for beside this path, and if it ends in
    /// .hlsl, text with no telling type names is read as HLSL. NULL: "formula".
    const char *path;
    const char *text;
    size_t length;
} nf_source;

/// How a formula reaches other files. With a NULL function, a formula that needs it is refused.
/// Errors name the file.
typedef struct nf_files {
    /// For #include. Returns memory from the host's allocator, which the caller releases.
    char *(*read)(void *user, const char *path, size_t *length, nf_error *error);
    /// For field() and field_fit().
    nf_field *(*load)(void *user, const char *path, nf_error *error);
    void *user;
} nf_files;

/// All zeros is the default.
typedef struct nf_text_options {
    /// The function to use. NULL: scene, sceneSDF, map or sdf, else the only one.
    const char *entry;
    /// 2 or 3, for text that works in both, such as `length(p) - 1`. 0: 2 for UV, else 3.
    int dimension;
    /// For translating code that is no distance: a result of width 3 is a colour, inside
    /// everywhere.
    bool accepts_color;
    nf_files files;
    /// Its settings also give the free names of a bare body their widths.
    nf_formula_options formula;
} nf_text_options;

/// Compiles text to a field: code, or the clipboard text of an Unreal Custom node.
/// A fault in the text is reported with its place and an excerpt.
/// `options` may be NULL. Text nested to the limit needs 2 MB of stack.
NF_API nf_field *nf_compile_text(nf_source source, const nf_text_options *options, nf_error *error);

/// The first half of nf_compile_text: a new graph, and in `result` the node for nf_graph_compile.
NF_API nf_graph *nf_graph_from_text(nf_source source, const nf_text_options *options,
                                    nf_node *result, nf_error *error);

/// Lets nf_graph_call find every function of the library. The elements of an array input are
/// inputs of their own: `vertices_0`, `vertices_1` and so on. `host` may be NULL.
NF_API bool nf_graph_use_library(nf_graph *graph, const nf_host *host, nf_error *error);

typedef struct nf_library_input {
    const char *name;
    const char *type;     ///< In GLSL: "float", "vec3", "vec2[]".
    const char *fallback; ///< The default as it is written, or NULL if the input is required.
    int width;            ///< Of one element, for an array.
    float value[4];       ///< The default.
} nf_library_input;

/// One overload of a library function.
typedef struct nf_library_function {
    const char *name;
    const char *file;    ///< In library/, such as "operators.glsl".
    const char *doc;     ///< One line. NULL for an alias.
    const char *example; ///< An expression in `p`, or NULL.
    const char *alias;   ///< The function that this is another spelling of, or NULL.
    const char *result;  ///< Its type, in GLSL.
    int dimension;       ///< 2 or 3 for a shape, else 0.
    bool exact;
    float lipschitz; ///< 0: unknown.
    const nf_library_input *inputs;
    int input_count;
} nf_library_function;

/// `function` and its strings last only for the call.
typedef void nf_library_visit_fn(void *user, const nf_library_function *function);

/// Visits every public function, aliases too, in the order of the library's files. `host` may be
/// NULL.
NF_API bool nf_library_list(nf_library_visit_fn *visit, void *user, const nf_host *host,
                            nf_error *error);

#endif
