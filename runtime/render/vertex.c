// A vertex's packed parts. Directions map -1 and 1 to the ends of an integer's range less one, so
// that 0 is exact. Colours are kept as square roots, which spends a byte where the eye needs it.
#include "runtime/render/mesh.h"

static TdVec3 unit(TdVec3 v) {
    float length = td_vec3_length(v);
    return length > 0 && isfinite(length) ? (TdVec3){v.x / length, v.y / length, v.z / length}
                                          : (TdVec3){0, 1, 0};
}

static uint16_t pack(float value, float half) {
    return (uint16_t)lroundf(value * half + half);
}

TdVertex td_vertex(TdVec3 position, TdVec3 normal, TdVec2 uv) {
    normal = unit(normal);
    return (TdVertex){position,
                      {pack(normal.x, 32767), pack(normal.y, 32767), pack(normal.z, 32767)},
                      .color = {255, 255, 255, 255},
                      .uv = {uv, uv}};
}

void td_vertex_set_tangent(TdVertex *vertex, TdVec3 tangent, float sign) {
    tangent = unit(tangent);
    vertex->tangent[0] = (uint8_t)pack(tangent.x, 127);
    vertex->tangent[1] = (uint8_t)pack(tangent.y, 127);
    vertex->tangent[2] = (uint8_t)pack(tangent.z, 127);
    vertex->tangent[3] = sign < 0 ? 1 : 255; // 0 is no tangent
}

void td_vertex_set_color(TdVertex *vertex, const float linear[4]) {
    for (int i = 0; i < 4; i++) {
        float value = linear[i] > 1 ? 1 : linear[i] > 0 ? linear[i] : 0;
        vertex->color[i] = (uint8_t)lroundf((i < 3 ? sqrtf(value) : value) * 255);
    }
}

TdVec3 td_vertex_normal(const TdVertex *vertex) {
    return (TdVec3){(float)vertex->normal[0] / 32767 - 1, (float)vertex->normal[1] / 32767 - 1,
                    (float)vertex->normal[2] / 32767 - 1};
}

void td_vertex_color(const TdVertex *vertex, float linear[4]) {
    for (int i = 0; i < 4; i++) {
        float value = (float)vertex->color[i] / 255;
        linear[i] = i < 3 ? value * value : value;
    }
}
