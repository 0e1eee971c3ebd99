// Reading UTF-8 (RFC 3629).
#ifndef NF_BASE_UTF8_H
#define NF_BASE_UTF8_H

#include <nearfield/base.h>

/// Whether a byte is part of a character that began before it.
static inline bool nf_utf8_continues(char byte)
{
    return (byte & 0xC0) == 0x80;
}

/// Decodes the character that starts `text`, which has `length` bytes and at least one. Returns its
/// bytes, or 0 if it is not UTF-8.
static inline size_t nf_utf8_read(const char *text, size_t length, uint32_t *code)
{
    static const uint32_t least[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    *code = (unsigned char)text[0];
    if (*code < 0x80)
        return 1;
    size_t count = *code < 0xE0 ? 2 : *code < 0xF0 ? 3 : 4;
    if (*code < 0xC0 || *code > 0xF7 || count > length)
        return 0;
    *code &= 0x7Fu >> count;
    for (size_t i = 1; i < count; i++) {
        if (!nf_utf8_continues(text[i]))
            return 0;
        *code = *code << 6 | (text[i] & 0x3F);
    }
    bool is_surrogate = *code >= 0xD800 && *code <= 0xDFFF;
    return *code >= least[count] && *code <= 0x10FFFF && !is_surrogate ? count : 0;
}

#endif
