// The containers of fonts: sfnt, which TrueType and OpenType share, its collections, and WOFF.
#ifndef NF_IO_SFNT_H
#define NF_IO_SFNT_H

#include <nearfield/host.h>

/// One face of a font file, as sfnt.
typedef struct nf_sfnt {
    const unsigned char *bytes;
    size_t size;
    int index;      ///< Of the face among these bytes.
    int face_count; ///< In the file.
    void *unpacked; ///< Holds the bytes, unless they are the file's own. Release it, always.
    bool has_bitmaps, has_colors; ///< Beside its outlines. Colours are layers or SVG.
} nf_sfnt;

/// Fails, saying why, unless the face is all there and has outlines.
bool nf_sfnt_find(nf_sfnt *sfnt, const void *bytes, size_t size, int face,
                  const nf_allocator *allocator, nf_error *error);

bool nf_sfnt_fail_as_bitmaps(nf_error *error);

#endif
