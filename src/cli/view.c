// nearfield view: a field in the browser.
#include "asset.h"
#include "atlas.h"
#include "formula.h"
#include "image.h"
#include "options.h"
#include "render_options.h"
#include "report.h"
#include "system.h"
#include "values.h"

#include "arguments.h"
#include <stdlib.h>
#include <string.h>

enum { WATCH_MILLISECONDS = 50 };

typedef struct viewing {
    const request *asked;
    nf_page_options options;
    char **arguments; ///< Those of the options, to be freed.
    nf_live_page *live;
    nf_error watch_fault; ///< Its status stays NF_OK while every file could be watched.
} viewing;

static bool read_page_style(request *asked, argument given)
{
    int index;
    if (!read_choice(given, &index))
        return false;
    asked->render.style = index ? NF_STYLE_DEBUG : NF_STYLE_SHADED;
    return true;
}

static bool read_page_resolution(request *asked, argument given)
{
    return read_whole(given, 1, NF_MAX_GRID_SIDE, &asked->bake.resolution);
}

static const option page_options[] = {
    {"--output", "-o", "OUT", "Write the page to this .html file, and open nothing", read_output,
     0},
    {"--bounds", NULL, "BOX", "The box to show, as for bake (all of INPUT)", read_bounds, 0},
    {"--style", NULL, "shaded|debug", "How a 2D shape starts out (shaded)", read_page_style, 0},
    {"--res", NULL, "N",
     "What is no formula is baked, with this many cells on\n"
     "its longest side (about 3 million cells in all)",
     read_page_resolution, 0},
    {0},
};

static bool add_argument(viewing *self, const char *first, const char *second, const char *third)
{
    size_t size = strlen(first) + strlen(second) + strlen(third) + 1;
    char *word = self->arguments[self->options.argument_count++] = malloc(size);
    return word && snprintf(word, size, "%s%s%s", first, second, third) >= 0;
}

/// What the page's command line must repeat for `render` to read INPUT and paint it alike.
static bool list_arguments(viewing *self)
{
    const request *asked = self->asked;
    self->arguments = calloc(asked->given_count + 2, sizeof *self->arguments);
    self->options.arguments = (const char *const *)self->arguments;
    if (!self->arguments)
        return false;
    // A file whose name starts with a dash must not pass for an option.
    bool done = asked->expression
                    ? add_argument(self, "--expression", "=", asked->expression)
                    : add_argument(self, *asked->input == '-' ? "./" : "", asked->input, "");
    for (size_t i = 0; done && i < asked->given_count; i++) {
        argument given = asked->given[i];
        if (!is_among(given.option, page_options) && !is_among(given.option, general_options) &&
            strcmp(given.option->name, "--expression") != 0)
            done = add_argument(self, given.option->name, given.text ? "=" : "",
                                given.text ? given.text : "");
    }
    return done;
}

static void choose_options(viewing *self)
{
    const request *asked = self->asked;
    self->options.title = asked->expression ? asked->expression : nf_path_name(asked->input);
    self->options.look = asked->render;
    self->options.look.has_bounds = asked->bake.has_bounds;
    self->options.look.bounds = asked->bake.bounds;
    self->options.time = asked->load.formula.time;
    self->options.resolution = asked->bake.resolution;
}

static exit_status load(job *work)
{
    const request *asked = work->asked;
    bool has_depth = asked->bake.bounds.max[2] > asked->bake.bounds.min[2];
    work->dimension = asked->solid_option || has_depth ? 3 : 2;
    exit_status status = job_load(work);
    if (status != STATUS_DONE)
        return status;
    if (!nf_field_set_space(work->field, asked->source_space, &work->fault))
        return complain_of(&work->fault);
    if (asked->render.style == NF_STYLE_DEBUG && nf_field_dimension(work->field) == 3) {
        COMPLAIN("%s: --style is for 2D, and this is 3D; the page has a slice for that",
                 asked->input);
        return STATUS_USAGE;
    }
    return check_picture_dimension(asked, work->field) ? STATUS_DONE : STATUS_USAGE;
}

static exit_status save_page(viewing *self, job *work)
{
    const request *asked = self->asked;
    nf_error error;
    self->options.host = job_begin(work, "Baking");
    double start = nf_system_seconds();
    nf_page *page = nf_page_create(work->field, &self->options, &error);
    work->seconds.compute = nf_system_seconds() - start;
    bool done = page && nf_save_page(page, asked->output, &error);
    work->seconds.write = nf_system_seconds() - start - work->seconds.compute;
    size_t bytes = page ? page->length : 0;
    nf_page_free(page);
    job_end(work);
    if (!done)
        return complain_of_job(asked, &error);
    if (job_wants_summary(work))
        print_line(stderr, "Wrote %s (%s) in %s", asked->output, phrase_bytes(bytes).text,
                   job_duration(work).text);
    if (!asked->json)
        return STATUS_DONE;
    return report_print(
        work, &view_command,
        json_pack("{s:[o], s:I}", "files", report_path(asked->output), "bytes", (json_int_t)bytes));
}

