// Charset files, and a game's text files.
#include "base/error.h"
#include "io/text.h"
#include "text/charset.h"

enum { MOST_DEPTH = 16 };

typedef enum file_kind { CHARSET, ITEMS, GAME_TEXT } file_kind;

typedef struct reading {
    nf_charset *set;
    const char *path;
    const struct reading *parent; ///< The file that includes it, or NULL.
    int *includes;                ///< So far, in all.
} reading;

static bool read_file(reading *file, file_kind kind, nf_error *error);

static bool include(void *user, const char *name, nf_error *error)
{
    const reading *parent = user;
    nf_path path;
    if (!nf_path_beside(parent->path, name, &path, error))
        return false;
    int depth = 0;
    for (const reading *open = parent; open; open = open->parent, depth++)
        if (nf_file_same(open->path, path.text))
            return true; // All of it is being added already.
    if (depth == MOST_DEPTH || ++*parent->includes > NF_MAX_CHARSET_INCLUDES)
        return NF_FAIL(error, NF_ERROR_LIMIT,
                       "a charset may include %d files, %d deep; join some of them",
                       NF_MAX_CHARSET_INCLUDES, MOST_DEPTH);
    return read_file(&(reading){parent->set, path.text, parent, parent->includes}, CHARSET, error);
}

static bool starts_with_code(nf_span text)
{
    uint32_t code;
    text = nf_span_trim(text);
    return (nf_span_skip(&text, "U+") || nf_span_skip(&text, "u+")) &&
           nf_take_code(&text.start, text.end, 16, 2, &code) == 2;
}

static bool read_text(reading *file, file_kind kind, nf_span text, nf_error *error)
{
    size_t length = nf_span_length(text);
    if (!nf_check_text(text.start, length, error))
        return false;
    if (kind == GAME_TEXT) {
        nf_charset_read_game_text(file->set, text.start, length,
                                  nf_path_has_extension(file->path, ".json"));
        return true;
    }
    if (kind == CHARSET && starts_with_code(text))
        return nf_charset_read_unicodes(file->set, text.start, length, error);
    if (kind == CHARSET && (length == 0 || !nf_looks_like_items(text.start, length)))
        return nf_charset_add_text(file->set, text.start, length, error);
    return nf_charset_read_items(file->set, text.start, length, &(nf_includer){include, file},
                                 error);
}

static bool read_file(reading *file, file_kind kind, nf_error *error)
{
    // A language that has no strings yet adds nothing.
    if (nf_file_exists(file->path) && !nf_file_has_bytes(file->path))
        return true;
    nf_buffer contents = {.allocator = &file->set->allocator};
    bool read = nf_text_load(&contents, file->path, error) &&
                read_text(file, kind, nf_span_of_text(&contents), error);
    nf_buffer_free(&contents);
    if (!read && error && error->status == NF_ERROR_ARGUMENT)
        error->status = NF_ERROR_INPUT;
    if (!read)
        nf_error_locate(error, file->path);
    return read;
}

bool nf_charset_add_file(nf_charset *set, const char *path, nf_error *error)
{
    return read_file(&(reading){set, path, NULL, &(int){0}}, CHARSET, error);
}

bool nf_charset_add_item_file(nf_charset *set, const char *path, nf_error *error)
{
    return read_file(&(reading){set, path, NULL, &(int){0}}, ITEMS, error);
}

bool nf_charset_add_text_file(nf_charset *set, const char *path, nf_error *error)
{
    return read_file(&(reading){set, path, NULL, NULL}, GAME_TEXT, error);
}
