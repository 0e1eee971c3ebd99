// Lines, words and numbers in text files, whatever the host's locale.
#ifndef NF_IO_TEXT_H
#define NF_IO_TEXT_H

#include "base/ascii.h"
#include "io/buffer.h"

/// Borrowed characters, from `start` up to but not including `end`.
typedef struct nf_span {
    const char *start, *end;
} nf_span;

static inline size_t nf_span_length(nf_span span)
{
    return (size_t)(span.end - span.start);
}

static inline nf_span nf_span_of(const char *text)
{
    return (nf_span){text, text + strlen(text)};
}

/// Whether the span is `word`, which is in lower case, in any letter case.
static inline bool nf_span_is(nf_span span, const char *word)
{
    size_t length = strlen(word);
    if (nf_span_length(span) != length)
        return false;
    for (size_t i = 0; i < length; i++)
        if (nf_lower_case(span.start[i]) != word[i])
            return false;
    return true;
}

/// Moves past `prefix` if the span starts with it.
static inline bool nf_span_skip(nf_span *span, const char *prefix)
{
    size_t length = strlen(prefix);
    if (nf_span_length(*span) < length || memcmp(span->start, prefix, length) != 0)
        return false;
    span->start += length;
    return true;
}

/// Takes the next word. It is empty at the end of the span and at a # comment.
nf_span nf_span_word(nf_span *span);

/// Takes what comes before the first of the characters in `stops`, which stays.
nf_span nf_span_until(nf_span *span, const char *stops);

/// Moves past any of the characters in `skipped`.
void nf_span_skip_any(nf_span *span, const char *skipped);

/// Moves past the next `mark`. If there is none, moves to the end and returns false.
bool nf_span_pass(nf_span *span, const char *mark);

/// Without blanks at either end.
nf_span nf_span_trim(nf_span span);

/// From the first word to the last, without any comment.
nf_span nf_span_words(nf_span span);

/// Takes the digits at the start of the span. Fails if there are none, or more than 18.
bool nf_span_digits(nf_span *span, uint64_t *value);

/// As nf_span_digits, but fails unless the digits are the whole word.
bool nf_span_count(nf_span word, uint64_t *value);

/// Whether the word is a finite decimal number.
bool nf_span_is_number(nf_span word);

/// As nf_span_is_number, and gives its value to within a few units in the last place.
bool nf_span_number(nf_span word, double *value);

/// Whether the bytes start with UTF-16's byte order mark, as text from many Windows tools does.
bool nf_span_is_utf16(nf_span bytes);

/// Turns such contents into UTF-8, and leaves any others as they are. Fails if a zero is among
/// the first two bytes.
bool nf_text_decode(nf_buffer *contents, nf_error *error);

/// nf_buffer_load, then nf_text_decode.
bool nf_text_load(nf_buffer *contents, const char *path, nf_error *error);

/// A buffer's contents after any UTF-8 byte order mark.
nf_span nf_span_of_text(const nf_buffer *buffer);

typedef struct nf_text {
    nf_span rest;  ///< After the current line.
    nf_span line;  ///< What is left of the current line.
    size_t number; ///< Of the current line, from 1.
    char newline;
} nf_text;

/// Decodes the buffer, and stands before its first line.
bool nf_text_start(nf_text *text, nf_buffer *buffer, nf_error *error);

/// Moves to the next line that has a word, and takes that word. It is empty at the end of the text.
nf_span nf_text_next_line(nf_text *text);

/// Whether the current line is the last, and has no line break after it.
bool nf_text_is_unfinished(const nf_text *text);

/// Fails with "line N: expected `what`", and says what was found.
bool nf_text_expected(const nf_text *text, const char *what, nf_span found, nf_error *error);

#endif
