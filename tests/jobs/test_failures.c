// Each allocation of each job fails in turn, each poll cancels it, and its writes run out of room.
// It must then say so or give its usual result, leak nothing, and leave the old files as they were.
#include "../core/support.h"
#include "base/platform.h"
#include "base/xxh64.h"
#include "folder.h"
#include "jobs.h"

#include <execinfo.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

enum { SIDE = 10, MOST_PLACES = 1 << 16, CALLERS = 6 };

/// The sweep's one fault, and what the job did under it. Jobs run on one thread here.
static struct {
    nf_status kind;
    long until_fault; ///< Allocations or polls. Negative: there is none to come.
    long chances;     ///< How many there have been.
    int held;         ///< Allocations not yet released.
    uint64_t *places; ///< If set, gets a hash of the callers at each chance.
} books;

static struct {
    const job *row;
    uint64_t places[MOST_PLACES];
    int count;
} tried;

static nf_device *device;
static char folder[4096];
static int faults_tried, complaints;

static bool is_struck(nf_status kind)
{
    if (kind != books.kind)
        return false;
    if (books.places && books.chances < MOST_PLACES) {
        void *callers[CALLERS + 2];
        int count = backtrace(callers, COUNT_OF(callers));
        books.places[books.chances] = nf_xxh64(callers, count * sizeof *callers, 0);
    }
    books.chances++;
    return books.until_fault-- == 0;
}

static void *allocate(void *user, size_t size, size_t alignment)
{
    (void)user;
    void *memory = is_struck(NF_ERROR_MEMORY) ? NULL : nf_system_allocate(size, alignment);
    books.held += memory != NULL;
    return memory;
}

static void release(void *user, void *memory)
{
    (void)user;
    books.held--;
    nf_system_release(memory);
}

static bool is_cancelled(void *user)
{
    (void)user;
    return is_struck(NF_ERROR_CANCELLED);
}

static void limit_files(rlim_t bytes)
{
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    limit.rlim_cur = bytes < limit.rlim_max ? bytes : limit.rlim_max;
    setrlimit(RLIMIT_FSIZE, &limit);
}

static void lift_fault(trial *run)
{
    (void)run;
    books.until_fault = -1;
    limit_files(RLIM_INFINITY);
}

static int count_open_files(void)
{
    int count = 0;
    for (int descriptor = 0; descriptor < 32; descriptor++)
        count += fcntl(descriptor, F_GETFD) >= 0;
    return count;
}

/// One case of the table, starting from an empty folder or from old files.
typedef struct sweep {
    const job *chosen;
    const char *title;
    trial blank;
    bool has_old_files;
    snapshot before, usual_files;
    uint64_t usual_hash;
} sweep;

static void set_up_folder(sweep *self)
{
    if (!self->chosen->earlier)
        return;
    empty_folder(folder);
    trial earlier = self->blank;
    if (self->has_old_files && !self->chosen->earlier(&earlier))
        fail_msg("%s: %s", self->title, earlier.error.message);
    self->before = take_snapshot(folder);
}

/// `fault` counts allocations or polls, or is the most bytes in a file. With -1 there is none.
static bool run_under(const sweep *self, long fault, trial *run)
{
    *run = self->blank;
    run->host.allocator = (nf_allocator){allocate, release, NULL};
    run->host.cancelled = is_cancelled;
    run->host.device = device;
    run->lift_fault = lift_fault;
    books.until_fault = fault;
    books.chances = books.held = 0;
    if (books.kind == NF_ERROR_FILE && fault >= 0)
        limit_files((rlim_t)fault);
    bool done = self->chosen->run(run);
    lift_fault(run);
    return done;
}

/// Returns what is wrong with the outcome, or NULL.
static const char *judge(const sweep *self, const trial *run, bool done, const snapshot *files)
{
    const nf_error *error = done ? &run->survived : &run->error;
    if (books.held != 0)
        return "memory leaked";
    if (!done && run->survived.status != NF_OK)
        return "an object was left unusable";
    // A cancel may not go unheeded. Other faults may be worked around.
    if (error->status != books.kind &&
        (!done || error->status != NF_OK || books.kind == NF_ERROR_CANCELLED))
        return "the status is wrong";
    if (done && run->hash != self->usual_hash)
        return "the result differs";
    if (files->temporary_files > 0)
        return "a temporary file is left";
    if (self->chosen->keeps_progress)
        return NULL;
    if (done)
        return files->contents != self->usual_files.contents ? "the files differ" : NULL;
    return files->contents != self->before.contents || files->identities != self->before.identities
               ? "the old files changed"
               : NULL;
}

