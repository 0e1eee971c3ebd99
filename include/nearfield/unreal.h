/// What is particular to Unreal: the options of its shader targets, and the library of shapes as
/// material functions.
#ifndef NEARFIELD_UNREAL_H
#define NEARFIELD_UNREAL_H

#include <nearfield/host.h>

/// These differ in how clipboard text refers to a node.
typedef enum nf_unreal_version {
    NF_UNREAL_5,       ///< "/Script/Engine.Class'Name'"
    NF_UNREAL_5_EARLY, ///< /Script/Engine.Class'"Name"'
    NF_UNREAL_4,       ///< Class'"Name"', and no Step or SmoothStep nodes.
} nf_unreal_version;

/// All zeros is the default.
typedef struct nf_unreal_options {
    nf_unreal_version version;
    /// For "unreal-nodes": nodes for a material, which read its coordinates and parameters, in
    /// place of those for a material function.
    bool parameters;
    /// For "unreal-custom": the whole node, with a node wired to each input, as text to paste.
    bool clipboard;
} nf_unreal_options;

/// Takes one file, whose name and text last only for the call. Returns false to fail.
typedef bool nf_unreal_file_fn(void *user, const char *name, const char *text, size_t length,
                               nf_error *error);

/// Gives each function of the library whose name contains `word` as clipboard text, in a file such
/// as MF_sd_box_vec2.t3d, and then the editor script that makes an asset of each such file beside
/// it. `word` and `host` may be NULL.
NF_API bool nf_unreal_library(const char *word, nf_unreal_version version, nf_unreal_file_fn *take,
                              void *user, const nf_host *host, nf_error *error);

/// Writes those files into a folder, which is made if need be, and sets `count` to how many
/// functions there are. All are replaced, or none. It is not part of the core.
NF_API bool nf_save_unreal_library(const char *folder, const char *word, nf_unreal_version version,
                                   int *count, const nf_host *host, nf_error *error);

#endif
