#include "base/decimal.h"

#include <math.h>

typedef struct reader {
    const char *at, *end;
} reader;

static bool skip_either(reader *text, char one, char other)
{
    bool found = text->at < text->end && (*text->at == one || *text->at == other);
    text->at += found;
    return found;
}

static bool read_minus(reader *text)
{
    return skip_either(text, '+', '-') && text->at[-1] == '-';
}

/// Appends digits to `number`, and returns how many there were. Those that it has no room for are
/// only counted, in `dropped`.
static size_t read_digits(reader *text, uint64_t *number, size_t *dropped)
{
    const char *start = text->at;
    for (; text->at < text->end && (unsigned)(*text->at - '0') <= 9; text->at++) {
        if (*number < UINT64_MAX / 10 - 1)
            *number = *number * 10 + (uint64_t)(*text->at - '0');
        else
            *dropped += 1;
    }
    return (size_t)(text->at - start);
}

static double scale_by_ten(double value, double exponent)
{
    static const double exact[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                   1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                   1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    double size = fabs(exponent);
    double power = size <= 22 ? exact[(int)size] : pow(10, size);
    return exponent < 0 ? value / power : value * power;
}

bool nf_scan_decimal(const char *text, size_t length, char point, nf_decimal *found)
{
    reader rest = {text, text + length};
    bool is_negative = read_minus(&rest);
    uint64_t digits = 0, exponent = 0;
    size_t dropped = 0, fraction = 0, unused = 0;
    found->whole_digits = read_digits(&rest, &digits, &dropped);
    if (skip_either(&rest, '.', point)) {
        fraction = read_digits(&rest, &digits, &dropped);
        if (fraction == 0 && rest.at[-1] != '.')
            return false;
    }
    double power = (double)dropped - (double)fraction;
    if (skip_either(&rest, 'e', 'E')) {
        double direction = read_minus(&rest) ? -1 : 1;
        if (read_digits(&rest, &exponent, &unused) == 0)
            return false;
        power += direction * (double)exponent;
    }
    double size = digits > 0 ? scale_by_ten((double)digits, power) : 0;
    found->value = is_negative ? -size : size;
    return found->whole_digits + fraction > 0 && rest.at == rest.end;
}

bool nf_read_decimal(const char *text, size_t length, double *value)
{
    nf_decimal found = {0};
    bool is_number = nf_scan_decimal(text, length, '.', &found);
    *value = found.value + 0.0; // No negative zero.
    return is_number;
}
