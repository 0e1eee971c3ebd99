// Text that is being put together, whatever the host's locale.
#ifndef NF_EMIT_CODE_H
#define NF_EMIT_CODE_H

#include "base/error.h"
#include "base/list.h"

/// A list of chars: start it with NF_LIST(char, arena). The arena reports any failure.
typedef nf_list nf_chars;

void nf_put_bytes(nf_chars *text, const char *bytes, size_t count);
void nf_put(nf_chars *text, const char *string);

/// As printf. Never give it a float, whose point follows the locale: see nf_float_text.
void nf_put_format(nf_chars *text, const char *format, ...) NF_PRINTF(2, 3);

/// Puts `pattern` with $a, $b and so on replaced by the strings.
#define NF_PUT_FILLED(text, pattern, ...)                                                          \
    nf_put_filled(text, pattern, (const char *const[]){__VA_ARGS__})
void nf_put_filled(nf_chars *text, const char *pattern, const char *const *strings);

/// The text so far, ending with a NUL. It lasts until more is put. Empty if memory ran out.
const char *nf_chars_string(nf_chars *text);

typedef struct nf_float_digits {
    char text[64];
} nf_float_digits;

/// The fewest digits that read back as this float, always with a point: "1.0", "-2.5e-7".
/// Infinity is given as the largest float, and what is not a number as 0.
nf_float_digits nf_float_text(float value);

/// The same, never with an exponent.
nf_float_digits nf_plain_float_text(float value);

/// Rounds to so many significant digits.
float nf_tidy(double value, int digits);

#endif
