// One table of tiny jobs, which between them reach every public function that allocates, reads or
// writes. test_failures.c makes each step of them fail, and test_threads.c runs them side by side.
#ifndef NF_TESTS_JOBS_H
#define NF_TESTS_JOBS_H

#include <nearfield/nearfield.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/// A job's input, opened beforehand with the default host. What it is not stays NULL.
typedef struct subject {
    char path[1024];
    nf_field *field;
    nf_asset *asset;
    nf_font *font;
} subject;

/// One run of a job. Jobs may run on any thread, so they assert nothing.
typedef struct trial {
    const subject *input;
    const char *variant; ///< One word of the job's `variants`, or "".
    const char *folder;  ///< Where to write.
    int side;            ///< Cells or pixels along the longest side of what is made.
    nf_host host;
    nf_error error;
    uint64_t hash; ///< Of all the results.
    /// Optional. Ends the fault that the trial is under.
    void (*lift_fault)(struct trial *self);
    nf_error survived; ///< What try_again was called after.
    char output[1024];
} trial;

typedef bool job_fn(trial *self);

/// It is run on each of the `inputs`, in each of the `variants`. Both are words between spaces.
typedef struct job {
    const char *name;
    job_fn *run;
    const char *inputs, *variants;
    /// For a job that writes: what leaves the old files that it is to replace. Often `run` itself.
    job_fn *earlier;
    bool keeps_progress; ///< Its files are meant to outlast a failure.
} job;

/// Each ends with a job that has no name.
extern const job source_jobs[], consumer_jobs[], file_jobs[];

typedef void case_fn(const job *chosen, const char *input, const char *variant, const char *title);

/// Visits each job with each input and variant, or only those whose title holds the environment
/// variable NEARFIELD_JOB.
void for_each_case(case_fn *visit);

/// `name` is a file in inputs/ or in io/version1/, or an absolute path.
subject open_subject(const char *name);
void close_subject(subject *input);

/// These add to the trial's hash, and return true.
bool note(trial *self, const void *bytes, size_t size);
#define NOTE(self, value) note(self, &(value), sizeof(value))

/// Notes a new field's box and some of its distances, and frees it. Returns false for NULL.
bool note_field(trial *self, nf_field *field);

/// For a failed step on an object that must stay usable: `while (!step(...)) if (!try_again(self))
/// return false;`. The job must then come to its usual result. Only one failure is forgiven.
bool try_again(trial *self);

/// The file of this name in the trial's folder. Valid until the next call.
const char *output_path(trial *self, const char *name);

nf_bake_options bake_options(const trial *self);
nf_extract_options extract_options(const trial *self);
nf_shader *print_shader(trial *self, const char *target, bool wants_material);

/// Plans and draws a picture of a field. Free the result with free().
uint8_t *draw_picture(trial *self, const nf_field *field, nf_style style, nf_view *view);

/// A few glyphs and an icon, on two pages unless the options want one.
nf_atlas *make_atlas(trial *self, nf_atlas_options options);

#define DEJAVU "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf"

#endif
