#include "base/shared_library.h"

#include "base/error.h"

#include <string.h>

#ifdef _WIN32
#include <windows.h>
#define open_library(file) ((void *)LoadLibraryExA(file, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS))
#define find_function(library, name) ((void *)GetProcAddress((HMODULE)(library), name))
#define explain(file) (file)
#else
#include <dlfcn.h>
#define open_library(file) dlopen(file, RTLD_LAZY | RTLD_LOCAL)
#define find_function dlsym
#define explain(file) dlerror()
#endif

bool nf_shared_library_open(const char *file, const char *const *names, void *functions,
                            const char *need, nf_error *error)
{
    void *handle = open_library(file);
    void *address = handle;
    for (size_t i = 0; address && names[i]; i++) {
        address = find_function(handle, names[i]);
        memcpy((char *)functions + i * sizeof address, &address, sizeof address);
    }
    return address || NF_FAIL(error, NF_ERROR_FILE, "%s; install it (%s)", need, explain(file));
}
