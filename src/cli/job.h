// The steps that commands share: checking paths, loading INPUT, and work that can be cancelled.
#ifndef NF_CLI_JOB_H
#define NF_CLI_JOB_H

#include "command.h"
#include "progress.h"
#include "text.h"

/// Start with only `asked` set. Whoever starts a job ends with job_free.
typedef struct job {
    const request *asked;
    const char *instruction_set;
    int dimension;     ///< For a formula that works in both 2D and 3D, or 0.
    bool needs_no_box; ///< A formula's own box is not looked for.
    /// Optional. Told, with `user`, of each other file that INPUT reads.
    void (*on_file)(void *user, const char *path);
    void *user;
    nf_error fault; ///< Why INPUT did not load, if it was the library that said.
    nf_field *field;
    nf_asset *asset; ///< If INPUT is a mesh.
    nf_cutout_info cutouts;
    progress_bar bar;
    struct {
        double load, compute, write;
    } seconds;
} job;

/// Fails, saying how the command is used, if `path` was not given. `what` names it.
bool require_path(const command *chosen, const char *path, const char *what);

/// Fails, saying so, if writing `output` would replace `other`. `role` says what that is.
bool require_distinct(const char *output, const char *other, const char *role);

/// The same for each numbered file that the output stands for.
bool require_frames_spare(const request *asked, const char *other, const char *role);

void name_sidecar(const char *path, char sidecar[PATH_BYTES]);

/// Sets `instruction_set`, or says why not.
exit_status job_choose_device(job *work);

/// job_choose_device, then sets `field` from INPUT, or says why not.
/// Interrupts are left to end the process: importers cannot be cancelled, and nothing is written.
exit_status job_load(job *work);

/// complain_of_data for work on INPUT's field. Options that do not suit it are put to INPUT too.
exit_status complain_of_job(const request *asked, const nf_error *error);

void job_free(job *work);

/// Starts work that shows progress, and that an interrupt cancels through the returned host.
nf_host job_begin(job *work, const char *label);

/// Erases the progress bar. Does not return if there was an interrupt.
void job_end(job *work);

/// Whether to say in a line what was written.
bool job_wants_summary(const job *work);

phrase job_duration(const job *work);

#endif
