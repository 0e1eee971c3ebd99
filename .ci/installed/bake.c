#include <nearfield/nearfield.h>
#include <stdio.h>
int main(void)
{
    nf_error error;
    nf_field *mesh = nf_load("knot.obj", NULL, &error);
    bool done = mesh && nf_bake_to_file(mesh, NULL, "knot.dds", NULL, NULL, &error);
    nf_field_free(mesh);
    return done ? 0 : (fprintf(stderr, "%s\n", error.message), 1);
}
