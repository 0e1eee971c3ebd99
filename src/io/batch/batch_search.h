// Finding a batch's inputs among all that a folder of assets holds.
#ifndef NF_IO_BATCH_SEARCH_H
#define NF_IO_BATCH_SEARCH_H

#include "base/list.h"
#include "io/batch/batch_record.h"
#include "io/platform/platform.h"

typedef enum nf_find_kind {
    NF_FIND_OTHER,
    NF_FIND_MESH,
    NF_FIND_FORMULA,
    NF_FIND_SVG,
    NF_FIND_BITMAP,
    NF_FIND_BAKED,
    NF_FIND_SIDECAR,
} nf_find_kind;

/// A file that was named or come across.
typedef struct nf_find {
    const char *path;  ///< Starts as the input was spelled.
    const char *place; ///< The end of `path` that the output folder mirrors.
    const char *full;  ///< From the root, with no link among its folders.
    nf_file_status status;
    int fault; ///< The errno that kept it from being looked at, or 0.
    nf_find_kind kind;
    bool is_input;
    bool is_output; ///< This batch's record lists it.
} nf_find;

/// Starts as zeros but for `store` and `options`. Errors go to the arena's.
typedef struct nf_search {
    nf_arena *store;
    const nf_batch_options *options;
    nf_list finds; ///< Of nf_find.
    nf_list trees; ///< Each folder that was named.
    nf_dictionary visited;
    nf_dictionary made; ///< The full paths of other batches' outputs.
    nf_path output;     ///< The output folder's full path, if it exists.
    size_t textures;
} nf_search;

/// Lists the files. Fails unless some might be inputs.
bool nf_search_list(nf_search *search, nf_names inputs, const char *output_folder);

/// Sets `is_input`, `is_output` and `textures`. Fails if there is no input.
bool nf_search_choose(nf_search *search, const nf_record *record, const char *full_output_folder);

/// Sets `full` to the full path of a folder that exists, with a slash at its end.
bool nf_full_folder(const char *folder, nf_path *full);

#endif
