// The file in a batch's output folder that says what each output was made from. It is also the
// lock that makes batches take turns.
//
// Each line is a checksum, the recipe's hash, the output, the input and a receipt (receipt.h).
// Lines are only appended while a batch runs, and a later one replaces an earlier one for the same
// output. A line that fails its checksum is ignored, so a process can be killed at any time.
#ifndef NF_IO_BATCH_RECORD_H
#define NF_IO_BATCH_RECORD_H

#include "io/batch/receipt.h"

#include <nearfield/batch.h>

/// Both paths start from the output folder.
typedef struct nf_record_entry {
    uint64_t recipe;
    const char *output, *source;
    char *receipt; ///< Empty for a name that is claimed, and not yet known to be written.
} nf_record_entry;

typedef struct nf_record {
    nf_dictionary entries; ///< By nf_fold_case of their outputs.
    nf_output file;
    nf_buffer unwritten;
    bool is_untidy; ///< The file is not just a line for each entry.
} nf_record;

/// A path as a disk that ignores letter case sees it: Latin, Greek and Cyrillic are in lower case.
nf_path nf_fold_case(const char *path);

/// Adds the entries of another batch's record to a table. Fails only if memory runs out.
bool nf_record_read(const char *path, nf_dictionary *entries);

/// Makes the record in `folder`, which ends with a slash, or waits for it and reads it. Errors go
/// to the arena's. Follow with nf_record_close, even on failure.
bool nf_record_open(nf_record *record, const char *folder, const nf_batch_options *options,
                    nf_arena *store);

/// NULL if there is none for this name, in any letter case.
nf_record_entry *nf_record_find(const nf_record *record, const char *output);

/// Borrows the entry's paths, and copies `receipt` into it. A failure shows in nf_record_flush.
void nf_record_add(nf_record *record, nf_record_entry entry, const char *receipt);

bool nf_record_flush(nf_record *record, nf_error *error);

void nf_record_close(nf_record *record);

#endif
