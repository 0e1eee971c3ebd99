#include "io/text.h"

#include "base/decimal.h"
#include "base/error.h"

/// More digits than this may overflow 64 bits, which Assimp reads as 0.
enum { MAX_DIGITS = 18 };

static bool is_blank(char character)
{
    return (unsigned char)character <= ' ';
}

nf_span nf_span_word(nf_span *span)
{
    const char *start = span->start;
    while (start < span->end && is_blank(*start))
        start++;
    if (start < span->end && *start == '#')
        start = span->end;
    const char *end = start;
    while (end < span->end && !is_blank(*end))
        end++;
    span->start = end;
    return (nf_span){start, end};
}

static bool starts_with_any(const nf_span *span, const char *characters)
{
    for (; *characters; characters++)
        if (*span->start == *characters)
            return true;
    return false;
}

nf_span nf_span_until(nf_span *span, const char *stops)
{
    const char *start = span->start;
    while (span->start < span->end && !starts_with_any(span, stops))
        span->start++;
    return (nf_span){start, span->start};
}

void nf_span_skip_any(nf_span *span, const char *skipped)
{
    while (span->start < span->end && starts_with_any(span, skipped))
        span->start++;
}

bool nf_span_pass(nf_span *span, const char *mark)
{
    while (span->start < span->end) {
        const char *found = memchr(span->start, mark[0], nf_span_length(*span));
        span->start = found ? found : span->end;
        if (nf_span_skip(span, mark))
            return true;
        span->start += found != NULL;
    }
    return false;
}

nf_span nf_span_trim(nf_span span)
{
    while (span.start < span.end && is_blank(*span.start))
        span.start++;
    while (span.start < span.end && is_blank(span.end[-1]))
        span.end--;
    return span;
}

nf_span nf_span_words(nf_span span)
{
    nf_span all = nf_span_word(&span);
    for (nf_span word; word = nf_span_word(&span), nf_span_length(word) > 0;)
        all.end = word.end;
    return all;
}

static size_t skip_digits(nf_span *span)
{
    const char *start = span->start;
    while (span->start < span->end && *span->start >= '0' && *span->start <= '9')
        span->start++;
    return (size_t)(span->start - start);
}

bool nf_span_digits(nf_span *span, uint64_t *value)
{
    const char *digits = span->start;
    size_t count = skip_digits(span);
    if (count == 0 || count > MAX_DIGITS)
        return false;
    *value = 0;
    for (size_t i = 0; i < count; i++)
        *value = *value * 10 + (uint64_t)(digits[i] - '0');
    return true;
}

bool nf_span_count(nf_span word, uint64_t *value)
{
    return nf_span_digits(&word, value) && nf_span_length(word) == 0;
}

bool nf_span_number(nf_span word, double *value)
{
    nf_decimal found = {0};
    // Exporters that follow the user's locale write a decimal comma.
    bool is_number = nf_scan_decimal(word.start, nf_span_length(word), ',', &found);
    *value = found.value;
    return is_number && found.whole_digits <= MAX_DIGITS;
}

bool nf_span_is_number(nf_span word)
{
    double value;
    return nf_span_number(word, &value);
}

nf_span nf_span_of_text(const nf_buffer *buffer)
{
    nf_span text = {buffer->data, buffer->data + buffer->size};
    nf_span_skip(&text, "\xEF\xBB\xBF");
    return text;
}

nf_span nf_text_next_line(nf_text *text)
{
    nf_span *rest = &text->rest;
    while (rest->start < rest->end) {
        const char *end = memchr(rest->start, text->newline, nf_span_length(*rest));
        text->line = (nf_span){rest->start, end ? end : rest->end};
        text->number++;
        rest->start = end ? end + 1 : rest->end;
        nf_span word = nf_span_word(&text->line);
        if (nf_span_length(word) > 0)
            return word;
    }
    text->line = *rest;
    return *rest;
}

bool nf_text_is_unfinished(const nf_text *text)
{
    return text->line.end == text->rest.end;
}

bool nf_text_expected(const nf_text *text, const char *what, nf_span found, nf_error *error)
{
    if (nf_text_is_unfinished(text) && found.end == text->rest.end)
        return NF_FAIL(error, NF_ERROR_INPUT,
                       "line %zu: the file is cut off where %s should be; copy or export it again",
                       text->number, what);
    char shown[40] = {0};
    for (size_t i = 0; i < nf_span_length(found) && i + 1 < sizeof shown; i++)
        shown[i] = found.start[i] > ' ' && found.start[i] <= '~' ? found.start[i] : (char)'?';
    const char *quote = shown[0] ? "\"" : "";
    return NF_FAIL(error, NF_ERROR_INPUT,
                   "line %zu: expected %s, found %s%s%s; mend the line or export the file again",
                   text->number, what, quote, shown[0] ? shown : "the end of the line", quote);
}
