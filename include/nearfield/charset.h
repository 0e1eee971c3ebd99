/// A set of characters, or of glyph numbers: what goes into an atlas.
/// After a failure a set may hold part of what was being added.
#ifndef NEARFIELD_CHARSET_H
#define NEARFIELD_CHARSET_H

#include <nearfield/host.h>

#define NF_MAX_CHARACTER 0x10FFFF

/// The most files that one charset may include, at any depth.
#define NF_MAX_CHARSET_INCLUDES 256

typedef struct nf_charset nf_charset;

/// Makes an empty set. `host` may be NULL.
NF_API nf_charset *nf_charset_create(const nf_host *host, nf_error *error);

/// Accepts NULL.
NF_API void nf_charset_free(nf_charset *set);

NF_API size_t nf_charset_count(const nf_charset *set);

/// The least member that is at least `from`, or -1.
NF_API int32_t nf_charset_next(const nf_charset *set, int32_t from);

/// Both ends are included.
NF_API bool nf_charset_add_range(nf_charset *set, uint32_t first, uint32_t last, nf_error *error);

/// Adds hexadecimal codes and ranges, such as "20-7E,A0,U+4E00..U+9FFF" or CSS's "U+4??".
NF_API bool nf_charset_add_unicodes(nf_charset *set, const char *list, nf_error *error);

/// Adds each character of UTF-8 text, but for line breaks, other controls and byte order marks.
NF_API bool nf_charset_add_text(nf_charset *set, const char *text, size_t length, nf_error *error);

/// Adds items in msdf-atlas-gen's charset syntax: 65, 0x41, 'A', "ABC" and ['A', 'Z'].
NF_API bool nf_charset_add_items(nf_charset *set, const char *items, nf_error *error);

// The rest need the format libraries. Files are UTF-8, or UTF-16 with a byte order mark.

/// Adds a charset file: items, which may @include other files; a list of codes that starts with
/// "U+"; or just the characters themselves.
NF_API bool nf_charset_add_file(nf_charset *set, const char *path, nf_error *error);

/// As nf_charset_add_file, but the file must hold items. For glyph numbers.
NF_API bool nf_charset_add_item_file(nf_charset *set, const char *path, nf_error *error);

/// Adds the characters of one of a game's text files, and those that its escapes stand for:
/// \u4E00, \u{4E00}, \U00004E00, \xE9, &#x4E00; and &#19968;. Of JSON, only the strings count.
NF_API bool nf_charset_add_text_file(nf_charset *set, const char *path, nf_error *error);

#endif