static exit_status write_page(viewing *self)
{
    const request *asked = self->asked;
    nf_error error;
    if (!require_distinct(asked->output, asked->input, "the input"))
        return STATUS_USAGE;
    if (!nf_check_page_output(asked->output, &error))
        return complain_of(&error);
    job work = {.asked = asked};
    exit_status status = load(&work);
    if (status == STATUS_DONE)
        status = save_page(self, &work);
    job_free(&work);
    return status;
}

static void watch_file(void *user, const char *path)
{
    viewing *self = user;
    nf_live_page_watch(self->live, path, &self->watch_fault);
}

/// Loads INPUT anew, and shows it or what is wrong with it. `fault` gets the latter.
static exit_status refresh(viewing *self, nf_error *fault)
{
    const request *asked = self->asked;
    job work = {.asked = asked, .on_file = watch_file, .user = self};
    work.fault = (nf_error){.message = "the options do not suit this file; see the terminal"};
    if (!asked->expression)
        watch_file(self, asked->input);
    exit_status status = load(&work);
    if (status == STATUS_DONE) {
        self->options.host = job_begin(&work, "Baking");
        bool done = nf_live_page_show(self->live, work.field, &self->options, &work.fault);
        progress_erase(&work.bar);
        if (!done && !system_interrupted())
            status = complain_of_job(asked, &work.fault);
    }
    *fault = work.fault;
    job_free(&work);
    return status;
}

static void open_browser(const viewing *self)
{
    const char *path = nf_live_page_path(self->live);
    if (!system_open(path))
        COMPLAIN("cannot start a browser; open %s in one", path);
    else if (!self->asked->quiet)
        print_line(stderr, "Showing %s", path);
    if (!self->asked->quiet)
        print_line(stderr, "It follows each save. Press Ctrl-C to stop.");
}

/// Returns on an interrupt, or when the page can no longer be kept up.
static exit_status follow_saves(viewing *self)
{
    const request *asked = self->asked;
    nf_error fault, error;
    exit_status status = refresh(self, &fault);
    // What a save can mend is shown in the page.
    bool can_mend = status == STATUS_FAILED && fault.status != NF_ERROR_LIMIT &&
                    !asked->expression && nf_file_exists(asked->input);
    if ((status != STATUS_DONE && !can_mend) || system_interrupted())
        return status;
    open_browser(self);
    while (!system_interrupted()) {
        if (self->watch_fault.status != NF_OK)
            return complain_of(&self->watch_fault);
        if (status != STATUS_DONE && !nf_live_page_complain(self->live, &fault, &error))
            return complain_of(&error);
        while (!system_interrupted() && !nf_live_page_is_stale(self->live))
            system_wait(WATCH_MILLISECONDS);
        if (!system_interrupted())
            status = refresh(self, &fault);
    }
    return STATUS_DONE;
}

static exit_status show_live(viewing *self)
{
    nf_error error;
    system_hold_interrupts();
    self->live = nf_live_page_create(NULL, &error);
    exit_status status = self->live ? follow_saves(self) : complain_of(&error);
    nf_live_page_free(self->live);
    system_release_interrupts();
    return status;
}

static exit_status view(const request *asked)
{
    viewing self = {.asked = asked, .options = nf_page_defaults()};
    choose_options(&self);
    exit_status status = STATUS_FAILED;
    if (list_arguments(&self))
        status = asked->output ? write_page(&self) : show_live(&self);
    else
        COMPLAIN("out of memory");
    for (size_t i = 0; i < self.options.argument_count; i++)
        free(self.arguments[i]);
    free(self.arguments);
    return status;
}

static exit_status run(const request *asked)
{
    if (!require_path(&view_command, asked->input, "an INPUT"))
        return STATUS_USAGE;
    if (asked->json && !asked->output) {
        COMPLAIN("--json reports on a page that is written; add -o OUT.html");
        return STATUS_USAGE;
    }
    if (strcmp(asked->input, "-") != 0)
        return view(asked);
    // Standard input can be read only once, and not by the command line that the page copies.
    size_t length;
    char *text = read_standard_input(&length);
    if (!text)
        return STATUS_FAILED;
    request kept = *asked;
    kept.expression = text;
    exit_status status = view(&kept);
    free(text);
    return status;
}

static const option_group groups[] = {
    {"Page", page_options},
    {"3D", shot_options},
    {"Paint", paint_options},
    {"Input", input_options},
    {"Meshes", asset_options},
    {"Formula", formula_options},
    {"Images", image_options},
    {"Text", string_options},
    {"Font", font_options},
    {"General", general_options},
    {0},
};

const command view_command = {
    .name = "view",
    .summary = "Explore a 2D or 3D shape in the browser",
    .usage = "INPUT [-o OUT.html]",
    .description =
        "Opens a page with a camera, a slider for each parameter and a slice plane. Until\n"
        "Ctrl-C, saving INPUT or a file that it reads updates the page. The page needs no\n"
        "network. BROWSER may name the program to open it. Defaults are in parentheses.\n",
    .examples = "  nearfield view examples/melt.glsl\n"
                "  nearfield view examples/knot.obj -o knot.html\n"
                "  nearfield view -e 'sd_heart(p)' --style debug -o heart.html\n",
    .groups = groups,
    .run = run,
};
