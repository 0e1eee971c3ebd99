// Letters and digits, whatever the host's locale.
#ifndef NF_BASE_ASCII_H
#define NF_BASE_ASCII_H

#include <stdbool.h>
#include <string.h>

/// As tolower in the C locale.
static inline int nf_lower_case(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static inline bool nf_is_letter(char letter)
{
    return (letter | 32) >= 'a' && (letter | 32) <= 'z';
}

static inline bool nf_is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

static inline bool nf_starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

#endif
