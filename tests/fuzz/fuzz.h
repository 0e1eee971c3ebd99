// The harness that the fuzzer and its replay share.
//
// An input is a few files: a name and a line break, then the bytes, with "\n==> " before each
// further name. They are written to the working folder, and the target reads the first.
#ifndef NF_TESTS_FUZZ_H
#define NF_TESTS_FUZZ_H

#include <nearfield/file.h>

enum { MOST_FILES = 4, NAME_BYTES = 24 };

typedef struct fuzz_file {
    char name[NAME_BYTES];
    uint8_t *data; ///< From malloc, with no byte to spare.
    size_t size;
} fuzz_file;

typedef struct fuzz_input {
    fuzz_file files[MOST_FILES];
    int count;
    const char *path;        ///< Of the first file.
    nf_load_options options; ///< Its host watches memory and time.
    nf_error error;
} fuzz_input;

typedef struct fuzz_target {
    const char *name;
    const char *extensions; ///< That the first file may have, each followed by a space.
    /// Reads the input and uses the result. Returns false, with the input's error, to refuse it.
    bool (*read)(fuzz_input *input);
} fuzz_target;

/// Ends the program if there is none of this name.
const fuzz_target *fuzz_target_named(const char *name);

/// Returns whether the input was accepted. Work is cancelled after `patience` seconds of CPU time.
/// Aborts on a leak, a refusal with no message, or far too much time or memory.
bool fuzz_run(const fuzz_target *target, const uint8_t *data, size_t size, double patience);

/// Does what a mutation would hardly ever do: sets checksums, compresses, and turns a file named
/// "grid" into a sidecar.
void fuzz_mend(fuzz_input *input);

/// Aborts unless `holds`.
void fuzz_require(bool holds, const char *fault);

#endif
