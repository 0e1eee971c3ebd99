// Two meshes that melt together like metaballs. Any mesh, baked volume or formula will do.
//   nearfield render examples/melt.glsl -o melt.png --set blend=0.4

uniform float blend = 0.25;

vec4 scene(vec3 p) {
    vec3 apart = vec3(0.75 + 0.25 * sin(3.14159265 * iTime), 0.0, 0.0);
    vec4 left = vec4(0.9, 0.35, 0.2, field("knot.obj", p + apart));
    vec4 right = vec4(0.2, 0.5, 0.9, field("knot.obj", rotate_x(p - apart, 1.57)));
    return op_smooth_union(left, right, blend);
}
