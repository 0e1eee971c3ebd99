// What the C fragments in the docs take for granted. test_docs.py puts each into example().
#include <nearfield/nearfield.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

enum { SIDE = 8, SCREEN = 1280 * 720 };

static nf_error error;
static nf_host host;
static nf_field *field;
static nf_world *world;
static nf_bake_report report;
static size_t count;

static const float corners[] = {0, 0, 0, 1, 0, 0, 0, 1, 0}, uvs[] = {0, 0, 1, 0, 0, 1};
static const nf_triangles triangles = {{corners, 3, NF_FLOAT}, (const uint32_t[]){0, 1, 2}, 1};
static uint8_t texels[256 * 256];

static const int width = SIDE, height = SIDE, depth = SIDE;
static const uint8_t pixels[SIDE * SIDE * 4] = {[4 * SIDE + 7] = 255};
static const uint8_t mask[SIDE * SIDE * SIDE] = {1};
static float distances[SIDE * SIDE * SIDE];

static const char *text = "Text 字";
static nf_glyph_quad quads[64];

static char bytes[1 << 22]; ///< Of level.nfw.
static size_t size;
static const double camera[3] = {0, 1, 0};
static const double inverse_view_projection[4][4] = {{1}, {0, 1}, {0, 0, 1}, {0, 0, 0, 1}};
static float depths[SCREEN], normals[3 * SCREEN], light[SCREEN], openness[SCREEN];

#define upload(...) ((void)(__VA_ARGS__))

static void example(void);

int main(void)
{
    memset(texels, 255, sizeof texels / 2);
    size = fread(bytes, 1, sizeof bytes, fopen("level.nfw", "rb"));
    field = nf_load("knot.obj", NULL, &error);
    world = nf_field_world(nf_load("level.nfw", NULL, &error));
    example();
    fputs(error.message, stderr);
    return error.status != NF_OK;
}
