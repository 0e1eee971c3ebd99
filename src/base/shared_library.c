#include "base/shared_library.h"

#include "base/error.h"

#include <string.h>

#ifdef _WIN32
#include <windows.h>
#define open_library(file) ((void *)LoadLibraryExA(file, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS))
#define explain(file) (file)

/// As dlsym does, also looks in the libraries that this one imports: cairo, for librsvg.
static void *find_function(void *library, const char *name)
{
    const char *image = library;
    const IMAGE_NT_HEADERS *headers =
        (const void *)(image + ((IMAGE_DOS_HEADER *)library)->e_lfanew);
    DWORD table =
        headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
    const IMAGE_IMPORT_DESCRIPTOR *import = (const void *)(image + table);
    FARPROC function = GetProcAddress(library, name);
    for (; !function && table && import->Name; import++)
        function = GetProcAddress(GetModuleHandleA(image + import->Name), name);
    return (void *)function;
}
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
