#include "emit/code.h"

#include "base/decimal.h"

#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

void nf_put_bytes(nf_chars *text, const char *bytes, size_t count)
{
    if (count > 0 && nf_list_reserve(text, count)) {
        memcpy((char *)text->items + text->count, bytes, count);
        text->count += count;
    }
}

void nf_put(nf_chars *text, const char *string)
{
    nf_put_bytes(text, string, strlen(string));
}

void nf_put_format(nf_chars *text, const char *format, ...)
{
    va_list values, again;
    va_start(values, format);
    va_copy(again, values);
    int length = vsnprintf(NULL, 0, format, values);
    if (length > 0 && nf_list_reserve(text, (size_t)length + 1)) {
        vsnprintf((char *)text->items + text->count, (size_t)length + 1, format, again);
        text->count += (size_t)length;
    }
    va_end(again);
    va_end(values);
}

void nf_put_filled(nf_chars *text, const char *pattern, const char *const *strings)
{
    for (const char *mark; (mark = strchr(pattern, '$')); pattern = mark + 2) {
        nf_put_bytes(text, pattern, (size_t)(mark - pattern));
        nf_put(text, strings[mark[1] - 'a']);
    }
    nf_put(text, pattern);
}

const char *nf_chars_string(nf_chars *text)
{
    if (!nf_list_reserve(text, 1))
        return "";
    ((char *)text->items)[text->count] = '\0';
    return text->items;
}

static double times_power_of_ten(double value, int exponent)
{
    return exponent < 0 ? value / pow(10, -exponent) : value * pow(10, exponent);
}

/// Writes the fewest digits of a float above 0, and returns the power of ten of the first.
static int shortest_digits(float size, char digits[24])
{
    int last = (int)floor(log10((double)size)) + 1;
    double whole, read;
    do {
        last--;
        whole = round(times_power_of_ten(size, -last));
        read = times_power_of_ten(whole, last);
    } while (whole < 1e9 && (read > FLT_MAX || (float)read != size));
    int count = (int)(nf_write_fixed(digits, (uint64_t)whole, 0) - digits),
        first = last + count - 1;
    while (count > 1 && digits[count - 1] == '0')
        count--;
    digits[count] = '\0';
    return first;
}

static nf_float_digits float_text(float value, bool may_have_exponent)
{
    nf_float_digits result = {"0.0"};
    if (value == 0 || isnan(value))
        return result;
    char digits[24] = "", *next = result.text;
    int first = shortest_digits(fminf(fabsf(value), FLT_MAX), digits), count = (int)strlen(digits);
    if (value < 0)
        *next++ = '-';
    if (may_have_exponent && (first < -5 || first > 8)) {
        snprintf(next, sizeof result.text - 1, "%c.%.9se%d", digits[0],
                 count > 1 ? digits + 1 : "0", first % 100);
        return result;
    }
    for (int place = first > 0 ? first : 0; place >= -1 || first - place < count; place--) {
        int index = first - place;
        *next++ = (char)(index >= 0 && index < count ? digits[index] : '0');
        if (place == 0)
            *next++ = '.';
    }
    *next = '\0';
    return result;
}

nf_float_digits nf_float_text(float value)
{
    return float_text(value, true);
}

nf_float_digits nf_plain_float_text(float value)
{
    return float_text(value, false);
}

float nf_tidy(double value, int digits)
{
    int last = value != 0 ? (int)floor(log10(fabs(value))) + 1 - digits : 0;
    return (float)times_power_of_ten(round(times_power_of_ten(value, -last)), last);
}
