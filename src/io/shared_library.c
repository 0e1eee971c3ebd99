#include "io/shared_library.h"

#include "base/error.h"

#include <dlfcn.h>
#include <string.h>

bool nf_shared_library_open(const char *file, const char *const *names, void *functions,
                            const char *need, nf_error *error)
{
    void *handle = dlopen(file, RTLD_LAZY | RTLD_LOCAL);
    void *address = handle;
    for (size_t i = 0; address && names[i]; i++) {
        address = dlsym(handle, names[i]);
        memcpy((char *)functions + i * sizeof address, &address, sizeof address);
    }
    return address || NF_FAIL(error, NF_ERROR_FILE, "%s; install it (%s)", need, dlerror());
}
