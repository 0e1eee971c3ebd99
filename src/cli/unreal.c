#include "unreal.h"

#include "options.h"
#include "report.h"
#include "values.h"

#include <string.h>
#include <strings.h>

static bool read_version(request *asked, argument given)
{
    int index;
    bool is_known = read_choice(given, &index);
    asked->shader.unreal.version = (nf_unreal_version)index;
    return is_known;
}

#define VERSION_OPTION                                                                             \
    {                                                                                              \
        "--unreal", NULL, "5|5-early|4", "How the engine spells clipboard text (5)", read_version, \
            0                                                                                      \
    }

const option unreal_options[] = {
    VERSION_OPTION,
    {"--parameters", NULL, NULL,
     "unreal-nodes: to paste into a material, in place of a\n"
     "material function",
     NULL, offsetof(request, shader.unreal.parameters)},
    {"--clipboard", NULL, NULL,
     "unreal-custom: the whole node, as text to paste (on\n"
     "if OUT ends in .t3d)",
     NULL, offsetof(request, shader.unreal.clipboard)},
    {0},
};

const option unreal_export_options[] = {
    {"--export", NULL, "DIR",
     "Write each function as a material function for\n"
     "Unreal, with an editor script that creates them",
     read_output, 0},
    VERSION_OPTION,
    {0},
};

bool choose_unreal(const request *asked, nf_shader_options *options)
{
    nf_unreal_options given = asked->shader.unreal;
    if (strncmp(options->target, "unreal", strlen("unreal")) != 0 &&
        (given.version || given.parameters || given.clipboard))
        return REFUSE("--unreal, --parameters and --clipboard are for the Unreal targets, not %s",
                      options->target);
    const char *extension = asked->output ? strrchr(asked->output, '.') : NULL;
    given.clipboard = given.clipboard || (extension && strcasecmp(extension, ".t3d") == 0);
    options->unreal = given;
    return true;
}

exit_status export_to_unreal(const request *asked)
{
    nf_error error;
    int count;
    job work = {.asked = asked};
    nf_host host = job_begin(&work, "Writing");
    bool saved = nf_save_unreal_library(asked->output, asked->input, asked->shader.unreal.version,
                                        &count, &host, &error);
    job_end(&work);
    if (!saved)
        return complain_of(&error);
    if (asked->json)
        printf("{\"functions\": %d}\n", count);
    else if (!asked->quiet)
        print_line(stderr, "Wrote %s into %s; run its .py file in the editor to create them",
                   phrase_count((size_t)count, "material function").text, asked->output);
    return STATUS_DONE;
}
