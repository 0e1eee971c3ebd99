// Inputs name other files, and a mutated name could be any on the machine. The linker sends the
// library's calls here, and they find nothing outside the working folder.
#include "io/platform/platform.h"

#include <errno.h>
#include <string.h>

// NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl*, readability-identifier-naming)
extern __typeof__(nf_os_open) __real_nf_os_open, __wrap_nf_os_open;
extern __typeof__(nf_os_status) __real_nf_os_status, __wrap_nf_os_status;
extern __typeof__(nf_os_list) __real_nf_os_list, __wrap_nf_os_list;

static bool is_within(const char *path)
{
    errno = ENOENT;
    return *path != '/' && !strstr(path, "..");
}

int __wrap_nf_os_open(const char *path)
{
    return is_within(path) ? __real_nf_os_open(path) : -1;
}

bool __wrap_nf_os_status(const char *path, nf_file_status *status)
{
    return is_within(path) && __real_nf_os_status(path, status);
}

bool __wrap_nf_os_list(const char *folder, nf_name_fn *visit, void *user)
{
    return is_within(folder) && __real_nf_os_list(folder, visit, user);
}
// NOLINTEND(bugprone-reserved-identifier, cert-dcl*, readability-identifier-naming)
