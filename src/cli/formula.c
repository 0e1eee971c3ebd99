#include "formula.h"

#include "asset.h"
#include "atlas.h"
#include "spelling.h"
#include "system.h"
#include "values.h"

#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/// A little more than the library takes, so that it is the one to refuse.
#define MOST_TEXT (((size_t)16 << 20) + 1)

static bool read_expression(request *asked, argument given)
{
    if (asked->input)
        return REFUSE("-e takes the place of INPUT, but there is also '%s'; give only one",
                      asked->input);
    asked->input = "-e";
    asked->expression = given.text;
    return true;
}

static bool read_entry(request *asked, argument given)
{
    asked->load.entry = given.text;
    return *given.text || refuse_value(given, "the name of a function");
}

static bool read_time(request *asked, argument given)
{
    asked->has_time = true;
    return scan_numbers(given.text, &asked->load.formula.time, 1) ||
           refuse_value(given, "a number of seconds");
}

/// Returns how many numbers there are, or 0. Takes true, false and float2(1, 2) too.
static int scan_value(const char *text, double numbers[4])
{
    numbers[0] = strcmp(text, "true") == 0;
    if (numbers[0] != 0 || strcmp(text, "false") == 0)
        return 1;
    const char *bracket = strchr(text, '(');
    bool has_type = bracket && (strncmp(text, "vec", 3) == 0 || strncmp(text, "float", 5) == 0);
    int count = scan_numbers(has_type ? bracket : text, numbers, 4);
    for (int i = 0; i < count; i++)
        if (fabs(numbers[i]) > FLT_MAX)
            return 0;
    return count;
}

static bool read_setting(request *asked, argument given)
{
    // A node file's parameter may have any name, spaces and equals signs included.
    const char *equals = strrchr(given.text, '=');
    int length = equals ? (int)(equals - given.text) : 0;
    while (length > 0 && given.text[length - 1] == ' ')
        length--;
    double numbers[4];
    int width = equals && length ? scan_value(equals + 1 + strspn(equals + 1, " "), numbers) : 0;
    if (!width)
        return refuse_value(given, "a name and one to four numbers, as in radius=0.5 or size=1,2");
    int index = asked->load.formula.setting_count++;
    if (index == MAX_SETTINGS || length >= SETTING_NAME_BYTES)
        return REFUSE("--set takes at most %d names, each of under %d characters", MAX_SETTINGS,
                      SETTING_NAME_BYTES);
    named_value *setting = &asked->settings[index];
    snprintf(setting->name, sizeof setting->name, "%.*s", length, given.text);
    setting->width = width;
    for (int i = 0; i < width; i++)
        setting->value[i] = (float)numbers[i];
    return true;
}

const option formula_options[] = {
    {"--expression", "-e", "TEXT",
     "A formula in place of INPUT, such as 'sd_heart(p)'.\n"
     "An INPUT of - reads one from standard input",
     read_expression, 0},
    {"--entry", NULL, "NAME",
     "The function to use (scene, sceneSDF, map or sdf,\n"
     "else the only one)",
     read_entry, 0},
    {"--set", NULL, "NAME=VALUE", "A parameter's value: one to four numbers. Repeatable",
     read_setting, 0},
    {"--time", NULL, "T", "In seconds: iTime, or into a mesh's animation (0)", read_time, 0},
    {0},
};

char *read_standard_input(size_t *length)
{
    char *text = malloc(MOST_TEXT + 1);
    if (text) {
        *length = fread(text, 1, MOST_TEXT, stdin);
        text[*length] = '\0';
    }
    if (text && !ferror(stdin))
        return text;
    COMPLAIN("cannot read a formula from standard input: %s", strerror(errno));
    free(text);
    return NULL;
}

typedef struct watch {
    const request *asked;
    const job *work;
    bool clashes;
} watch;

