// Opening a library only when a job needs it, so that it does not slow the start of every command.
//
// List its functions in a macro, `#define SOME_FUNCTIONS(X) X(first) X(second)`. Then
// `struct { SOME_FUNCTIONS(NF_FUNCTION_MEMBER) }` holds them, and
// `const char *names[] = {SOME_FUNCTIONS(NF_FUNCTION_NAME) NULL}` names them.
#ifndef NF_BASE_SHARED_LIBRARY_H
#define NF_BASE_SHARED_LIBRARY_H

#include <nearfield/base.h>

#if defined(_WIN32) // As MSYS2 names them.
#define NF_LIBRARY_FILE(name, version) name "-" #version ".dll"
#elif defined(__APPLE__) // The system does not search Homebrew's folder: see cmake/Formats.cmake.
#define NF_LIBRARY_FILE(name, version) "@rpath/" name "." #version ".dylib"
#elif defined(NF_LIBRARY_PREFIX) // The copies in a Python wheel, which no other module must get.
#define NF_LIBRARY_FILE(name, version) NF_LIBRARY_PREFIX name ".so." #version
#else
#define NF_LIBRARY_FILE(name, version) name ".so." #version
#endif

#define NF_FUNCTION_MEMBER(name) __typeof__(name) *(name);
#define NF_FUNCTION_NAME(name) #name,

/// Fills in `functions`, a pointer for each name. `need` begins the message on failure. The library
/// stays open, since GLib's types and HarfBuzz's shared objects cannot be unloaded.
bool nf_shared_library_open(const char *file, const char *const *names, void *functions,
                            const char *need, nf_error *error);

#endif
