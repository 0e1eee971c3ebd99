// fuzz_replay TARGET FILE...: runs a target once on each input, with any compiler, and prints
// whether it was accepted. It writes in the working folder.
#include "fuzz.h"

#include "io/buffer.h"

#include <math.h>
#include <stdio.h>

int main(int count, char **arguments)
{
    const fuzz_target *target = fuzz_target_named(count > 1 ? arguments[1] : "");
    for (int i = 2; i < count; i++) {
        nf_buffer input = {.allocator = &(nf_allocator){0}};
        nf_error error;
        fuzz_require(nf_buffer_load(&input, arguments[i], &error), error.message);
        bool accepted = fuzz_run(target, (const uint8_t *)input.data, input.size, INFINITY);
        printf("%s %s\n", accepted ? "accepted" : "refused", arguments[i]);
        fflush(stdout);
        nf_buffer_free(&input);
    }
    return 0;
}
