// Unity's volume files, as its Visual Effect Graph imports them.
#include "base/error.h"
#include "io/volume/volume.h"

#include <string.h>

typedef struct vf_header {
    char magic[4];
    uint16_t size[3];
} vf_header;

_Static_assert(sizeof(vf_header) == 10, "the header is copied as it is");

static bool begin(nf_volume_writer *writer, nf_error *error)
{
    vf_header header = {.magic = {'V', 'F', '_', 'F'}};
    for (int axis = 0; axis < 3; axis++) {
        int side = writer->sidecar.info.layout.size[axis];
        if (side > UINT16_MAX)
            return NF_FAIL(error, NF_ERROR_LIMIT,
                           "%s: a .vf file holds up to %d cells a side; use a lower resolution",
                           writer->output->path.text, UINT16_MAX);
        header.size[axis] = (uint16_t)side;
    }
    return nf_volume_begin_raw(writer, &header, sizeof header, error);
}

static bool read_volume(nf_volume_reader *reader, nf_error *error)
{
    vf_header header;
    if (!nf_input_read(&reader->input, 0, &header, sizeof header, error))
        return false;
    if (memcmp(header.magic, "VF_F", sizeof header.magic) != 0)
        return NF_FAIL(error, NF_ERROR_INPUT, "not a scalar .vf volume; bake the volume again");
    const uint64_t size[3] = {header.size[0], header.size[1], header.size[2]};
    return nf_volume_check(reader, size, true, error) &&
           nf_volume_read_raw(reader, sizeof header, error);
}

const nf_volume_type nf_vf_type = {.extension = ".vf",
                                   .formats = NF_HOLDS(NF_FORMAT_F32),
                                   .lacks_2d = true,
                                   .read = read_volume,
                                   .begin = begin,
                                   .write = nf_volume_write_raw};
