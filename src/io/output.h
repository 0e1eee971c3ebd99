// Writing files so that none is ever left half made: each is renamed into place once it is whole.
#ifndef NF_IO_OUTPUT_H
#define NF_IO_OUTPUT_H

#include "io/system.h"

/// The most that a temporary file's name adds to its folder's.
enum { NF_TEMPORARY_NAME_BYTES = 64 };

/// One of a chain of closed temporary files that replace their targets together.
typedef struct nf_replacement {
    const char *path, *target; ///< As in nf_output.
    /// Empty if the target is only to be removed. It has room for any temporary file's path there.
    char *temporary;
    struct nf_replacement *earlier;
} nf_replacement;

/// If `whole`, replaces all the targets or, on failure, none. Either way no temporary file is left.
/// Returns whether they were replaced.
bool nf_replace_files(nf_replacement *last, bool whole, nf_error *error);

/// A file being written under a temporary name. Its errors name the file.
typedef struct nf_output {
    nf_path path;      ///< As the caller gave it.
    nf_path target;    ///< The file to replace: `path` with its symbolic links followed.
    nf_path temporary; ///< Empty when there is nothing to discard.
    int descriptor;
    uint64_t size; ///< Bytes written.
    nf_replacement link;
} nf_output;

/// Says why it cannot be written, from errno. Returns false.
bool nf_output_fail(const nf_output *output, nf_error *error);

/// Finds the target and checks that it could be written. Changes nothing on disk.
bool nf_output_plan(nf_output *output, const char *path, nf_error *error);

/// Whether two planned outputs would replace the same file.
bool nf_output_same(const nf_output *first, const nf_output *second);

/// Makes a planned output's temporary file. Follow with nf_outputs_finish.
bool nf_output_open(nf_output *output, nf_error *error);

/// Claims room for `size` more bytes, all of which must then be written.
bool nf_output_reserve(nf_output *output, uint64_t size, nf_error *error);

bool nf_output_append(nf_output *output, const void *data, size_t size, nf_error *error);

/// Writes over bytes that were appended before.
bool nf_output_patch(nf_output *output, uint64_t offset, const void *data, size_t size,
                     nf_error *error);

/// Returns whether they were `whole` and still are. They are yet to be finished.
bool nf_outputs_close(nf_output *outputs, int count, bool whole, nf_error *error);

/// Closes the outputs, then does as nf_replace_files. Unless `whole`, they need only have been
/// planned.
bool nf_outputs_finish(nf_output *outputs, int count, bool whole, nf_error *error);

/// Fails unless `path` is a folder, or one could be made there. Changes nothing on disk.
bool nf_folder_check(const char *path, nf_error *error);

/// Its parent must exist.
bool nf_folder_make(const char *path, nf_error *error);

/// Does nothing unless it is empty.
void nf_folder_remove(const char *path);

/// Removes the temporary files that no process has open. `path` ends with a slash.
void nf_folder_sweep(const char *path);

#endif
