// Only one frame's field is held at a time, so memory does not grow with their number.
#include "frames.h"

#include "bake.h"
#include "render_options.h"
#include "report.h"
#include "system.h"

#include <math.h>

const option frame_options[] = {
    {"--frames", NULL, "N",
     "Bake N moments, from --time on, to OUT-000 and on, or\n"
     "as a %04d in OUT says. They share one box and range",
     read_frames, 0},
    {"--fps", NULL, "RATE", "Frames a second (25; a mesh's fill its animation)", read_rate, 0},
    {0},
};

typedef struct sequence {
    job *work;
    int count;
    int frame;   ///< The one being baked.
    int posed;   ///< The one that the job's field shows.
    double step; ///< Seconds.
    nf_bake_options options;
    nf_host shown; ///< Reports progress.
} sequence;

static bool name_frame(const request *asked, int frame, char path[PATH_BYTES], nf_error *error)
{
    return nf_frame_path(asked->output, frame, asked->timing.frames, path, PATH_BYTES, error);
}

exit_status frames_check_output(const request *asked)
{
    request one = *asked;
    char path[PATH_BYTES];
    one.output = path;
    exit_status status = STATUS_DONE;
    nf_error error;
    for (int frame = 0; status == STATUS_DONE && frame < asked->timing.frames; frame++)
        status =
            name_frame(asked, frame, path, &error) ? bake_check_output(&one) : complain_of(&error);
    return status;
}

static double time_of(const sequence *self, int frame)
{
    return self->work->asked->load.formula.time + frame * self->step;
}

static bool choose_step(sequence *self)
{
    const request *asked = self->work->asked;
    self->step = 1 / (asked->timing.rate > 0 ? asked->timing.rate : NF_DEFAULT_FRAME_RATE);
    if (nf_field_is_formula(self->work->field))
        return true;
    const nf_asset_info *info = self->work->asset ? nf_asset_describe(self->work->asset) : NULL;
    if (!info || info->animation_count == 0)
        return REFUSE("%s: --frames is for a formula or a mesh with an animation; leave it out",
                      asked->input);
    double start = time_of(self, 0);
    if (asked->timing.rate > 0 || self->count == 1)
        return true;
    // The end of a whole loop is its first frame again.
    self->step =
        (info->duration - start) / (info->loops && start == 0 ? self->count : self->count - 1);
    return self->step > 0 ||
           REFUSE("%s: the animation ends at %g s, so there are no frames from %g s on; give an "
                  "earlier --time",
                  asked->input, info->duration, start);
}

static bool pose(sequence *self, int frame, nf_error *error)
{
    job *work = self->work;
    if (frame == self->posed)
        return true;
    self->posed = frame;
    if (!work->asset) {
        nf_formula_set_time(work->field, time_of(self, frame));
        return true;
    }
    nf_space space = nf_field_space(work->field);
    nf_field_free(work->field);
    work->field = nf_asset_field(work->asset, time_of(self, frame), &work->cutouts, error);
    return work->field && nf_field_set_space(work->field, space, error);
}

static bool measure_frame(sequence *self, int frame, nf_box *box, nf_error *error)
{
    const job *work = self->work;
    if (work->asset)
        return nf_asset_bounds(work->asset, time_of(self, frame), box, error);
    if (!pose(self, frame, error) ||
        !nf_formula_find_bounds(work->field, &self->options.host, error))
        return false;
    *box = nf_field_bounds(work->field);
    return true;
}

static bool share_box(sequence *self, nf_error *error)
{
    nf_box all = nf_field_bounds(self->work->field);
    for (int frame = 0; frame < self->count && !self->options.has_bounds; frame++) {
        nf_box box;
        if (system_interrupted() || !measure_frame(self, frame, &box, error))
            return false;
        for (int axis = 0; axis < 3; axis++) {
            all.min[axis] = fmin(all.min[axis], box.min[axis]);
            all.max[axis] = fmax(all.max[axis], box.max[axis]);
        }
    }
    return nf_bake_cover(self->work->field, all, &self->options, error);
}