static bool try_fault(sweep *self, long fault)
{
    trial run;
    int open_files = count_open_files();
    bool done = run_under(self, fault, &run);
    snapshot files = self->chosen->earlier ? take_snapshot(folder) : (snapshot){0};
    const char *wrong =
        count_open_files() > open_files ? "a file is left open" : judge(self, &run, done, &files);
    faults_tried++;
    if (wrong) {
        complaints++;
        print_error("%s, %s, fault %ld: %s (%s)\n", self->title,
                    self->has_old_files ? "over old files" : "afresh", fault, wrong,
                    run.error.message);
    }
    if (done)
        set_up_folder(self);
    return !wrong;
}

/// Under ASan each piece of scratch memory is an allocation, which makes for many thousands. A
/// quick run has only one fault for each chain of callers in each row of the table.
static bool is_repeat(const job *chosen, uint64_t place)
{
    if (!is_quick())
        return false;
    if (tried.row != chosen)
        tried.count = 0;
    tried.row = chosen;
    for (int i = 0; i < tried.count; i++)
        if (tried.places[i] == place)
            return true;
    assert_true(tried.count < MOST_PLACES);
    tried.places[tried.count++] = place;
    return false;
}

static void try_each_chance(sweep *self, const uint64_t *places, long count)
{
    assert_true(count <= MOST_PLACES);
    for (long chance = 0; chance < count; chance++)
        if (!is_repeat(self->chosen, places[chance]) && !try_fault(self, chance))
            return;
}

/// Cuts each file at its start, within its header, at some points in its body, and at its end.
static void try_each_size(sweep *self)
{
    for (int file = 0; file < self->usual_files.file_count; file++) {
        long size = (long)self->usual_files.sizes[file];
        for (long cut = size - 1; cut >= 0; cut = cut > 8 ? cut * rounds(12) / 16 : cut - 8)
            if (!try_fault(self, cut))
                return;
    }
    try_fault(self, 0);
}

static void sweep_from(sweep *self)
{
    static uint64_t places[MOST_PLACES];
    trial usual;
    set_up_folder(self);
    books.places = places;
    bool done = run_under(self, -1, &usual);
    books.places = NULL;
    if (!done)
        fail_msg("%s: %s", self->title, usual.error.message);
    assert_int_equal(books.held, 0);
    self->usual_hash = usual.hash;
    self->usual_files = self->chosen->earlier ? take_snapshot(folder) : (snapshot){0};
    set_up_folder(self);
    if (books.kind == NF_ERROR_FILE)
        try_each_size(self);
    else
        try_each_chance(self, places, books.chances);
}

/// Other jobs would each have a kernel built, which takes seconds.
static bool suits_device(const char *title)
{
    return getenv("NEARFIELD_JOB") ||
           strstr("bake level.obj plain, sample level.obj many, transform  3D, "
                  "cast shadows world.nfw , follow with clipmaps world.nfw ",
                  title);
}

static void sweep_case(const job *chosen, const char *name, const char *variant, const char *title)
{
    if ((books.kind == NF_ERROR_FILE && !chosen->earlier) || (device && !suits_device(title)))
        return;
    subject input = open_subject(name);
    sweep self = {chosen, title, .blank = {&input, variant, folder, SIDE, .host.threads = 1}};
    self.has_old_files = chosen->earlier != NULL;
    if (self.has_old_files)
        sweep_from(&self);
    self.has_old_files = false;
    sweep_from(&self);
    close_subject(&input);
}

static void sweep_all(nf_status kind)
{
    books.kind = kind;
    faults_tried = complaints = tried.count = 0;
    for_each_case(sweep_case);
    print_message("%d faults were tried.\n", faults_tried);
    assert_int_equal(complaints, 0);
    assert_true(faults_tried > 0 || getenv("NEARFIELD_JOB"));
}

static void each_allocation_may_fail(void **state)
{
    (void)state;
    sweep_all(NF_ERROR_MEMORY);
}

static void each_poll_may_cancel(void **state)
{
    (void)state;
    sweep_all(NF_ERROR_CANCELLED);
}

static void any_write_may_run_out_of_room(void **state)
{
    (void)state;
    signal(SIGXFSZ, SIG_IGN);
    sweep_all(NF_ERROR_FILE);
}

static void a_device_survives_them_too(void **state)
{
    (void)state;
    device = nf_device_create(&(nf_device_options){.choice = NF_DEVICE_OPENCL}, NULL);
    if (!device)
        skip();
    sweep_all(NF_ERROR_MEMORY);
    sweep_all(NF_ERROR_CANCELLED);
    assert_true(nf_device_describe(device).jobs > 0 || getenv("NEARFIELD_JOB"));
    nf_device_free(device);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_allocation_may_fail),
        cmocka_unit_test(each_poll_may_cancel),
        cmocka_unit_test(any_write_may_run_out_of_room),
        cmocka_unit_test(a_device_survives_them_too),
    };
    char name[] = "files-XXXXXX";
    if (!mkdtemp(name) || !realpath(name, folder))
        return 1;
    setenv("TMPDIR", folder, 1);
    int failures = RUN_TESTS(tests);
    delete_folder(folder);
    return failures;
}
