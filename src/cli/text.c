#include "text.h"

#include <stdarg.h>
#include <string.h>

/// The bytes in the character that starts `text`, or 0 if it is not UTF-8 (RFC 3629, section 4).
static size_t character_bytes(const char *text)
{
    const unsigned char *bytes = (const unsigned char *)text;
    unsigned lead = bytes[0];
    if (lead < 0x80)
        return 1;
    if (lead < 0xC2 || lead > 0xF4)
        return 0;
    // The second byte's limits rule out overlong forms, surrogates and codes past U+10FFFF.
    unsigned lowest = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    unsigned highest = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    if (bytes[1] < lowest || bytes[1] > highest)
        return 0;
    size_t count = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    for (size_t i = 2; i < count; i++)
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
    return count;
}

static bool is_control(const char *text)
{
    const unsigned char *bytes = (const unsigned char *)text;
    return bytes[0] < 0x20 || bytes[0] == 0x7F || (bytes[0] == 0xC2 && bytes[1] < 0xA0);
}

void print_line(FILE *stream, const char *format, ...)
{
    char line[3 * PATH_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);

    for (const char *next = line; *next;) {
        size_t count = character_bytes(next);
        if (count == 0 || is_control(next)) {
            fprintf(stream, "\\x%02x", (unsigned char)*next++);
        } else {
            fwrite(next, 1, count, stream);
            next += count;
        }
    }
    fputc('\n', stream);
    if (stream == stderr) // Windows has no line buffering.
        fflush(stream);
}

exit_status complain_of(const nf_error *error)
{
    COMPLAIN("%s", error->message);
    const char *caret = strchr(error->excerpt, '\n');
    if (caret) {
        print_line(stderr, "    %.*s", (int)(caret - error->excerpt), error->excerpt);
        print_line(stderr, "    %s", caret + 1);
    }
    return error->status == NF_ERROR_ARGUMENT ? STATUS_USAGE : STATUS_FAILED;
}

exit_status complain_of_data(const char *path, const nf_error *error)
{
    if (error->status != NF_ERROR_INPUT)
        return complain_of(error);
    COMPLAIN("%s: %s", path, error->message);
    return STATUS_FAILED;
}

void mend_utf8(const char *text, char *mended, size_t capacity)
{
    static const char replacement[] = "\xEF\xBF\xBD";
    size_t used = 0;
    while (*text && used + 4 < capacity) {
        size_t count = character_bytes(text);
        size_t written = count ? count : sizeof replacement - 1;
        memcpy(mended + used, count ? text : replacement, written);
        used += written;
        text += count ? count : 1;
    }
    mended[used] = '\0';
}

phrase phrase_bytes(uint64_t bytes)
{
    if (bytes < 1000)
        return phrase_count((size_t)bytes, "byte");
    const char *prefix = "kMGT";
    double amount = (double)bytes / 1000;
    for (; amount >= 999.95 && prefix[1]; prefix++)
        amount /= 1000;
    phrase result;
    snprintf(result.text, sizeof result.text, "%.1f %cB", amount, *prefix);
    return result;
}

phrase phrase_seconds(double seconds)
{
    phrase result;
    if (seconds < 1)
        snprintf(result.text, sizeof result.text, "%.0f ms", seconds * 1000);
    else
        snprintf(result.text, sizeof result.text, "%.1f s", seconds);
    return result;
}

phrase phrase_count(size_t count, const char *noun)
{
    phrase result;
    snprintf(result.text, sizeof result.text, "%zu %s%s", count, noun, count == 1 ? "" : "s");
    return result;
}

phrase phrase_numbers(const double *numbers, int count, const char *separator, int digits)
{
    phrase result = {""};
    for (int i = 0; i < count; i++) {
        size_t used = strlen(result.text);
        snprintf(result.text + used, sizeof result.text - used, "%s%.*g", i ? separator : "",
                 digits, numbers[i]);
    }
    return result;
}

phrase phrase_texels(const nf_grid_info *info)
{
    const int *size = info->layout.size;
    phrase result = phrase_numbers((double[]){size[0], size[1], size[2]},
                                   nf_layout_dimension(&info->layout) == 2 ? 2 : 3, " x ", 6);
    bool plain = info->encoding.type == NF_SDF;
    size_t used = strlen(result.text);
    snprintf(result.text + used, sizeof result.text - used, " %s%s%s",
             nf_format_name(info->encoding.format), plain ? "" : " ",
             plain ? "" : nf_distance_type_name(info->encoding.type));
    return result;
}
