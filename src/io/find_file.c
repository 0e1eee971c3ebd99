#include "io/find_file.h"

#include "io/folder_cache.h"
#include "io/text.h"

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

static bool try_place(const char *referrer, const char *folder, const char *name,
                      const nf_load_options *options, nf_path *found)
{
    nf_path relative;
    if (!nf_path_append(folder, name, &relative, NULL) ||
        !nf_path_beside(referrer, relative.text, found, NULL))
        return false;
    bool is_there =
        nf_folder_cache_mend(options->folders, found, strlen(found->text) - strlen(relative.text));
    if (options->on_search)
        options->on_search(options->host.user, found->text);
    return is_there;
}

static void turn_slashes(nf_path *path)
{
    for (char *slash = path->text; (slash = strchr(slash, '\\'));)
        *slash = '/';
}

void nf_path_mend(nf_path *path)
{
    if (nf_file_exists(path->text))
        return;
    nf_path mended = *path;
    turn_slashes(&mended);
    if (nf_folder_cache_mend(NULL, &mended, 0))
        *path = mended;
}

bool nf_find_file(const char *referrer, const char *name, const nf_load_options *options,
                  nf_path *found)
{
    nf_path path, media;
    if (!nf_path_append(name, "", &path, NULL) ||
        !nf_path_with_extension(nf_path_name(referrer), ".fbm/", &media))
        return false;
    turn_slashes(&path);
    // A mesh that has been copied takes the texture beside it, before the one that it came from.
    const char *const folders[] = {"", "textures/", media.text, "../textures/"};
    for (const char *rest = path.text; rest; rest = strchr(rest, '/')) {
        rest += strspn(rest, "/");
        for (size_t i = 0; i < sizeof folders / sizeof *folders && *rest; i++)
            if (try_place(referrer, folders[i], rest, options, found))
                return true;
    }
    return nf_path_is_absolute(path.text) && try_place(referrer, "", path.text, options, found);
}

void nf_skim_links(const char *referrer, nf_span text, nf_link_kind kind,
                   void (*visit)(void *user, const char *path), void *user)
{
    bool is_uri = kind == NF_LINK_HREF;
    while (nf_span_pass(&text, is_uri ? "href" : "include")) {
        nf_span_skip_any(&text, " \t=");
        if (!nf_span_skip(&text, "\"") && !nf_span_skip(&text, is_uri ? "'" : "<"))
            continue;
        nf_span quoted = nf_span_until(&text, is_uri ? "\"'#" : "\">\r\n");
        bool is_remote = is_uri && !nf_span_skip(&quoted, "file://") &&
                         memchr(quoted.start, ':', nf_span_length(quoted));
        nf_path name, path;
        size_t length = nf_span_length(quoted);
        if (is_remote || length == 0 || length >= sizeof name.text)
            continue;
        for (size_t i = 0; i < length; i++)
            name.text[i] = (char)(quoted.start[i] == '\\' ? '/' : quoted.start[i]);
        name.text[length] = '\0';
        if ((is_uri ? nf_path_from_uri : nf_path_beside)(referrer, name.text, &path, NULL))
            visit(user, path.text);
    }
}
