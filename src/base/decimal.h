// Reading numbers, whatever the host's locale.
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

#endif
