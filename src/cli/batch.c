#include "batch.h"

#include "bake_set.h"
#include "batch_pool.h"
#include "batch_worker.h"
#include "options.h"
#include "report.h"
#include "system.h"
#include "values.h"

#include "arguments.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT_LOAD_SECONDS 300

static bool read_file_type(request *asked, argument given)
{
    const char *name = given.text + (*given.text == '.');
    char *extension = asked->batch.extension;
    if (!*name || strlen(name) + 2 > sizeof asked->batch.extension || strpbrk(name, "./\\"))
        return refuse_value(given, "an extension, such as ktx2");
    for (*extension++ = '.'; *name; name++)
        *extension++ = (char)tolower((unsigned char)*name);
    *extension = '\0';
    return true;
}

static bool read_match(request *asked, argument given)
{
    static const char *patterns[MAX_OPTIONS];
    patterns[asked->batch.match.count++] = given.text;
    asked->batch.match.items = patterns;
    return *given.text || refuse_value(given, "a pattern, such as '*.fbx'");
}

static bool read_load_timeout(request *asked, argument given)
{
    return read_positive(given, "a number of seconds above 0", &asked->batch.load_seconds);
}

const option batch_options[] = {
    {"--to", NULL, "EXTENSION", "The type of the files (one that suits each input)", read_file_type,
     0},
    {"--match", NULL, "PATTERN",
     "Take only these from a folder: '*.fbx'. Repeatable\n"
     "(all but textures, includes and earlier outputs)",
     read_match, 0},
    {"--keep-extension", NULL, NULL, "Name a.obj's output a.obj.EXTENSION", NULL,
     offsetof(request, batch.keep_extension)},
    {"--force", NULL, NULL,
     "Make up-to-date outputs again, and replace files that\n"
     "came from elsewhere",
     NULL, offsetof(request, batch.force)},
    {"--load-timeout", NULL, "SECONDS", "Give up on an input that takes longer to load (300)",
     read_load_timeout, 0},
    {0},
};

static const option *first_batch_option(const request *asked)
{
    for (size_t i = 0; i < asked->given_count; i++)
        if (is_among(asked->given[i].option, batch_options))
            return asked->given[i].option;
    return NULL;
}

static bool has_file_type(const char *path)
{
    nf_error error;
    return nf_geometry_of_path(path) != NF_GEOMETRY_NONE ||
           nf_check_volume_output(path, NF_FORMAT_AUTO, NULL, &error) ||
           error.status != NF_ERROR_ARGUMENT;
}

bool is_batch(const request *asked)
{
    const char *name = nf_path_name(asked->output);
    if (asked->batch.is_worker)
        return true;
    if (strstr(asked->output, NAME_MARK) || has_file_type(asked->output))
        return false;
    if (strspn(name, ".") == strlen(name))
        return true;
    for (size_t i = 0; i < asked->input_count; i++)
        if (nf_folder_exists(asked->inputs[i]))
            return true;
    bool is_plural = asked->input_count > 1 || first_batch_option(asked);
    // With a preset, one input's OUT may be a file that lacks only its extension.
    if (nf_folder_exists(asked->output))
        return is_plural || asked->texture.save.engine == NF_ENGINE_NONE;
    return is_plural && !strchr(name, '.');
}

bool is_missing_input(const request *asked)
{
    if (strchr(nf_path_name(asked->output), '.') || asked->expression || asked->font.string ||
        strcmp(asked->input, "-") == 0 || strchr(asked->input, '?') || nf_file_exists(asked->input))
        return false;
    COMPLAIN("%s: no such file or folder; check the path", asked->input);
    return true;
}

bool require_no_batch_options(const request *asked)
{
    const option *given = first_batch_option(asked);
    return !given || REFUSE("%s is for a batch, whose OUT is a folder; give one, or leave it out",
                            given->name);
}

/// The workers' command line, and the recipe: those of its options that shape an output.
typedef struct wording {
    char **words;
    char *text, *recipe;
} wording;

