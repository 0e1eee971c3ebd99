// Turns bytes into files, gives them to a target, and watches what it does.
#define _GNU_SOURCE // NOLINT: for memmem
#include "fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define SEPARATOR "\n==> "

/// No input of a few kilobytes should need more.
#define MOST_BYTES ((size_t)512 << 20)

/// Work that goes on for this many times the patience is too slow, and deaf to cancelling.
#define MOST_OVERRUN 100

/// There is one thread.
typedef struct watch {
    size_t blocks;
    clock_t start;
    double patience;
} watch;

void fuzz_require(bool holds, const char *fault)
{
    if (holds)
        return;
    fprintf(stderr, "fault: %s\n", fault);
    abort();
}

static void *allocate(void *user, size_t size, size_t alignment)
{
    fuzz_require(size <= MOST_BYTES, "a huge allocation");
    void *memory;
    fuzz_require(posix_memalign(&memory, alignment, size) == 0, "no memory");
    ((watch *)user)->blocks++;
    return memory;
}

static void release(void *user, void *memory)
{
    ((watch *)user)->blocks--;
    free(memory);
}

static double seconds_used(const watch *self)
{
    return (double)(clock() - self->start) / CLOCKS_PER_SEC;
}

static bool is_out_of_patience(void *user)
{
    const watch *self = user;
    return seconds_used(self) > self->patience;
}

/// Fails unless the name is a plain one, which can lead nowhere but into the working folder.
static bool take_file(fuzz_file *file, const uint8_t *data, size_t size)
{
    const uint8_t *line_end = memchr(data, '\n', size < NAME_BYTES ? size : NAME_BYTES);
    if (!line_end || line_end == data || *data == '.')
        return false;
    size_t length = (size_t)(line_end - data);
    memcpy(file->name, data, length);
    file->name[length] = '\0';
    if (strspn(file->name, "abcdefghijklmnopqrstuvwxyz0123456789.") != length)
        return false;
    file->size = size - length - 1;
    file->data = malloc(file->size);
    fuzz_require(file->data, "no memory");
    memcpy(file->data, line_end + 1, file->size);
    return true;
}

static void split(fuzz_input *input, const uint8_t *data, size_t size)
{
    const uint8_t *end = data + size;
    while (input->count < MOST_FILES) {
        const uint8_t *stop = memmem(data, (size_t)(end - data), SEPARATOR, strlen(SEPARATOR));
        if (!take_file(&input->files[input->count], data, (size_t)((stop ? stop : end) - data)))
            return;
        input->count++;
        if (!stop)
            return;
        data = stop + strlen(SEPARATOR);
    }
}

static bool suits(const fuzz_target *target, const char *name)
{
    const char *extension = strrchr(name, '.');
    const char *found = extension ? strstr(target->extensions, extension) : NULL;
    return found && found[strlen(extension)] == ' ';
}

static void write_file(const fuzz_file *file)
{
    FILE *stream = fopen(file->name, "wb");
    fuzz_require(stream && fwrite(file->data, 1, file->size, stream) == file->size &&
                     fclose(stream) == 0,
                 "the working folder cannot be written");
}

static bool read_files(const fuzz_target *target, fuzz_input *input, double patience)
{
    for (int i = 0; i < input->count; i++)
        write_file(&input->files[i]);
    watch state = {.start = clock(), .patience = patience};
    input->path = input->files[0].name;
    input->options = nf_load_defaults();
    input->options.host = (nf_host){.threads = 1,
                                    .allocator = {allocate, release, &state},
                                    .cancelled = is_out_of_patience,
                                    .user = &state};
    bool accepted = target->read(input);
    fuzz_require(accepted || (input->error.status != NF_OK && *input->error.message),
                 "a refusal with no message");
    fuzz_require(state.blocks == 0, "a leak");
    fuzz_require(seconds_used(&state) < MOST_OVERRUN * patience, "a slow input");
    for (int i = 0; i < input->count; i++)
        remove(input->files[i].name);
    return accepted;
}

bool fuzz_run(const fuzz_target *target, const uint8_t *data, size_t size, double patience)
{
    fuzz_input input = {0};
    split(&input, data, size);
    bool accepted = false;
    if (input.count > 0 && suits(target, input.files[0].name)) {
        fuzz_mend(&input);
        accepted = read_files(target, &input, patience);
    }
    for (int i = 0; i < input.count; i++)
        free(input.files[i].data);
    return accepted;
}

// NOLINTNEXTLINE(bugprone-reserved-identifier, cert-dcl*, readability-identifier-naming)
NF_VISIBLE const char *__lsan_default_suppressions(void);

/// Assimp, the only C++ here, leaks a little when it refuses a file or animates a blend shape.
// NOLINTNEXTLINE(bugprone-reserved-identifier, cert-dcl*, readability-identifier-naming)
NF_VISIBLE const char *__lsan_default_suppressions(void)
{
    return "leak:libstdc++\nleak:libassimp\n";
}
