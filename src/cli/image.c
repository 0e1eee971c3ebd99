#include "image.h"

#include "values.h"

#include <string.h>
#include <strings.h>

static const char *const channel_names[] = {[NF_CHANNEL_AUTO] = "auto",
                                            [NF_CHANNEL_ALPHA] = "alpha",
                                            [NF_CHANNEL_BRIGHTNESS] = "brightness",
                                            [NF_CHANNEL_RED] = "red",
                                            [NF_CHANNEL_GREEN] = "green",
                                            [NF_CHANNEL_BLUE] = "blue"};

static bool read_channel(request *asked, argument given)
{
    static const struct {
        const char *name;
        nf_channel channel;
    } others[] = {{"a", NF_CHANNEL_ALPHA},         {"r", NF_CHANNEL_RED},
                  {"g", NF_CHANNEL_GREEN},         {"b", NF_CHANNEL_BLUE},
                  {"luma", NF_CHANNEL_BRIGHTNESS}, {"luminance", NF_CHANNEL_BRIGHTNESS},
                  {"grey", NF_CHANNEL_BRIGHTNESS}, {"gray", NF_CHANNEL_BRIGHTNESS}};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        if (strcasecmp(given.text, others[i].name) == 0)
            given.text = channel_names[others[i].channel];
    for (nf_channel channel = NF_CHANNEL_AUTO; channel <= NF_CHANNEL_BLUE; channel++) {
        if (strcasecmp(given.text, channel_names[channel]) == 0) {
            asked->load.image.channel = channel;
            return true;
        }
    }
    return refuse_value(given, "auto, alpha, brightness, red, green or blue");
}

static bool read_threshold(request *asked, argument given)
{
    asked->load.image.has_threshold = true;
    return scan_numbers(given.text, &asked->load.image.threshold, 1) ||
           refuse_value(given, "a number, such as 0.5");
}

static bool read_input_range(request *asked, argument given)
{
    return read_positive(given, "a number of pixels above 0", &asked->load.image.range);
}

const option image_options[] = {
    {"--channel", NULL, "NAME",
     "alpha, brightness, red, green or blue (alpha if there\n"
     "is any transparency, else brightness)",
     read_channel, 0},
    {"--threshold", NULL, "T", "Inside is above this, from 0 to 1 (0.5)", read_threshold, 0},
    {"--invert", NULL, NULL, "Swap inside and outside, as for black on white", NULL,
     offsetof(request, load.image.invert)},
    {"--tile", NULL, NULL, "The image repeats, so distances wrap around", NULL,
     offsetof(request, load.image.tile)},
    {"--as-distance", NULL, NULL, "The image is a distance texture from another tool", NULL,
     offsetof(request, load.image.as_distance)},
    {"--edge", NULL, "T", "With --as-distance: its value on the edge (0.5)", read_threshold, 0},
    {"--input-range", "--range", "R",
     "With --as-distance: the pixels that its values span\n"
     "(8). In bake, --range sets the output's range too",
     read_input_range, 0},
    {0},
};

bool settle_image_options(const request *asked, nf_image_options *options)
{
    *options = asked->load.image;
    if (options->range > 0 && !options->as_distance)
        return REFUSE(
            "a range for the input is for a distance texture; add --as-distance, or leave it out");
    if (options->as_distance && options->range == 0 && asked->bake.range > 0)
        options->range = asked->bake.range;
    return true;
}

bool require_image_for_options(const job *work)
{
    const nf_image_options *options = &work->asked->load.image;
    const char *name = options->as_distance                  ? "--as-distance"
                       : options->channel != NF_CHANNEL_AUTO ? "--channel"
                       : options->has_threshold              ? "--threshold"
                       : options->invert                     ? "--invert"
                       : options->tile                       ? "--tile"
                                                             : NULL;
    // Text becomes an outline or an image too, but the options do not reach it.
    bool is_text = work->asked->font.string || !nf_file_exists(work->asked->input);
    bool is_picture = !is_text && (nf_field_image(work->field) || nf_field_is_outline(work->field));
    // Either end of a morph may be the image.
    if (!name || is_picture || work->asked->picture.morph)
        return true;
    return REFUSE("%s: %s is for bitmaps and masks, and %s; leave it out", work->asked->input, name,
                  nf_field_grid(work->field) ? "its sidecar or layout says that this file is baked"
                                             : "this is neither");
}

static uint64_t count_pixels(const nf_image_info *image)
{
    return (uint64_t)image->size[0] * (uint64_t)image->size[1] *
           (uint64_t)(image->size[2] ? image->size[2] : 1);
}

const char *image_problem(const nf_image_info *image)
{
    if (image->inside == 0)
        return "the image is empty: no pixel is inside, so it has no edge. Try another --channel "
               "or a lower --threshold";
    if (image->inside == count_pixels(image))
        return "the image is full: every pixel is inside, so it has no edge. Try another --channel "
               "or a higher --threshold";
    return NULL;
}

json_t *report_image(const nf_image_info *image)
{
    const int *size = image->size;
    return json_pack("{s:o, s:s, s:b, s:I, s:b, s:b, s:b}", "size",
                     json_pack(size[2] ? "[iii]" : "[ii]", size[0], size[1], size[2]), "channel",
                     channel_names[image->channel], "hard", image->hard, "inside",
                     (json_int_t)image->inside, "empty", image->inside == 0, "full",
                     image->inside == count_pixels(image), "touches_border", image->touches_border);
}

void print_image(const char *path, const nf_image_info *image)
{
    const int *size = image->size;
    print_line(
        stdout, "%s: %s of %s %s", path, size[2] ? "a mask" : "an image",
        phrase_numbers((double[]){size[0], size[1], size[2]}, size[2] ? 3 : 2, " x ", 6).text,
        size[2] ? "voxels" : "pixels");
    printf("  shape      from %s, with %s edges\n", channel_names[image->channel],
           image->hard ? "hard" : "soft");
    printf("  inside     %.3g%%%s\n", 100 * (double)image->inside / (double)count_pixels(image),
           image->touches_border ? ", touching the border" : "");
}
