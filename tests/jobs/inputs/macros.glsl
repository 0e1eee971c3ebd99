#if 1 + 1 == 2
#define COUNT 2
#define TWICE(x) (2 * x)
#endif
