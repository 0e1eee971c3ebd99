/// Many inputs to one folder: what to make, under which names, and what is up to date.
///
/// A batch makes nothing itself, so the work can go to any thread, process or machine that sees
/// the same files. For each item that is NF_BATCH_STALE:
///
///     receipt = nf_receipt_create(item.input)       where the work is done
///     load item.input, and pass nf_receipt_note each path that on_file and on_search are told
///     output = item.outputs[dimension == 3]
///     nf_receipt_check(receipt, output), write output, text = nf_receipt_finish(receipt, output)
///     nf_batch_record(batch, index, text)           where the batch is open
#ifndef NEARFIELD_BATCH_H
#define NEARFIELD_BATCH_H

#include <nearfield/file.h>

/// The file in the output folder that says what each output was made from.
#define NF_BATCH_RECORD ".nearfield-batch"

typedef struct nf_batch nf_batch;

/// All zeros is the default.
typedef struct nf_batch_options {
    /// The outputs' types, with the dot, for 2D and for 3D fields. NULL: ".png" and ".dds".
    const char *extensions[2];
    /// Any text that changes with the options that shape the outputs. The library's version is
    /// added to it. An output that was made with another is stale.
    const char *recipe;
    /// Patterns, with * and ?, for the paths within an input folder or their last names. If there
    /// are any, they choose the inputs, in place of the rules of docs/batches.md.
    nf_names match;
    bool keep_extension; ///< a.obj gives a.obj.dds, not a.dds.
    /// Nothing is up to date, and files that came from elsewhere are replaced. Inputs never are.
    bool force;
    /// Optional. Told once, with the host's `user`, that another batch has the folder.
    void (*on_wait)(void *user);
    nf_host host; ///< Its `cancelled` ends the wait and the search.
} nf_batch_options;

/// The file type that suits these options, for a field of 2 or 3 dimensions. `save` may be NULL.
NF_API const char *nf_batch_extension(nf_format format, const nf_save_options *save, int dimension);

typedef enum nf_batch_state {
    NF_BATCH_STALE,   ///< To be made.
    NF_BATCH_CURRENT, ///< Up to date, or recorded since the batch was opened.
    NF_BATCH_REFUSED, ///< It cannot be read, or its output's name is not free.
} nf_batch_state;

typedef struct nf_batch_item {
    const char *input;
    /// Where it goes if it is 2D, and if it is 3D. They are the same if its type or the record
    /// tells which. Their folder exists.
    const char *outputs[2];
    uint64_t bytes; ///< Of the input.
    nf_batch_state state;
    const char *problem; ///< If refused, a line like an nf_error's. Else NULL.
} nf_batch_item;

typedef struct nf_batch_info {
    const nf_batch_item *items; ///< Sorted by `input`.
    size_t count;
    size_t textures; ///< Images in the input folders that were taken for meshes' textures.
} nf_batch_info;

/// Finds the inputs, which are files or folders, names their outputs in `folder`, and makes that
/// and its subfolders. Waits while another batch has it open. Fails if there is no input at all.
/// `options` may be NULL. Use a batch on one thread at a time.
NF_API nf_batch *nf_batch_open(nf_names inputs, const char *folder, const nf_batch_options *options,
                               nf_error *error);

/// Owned by the batch.
NF_API const nf_batch_info *nf_batch_describe(const nf_batch *batch);

/// Takes the text of nf_receipt_finish for an item. It counts even if this process is then killed.
NF_API bool nf_batch_record(nf_batch *batch, size_t index, const char *receipt, nf_error *error);

/// Removes the temporary files that killed processes left, and frees the batch. Accepts NULL.
NF_API void nf_batch_close(nf_batch *batch);

/// The state of each file that went into an output, from just before it was read.
typedef struct nf_receipt nf_receipt;

/// Call it before loading `input`. `host` may be NULL.
NF_API nf_receipt *nf_receipt_create(const char *input, const nf_host *host, nf_error *error);

/// Notes a file, or that there is none. Safe on several threads. A failure shows in the next two.
NF_API void nf_receipt_note(nf_receipt *receipt, const char *path);

/// Fails if `output` or its sidecar would replace a file that was noted.
NF_API bool nf_receipt_check(const nf_receipt *receipt, const char *output, nf_error *error);

/// Notes `output`, which has been written, and its sidecar. Returns a line of ASCII that the
/// receipt owns, or NULL on failure.
NF_API const char *nf_receipt_finish(nf_receipt *receipt, const char *output, nf_error *error);

/// Accepts NULL.
NF_API void nf_receipt_free(nf_receipt *receipt);

#endif
