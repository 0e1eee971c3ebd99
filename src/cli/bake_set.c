// Every input is loaded before anything is written, so a bad one leaves no set half made.
#include "bake_set.h"

#include "bake.h"
#include "engine.h"
#include "report.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct item {
    request asked;
    job work;
    char output[PATH_BYTES];
    char with_extension[PATH_BYTES]; ///< The output, if a preset has to complete it.
} item;

bool is_set(const request *asked)
{
    return asked->input_count > 1 || (asked->input_count == 1 && strstr(asked->output, NAME_MARK));
}

/// Where a path's extension starts, or its end.
static const char *extension(const char *path)
{
    const char *dot = strrchr(nf_path_name(path), '.');
    return dot ? dot : strchr(path, '\0');
}

/// The input's name goes in place of the mark or, without one, before the extension.
static void name_output(const char *pattern, const char *input, char output[PATH_BYTES])
{
    const char *mark = strstr(pattern, NAME_MARK), *name = nf_path_name(input);
    const char *cut = mark ? mark : extension(pattern);
    snprintf(output, PATH_BYTES, "%.*s%s%.*s%s", (int)(cut - pattern), pattern,
             mark || cut == nf_path_name(pattern) ? "" : "_", (int)(extension(input) - name), name,
             mark ? mark + strlen(NAME_MARK) : cut);
}

static exit_status check_item(const item *items, size_t count, size_t index)
{
    const request *asked = &items[index].asked;
    for (size_t i = 0; i < count; i++) {
        const request *other = &items[i].asked;
        // Many file systems ignore letter case.
        if (i < index && strcasecmp(other->output, asked->output) == 0) {
            COMPLAIN("%s and %s would both go to %s; rename one", other->input, asked->input,
                     asked->output);
            return STATUS_USAGE;
        }
        if (strcasecmp(nf_path_name(other->input), nf_path_name(asked->output)) == 0 &&
            !require_distinct(asked->output, other->input, "an input"))
            return STATUS_USAGE;
    }
    return engine_names_output(asked) ? STATUS_DONE : bake_check_output(asked);
}

static exit_status load_item(item *each)
{
    exit_status status = job_load(&each->work);
    if (status == STATUS_DONE &&
        !engine_apply(&each->asked, each->work.field, each->with_extension))
        return STATUS_USAGE;
    return status;
}

static exit_status share_grid(item *items, size_t count)
{
    const nf_field *fields[MAX_INPUTS] = {0};
    nf_bake_options shared = items->asked.bake;
    shared.host.threads = items->asked.threads;
    for (size_t i = 0; i < count; i++) {
        fields[i] = items[i].work.field;
        shared.keep_thin = shared.keep_thin || items[i].asked.bake.keep_thin;
    }
    nf_error error;
    if (!nf_bake_share(fields, count, &shared, &error))
        return complain_of_bake(&items->asked, &error);
    for (size_t i = 0; i < count; i++) {
        shared.keep_thin = items[i].asked.bake.keep_thin;
        items[i].asked.bake = shared;
    }
    return STATUS_DONE;
}

static exit_status bake_items(const request *asked, item *items, size_t count)
{
    request whole = *asked;
    whole.input = NULL;
    job total = {.asked = &whole, .instruction_set = items->work.instruction_set};
    json_t *bakes = json_array();
    for (item *each = items; each < items + count; each++) {
        json_t *details = NULL;
        exit_status status = bake_field(&each->work, &asked->bake, &details);
        if (status != STATUS_DONE) {
            json_decref(bakes);
            return status;
        }
        if (asked->json)
            json_array_append_new(
                bakes,
                report_merge(json_pack("{s:o}", "input", report_path(each->asked.input)), details));
        total.seconds.load += each->work.seconds.load;
        total.seconds.compute += each->work.seconds.compute;
        total.seconds.write += each->work.seconds.write;
    }
    if (asked->json)
        return report_print(&total, &bake_command, json_pack("{s:o}", "bakes", bakes));
    json_decref(bakes);
    return STATUS_DONE;
}

static exit_status run(const request *asked, item *items, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        name_output(asked->output, asked->inputs[i], items[i].output);
        items[i].asked = *asked;
        items[i].asked.input = asked->inputs[i];
        items[i].asked.output = items[i].output;
        items[i].work.asked = &items[i].asked;
    }
    exit_status status = STATUS_DONE;
    for (size_t i = 0; status == STATUS_DONE && i < count; i++)
        status = check_item(items, count, i);
    for (size_t i = 0; status == STATUS_DONE && i < count; i++)
        status = load_item(&items[i]);
    // A preset may have given the outputs their extension.
    for (size_t i = 0; status == STATUS_DONE && engine_names_output(asked) && i < count; i++)
        status = check_item(items, count, i);
    if (status == STATUS_DONE && count > 1 && !asked->texture.separate)
        status = share_grid(items, count);
    return status == STATUS_DONE ? bake_items(asked, items, count) : status;
}

exit_status bake_set(const request *asked)
{
    size_t count = asked->input_count;
    if (count > MAX_INPUTS) {
        COMPLAIN("at most %d inputs share a grid; for more, give a folder as OUT", MAX_INPUTS);
        return STATUS_USAGE;
    }
    item *items = calloc(count, sizeof *items);
    if (!items) {
        COMPLAIN("out of memory for %zu inputs", count);
        return STATUS_FAILED;
    }
    exit_status status = run(asked, items, count);
    for (size_t i = 0; i < count; i++)
        job_free(&items[i].work);
    free(items);
    return status;
}
