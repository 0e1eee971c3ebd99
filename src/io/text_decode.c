// From the bytes of a file to UTF-8.
#include "base/error.h"
#include "io/text.h"

#include <iconv.h>

bool nf_span_is_utf16(nf_span bytes)
{
    return nf_span_skip(&bytes, "\xFF\xFE") || nf_span_skip(&bytes, "\xFE\xFF");
}

static bool convert_from_utf16(nf_buffer *contents, nf_error *error)
{
    nf_buffer converted = {.allocator = contents->allocator};
    size_t left = contents->size, room = left / 2 * 3;
    if (!nf_buffer_reserve(&converted, room))
        return nf_buffer_check(&converted, error);
    char *from = contents->data, *to = converted.data;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    bool opened = (intptr_t)converter != -1;
    bool whole = opened && iconv(converter, &from, &left, &to, &room) != (size_t)-1;
    if (opened)
        iconv_close(converter);
    converted.size = (size_t)(to - converted.data);
    nf_buffer_free(contents);
    *contents = converted;
    return whole || NF_FAIL(error, NF_ERROR_INPUT,
                            "its UTF-16 text is cut off or damaged; save it again, as UTF-8");
}

bool nf_text_decode(nf_buffer *contents, nf_error *error)
{
    if (nf_span_is_utf16((nf_span){contents->data, contents->data + contents->size}) &&
        !convert_from_utf16(contents, error))
        return false;
    return contents->size < 2 || !memchr(contents->data, '\0', 2) ||
           NF_FAIL(error, NF_ERROR_INPUT,
                   "it has zero bytes, so it is damaged, or is UTF-16 without a byte order mark; "
                   "save it again, as UTF-8");
}

bool nf_text_load(nf_buffer *contents, const char *path, nf_error *error)
{
    return nf_buffer_load(contents, path, error) && nf_text_decode(contents, error);
}

bool nf_text_start(nf_text *text, nf_buffer *buffer, nf_error *error)
{
    if (!nf_text_decode(buffer, error))
        return false;
    nf_span all = nf_span_of_text(buffer);
    *text = (nf_text){.rest = all,
                      .line = {all.start, all.start},
                      .newline = memchr(all.start, '\n', nf_span_length(all)) ? '\n' : '\r'};
    return true;
}
