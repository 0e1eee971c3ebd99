#include "job.h"

#include "asset.h"
#include "atlas.h"
#include "batch_worker.h"
#include "formula.h"
#include "image.h"
#include "system.h"

#include <string.h>

bool require_path(const command *chosen, const char *path, const char *what)
{
    return path || REFUSE("%s needs %s; usage: nearfield %s %s", chosen->name, what, chosen->name,
                          chosen->usage);
}

bool require_distinct(const char *output, const char *other, const char *role)
{
    return !nf_file_same(output, other) ||
           REFUSE("%s: writing it would replace %s, %s; choose another name for the output", output,
                  role, other);
}

bool require_frames_spare(const request *asked, const char *other, const char *role)
{
    int frames =
        asked->timing.frames && !nf_is_animation_path(asked->output) ? asked->timing.frames : 1;
    for (int frame = 0; frame < frames; frame++) {
        char path[PATH_BYTES];
        if (nf_frame_path(asked->output, frame, frames, path, sizeof path, NULL) &&
            !require_distinct(path, other, role))
            return false;
    }
    return true;
}

void name_sidecar(const char *path, char sidecar[PATH_BYTES])
{
    snprintf(sidecar, PATH_BYTES, "%s.json", path);
}

exit_status job_choose_device(job *work)
{
    nf_error error;
    work->instruction_set = nf_instruction_set(&error);
    return work->instruction_set ? STATUS_DONE : complain_of(&error);
}

/// A formula may read meshes, and among several inputs any other may be one.
static bool require_mesh_for_options(const job *work)
{
    const request *asked = work->asked;
    if (nf_field_is_mesh(work->field))
        return true;
    if (asked->load.sign != NF_SIGN_AUTO)
        return REFUSE("%s: --sign is for meshes, and this file already has its signs; leave it out",
                      asked->input);
    if (nf_field_is_formula(work->field) || asked->batch.is_worker || asked->input_count > 1 ||
        asked->picture.morph)
        return true;
    const char *name = asked->load.thickness > 0 ? "--thickness"
                       : asked->bake.keep_thin   ? "--keep-thin"
                       : asked->has_time         ? "--time"
                                                 : NULL;
    return !name || REFUSE("%s: %s is for meshes and formulas; leave it out", asked->input, name);
}

exit_status job_load(job *work)
{
    exit_status status = job_choose_device(work);
    if (status != STATUS_DONE)
        return status;

    const request *asked = work->asked;
    nf_load_options options = asked->load;
    options.host.threads = asked->threads;
    options.host.device = asked->device;
    if (asked->batch.is_worker)
        worker_adapt_load(&options);
    if (!settle_image_options(asked, &options.image) || !check_string_options(asked))
        return STATUS_USAGE;
    double start = nf_system_seconds();
    status = load_input(work, options);
    work->seconds.load += nf_system_seconds() - start;
    if (status != STATUS_DONE)
        return status;

    if (!require_image_for_options(work) || !check_asset(work) || !require_mesh_for_options(work))
        return STATUS_USAGE;
    return STATUS_DONE;
}

exit_status complain_of_job(const request *asked, const nf_error *error)
{
    bool names_output =
        asked->output && strncmp(error->message, asked->output, strlen(asked->output)) == 0;
    if (error->status != NF_ERROR_ARGUMENT || names_output)
        return complain_of_data(asked->input, error);
    COMPLAIN("%s: %s", asked->input, error->message);
    return STATUS_USAGE;
}

void job_free(job *work)
{
    nf_field_free(work->field);
    nf_asset_free(work->asset);
}

static bool is_cancelled(void *user)
{
    (void)user;
    return system_interrupted();
}

nf_host job_begin(job *work, const char *label)
{
    work->bar = progress_start(label);
    system_hold_interrupts();
    bool shows_bar = !work->asked->quiet && system_has_terminal();
    nf_host host = {.threads = work->asked->threads,
                    .device = work->asked->device,
                    .progress = shows_bar ? progress_update : NULL,
                    .cancelled = is_cancelled,
                    .user = &work->bar};
    if (work->asked->batch.is_worker)
        worker_adapt_host(&host);
    return host;
}

void job_end(job *work)
{
    progress_erase(&work->bar);
    system_release_interrupts();
}

bool job_wants_summary(const job *work)
{
    return !work->asked->quiet && !work->asked->json && !work->asked->batch.is_worker;
}

phrase job_duration(const job *work)
{
    return phrase_seconds(work->seconds.load + work->seconds.compute + work->seconds.write);
}
