// Sending frames to one file, or each to its own.
#include "base/error.h"
#include "base/geometry.h"
#include "base/parallel.h"
#include "io/file_group.h"
#include "io/picture/frame.h"
#include "render/picture.h"

#include <stdio.h>
#include <string.h>

typedef enum picture_type { TYPE_UNKNOWN, TYPE_PNG, TYPE_APNG, TYPE_GIF } picture_type;

/// Browsers play a GIF that asks for more at 10 frames a second.
enum { MOST_GIF_RATE = 50, MOST_RATE = 240 };

struct nf_picture_file {
    nf_path path;
    picture_type type;
    nf_picture_info picture;
    nf_timing timing;
    nf_host host;
    nf_output output; ///< Of an animation.
    nf_file_group *stills;
    int added;         ///< Frames.
    uint32_t chunks;   ///< Of an APNG.
    uint8_t *previous; ///< The last frame, where the next is stored as a change to it; else NULL.
};

static picture_type type_of(const char *path)
{
    return nf_path_has_extension(path, ".png")    ? TYPE_PNG
           : nf_path_has_extension(path, ".apng") ? TYPE_APNG
           : nf_path_has_extension(path, ".gif")  ? TYPE_GIF
                                                  : TYPE_UNKNOWN;
}

bool nf_is_animation_path(const char *path)
{
    return type_of(path) == TYPE_APNG || type_of(path) == TYPE_GIF;
}

/// The part of a path that a frame's number replaces.
typedef struct number_place {
    const char *start, *end;
    const char *prefix;
    int digits;
} number_place;

static number_place find_number_place(const char *path, int frames)
{
    for (const char *at = strchr(nf_path_name(path), '%'); at; at = strchr(at + 1, '%')) {
        if (at[1] == 'd')
            return (number_place){at, at + 2, "", 1};
        if (at[1] == '0' && at[2] >= '1' && at[2] <= '9' && at[3] == 'd')
            return (number_place){at, at + 4, "", at[2] - '0'};
    }
    if (frames == 1)
        return (number_place){0};
    const char *extension = strrchr(path, '.');
    int digits = nf_max_int(snprintf(NULL, 0, "%d", frames - 1), 3);
    return (number_place){extension, extension, "-", digits};
}

bool nf_frame_path(const char *path, int frame, int frames, char *result, size_t capacity,
                   nf_error *error)
{
    number_place place =
        nf_is_animation_path(path) ? (number_place){0} : find_number_place(path, frames);
    int length = place.start ? snprintf(result, capacity, "%.*s%s%0*d%s", (int)(place.start - path),
                                        path, place.prefix, place.digits, frame, place.end)
                             : snprintf(result, capacity, "%s", path);
    return (size_t)length < capacity ||
           NF_FAIL(error, NF_ERROR_FILE, "%.60s...: the path is too long; use a shorter one", path);
}

static bool check_type(const char *path, nf_timing timing, nf_error *error)
{
    picture_type type = type_of(path);
    if (type == TYPE_UNKNOWN)
        return NF_FAIL(error, NF_ERROR_ARGUMENT,
                       "%s: unknown type of picture; end the name in .png, .apng or .gif", path);
    if (timing.frames < 1 || timing.frames > NF_MAX_FRAMES)
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "%s: cannot have %d frames; use 1 to %d", path,
                       timing.frames, NF_MAX_FRAMES);
    int most = type == TYPE_GIF ? MOST_GIF_RATE : MOST_RATE;
    if (!(timing.rate >= 0.1 && timing.rate <= most))
        return NF_FAIL(error, NF_ERROR_ARGUMENT,
                       "%s: cannot play at %g frames a second; use 0.1 to %d%s", path, timing.rate,
                       most, type == TYPE_GIF ? ", or write a .apng" : "");
    return true;
}

static bool plan_frame(nf_output *output, const char *path, int frame, int frames, nf_error *error)
{
    nf_path name;
    return nf_frame_path(path, frame, frames, name.text, sizeof name.text, error) &&
           nf_output_plan(output, name.text, error);
}

bool nf_check_picture_output(const char *path, nf_timing timing, nf_error *error)
{
    if (!check_type(path, timing, error))
        return false;
    nf_output output;
    for (int frame = 0; frame < (nf_is_animation_path(path) ? 1 : timing.frames); frame++)
        if (!plan_frame(&output, path, frame, timing.frames, error))
            return false;
    return true;
}

