// Drawing and writing the frames of nearfield render.
#include "rendering.h"
#include "system.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

bool render_writes_depths(const request *asked)
{
    const char *extension = strrchr(asked->output, '.');
    return extension && strcasecmp(extension, ".npy") == 0;
}

double render_time(const rendering *self, int frame)
{
    return self->work.asked->load.formula.time + frame / self->timing.rate;
}

static void show_progress(void *user, double fraction)
{
    const rendering *self = user;
    self->reporting.progress(self->reporting.user, (self->frame + fraction) / self->timing.frames);
}

static bool draw_frame(rendering *self, uint8_t *pixels, nf_error *error)
{
    nf_host host = self->host;
    host.progress = self->reporting.progress ? show_progress : NULL;
    host.user = self;
    if (!self->morph) {
        nf_formula_set_time(self->work.field, render_time(self, self->frame));
        nf_view view = self->view;
        // Unless it moves by itself, the sun follows the camera, so that no side is in the dark.
        double turn = 360.0 * self->frame / self->timing.frames;
        bool moving_sun = self->work.asked->picture.moving_sun;
        if (self->turns || moving_sun)
            nf_view_turn(&view, self->turns ? turn : 0, self->turns && moving_sun ? -turn : turn);
        return nf_render(self->shown, &view, pixels, &host, error);
    }
    nf_field *shape = render_morph_shape(self, error);
    bool drawn = shape && nf_render(shape, &self->view, pixels, &host, error);
    nf_field_free(shape);
    return drawn;
}

static void *take_memory(size_t bytes, nf_error *error)
{
    void *memory = malloc(bytes);
    if (!memory)
        *error = (nf_error){.status = NF_ERROR_MEMORY,
                            .message = "out of memory for the picture; use a smaller --size"};
    return memory;
}

static bool write_frames(rendering *self, nf_error *error)
{
    uint8_t *pixels = take_memory(nf_picture_bytes(&self->view.picture), error);
    if (!pixels)
        return false;
    nf_picture_file *file = nf_picture_file_open(self->work.asked->output, &self->view.picture,
                                                 self->timing, &self->host, error);
    bool going = file != NULL;
    for (self->frame = 0; going && self->frame < self->timing.frames; self->frame++) {
        double start = nf_system_seconds();
        nf_device_expect(self->host.device, self->timing.frames - self->frame);
        going = draw_frame(self, pixels, error);
        self->work.seconds.compute += nf_system_seconds() - start;
        going = going && nf_picture_file_add(file, pixels, error);
    }
    free(pixels);
    return nf_picture_file_close(file, error);
}

static bool write_depths(rendering *self, nf_error *error)
{
    const nf_picture_info *picture = &self->view.picture;
    float *depths =
        take_memory((size_t)picture->width * (size_t)picture->height * sizeof *depths, error);
    double start = nf_system_seconds();
    bool done =
        depths && nf_render_depth(self->shown, &self->view, depths, &self->reporting, error);
    self->work.seconds.compute += nf_system_seconds() - start;
    done = done &&
           nf_save_depths(self->work.asked->output, depths, picture->width, picture->height, error);
    free(depths);
    return done;
}

bool render_write(rendering *self, nf_error *error)
{
    return render_writes_depths(self->work.asked) ? write_depths(self, error)
                                                  : write_frames(self, error);
}
