// Text for people: messages, and file names made safe to show.
#ifndef NF_CLI_TEXT_H
#define NF_CLI_TEXT_H

#include "command.h"

#include <stdio.h>

#ifdef __MINGW_PRINTF_FORMAT // There, plain `printf` means the old one that lacks %zu.
#define PRINTF_LIKE(text, first) __attribute__((format(__MINGW_PRINTF_FORMAT, text, first)))
#else
#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))
#endif

/// Room for any path that the system opens, and a suffix.
enum { PATH_BYTES = 4200 };

/// Prints one line. Control characters and bytes that are not UTF-8 come out as \xNN.
void print_line(FILE *stream, const char *format, ...) PRINTF_LIKE(2, 3);

/// Prints a line on standard error, after the program's name. `format` must be a literal.
#define COMPLAIN(...) print_line(stderr, "nearfield: " __VA_ARGS__)

/// COMPLAIN as an expression that is false: `return REFUSE("...")`.
#define REFUSE(...) (COMPLAIN(__VA_ARGS__), false)

/// Prints the library's message, and returns the exit status that goes with it.
exit_status complain_of(const nf_error *error);

/// complain_of, for a call on data from `path` that does not know the name: bad data is put to it.
exit_status complain_of_data(const char *path, const nf_error *error);

/// Copies `text` with U+FFFD in place of each byte that is not UTF-8, as far as it fits.
void mend_utf8(const char *text, char *mended, size_t capacity);

/// A short phrase, returned by value so that it can be an argument to print_line.
typedef struct phrase {
    char text[96];
} phrase;

/// "8.4 MB"
phrase phrase_bytes(uint64_t bytes);

/// "12 ms", "3.4 s"
phrase phrase_seconds(double seconds);

/// "1 x 2 x 3" or "1 x 2" for a `separator` of " x ", to so many significant digits.
phrase phrase_numbers(const double *numbers, int count, const char *separator, int digits);

/// "64 x 64 x 32 f16", "64 x 48 u8 msdf"
phrase phrase_texels(const nf_grid_info *info);

/// "1 point", "2 points"
phrase phrase_count(size_t count, const char *noun);

#endif
