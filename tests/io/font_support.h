// The fonts that the tests read.
#ifndef NF_TESTS_FONT_SUPPORT_H
#define NF_TESTS_FONT_SUPPORT_H

#include "support.h"

#include <math.h>
#include <nearfield/nearfield.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DEJAVU "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf"
#define SANS_CJK "/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc"
#define SERIF_CJK "/usr/share/fonts/opentype/noto/NotoSerifCJK-Regular.ttc"
#define DEVANAGARI "/usr/share/fonts/truetype/lohit-devanagari/Lohit-Devanagari.ttf"
#define SHARED_FONT(name) SHARED_DATA "/flat/fonts/" name

/// Skips the test if the file is absent. `weight` is 0 but for a variable font.
static inline nf_font *open_font(const char *path, double weight)
{
    if (access(path, R_OK) != 0) {
        print_message("skipped, because there is no %s\n", path);
        skip();
    }
    nf_font_options options = {.axes = &(nf_axis_setting){"wght", weight},
                               .axis_count = weight > 0};
    nf_error error;
    nf_font *font = nf_font_open(path, &options, &error);
    if (!font)
        fail_msg("%s", error.message);
    return font;
}

#endif
