#include "io/path.h"

#include "base/error.h"
#include "io/text.h"

#include <stdlib.h>
#include <string.h>

const char *nf_path_name(const char *path)
{
    const char *name = NF_PATH_HAS_DRIVE(path) ? path + 2 : path;
    for (const char *end; (end = strpbrk(name, NF_PATH_SEPARATORS));)
        name = end + 1;
    return name;
}

bool nf_path_is_absolute(const char *path)
{
    return strspn(path, NF_PATH_SEPARATORS) > 0 || NF_PATH_HAS_DRIVE(path);
}

bool nf_path_has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && nf_span_is((nf_span){dot, dot + strlen(dot)}, extension);
}

static bool join(const char *head, size_t head_length, const char *tail, nf_path *result,
                 nf_error *error)
{
    if (head_length + strlen(tail) >= sizeof result->text)
        return NF_FAIL(error, NF_ERROR_FILE, "the path is too long; use a shorter one");
    memcpy(result->text, head, head_length);
    memcpy(result->text + head_length, tail, strlen(tail) + 1);
    return true;
}

bool nf_path_append(const char *path, const char *suffix, nf_path *result, nf_error *error)
{
    return join(path, strlen(path), suffix, result, error);
}

bool nf_path_with_ending(const char *path, const char *ending, nf_path *result, nf_error *error)
{
    return join(path, (size_t)(strrchr(path, '.') - path), ending, result, error);
}

bool nf_path_beside(const char *path, const char *name, nf_path *result, nf_error *error)
{
    size_t folder_length = nf_path_is_absolute(name) ? 0 : (size_t)(nf_path_name(path) - path);
    return join(path, folder_length, name, result, error);
}

/// Undoes a URI's %20 and the like, in place.
static void decode_uri(char *uri)
{
    char *decoded = uri;
    for (; *uri; uri++) {
        if (uri[0] == '%' && strspn(uri + 1, "0123456789abcdefABCDEF") >= 2) {
            *decoded++ = (char)strtol((char[]){uri[1], uri[2], '\0'}, NULL, 16);
            uri += 2;
        } else {
            *decoded++ = *uri;
        }
    }
    *decoded = '\0';
}

bool nf_path_decode(const char *uri, nf_path *result, nf_error *error)
{
    if (!nf_path_append(uri, "", result, error))
        return false;
    decode_uri(result->text);
    return true;
}

bool nf_path_from_uri(const char *path, const char *uri, nf_path *result, nf_error *error)
{
    nf_path name;
    return nf_path_decode(uri, &name, error) && nf_path_beside(path, name.text, result, error);
}
