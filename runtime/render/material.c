#include "runtime/render/material.h"

TdMaterial td_material_default(void) {
    TdMaterial material = {.color = {1, 1, 1, 1},
                           .roughness = 0.6f,
                           .normal_scale = 1,
                           .occlusion_strength = 1,
                           .alpha_cutoff = 0.5f};
    for (int slot = 0; slot < TD_MAP_COUNT; slot++)
        material.maps[slot] = (TdMaterialMap){.across = {1, 0}, .down = {0, 1}};
    return material;
}

// Each tinted mesh of each picture needs three of these, so the usual range does without td_pow:
// two steps of Halley's method find x^0.4, the fifth root of x^2, to more than a float's precision.
float td_linear_from_srgb(float value) {
    if (value <= 0.04045f)
        return value / 12.92f;
    double x = (value + 0.055) / 1.055, square = x * x;
    if (!(value < 1))
        return value == 1 ? 1 : (float)td_pow(x, 2.4);
    double root = 0.64 * sqrt(x) + 0.36 * sqrt(sqrt(x));
    for (int i = 0; i < 2; i++) {
        double fifth = root * root * (root * root) * root;
        root *= (2 * fifth + 3 * square) / (3 * fifth + 2 * square);
    }
    return (float)(square * root);
}

float td_srgb_from_linear(float value) {
    return value <= 0.0031308f ? value * 12.92f : (float)(1.055 * td_pow(value, 1 / 2.4) - 0.055);
}
