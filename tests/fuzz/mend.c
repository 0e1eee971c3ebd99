// Gets mutated files past the checks that would refuse nearly all of them at once.
#include "fuzz.h"

#include "base/xxh64.h"
#include "io/text.h"
#include "world/nfw.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

/// Takes over `data`.
static void replace(fuzz_file *file, void *data, size_t size)
{
    free(file->data);
    file->data = data;
    file->size = size;
}

/// A file whose header's `zero` is odd stays as it is.
static void mend_world(fuzz_file *file)
{
    nf_nfw_header header;
    if (file->size < sizeof header)
        return;
    memcpy(&header, file->data, sizeof header);
    if (header.zero % 2)
        return;
    header.file_size = file->size;
    uint64_t checksum = header.checksum = nf_nfw_header_checksum(&header);
    memcpy(file->data, &header, sizeof header);
    nf_nfw_chunk chunk;
    for (size_t at = sizeof header; file->size - at >= sizeof chunk;) {
        memcpy(&chunk, file->data + at, sizeof chunk);
        if (chunk.stored_size > file->size - at - sizeof chunk)
            return;
        checksum = nf_nfw_chunk_checksum(file->data + at, chunk.stored_size, checksum);
        memcpy(file->data + at, &checksum, sizeof checksum);
        at += sizeof chunk + chunk.stored_size;
    }
}

static void write_big_endian(uint8_t *to, uint64_t value)
{
    for (int i = 0; i < 4; i++)
        to[i] = (uint8_t)(value >> (24 - 8 * i));
}

/// Sets each chunk's CRC, and deflates those named "idat" into IDAT chunks.
static void mend_png(fuzz_file *file)
{
    enum { SIGNATURE = 8, FRAME = 12 };
    if (file->size < SIGNATURE)
        return;
    size_t room = 3 * file->size, at = SIGNATURE, size = SIGNATURE;
    uint8_t *mended = malloc(room);
    fuzz_require(mended, "no memory");
    memcpy(mended, file->data, SIGNATURE);
    while (file->size - at >= FRAME) {
        const uint8_t *from = file->data + at;
        uint8_t *to = mended + size;
        uLongf length = nf_read_unsigned(from, 4, true), stored = length;
        if (length > file->size - at - FRAME)
            break;
        memcpy(to, from, 8 + length);
        if (memcmp(from + 4, "idat", 4) == 0) {
            stored = room - size - FRAME;
            fuzz_require(compress2(to + 8, &stored, from + 8, length, 1) == Z_OK, "no room");
            memcpy(to + 4, (char[]){'I', 'D', 'A', 'T'}, 4);
        }
        write_big_endian(to, stored);
        write_big_endian(to + 8 + stored, crc32(0, to + 4, (uInt)stored + 4));
        at += FRAME + length;
        size += FRAME + stored;
    }
    memcpy(mended + size, file->data + at, file->size - at);
    replace(file, mended, size + file->size - at);
}

/// Sets the checksum that starts each line of a batch's record.
static void mend_record(fuzz_file *file)
{
    enum { DIGITS = 16, FORMAT_VERSION = 1 };
    uint8_t *line = file->data, *end = line + file->size;
    for (uint8_t *stop; (stop = memchr(line, '\n', (size_t)(end - line))); line = stop + 1) {
        if (stop - line <= DIGITS)
            continue;
        char number[DIGITS + 1];
        snprintf(number, sizeof number, "%016" PRIx64,
                 nf_xxh64(line + DIGITS + 1, (size_t)(stop - line) - DIGITS - 1, FORMAT_VERSION));
        memcpy(line, number, DIGITS);
    }
}

/// A volume must match its sidecar, and the fuzzer can copy a number but cannot spell it.
static void make_sidecar(fuzz_file *file, const char *volume)
{
    enum { ROOM = 512 };
    struct {
        uint32_t size[3]; ///< A depth of 0 makes it 2D.
        uint8_t format, type, columns, in_alpha;
    } grid = {0};
    memcpy(&grid, file->data, file->size < sizeof grid ? file->size : sizeof grid);
    bool flat = grid.size[2] == 0;
    char depth[16] = "", sheet[96] = "", *text = malloc(ROOM);
    fuzz_require(text, "no memory");
    if (!flat)
        snprintf(depth, sizeof depth, ",%u", grid.size[2]);
    if (grid.columns)
        snprintf(sheet, sizeof sheet, ",'sheet':{'columns':%d,'rows':%u,'top_row':'max_y'}",
                 grid.columns, (grid.size[2] + grid.columns - 1) / grid.columns);
    int size = snprintf(
        text, ROOM,
        "{'format_version':1,'size':[%u,%u%s],'bounds':{'min':[0,0%s],'max':[%u,%u%s]},"
        "'encoding':{'format':'%s','type':'%s','scale':1,'offset':0,'band':3%s}%s}",
        grid.size[0], grid.size[1], depth, flat ? "" : ",0", grid.size[0], grid.size[1], depth,
        nf_format_name(NF_FORMAT_F32 + grid.format % 4), nf_distance_type_name(grid.type % 3),
        grid.in_alpha % 2 ? ",'channel':'alpha'" : "", sheet);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    replace(file, text, (size_t)size);
    snprintf(file->name, sizeof file->name, "%.18s.json", volume);
}

void fuzz_mend(fuzz_input *input)
{
    for (fuzz_file *file = input->files; file < input->files + input->count; file++) {
        if (nf_path_has_extension(file->name, ".nfw"))
            mend_world(file);
        else if (nf_path_has_extension(file->name, ".png"))
            mend_png(file);
        else if (nf_path_has_extension(file->name, ".record"))
            mend_record(file);
        else if (strcmp(file->name, "grid") == 0)
            make_sidecar(file, input->files[0].name);
    }
}
