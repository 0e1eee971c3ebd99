// libFuzzer's entry. The first argument is --target=NAME, which libFuzzer passes over.
#include "fuzz.h"

#include <stdlib.h>
#include <string.h>

/// In seconds. Long jobs are real, but would leave no time for other inputs.
#define PATIENCE 0.1

int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const fuzz_target *target;

// NOLINTNEXTLINE(readability-non-const-parameter): libFuzzer gives the type.
int LLVMFuzzerInitialize(int *count, char ***arguments)
{
    const char *name = *count > 1 ? strchr((*arguments)[1], '=') : NULL;
    target = fuzz_target_named(name ? name + 1 : "");
    setenv("NEARFIELD_ISA", "baseline", true);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_run(target, data, size, PATIENCE);
    return 0;
}
