// A record is a row of nf_instances.
#define nf_record int

// Bricks are filtered by the hardware, whose weights have about 8 bits. NF_EXACT_FILTERING reads
// eight texels instead, which is slower and matches the C library to rounding.
#ifndef NF_EXACT_FILTERING
#define NF_FILTERS_BRICKS
#endif

// Where a volume is in the indirection: its table, and then its clearances.
NF_STRUCT(nf_brick_store)
{
    int first;
    int cells_x;
    int cells_y;
    int cells_z;
};
