#include "render/script_json.h"

#include "base/utf8.h"

static void put_key(nf_chars *text, const char *key)
{
    if (key)
        NF_PUT_FILLED(text, "\"$a\":", key);
}

void nf_json_open(nf_chars *text, const char *key, char bracket)
{
    put_key(text, key);
    nf_put_bytes(text, &bracket, 1);
}

static void drop_comma(nf_chars *text)
{
    if (text->count > 0 && ((const char *)text->items)[text->count - 1] == ',')
        text->count--;
}

void nf_json_close(nf_chars *text, char bracket)
{
    drop_comma(text);
    nf_put_bytes(text, (char[]){bracket, ','}, 2);
}

void nf_json_finish(nf_chars *text)
{
    drop_comma(text);
    nf_put(text, "}");
}

void nf_json_put_string(nf_chars *text, const char *key, const char *string)
{
    nf_json_open(text, key, '"');
    for (const char *end = string + strlen(string); string < end;) {
        uint32_t code;
        size_t count = nf_utf8_read(string, (size_t)(end - string), &code);
        code = count ? code : 0xDC00u + (unsigned char)*string;
        if (code == '\n')
            nf_put(text, "\\n");
        else if (code >= ' ' && code <= '~' && !strchr("\"\\<>&", (int)code))
            nf_put_bytes(text, string, 1);
        else if (code < 0x10000)
            nf_put_format(text, "\\u%04x", (unsigned)code);
        else
            nf_put_format(text, "\\u%04x\\u%04x", (unsigned)(0xD800 + ((code - 0x10000) >> 10)),
                          (unsigned)(0xDC00 + (code & 0x3FF)));
        string += count ? count : 1;
    }
    nf_put(text, "\",");
}

void nf_json_put_base64(nf_chars *text, const char *key, const void *data, size_t size)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    nf_json_open(text, key, '"');
    if (!nf_list_reserve(text, size / 3 * 4 + 4096)) // With room for what follows.
        return;
    const uint8_t *bytes = data;
    char *next = (char *)text->items + text->count;
    for (size_t i = 0; i < size; i += 3) {
        size_t left = size - i;
        uint32_t group = (uint32_t)bytes[i] << 16 | (left > 1 ? (uint32_t)bytes[i + 1] << 8 : 0) |
                         (left > 2 ? bytes[i + 2] : 0);
        for (size_t j = 0; j < 4; j++)
            *next++ = (char)(j <= left ? digits[group >> (18 - 6 * j) & 63] : '=');
    }
    text->count = (size_t)(next - (char *)text->items);
    nf_put(text, "\",");
}

void nf_json_put_truth(nf_chars *text, const char *key, bool truth)
{
    put_key(text, key);
    nf_put(text, truth ? "true," : "false,");
}

void nf_json_put_number(nf_chars *text, const char *key, double number)
{
    put_key(text, key);
    NF_PUT_FILLED(text, "$a,", nf_float_text((float)number).text);
}

void nf_json_put_numbers(nf_chars *text, const char *key, const double *numbers, int count)
{
    nf_json_open(text, key, '[');
    for (int i = 0; i < count; i++)
        nf_json_put_number(text, NULL, numbers[i]);
    nf_json_close(text, ']');
}
