#include "progress.h"

#include "system.h"

#include <math.h>
#include <stdio.h>

#define FIRST_DRAW_SECONDS 0.3
#define REDRAW_SECONDS 0.1
#define ERASE_TO_LINE_END "\033[K"

progress_bar progress_start(const char *label)
{
    double now = nf_system_seconds();
    return (progress_bar){.label = label, .started = now, .next_draw = now + FIRST_DRAW_SECONDS};
}

void progress_update(void *user, double fraction)
{
    // Short, because a line that wraps cannot be redrawn.
    static const char full[] = "####################";
    const int width = sizeof full - 1;

    progress_bar *bar = user;
    double now = nf_system_seconds();
    if (now < bar->next_draw)
        return;
    bar->next_draw = now + REDRAW_SECONDS;
    bar->drawn = true;

    fprintf(stderr, "\r%s [%-*.*s] %3d%%", bar->label, width, (int)(fraction * width), full,
            (int)(fraction * 100));
    if (fraction >= 0.02)
        fprintf(stderr, ", %.0f s left", ceil((now - bar->started) * (1 - fraction) / fraction));
    fputs(ERASE_TO_LINE_END, stderr);
    fflush(stderr);
}

void progress_erase(progress_bar *bar)
{
    if (!bar->drawn)
        return;
    fputs("\r" ERASE_TO_LINE_END, stderr);
    fflush(stderr);
    bar->drawn = false;
}
