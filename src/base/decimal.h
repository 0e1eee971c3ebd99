// Reading and writing numbers, whatever the host's locale.
#ifndef NF_BASE_DECIMAL_H
#define NF_BASE_DECIMAL_H

#include <nearfield/base.h>

/// Whether all `length` characters are one number, such as "-1.5e3", ".5" or "2.". The result is
/// within a few units in the last place of a double.
bool nf_read_decimal(const char *text, size_t length, double *value);

typedef struct nf_decimal {
    double value;
    size_t whole_digits;
} nf_decimal;

/// The same, where `point` may stand for the decimal point if a digit follows it.
bool nf_scan_decimal(const char *text, size_t length, char point, nf_decimal *found);

/// Writes `digits` over 10 to the `places`, which is at most 22, without trailing zeros or a NUL.
/// Returns its end, which is at most 24 bytes on. Far quicker than printf.
static inline char *nf_write_fixed(char *to, uint64_t digits, int places)
{
    for (; places > 0 && digits % 10 == 0; places--)
        digits /= 10;
    char reversed[24];
    int count = 0;
    for (; digits > 0 || count <= places; digits /= 10)
        reversed[count++] = (char)('0' + digits % 10);
    while (count > 0) {
        if (count == places)
            *to++ = '.';
        *to++ = reversed[--count];
    }
    return to;
}

#endif
