// Draws text as a game would: shapes it, gets its quads from a glyph cache, uploads what changed,
// and shades each quad. Here the "GPU" is two plain arrays, and the screen is a PNG.
//
//     draw_text out.png "Hello, 世界" DejaVuSans.ttf NotoSansCJK-Regular.ttc
#include <nearfield/nearfield.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 960, HEIGHT = 540, EM = 56, MARGIN = 24, MOST_FONTS = 16, CHANNELS = 3 };

static unsigned char screen[HEIGHT][WIDTH];

typedef struct texture {
    unsigned char *texels;
    size_t width, height;
} texture;

/// What glTexSubImage2D would do.
static void upload(nf_glyph_cache *cache, const texture *to)
{
    size_t count;
    const nf_texture_area *areas = nf_glyph_cache_changes(cache, &count);
    for (const nf_texture_area *area = areas; area < areas + count; area++) {
        for (int y = area->y; y < area->y + area->height; y++) {
            size_t at = ((size_t)y * to->width + (size_t)area->x) * CHANNELS;
            memcpy(to->texels + at, nf_glyph_cache_describe(cache)->texels + at,
                   (size_t)area->width * CHANNELS);
        }
    }
}

/// What a fragment shader would do: filter, then take the median.
static float sample(const texture *from, float u, float v)
{
    float x = u * (float)from->width - 0.5f, y = v * (float)from->height - 0.5f, c[CHANNELS];
    size_t left = (size_t)fminf(x, (float)from->width - 2);
    size_t top = (size_t)fminf(y, (float)from->height - 2);
    float s = x - (float)left, t = y - (float)top;
    for (size_t i = 0; i < CHANNELS; i++) {
        const unsigned char *a = from->texels + (top * from->width + left) * CHANNELS + i;
        const unsigned char *b = a + from->width * CHANNELS;
        c[i] = (1 - t) * ((1 - s) * (float)a[0] + s * (float)a[CHANNELS]) +
               t * ((1 - s) * (float)b[0] + s * (float)b[CHANNELS]);
    }
    return fmaxf(fminf(c[0], c[1]), fminf(fmaxf(c[0], c[1]), c[2])) / 255;
}

static void draw(const nf_glyph_quad *quad, const texture *from, float screen_range)
{
    float left = MARGIN + quad->left * EM, right = MARGIN + quad->right * EM;
    float top = MARGIN + (1 - quad->top) * EM, bottom = MARGIN + (1 - quad->bottom) * EM;
    for (int y = (int)ceilf(fmaxf(top, 0)); y < HEIGHT && (float)y < bottom; y++) {
        for (int x = (int)ceilf(fmaxf(left, 0)); x < WIDTH && (float)x < right; x++) {
            float across = ((float)x - left) / (right - left);
            float down = ((float)y - top) / (bottom - top);
            float value = sample(from, quad->u_left + across * (quad->u_right - quad->u_left),
                                 quad->v_top + down * (quad->v_bottom - quad->v_top));
            float cover = fminf(fmaxf((value - 0.5f) * screen_range + 0.5f, 0), 1);
            screen[y][x] = (unsigned char)fmaxf(screen[y][x], 255 * cover);
        }
    }
}

static bool draw_frame(nf_shaper *shaper, nf_glyph_cache *cache, const char *text, nf_error *error)
{
    nf_shaping_options options = {.width = (WIDTH - 2.0 * MARGIN) / EM};
    nf_shaped_text shaped;
    if (!nf_shaper_run(shaper, text, strlen(text), &options, &shaped, error))
        return false;
    const int *size = nf_glyph_cache_describe(cache)->size;
    texture gpu = {calloc((size_t)size[0] * (size_t)size[1], CHANNELS), size[0], size[1]};
    nf_glyph_quad *quads = calloc(shaped.count + 1, sizeof *quads);
    if (!gpu.texels || !quads)
        abort();
    bool done = nf_glyph_cache_quads(cache, shaped.glyphs, shaped.count, quads, error);
    upload(cache, &gpu);
    nf_glyph_style style = nf_glyph_style_defaults();
    for (size_t i = 0; done && i < shaped.count; i++)
        draw(&quads[i], &gpu, (float)(style.range * EM / style.size));
    nf_glyph_cache_next_frame(cache);
    free(quads);
    free(gpu.texels);
    return done;
}

static bool save(const char *path, nf_error *error)
{
    nf_picture_file *file = nf_picture_file_open(path, &(nf_picture_info){WIDTH, HEIGHT, 1},
                                                 (nf_timing){1, 1}, NULL, error);
    bool added = file && nf_picture_file_add(file, (const uint8_t *)screen, error);
    return nf_picture_file_close(file, error) && added;
}

int main(int argc, char **argv)
{
    if (argc < 4 || argc > 3 + MOST_FONTS) {
        fputs("Usage: draw_text OUT.png TEXT FONT [FALLBACK_FONT...]\n", stderr);
        return 2;
    }
    nf_error error;
    nf_font *fonts[MOST_FONTS] = {0};
    size_t count = 0, wanted = (size_t)argc - 3;
    while (count < wanted && (fonts[count] = nf_font_open(argv[3 + count], NULL, &error)))
        count++;
    const nf_font *const *list = (const nf_font *const *)fonts;
    nf_shaper *shaper = count == wanted ? nf_shaper_create(list, count, NULL, &error) : NULL;
    nf_glyph_cache *cache = shaper ? nf_glyph_cache_create(list, count, NULL, &error) : NULL;
    bool done = cache && draw_frame(shaper, cache, argv[2], &error) && save(argv[1], &error);
    if (!done)
        fprintf(stderr, "%s\n", error.message);
    nf_glyph_cache_free(cache);
    nf_shaper_free(shaper);
    for (size_t i = 0; i < count; i++)
        nf_font_free(fonts[i]);
    return done ? 0 : 1;
}
