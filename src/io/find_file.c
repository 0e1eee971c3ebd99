#include "io/find_file.h"

#include "io/system.h"

#include <string.h>

bool nf_path_with_extension(const char *path, const char *extension, nf_path *result)
{
    nf_path stem;
    if (!nf_path_append(path, "", &stem, NULL))
        return false;
    char *dot = strrchr(stem.text, '.');
    if (dot && !strpbrk(dot, "/\\"))
        *dot = '\0';
    return nf_path_append(stem.text, extension, result, NULL);
}

static bool try_place(const char *referrer, const char *folder, const char *name, nf_path *found)
{
    nf_path relative;
    return nf_path_append(folder, name, &relative, NULL) &&
           nf_path_beside(referrer, relative.text, found, NULL) &&
           nf_file_mend_case(found, strlen(found->text) - strlen(relative.text));
}

bool nf_find_file(const char *referrer, const char *name, nf_path *found)
{
    nf_path path, media;
    if (!nf_path_append(name, "", &path, NULL) ||
        !nf_path_with_extension(nf_path_name(referrer), ".fbm/", &media))
        return false;
    for (char *slash = path.text; (slash = strchr(slash, '\\'));)
        *slash = '/';
    // A mesh that has been copied takes the texture beside it, before the one that it came from.
    const char *const folders[] = {"", "textures/", media.text, "../textures/"};
    for (const char *rest = path.text; rest; rest = strchr(rest, '/')) {
        rest += strspn(rest, "/");
        for (size_t i = 0; i < sizeof folders / sizeof *folders && *rest; i++)
            if (try_place(referrer, folders[i], rest, found))
                return true;
    }
    return nf_path_is_absolute(path.text) && try_place(referrer, "", path.text, found);
}