static bool open_animation(nf_picture_file *file, nf_error *error)
{
    // A GIF frame cannot make a pixel clear again, except by clearing all of the frame before.
    if (file->type == TYPE_APNG || file->picture.channels < 4) {
        file->previous =
            nf_allocate(&file->host.allocator, nf_picture_bytes(&file->picture), 1, error);
        if (!file->previous)
            return false;
    }
    return nf_output_plan(&file->output, file->path.text, error) &&
           nf_output_open(&file->output, error);
}

nf_picture_file *nf_picture_file_open(const char *path, const nf_picture_info *picture,
                                      nf_timing timing, const nf_host *host, nf_error *error)
{
    if (!nf_picture_check(picture, error) || !check_type(path, timing, error))
        return NULL;
    host = nf_host_or_default(host);
    nf_picture_file *file = nf_allocate(&host->allocator, 1, sizeof *file, error);
    if (!file)
        return NULL;
    *file = (nf_picture_file){.type = type_of(path),
                              .picture = *picture,
                              .timing = timing,
                              .host = *host,
                              .output.descriptor = -1};
    if (file->type == TYPE_PNG)
        file->stills = nf_file_group_create(host, error);
    if (nf_path_append(path, "", &file->path, error) &&
        (file->type == TYPE_PNG ? file->stills != NULL : open_animation(file, error)))
        return file;
    nf_picture_file_close(file, NULL);
    return NULL;
}

/// Shrinks a whole frame to the rectangle that differs from `previous`, or to one pixel.
static void crop_to_changes(nf_frame *frame, const uint8_t *previous)
{
    int channels = frame->picture->channels;
    size_t row_bytes = (size_t)frame->width * channels, first = row_bytes, end = 0;
    int top = frame->height, bottom = 0;
    for (int y = 0; y < frame->height; y++) {
        const uint8_t *now = nf_frame_row(frame, y), *before = previous + y * row_bytes;
        if (memcmp(now, before, row_bytes) == 0)
            continue;
        top = nf_min_int(top, y);
        bottom = y + 1;
        if (memcmp(now, before, first) != 0)
            for (first = 0; now[first] == before[first];)
                first++;
        if (memcmp(now + end, before + end, row_bytes - end) != 0)
            for (end = row_bytes; now[end - 1] == before[end - 1];)
                end--;
    }
    frame->left = bottom ? (int)first / channels : 0;
    frame->top = bottom ? top : 0;
    frame->width = bottom ? (int)nf_groups(end, channels) - frame->left : 1;
    frame->height = bottom ? bottom - top : 1;
}

static bool add_to_animation(nf_picture_file *file, nf_frame *frame, nf_error *error)
{
    if (file->previous) {
        if (frame->index > 0)
            crop_to_changes(frame, file->previous);
        memcpy(file->previous, frame->pixels, nf_picture_bytes(&file->picture));
    }
    return file->type == TYPE_GIF
               ? nf_write_gif_frame(&file->output, frame, &file->host, error)
               : nf_write_png_frame(&file->output, frame, &file->chunks, &file->host, error);
}

static bool write_still(const nf_picture_file *file, const nf_frame *frame, nf_error *error)
{
    nf_output output;
    if (!plan_frame(&output, file->path.text, frame->index, file->timing.frames, error))
        return false;
    bool whole = nf_output_open(&output, error) &&
                 nf_write_png_frame(&output, frame, NULL, &file->host, error);
    return nf_file_group_add(file->stills, &output, 1, whole, error) &&
           nf_file_group_drop_sidecar(file->stills, &output, error);
}

bool nf_picture_file_add(nf_picture_file *file, const uint8_t *pixels, nf_error *error)
{
    if (file->added == file->timing.frames)
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "%s: has all of its %d frames already",
                       file->path.text, file->timing.frames);
    nf_frame frame = {.picture = &file->picture,
                      .timing = file->timing,
                      .index = file->added,
                      .width = file->picture.width,
                      .height = file->picture.height,
                      .pixels = pixels};
    bool added = nf_host_continues(&file->host, error) &&
                 (file->type == TYPE_PNG ? write_still(file, &frame, error)
                                         : add_to_animation(file, &frame, error));
    file->added += added;
    return added;
}

bool nf_picture_file_close(nf_picture_file *file, nf_error *error)
{
    if (!file)
        return false;
    bool whole = file->added == file->timing.frames;
    whole = file->type == TYPE_PNG ? nf_file_group_close(file->stills, whole, error)
                                   : nf_outputs_finish(&file->output, 1, whole, error);
    nf_allocator allocator = file->host.allocator;
    nf_release(&allocator, file->previous);
    nf_release(&allocator, file);
    return whole;
}