static bool put_into_words(const request *asked, const command *chosen, wording *line)
{
    size_t size = strlen(chosen->name) + 1, count = 0;
    for (const argument *each = asked->given; each < asked->given + asked->given_count; each++)
        size += strlen(each->option->name) + (each->text ? strlen(each->text) : 0) + 2;
    *line = (wording){calloc(asked->given_count + 4, sizeof(char *)), malloc(size), malloc(size)};
    if (!line->words || !line->text || !line->recipe)
        return REFUSE("out of memory");
    line->words[count++] = (char *)WORKER_WORD;
    line->words[count++] = (char *)chosen->name;
    line->words[count++] = (char *)"INPUT"; // Each order names the real one.
    char *word = line->text, *recipe = line->recipe + sprintf(line->recipe, "%s", chosen->name);
    for (const argument *each = asked->given; each < asked->given + asked->given_count; each++) {
        const option *row = each->option;
        int length = each->text ? sprintf(word, "%s=%s", row->name, each->text)
                                : sprintf(word, "%s", row->name);
        if (row->read != read_output && !is_among(row, general_options) &&
            !is_among(row, batch_options))
            recipe += sprintf(recipe, "\n%s", word);
        line->words[count++] = word;
        word += length + 1;
    }
    return true;
}

/// How a batch is going.
typedef struct tally {
    const request *asked;
    nf_batch *batch;
    job total;       ///< Its seconds add up the workers'.
    json_t *reports; ///< With --json: one for each item.
    json_t *device;  ///< The card that a worker used, if any.
    size_t made, skipped, failed;
} tally;

static void report_item(tally *self, size_t index, const char *status, json_t *details)
{
    const nf_batch_item *item = &nf_batch_describe(self->batch)->items[index];
    json_t *output = item->state == NF_BATCH_CURRENT ? report_path(item->outputs[0]) : NULL;
    json_t *report = json_pack("{s:o, s:s, s:o*}", "input", report_path(item->input), "status",
                               status, "output", output);
    json_array_set_new(self->reports, index, details ? report_merge(report, details) : report);
}

static void count_failure(tally *self, size_t index, const char *message)
{
    self->failed++;
    if (self->reports)
        report_item(self, index, "failed", json_pack("{s:o}", "error", report_path(message)));
}

/// Prints what a worker said, and returns a list of its lines. After a failure, a message gains
/// the input's name if it lacks that.
static json_t *relay(tally *self, char *said, const char *failed_input)
{
    static const char prefix[] = "nearfield: ";
    json_t *lines = json_array();
    for (char *line = strtok(said, "\r\n"); line; line = strtok(NULL, "\r\n")) {
        bool is_ours = strncmp(line, prefix, strlen(prefix)) == 0;
        const char *text = is_ours ? line + strlen(prefix) : line;
        progress_erase(&self->total.bar);
        if (is_ours && failed_input && !strstr(line, failed_input))
            COMPLAIN("%s: %s", failed_input, text);
        else
            print_line(stderr, "%s", line);
        if (is_ours)
            json_array_append_new(lines, report_path(text));
    }
    return lines;
}

static void add_seconds(tally *self, json_t *details)
{
    double load = 0, compute = 0, write = 0;
    json_unpack(details, "{s:{s:F, s:F, s:F}}", "seconds", "load", &load, "compute", &compute,
                "write", &write);
    self->total.seconds.load += load;
    self->total.seconds.compute += compute;
    self->total.seconds.write += write;
    if (!self->device)
        self->device = json_incref(json_object_get(details, "device"));
}

static void take_outcome(void *user, size_t index, outcome result)
{
    tally *self = user;
    const char *input = nf_batch_describe(self->batch)->items[index].input;
    json_t *lines = relay(self, result.said, result.receipt ? NULL : input);
    nf_error error;
    if (result.mishap)
        snprintf(error.message, sizeof error.message, "%s: %s", input, result.mishap);
    if (result.receipt && nf_batch_record(self->batch, index, result.receipt, &error)) {
        self->made++;
        add_seconds(self, result.details);
        if (self->reports)
            report_item(
                self, index, "made",
                report_merge(json_pack("{s:O}", "warnings", lines), json_incref(result.details)));
    } else if (result.receipt || result.mishap) {
        progress_erase(&self->total.bar);
        COMPLAIN("%s", error.message);
        count_failure(self, index, error.message);
    } else {
        const char *last = json_string_value(json_array_get(lines, json_array_size(lines) - 1));
        count_failure(self, index, last ? last : "");
    }
    json_decref(lines);
}

