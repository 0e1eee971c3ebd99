// Reading the exported textures and buffer.

float nf_read_word(nf_record record, int word)
{
    return nf_instances[record + (word >> 2)][word & 3];
}

int nf_read_whole(nf_record record, int word)
{
    return int(nf_read_word(record, word));
}

nf_record nf_record_after(nf_record record, int rows)
{
    return record + rows;
}

lanes3 nf_node_centre(nf_record record)
{
    return nf_read_row(record, 0);
}

lanes3 nf_instance_centre(nf_record record, int instance)
{
    return nf_read_row(record, 0);
}

nf_brick_store nf_store_of(nf_record record)
{
    lanes3 cells = lanes3_floor((nf_read_row(record, 7) + 6.5f) / 7.0f);
    nf_brick_store store;
    store.first = nf_read_whole(record, 27);
    store.cells_x = int(cells.x);
    store.cells_y = int(cells.y);
    store.cells_z = int(cells.z);
    return store;
}

// The indirection's width is a power of two, as are the atlas's width and height in bricks.
float nf_indirection_at(int index)
{
    int bits = nf_read_whole(0, 3);
    return nf_fetch_indirection(index & ((1 << bits) - 1), index >> bits);
}

lanes3 nf_brick_corner(float brick)
{
    int number = int(brick);
    int bits = nf_read_whole(0, 7);
    int within = (1 << bits) - 1;
    return 8.0f * lanes3_make(float(number & within), float((number >> bits) & within),
                              float(number >> (2 * bits)));
}

float nf_read_entry(nf_brick_store store, lanes3 cell)
{
    int row = int(cell.z) * store.cells_y + int(cell.y);
    return nf_indirection_at(store.first + row * store.cells_x + int(cell.x));
}

nf_cube nf_read_clearances(nf_brick_store store, lanes3 cell)
{
    int row = store.cells_x + 1;
    int slice = row * (store.cells_y + 1);
    int first = store.first + store.cells_x * store.cells_y * store.cells_z + int(cell.z) * slice +
                int(cell.y) * row + int(cell.x);
    nf_cube cube;
    cube.at000 = nf_indirection_at(first);
    cube.at100 = nf_indirection_at(first + 1);
    cube.at010 = nf_indirection_at(first + row);
    cube.at110 = nf_indirection_at(first + row + 1);
    cube.at001 = nf_indirection_at(first + slice);
    cube.at101 = nf_indirection_at(first + slice + 1);
    cube.at011 = nf_indirection_at(first + slice + row);
    cube.at111 = nf_indirection_at(first + slice + row + 1);
    return cube;
}

float nf_texel_at(lanes3 first, float x, float y, float z)
{
    return lanes_floor(255.0f * nf_fetch_atlas(first + lanes3_make(x, y, z)) + 0.5f);
}

nf_cube nf_read_texels(nf_brick_store store, float brick, lanes3 texel)
{
    lanes3 first = nf_brick_corner(brick) + texel;
    nf_cube cube;
    cube.at000 = nf_texel_at(first, 0.0f, 0.0f, 0.0f);
    cube.at100 = nf_texel_at(first, 1.0f, 0.0f, 0.0f);
    cube.at010 = nf_texel_at(first, 0.0f, 1.0f, 0.0f);
    cube.at110 = nf_texel_at(first, 1.0f, 1.0f, 0.0f);
    cube.at001 = nf_texel_at(first, 0.0f, 0.0f, 1.0f);
    cube.at101 = nf_texel_at(first, 1.0f, 0.0f, 1.0f);
    cube.at011 = nf_texel_at(first, 0.0f, 1.0f, 1.0f);
    cube.at111 = nf_texel_at(first, 1.0f, 1.0f, 1.0f);
    return cube;
}

#ifdef NF_FILTERS_BRICKS
float nf_filter_brick(nf_brick_store store, float brick, lanes3 within)
{
    return 255.0f * nf_filter_atlas((nf_brick_corner(brick) + within + 0.5f) / nf_read_row(0, 1));
}
#endif

// What to call. Places are in the level's own axes and units. Directions and normals have length 1.

// The distance, but at most `limit`. The lower that is, the quicker.
float nf_world_distance(lanes3 place, float limit)
{
    return nf_distance_in(0, place, limit).value;
}

// Zero where the distance is above `limit`.
lanes3 nf_world_gradient(lanes3 place, float limit)
{
    return nf_distance_in(0, place, limit).slope;
}

// What a ray, or a sphere of this radius, meets first: .travel, .instance (or -1) and .normal.
nf_contact nf_world_cast(lanes3 origin, lanes3 direction, float radius, float limit)
{
    return nf_cast_in(0, origin, direction, radius, limit);
}

// The share of the sun that a surface gets. `size` is the sun's diameter, from 0 to 25 degrees.
float nf_world_sunlight(lanes3 place, lanes3 normal, lanes3 to_sun, float size, float reach)
{
    nf_shadow_ray ray = nf_shadow_ray_of(place, normal, to_sun, tan(radians(size)), reach);
    return lanes_ease(nf_light_in(0, ray));
}

float nf_world_lamplight(lanes3 place, lanes3 normal, lanes3 lamp, float diameter)
{
    return lanes_ease(nf_light_in(0, nf_lamp_ray(place, normal, lamp, diameter)));
}

// The share of the sky that a surface sees. `reach` is the size of the hollows that darken.
float nf_world_openness(lanes3 place, lanes3 normal, float reach)
{
    return nf_openness_in(0, place, normal, reach);
}