static bool share_range(sequence *self, nf_error *error)
{
    double range = self->options.range;
    for (int frame = 0; frame < self->count && self->options.range == NF_RANGE_FULL; frame++) {
        nf_bake_options own = self->options;
        if (system_interrupted() || !pose(self, frame, error) ||
            !nf_bake_share(&(const nf_field *){self->work->field}, 1, &own, error))
            return false;
        range = fmax(range, own.range);
    }
    self->options.range = range;
    return true;
}

static void show_progress(void *user, double fraction)
{
    const sequence *self = user;
    self->shown.progress(self->shown.user, (self->frame + fraction) / self->count);
}

/// `baked` is the last frame's report, with the bytes of all.
static bool write_frames(sequence *self, const nf_save_options *save, nf_bake_report *baked,
                         nf_error *error)
{
    job *work = self->work;
    double start = nf_system_seconds();
    uint64_t bytes = 0;
    if (!share_box(self, error) || !share_range(self, error))
        return false;
    self->options.host.progress = self->shown.progress ? show_progress : NULL;
    for (self->frame = 0; self->frame < self->count; self->frame++) {
        nf_device_expect(work->asked->device, self->count - self->frame);
        char path[PATH_BYTES];
        if (!name_frame(work->asked, self->frame, path, error) || !pose(self, self->frame, error) ||
            !nf_bake_to_file(work->field, &self->options, path, save, baked, error))
            return false;
        work->seconds.write += baked->write_seconds;
        bytes += baked->file_bytes;
    }
    baked->file_bytes = bytes;
    work->seconds.compute = nf_system_seconds() - start - work->seconds.write;
    return true;
}

static json_t *describe(const sequence *self, const nf_bake_report *baked)
{
    json_t *files = json_array(), *times = json_array();
    for (int frame = 0; frame < self->count; frame++) {
        char path[PATH_BYTES];
        name_frame(self->work->asked, frame, path, NULL);
        bake_list_files(path, baked, files);
        json_array_append_new(times, json_real(time_of(self, frame)));
    }
    return json_pack("{s:i, s:o, s:o}", "frames", self->count, "times", times, "files", files);
}

static void print_summary(const sequence *self, const nf_bake_report *baked)
{
    char first[PATH_BYTES], last[PATH_BYTES];
    name_frame(self->work->asked, 0, first, NULL);
    name_frame(self->work->asked, self->count - 1, last, NULL);
    print_line(stderr, "Wrote %s to %s (%s of %s from %g to %g s, %s) and their sidecars in %s",
               first, last, phrase_count((size_t)self->count, "frame").text,
               phrase_texels(&baked->info).text, time_of(self, 0), time_of(self, self->count - 1),
               phrase_bytes(baked->file_bytes).text, job_duration(self->work).text);
}

exit_status bake_frames(job *work, const nf_bake_options *typed, json_t **details)
{
    const request *asked = work->asked;
    sequence self = {.work = work, .count = asked->timing.frames, .options = asked->bake};
    if (!choose_step(&self))
        return STATUS_USAGE;
    self.shown = job_begin(work, "Baking");
    self.options.host = (nf_host){.threads = asked->threads,
                                  .device = asked->device,
                                  .cancelled = self.shown.cancelled,
                                  .user = &self};
    nf_bake_report baked = {0};
    nf_error error;
    nf_save_options save = asked->texture.save;
    save.group = nf_file_group_create(NULL, &error);
    bool done = save.group && write_frames(&self, &save, &baked, &error);
    done = nf_file_group_close(save.group, done, &error);
    job_end(work);
    if (!done)
        return complain_of_bake(asked, &error);
    if (job_wants_summary(work))
        print_summary(&self, &baked);
    bake_explain(work, typed, &baked, details);
    if (asked->json)
        *details = report_merge(*details, describe(&self, &baked));
    return STATUS_DONE;
}