/// Deals with the items that need no worker.
static void sort_out(tally *self)
{
    const nf_batch_info *info = nf_batch_describe(self->batch);
    for (size_t i = 0; i < info->count; i++) {
        const nf_batch_item *item = &info->items[i];
        json_array_append_new(self->reports, json_null());
        self->skipped += item->state == NF_BATCH_CURRENT;
        if (item->state == NF_BATCH_CURRENT && self->reports)
            report_item(self, i, "skipped", NULL);
        if (item->state == NF_BATCH_REFUSED) {
            COMPLAIN("%s", item->problem);
            count_failure(self, i, item->problem);
        }
    }
}

static void print_summary(const tally *self, size_t textures, double seconds)
{
    print_line(stderr, "%s: %zu made, %zu up to date, %zu failed, in %s", self->asked->output,
               self->made, self->skipped, self->failed, phrase_seconds(seconds).text);
    if (textures > 0)
        print_line(stderr, "  Left out %s beside meshes, as textures; --match '*.png' takes them",
                   phrase_count(textures, "image").text);
}

static exit_status print_report(tally *self, const command *chosen)
{
    request whole = *self->asked;
    whole.input = NULL;
    job total = self->total;
    total.asked = &whole;
    json_t *details =
        json_pack("{s:o, s:I, s:I, s:I, s:O}", "output", report_path(whole.output), "made",
                  (json_int_t)self->made, "skipped", (json_int_t)self->skipped, "failed",
                  (json_int_t)self->failed, "inputs", self->reports);
    json_t *report = report_make(&total, chosen, details);
    if (self->device)
        json_object_set(report, "device", self->device);
    return report_dump(report);
}

static void say_waiting(void *user)
{
    const request *asked = user;
    if (!asked->quiet)
        COMPLAIN("waiting for another batch to finish with %s", asked->output);
}

static exit_status run(tally *self, const batch_task *task, const wording *line)
{
    const request *asked = self->asked;
    double start = nf_system_seconds();
    nf_batch_options options = {.extensions = {task->extensions[0], task->extensions[1]},
                                .recipe = line->recipe,
                                .match = asked->batch.match,
                                .keep_extension = asked->batch.keep_extension,
                                .force = asked->batch.force,
                                .on_wait = say_waiting,
                                .host.user = (void *)asked};
    nf_error error;
    self->batch = nf_batch_open((nf_names){asked->inputs, asked->input_count}, asked->output,
                                &options, &error);
    if (!self->batch)
        return complain_of(&error);
    sort_out(self);
    double limit = asked->batch.load_seconds;
    nf_host host = job_begin(&self->total, "Making");
    bool ran = pool_run(&(pool_plan){.info = nf_batch_describe(self->batch),
                                     .words = line->words,
                                     .load_seconds = limit > 0 ? limit : DEFAULT_LOAD_SECONDS,
                                     .host = &host,
                                     .finished = take_outcome,
                                     .user = self});
    size_t textures = nf_batch_describe(self->batch)->textures;
    nf_batch_close(self->batch);
    job_end(&self->total);
    if (!ran || (asked->json && print_report(self, task->command) != STATUS_DONE))
        return STATUS_FAILED;
    if (job_wants_summary(&self->total))
        print_summary(self, textures, nf_system_seconds() - start);
    return self->failed ? STATUS_FAILED : STATUS_DONE;
}

exit_status run_batch(const request *asked, const batch_task *task)
{
    if (asked->batch.is_worker)
        return serve_batch(asked, task);
    if (asked->expression || strcmp(asked->input, "-") == 0) {
        COMPLAIN("%s is a folder, and a formula that is in no file has no name to take there; "
                 "name the output file",
                 asked->output);
        return STATUS_USAGE;
    }
    tally self = {
        .asked = asked, .total = {.asked = asked}, .reports = asked->json ? json_array() : NULL};
    wording line = {0};
    exit_status status = job_choose_device(&self.total);
    if (status == STATUS_DONE)
        status =
            put_into_words(asked, task->command, &line) ? run(&self, task, &line) : STATUS_FAILED;
    free(line.words);
    free(line.text);
    free(line.recipe);
    json_decref(self.reports);
    json_decref(self.device);
    return status;
}
