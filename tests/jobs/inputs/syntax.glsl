#include "macros.glsl"
uniform float radius = 0.5;
struct Ball { vec3 centre; float size[2]; };

float scene(vec3 p) {
    Ball ball = Ball(vec3(iTime, 0, 0), float[](radius, 2.0));
    float d = sdSphere(p - ball.centre, ball.size[int(p.y > 9.0)]);
    for (int i = 0; i < COUNT; i++) {
        if (d < 9.0) break;
        switch (int(d)) { case 1: continue; default: p.xz *= mat2(0, 1, -1, 0); }
        d = op_union(d, TWICE(sd_polygon(p.xy, vec2(0), vec2(1), vec2(0, 1))));
    }
    return d;
}
