// What nearfield render says of its work.
#include "rendering.h"
#include "report.h"

#include <string.h>

void render_print_summary(const rendering *self)
{
    const char *output = self->work.asked->output;
    int frames = self->timing.frames;
    char first[PATH_BYTES], last[PATH_BYTES];
    nf_frame_path(output, 0, frames, first, sizeof first, NULL);
    nf_frame_path(output, frames - 1, frames, last, sizeof last, NULL);
    bool several = strcmp(first, last) != 0;
    print_line(stderr, "Wrote %s%s%s (%d x %d%s%s) in %s", first, several ? " to " : "",
               several ? last : "", self->view.picture.width, self->view.picture.height,
               frames > 1 ? ", " : "", frames > 1 ? phrase_count(frames, "frame").text : "",
               job_duration(&self->work).text);
}

static json_t *describe_shot(const nf_shot *shot)
{
    return json_pack("{s:o, s:o, s:f, s:o, s:f, s:f}", "eye", report_vector(shot->camera.eye, 3),
                     "look", report_vector(shot->camera.look, 3), "fov", shot->camera.fov, "sun",
                     report_vector(shot->sun, 3), "far", shot->depth_limit, "stride", shot->stride);
}

json_t *render_describe(const rendering *self)
{
    const char *output = self->work.asked->output;
    json_t *files = json_array();
    for (int frame = 0; frame < (nf_is_animation_path(output) ? 1 : self->timing.frames); frame++) {
        char path[PATH_BYTES];
        nf_frame_path(output, frame, self->timing.frames, path, sizeof path, NULL);
        json_array_append_new(files, report_path(path));
    }
    int dimension = nf_field_dimension(self->shown);
    json_t *report =
        json_pack("{s:[ii], s:o, s:i, s:f, s:o}", "size", self->view.picture.width,
                  self->view.picture.height, "bounds", report_box(self->view.bounds, dimension),
                  "frames", self->timing.frames, "fps", self->timing.rate, "files", files);
    if (dimension == 3)
        json_object_update_new(report, describe_shot(&self->view.shot));
    return report;
}
