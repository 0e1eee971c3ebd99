// Sets of characters, and the texts that describe them.
#ifndef NF_TEXT_CHARSET_H
#define NF_TEXT_CHARSET_H

#include <nearfield/charset.h>

struct nf_charset {
    nf_allocator allocator;
    uint64_t bits[(NF_MAX_CHARACTER + 1) / 64];
};

static inline bool nf_charset_has(const nf_charset *set, uint32_t code)
{
    return code <= NF_MAX_CHARACTER && (set->bits[code / 64] >> code % 64 & 1);
}

/// Adds a character that was found in running text, unless it is one that is never drawn.
void nf_charset_add_drawn(nf_charset *set, uint32_t code);

/// Takes up to `most` digits in base 10 or 16, and returns how many. A `value` past
/// NF_MAX_CHARACTER stays past it.
int nf_take_code(const char **at, const char *end, int base, int most, uint32_t *value);

/// Fails, naming the line, unless the text is UTF-8 without zero bytes.
bool nf_check_text(const char *text, size_t length, nf_error *error);

/// Opens what an @include names.
typedef struct nf_includer {
    bool (*include)(void *user, const char *name, nf_error *error);
    void *user;
} nf_includer;

/// As nf_charset_add_items, for checked text. `includer` may be NULL.
bool nf_charset_read_items(nf_charset *set, const char *text, size_t length,
                           const nf_includer *includer, nf_error *error);

/// Whether checked text is meant as items, even if they have a fault, and not as a plain list.
bool nf_looks_like_items(const char *text, size_t length);

/// As nf_charset_add_unicodes, for text that need not end in a zero.
bool nf_charset_read_unicodes(nf_charset *set, const char *text, size_t length, nf_error *error);

/// What nf_charset_add_text_file does with checked text.
void nf_charset_read_game_text(nf_charset *set, const char *text, size_t length, bool is_json);

#endif
