/// Errors and the small types that every other header uses.
#ifndef NEARFIELD_BASE_H
#define NEARFIELD_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(NF_EXPORTS)
#define NF_VISIBLE __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define NF_VISIBLE __attribute__((visibility("default")))
#else
#define NF_VISIBLE
#endif

#ifdef __cplusplus
#define NF_API extern "C" NF_VISIBLE
#define NF_LITERAL(type, ...) (type{__VA_ARGS__})
#else
#define NF_API extern NF_VISIBLE
#define NF_LITERAL(type, ...) ((type){__VA_ARGS__})
#endif

#define NF_VERSION "0.1.0"

typedef enum nf_status {
    NF_OK,
    NF_ERROR_ARGUMENT,  ///< Options that make no sense, alone or together.
    NF_ERROR_INPUT,     ///< Data that is damaged, empty or of an unknown kind.
    NF_ERROR_FILE,      ///< The system would not open, read or write a file.
    NF_ERROR_LIMIT,     ///< A size past a documented limit.
    NF_ERROR_MEMORY,    ///< The allocator returned NULL.
    NF_ERROR_CANCELLED, ///< The host's `cancelled` callback returned true.
    NF_ERROR_DEVICE,    ///< A GPU that was asked for is missing, or failed.
} nf_status;

/// Written only when a call fails. Every `nf_error *` argument may be NULL.
typedef struct nf_error {
    nf_status status;
    char message[1024]; ///< One line: the file or value, the cause, and what to do.
    /// For a fault in a formula's text: that line, a line break and a caret under the place. Show
    /// it below the message. Else empty.
    char excerpt[192];
} nf_error;

/// For suggesting a name: the edits that turn `typed` into `name`, whatever their letter case, or
/// -1 if the two are unrelated.
NF_API int nf_spelling_distance(const char *typed, const char *name);

/// An axis-aligned box, indexed by axis: x, y, z. In 2D, y is up and z runs from 0 to 0.
typedef struct nf_box {
    double min[3];
    double max[3];
} nf_box;

/// An affine map: the rows of a 3 x 4 matrix, whose last column is the translation.
typedef struct nf_transform {
    double rows[3][4];
} nf_transform;

#define NF_IDENTITY NF_LITERAL(nf_transform, {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}})

typedef struct nf_interval {
    double low, high;
} nf_interval;

typedef enum nf_precision { NF_FLOAT, NF_DOUBLE } nf_precision;

/// A borrowed array of `count` points, each its packed coordinates: x, y and, in 3D, z.
typedef struct nf_points {
    const void *coordinates;
    size_t count;
    nf_precision precision;
} nf_points;

#endif
