#include "io/font/sfnt.h"

#include "base/error.h"
#include "base/shared_library.h"
#include "io/buffer.h"

#include <ft2build.h>
#include FT_FREETYPE_H
#include FT_TRUETYPE_TABLES_H

#define FREETYPE_FUNCTIONS(X)                                                                      \
    X(FT_Done_FreeType)                                                                            \
    X(FT_Init_FreeType)                                                                            \
    X(FT_Load_Sfnt_Table)                                                                          \
    X(FT_New_Memory_Face)

#define KINDS "use a TrueType or OpenType font (.ttf, .otf, .ttc, .woff or .woff2)"

enum { HEADER_BYTES = 12, RECORD_BYTES = 16, WOFF_LENGTH_AT = 8 };

typedef struct freetype {
    FREETYPE_FUNCTIONS(NF_FUNCTION_MEMBER)
} freetype;

static uint64_t read_number(const nf_sfnt *sfnt, uint64_t offset, size_t size)
{
    return nf_read_unsigned(sfnt->bytes + offset, size, true);
}

/// `tags` is a run of four-letter tags.
static bool has_tag(const nf_sfnt *sfnt, uint64_t offset, const char *tags, size_t count)
{
    for (size_t i = 0; i < count && offset + 4 <= sfnt->size; i++)
        if (memcmp(sfnt->bytes + offset, tags + 4 * i, 4) == 0)
            return true;
    return false;
}

#define HAS_TAG(sfnt, offset, tags) has_tag(sfnt, offset, tags, sizeof(tags) / 4)

static bool holds(const nf_sfnt *sfnt, uint64_t size, nf_error *error)
{
    return size <= sfnt->size ||
           NF_FAIL(error, NF_ERROR_INPUT,
                   "the font is cut off: it has %zu bytes, and needs at least %llu; copy or "
                   "download it again",
                   sfnt->size, (unsigned long long)size);
}

static bool fail_as_damaged(nf_error *error)
{
    return NF_FAIL(error, NF_ERROR_INPUT, "the font is damaged; copy or export it again");
}

bool nf_sfnt_fail_as_bitmaps(nf_error *error)
{
    return NF_FAIL(error, NF_ERROR_INPUT,
                   "the font holds only bitmaps, and a distance field needs outlines; use a "
                   "scalable version of it");
}

static bool check_face(const nf_sfnt *sfnt, int face, nf_error *error)
{
    if (face >= 0 && face < sfnt->face_count)
        return true;
    if (sfnt->face_count == 1)
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "there is no face %d: the file holds only face 0",
                       face);
    return NF_FAIL(error, NF_ERROR_ARGUMENT, "there is no face %d: the file holds faces 0 to %d",
                   face, sfnt->face_count - 1);
}

static bool check_tables(nf_sfnt *sfnt, uint64_t start, nf_error *error)
{
    if (!holds(sfnt, start + HEADER_BYTES, error))
        return false;
    uint64_t end = start + HEADER_BYTES + RECORD_BYTES * read_number(sfnt, start + 4, 2);
    if (!holds(sfnt, end, error))
        return false;
    uint64_t needed = 0;
    bool has_outlines = false;
    for (uint64_t record = start + HEADER_BYTES; record < end; record += RECORD_BYTES) {
        uint64_t length = read_number(sfnt, record + 12, 4);
        uint64_t table_end = read_number(sfnt, record + 8, 4) + length;
        if (length == 0)
            continue;
        needed = table_end > needed ? table_end : needed;
        // Tools that write bitmap fonts leave a few bytes of `glyf`, too few for a triangle.
        has_outlines |= HAS_TAG(sfnt, record, "glyfCFF CFF2") && length > 16;
        sfnt->has_bitmaps |= HAS_TAG(sfnt, record, "EBDTbdatCBDTsbix");
        sfnt->has_colors |= HAS_TAG(sfnt, record, "COLRSVG ");
    }
    if (!holds(sfnt, needed, error))
        return false;
    if (!has_outlines && sfnt->has_bitmaps)
        return nf_sfnt_fail_as_bitmaps(error);
    return has_outlines || NF_FAIL(error, NF_ERROR_INPUT, "the font holds no outlines; " KINDS);
}

