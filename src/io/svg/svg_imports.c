// librsvg follows a loop of CSS @import rules or of <xi:include> elements until its stack
// overflows.
#include "base/error.h"
#include "io/svg/svg_document.h"

enum { DEEPEST = 16, MOST_IMPORTS = 256 };

typedef struct following {
    const nf_allocator *allocator;
    int imports; ///< So far, in all.
    nf_error *error;
} following;

static bool follow_imports(following *self, const char *path, nf_span text, int depth);

/// A file that is not there, or is not in or below the folder of `referrer`, is passed over.
static bool follow(following *self, const char *referrer, nf_span uri, int depth)
{
    nf_path typed = {{0}}, name, path;
    if (nf_span_length(uri) == 0 || nf_span_length(uri) >= sizeof typed.text)
        return true;
    memcpy(typed.text, uri.start, nf_span_length(uri));
    if (!nf_path_decode(typed.text, &name, NULL) || nf_path_is_absolute(name.text) ||
        strstr(name.text, "..") || !nf_path_beside(referrer, name.text, &path, NULL) ||
        !nf_file_exists(path.text))
        return true;
    if (depth == DEEPEST || ++self->imports > MOST_IMPORTS)
        return NF_FAIL(self->error, NF_ERROR_LIMIT,
                       "%s is imported in a loop, over %d deep or among over %d files; paste it "
                       "into the SVG",
                       name.text, DEEPEST, MOST_IMPORTS);
    nf_buffer file = {.allocator = self->allocator};
    bool done = nf_text_load(&file, path.text, NULL)
                    ? follow_imports(self, path.text, nf_span_of_text(&file), depth + 1)
                    : nf_buffer_check(&file, self->error);
    nf_buffer_free(&file);
    return done;
}

static bool follow_imports(following *self, const char *path, nf_span text, int depth)
{
    static const char *const marks[] = {"@import", ":include", "<?xml-stylesheet"};
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++) {
        for (nf_span rest = text; nf_span_pass(&rest, marks[i]);) {
            nf_span rule = nf_span_until(&rest, ";>");
            if (*marks[i] != '@')
                nf_span_pass(&rule, "href");
            nf_span_skip_any(&rule, " \t\r\n=");
            nf_span_skip(&rule, "url(");
            nf_span_skip_any(&rule, " \"'");
            if (!follow(self, path, nf_span_until(&rule, "\"')"), depth))
                return false;
        }
    }
    return true;
}

bool nf_svg_check_imports(const char *path, nf_span text, const nf_arena *scratch)
{
    return follow_imports(&(following){&scratch->allocator, 0, scratch->error}, path, text, 0);
}
