// Mutations that leave a file well formed, and make its values awkward. libFuzzer's own, which work
// on bytes, mostly break the syntax first.
#include <ctype.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);

enum { LONGEST_WORD = 40 };

#define PICK(array, seed) ((array)[rand_r(seed) % (sizeof(array) / sizeof *(array))])

typedef struct word {
    size_t start, end;
} word;

static int is_in_word(uint8_t byte)
{
    return isalnum(byte) || byte == '_' || byte == '.';
}

/// The next number, or else the next name, from a random place. Empty if there is none.
static word find_word(const uint8_t *data, size_t size, int (*starts)(int), unsigned *seed)
{
    word found = {rand_r(seed) % size, 0};
    while (found.start < size &&
           (!starts(data[found.start]) || (found.start > 0 && is_in_word(data[found.start - 1]))))
        found.start++;
    found.end = found.start;
    while (found.end < size && found.end - found.start < LONGEST_WORD &&
           is_in_word(data[found.end]))
        found.end++;
    return found;
}

static size_t replace(uint8_t *data, size_t size, size_t room, word old, const char *text)
{
    size_t length = strlen(text), kept = size - old.end;
    if (old.start == old.end || old.start + length + kept > room)
        return LLVMFuzzerMutate(data, size, room);
    memmove(data + old.start + length, data + old.end, kept);
    for (size_t i = 0; i < length; i++)
        data[old.start + i] = (uint8_t)text[i];
    return old.start + length + kept;
}

static size_t change_number(uint8_t *data, size_t size, size_t room, unsigned *seed)
{
    static const char *const numbers[] = {"0",
                                          "1",
                                          "2",
                                          "3",
                                          "4",
                                          "7",
                                          "-1",
                                          "32",
                                          "255",
                                          "65535",
                                          "65536",
                                          "1000000",
                                          "2147483647",
                                          "-2147483648",
                                          "4294967295",
                                          "4294967296",
                                          "9223372036854775807",
                                          "0.5",
                                          "1e-9",
                                          "1e9",
                                          "1e19",
                                          "1e-38",
                                          "3e38",
                                          "-3e38",
                                          "1e-320",
                                          "1e-160",
                                          "1e160",
                                          "1e308",
                                          "-1e308"};
    word old = find_word(data, size, isdigit, seed);
    return replace(data, size, room, old, PICK(numbers, seed));
}

static size_t change_name(uint8_t *data, size_t size, size_t room, unsigned *seed)
{
    char name[LONGEST_WORD + 1] = "";
    word other = find_word(data, size, isalpha, seed);
    memcpy(name, data + other.start, other.end - other.start);
    return replace(data, size, room, find_word(data, size, isalpha, seed), name);
}

static size_t change_float(uint8_t *data, size_t size, unsigned *seed)
{
    static const double values[] = {NAN, INFINITY, 1.7e308, 1e160, 3e38,  1e19,   1e9,
                                    1,   0,        1e-8,    1e-19, 1e-44, 1e-160, 1e-320};
    double wide = PICK(values, seed) * (rand_r(seed) % 4 ? 1 : -1);
    float narrow = (float)wide;
    uint8_t *to = data + rand_r(seed) % (size - sizeof wide + 1);
    if (rand_r(seed) % 2)
        memcpy(to, &wide, sizeof wide);
    else
        memcpy(to, &narrow, sizeof narrow);
    return size;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    switch (size < sizeof(double) ? -1 : rand_r(&seed) % 8) {
    case 0:
    case 1:
        return change_number(data, size, room, &seed);
    case 2:
        return change_name(data, size, room, &seed);
    case 3:
        return change_float(data, size, &seed);
    default:
        return LLVMFuzzerMutate(data, size, room);
    }
}