static bool find_in_collection(nf_sfnt *sfnt, int face, nf_error *error)
{
    if (!holds(sfnt, HEADER_BYTES, error))
        return false;
    uint64_t count = read_number(sfnt, 8, 4);
    if (count == 0 || count > UINT16_MAX)
        return fail_as_damaged(error);
    sfnt->face_count = (int)count;
    sfnt->index = face;
    return holds(sfnt, HEADER_BYTES + 4 * count, error) && check_face(sfnt, face, error) &&
           check_tables(sfnt, read_number(sfnt, HEADER_BYTES + 4 * (uint64_t)face, 4), error);
}

/// FreeType turns a web font into sfnt as it opens it, and can name what else a file is.
static bool unpack(nf_sfnt *sfnt, const freetype *library, FT_Library session, int face,
                   const nf_allocator *allocator, nf_error *error)
{
    bool is_woff = HAS_TAG(sfnt, 0, "wOFFwOF2");
    if (is_woff && !(holds(sfnt, HEADER_BYTES, error) &&
                     holds(sfnt, read_number(sfnt, WOFF_LENGTH_AT, 4), error)))
        return false;
    FT_Face opened;
    if (library->FT_New_Memory_Face(session, sfnt->bytes, (FT_Long)sfnt->size, 0, &opened) != 0)
        return is_woff ? fail_as_damaged(error)
                       : NF_FAIL(error, NF_ERROR_INPUT, "this is not a font; " KINDS);
    if (!FT_IS_SCALABLE(opened) && FT_HAS_FIXED_SIZES(opened))
        return nf_sfnt_fail_as_bitmaps(error);
    if (!is_woff)
        return NF_FAIL(error, NF_ERROR_INPUT,
                       "this is an older kind of font, such as Type 1; " KINDS);
    sfnt->face_count = (int)opened->num_faces;
    if (!check_face(sfnt, face, error))
        return false;
    FT_ULong size = 0;
    if ((face > 0 &&
         library->FT_New_Memory_Face(session, sfnt->bytes, (FT_Long)sfnt->size, face, &opened)) ||
        library->FT_Load_Sfnt_Table(opened, 0, 0, NULL, &size))
        return fail_as_damaged(error);
    if (!(sfnt->unpacked = nf_allocate(allocator, size, 1, error)))
        return false;
    sfnt->bytes = sfnt->unpacked;
    sfnt->size = size;
    return !library->FT_Load_Sfnt_Table(opened, 0, 0, sfnt->unpacked, &size) ||
           fail_as_damaged(error);
}

static bool unpack_with_freetype(nf_sfnt *sfnt, int face, const nf_allocator *allocator,
                                 nf_error *error)
{
    static const char *const names[] = {FREETYPE_FUNCTIONS(NF_FUNCTION_NAME) NULL};
    freetype library;
    FT_Library session;
    if (!nf_shared_library_open(NF_LIBRARY_FILE("libfreetype", 6), names, &library,
                                "reading a web font needs FreeType 2.10.2 or newer", error))
        return false;
    if (library.FT_Init_FreeType(&session) != 0)
        return NF_FAIL(error, NF_ERROR_MEMORY, "out of memory for FreeType");
    bool unpacked = unpack(sfnt, &library, session, face, allocator, error);
    library.FT_Done_FreeType(session); // And its faces.
    return unpacked;
}

bool nf_sfnt_find(nf_sfnt *sfnt, const void *bytes, size_t size, int face,
                  const nf_allocator *allocator, nf_error *error)
{
    *sfnt = (nf_sfnt){.bytes = bytes, .size = size, .face_count = 1};
    if (HAS_TAG(sfnt, 0, "ttcf"))
        return find_in_collection(sfnt, face, error);
    bool found = HAS_TAG(sfnt, 0, "\0\1\0\0OTTOtrue")
                     ? check_face(sfnt, face, error)
                     : unpack_with_freetype(sfnt, face, allocator, error);
    return found && check_tables(sfnt, 0, error);
}
