/// Writing pictures and animations, a frame at a time. The rules of file.h hold here too.
///
/// A .png is one picture or, with more frames, one file for each. A .apng or .gif loops for ever.
/// A GIF has at most 255 colours in a frame and no partial transparency. Its library uses its own
/// memory, not the host's.
#ifndef NEARFIELD_PICTURE_FILE_H
#define NEARFIELD_PICTURE_FILE_H

#include <nearfield/render.h>

#define NF_MAX_FRAMES 100000

/// The timing of an animation in the command and in Python, unless another is asked for.
#define NF_DEFAULT_FRAMES 50
#define NF_DEFAULT_FRAME_RATE 25

typedef struct nf_timing {
    int frames;
    double rate; ///< Frames a second, from 0.1 to 240; for a GIF, to 50.
} nf_timing;

typedef struct nf_picture_file nf_picture_file;

/// Whether `path` is of a type that holds a whole animation.
NF_API bool nf_is_animation_path(const char *path);

/// The file that a frame goes to, counting from 0. For numbered frames, the number takes the place
/// of "%d" or "%04d" in the file's name; without one, "walk.png" gives "walk-000.png" and so on.
/// Fails if the result does not fit in `capacity` bytes.
NF_API bool nf_frame_path(const char *path, int frame, int frames, char *result, size_t capacity,
                          nf_error *error);

/// Fails if `path` is of no type that takes this timing (NF_ERROR_ARGUMENT), or cannot be written
/// (NF_ERROR_FILE). Changes nothing on disk: call it before slow work.
NF_API bool nf_check_picture_output(const char *path, nf_timing timing, nf_error *error);

/// Add every frame, then close the file. `host` may be NULL, and is copied.
NF_API nf_picture_file *nf_picture_file_open(const char *path, const nf_picture_info *picture,
                                             nf_timing timing, const nf_host *host,
                                             nf_error *error);

/// After a failure, only closing is allowed.
NF_API bool nf_picture_file_add(nf_picture_file *file, const uint8_t *pixels, nf_error *error);

/// Frees `file`, which may be NULL. Returns whether all of its frames were written: if not, the
/// old files stay, and `error` is left as it was unless closing itself failed.
/// A picture that replaces a baked texture removes the sidecar, which would misdescribe it.
NF_API bool nf_picture_file_close(nf_picture_file *file, nf_error *error);

/// Writes what nf_render_depth gave as a float32 .npy array of shape (height, width).
/// nf_check_samples_output checks its path beforehand.
NF_API bool nf_save_depths(const char *path, const float *depths, int width, int height,
                           nf_error *error);

#endif
