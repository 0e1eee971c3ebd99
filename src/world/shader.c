// The GLSL and HLSL includes: the templates that the library itself runs, joined.
#include "base/embedded.h"
#include "base/geometry.h"

#include <nearfield/world_export.h>

extern const nf_embedded nf_world_texts[];

static const char opening[] =
    "// Distances, rays, shadows and occlusion from a Nearfield " NF_VERSION " world.\n"
    "// What to bind comes first, and what to call comes last.\n"
    "#ifndef NF_WORLD_INCLUDED\n"
    "#define NF_WORLD_INCLUDED\n";

typedef struct writer {
    char *text;
    size_t room, length;
} writer;

static void add(writer *out, const char *text)
{
    size_t length = strlen(text);
    if (out->length < out->room) {
        size_t kept = nf_min_size(length, out->room - out->length - 1);
        memcpy(out->text + out->length, text, kept);
        out->text[out->length + kept] = '\0';
    }
    out->length += length;
}

size_t nf_world_include(nf_world_language language, char *text, size_t room)
{
    bool is_glsl = language == NF_WORLD_GLSL;
    const char *parts[] = {is_glsl ? "resources.glsl" : "resources.hlsl",
                           "prelude.shader",
                           "common.h",
                           "store.shader",
                           "bricks.h",
                           "instance.h",
                           "cast.h",
                           "shadows.h",
                           "world.h",
                           "reading.shader"};
    writer out = {.room = room};
    out.text = text;
    add(&out, opening);
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        add(&out, "\n");
        add(&out, nf_embedded_find(nf_world_texts, parts[i])->text);
    }
    add(&out, "\n#endif\n");
    return out.length;
}