/// No output may replace a file that the input reads, or that file's sidecar.
static void check_file(void *user, const char *path)
{
    watch *seen = user;
    if (seen->work->on_file)
        seen->work->on_file(seen->work->user, path);
    const char *const outputs[] = {seen->asked->output, seen->asked->gradient};
    const char *role = "part of the input";
    for (int i = 0; i < 2 && !seen->clashes; i++) {
        if (!outputs[i])
            continue;
        char sidecar[PATH_BYTES];
        name_sidecar(outputs[i], sidecar);
        seen->clashes = !require_distinct(outputs[i], path, role) ||
                        !require_distinct(sidecar, path, role) ||
                        !require_frames_spare(seen->asked, path, role);
    }
}

/// For a formula that works in both 2D and 3D, what the grid's options imply, or 0.
static int grid_dimension(const nf_bake_options *bake)
{
    if (bake->has_bounds)
        return bake->bounds.max[2] > bake->bounds.min[2] ? 3 : 2;
    return bake->size[2] ? 3 : bake->size[0] ? 2 : 0;
}

static void warn_of_unset_parameters(const job *work)
{
    int count;
    const nf_parameter *parameters = nf_formula_parameters(work->field, &count);
    for (int i = 0; i < count && !work->asked->quiet; i++)
        if (parameters[i].lacks_value)
            COMPLAIN("warning: %s: '%s' has no value, so it is 0; give it one with --set %s=VALUE",
                     work->asked->input, parameters[i].name, parameters[i].name);
}

bool require_no_formula_options(const request *asked)
{
    const nf_load_options *load = &asked->load;
    return (!load->entry && !load->formula.setting_count) ||
           REFUSE("%s: %s is for formulas; leave it out", asked->input,
                  load->entry ? "--entry" : "--set");
}

bool is_expression(const char *text)
{
    return strstr(text, "(p") && !nf_file_exists(text);
}

static exit_status complain_of_load(const request *asked, const nf_error *error)
{
    if (asked->expression || error->status != NF_ERROR_FILE || !is_expression(asked->input))
        return complain_of(error);
    COMPLAIN("%s: no such file; if this is a formula, put -e before it", asked->input);
    return STATUS_FAILED;
}

exit_status load_input(job *work, nf_load_options options)
{
    const request *asked = work->asked;
    nf_setting settings[MAX_SETTINGS];
    for (int i = 0; i < options.formula.setting_count; i++) {
        settings[i] = (nf_setting){asked->settings[i].name, asked->settings[i].width, {0}};
        memcpy(settings[i].value, asked->settings[i].value, sizeof settings[i].value);
    }
    options.formula.settings = settings;
    options.dimension = work->dimension ? work->dimension : grid_dimension(&asked->bake);
    // Finding a formula's box takes time, and neither given bounds nor points need it.
    options.formula.has_bounds = asked->bake.has_bounds || asked->points || work->needs_no_box;
    options.formula.bounds =
        asked->bake.has_bounds ? asked->bake.bounds : (nf_box){{-1, -1, -1}, {1, 1, 1}};
    watch seen = {asked, work, false};
    options.on_file = check_file;
    options.host.user = &seen;

    nf_error error;
    if (asked->font.string) {
        work->field = load_string(asked, &options, &error);
    } else if (asked->expression) {
        nf_source source = {"-e", asked->expression, strlen(asked->expression)};
        work->field = nf_load_text(source, &options, &error);
    } else if (strcmp(asked->input, "-") == 0) {
        size_t length;
        char *text = read_standard_input(&length);
        if (!text)
            return STATUS_FAILED;
        work->field = nf_load_text((nf_source){"standard input", text, length}, &options, &error);
        free(text);
    } else if (nf_is_asset_path(asked->input)) {
        load_asset(work, options, &error);
    } else {
        work->field = nf_load(asked->input, &options, &error);
    }
    if (seen.clashes)
        return STATUS_USAGE;
    if (!work->field) {
        work->fault = error;
        return complain_of_load(asked, &error);
    }
    warn_of_unset_parameters(work);
    return nf_field_is_formula(work->field) || require_no_formula_options(asked) ? STATUS_DONE
                                                                                 : STATUS_USAGE;
}
