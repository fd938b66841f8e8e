// The noise that clouds are cut from.
#include "runtime/render/forward/painter.h"

enum {
    SIDE = 256,
    COARSEST_CELLS = 6,
    OCTAVES = 5,
    SHADES = 1024,
};

static float lattice(uint32_t x, uint32_t y, uint32_t cells) {
    uint32_t mix = ((y % cells * cells + x % cells) * 131 + cells) * 0x9e3779b9u;
    mix = (mix ^ mix >> 15) * 0x85ebca6bu;
    return (float)((mix ^ mix >> 13) * 0xc2b2ae35u >> 16) / 65536;
}

static float eased(float from, float to, uint32_t at) {
    float part = (float)(at % SIDE) / SIDE;
    return from + (to - from) * part * part * (3 - 2 * part);
}

static uint32_t shade_at(uint32_t x, uint32_t y) {
    float sum = 0;
    for (uint32_t octave = 0; octave < OCTAVES; octave++) {
        // Each octave is shifted, so that their lattices do not line up.
        uint32_t cells = COARSEST_CELLS << octave;
        uint32_t across = (x + 37 * octave) * cells, down = (y + 91 * octave) * cells;
        uint32_t left = across / SIDE, top = down / SIDE;
        float above = eased(lattice(left, top, cells), lattice(left + 1, top, cells), across);
        float below =
            eased(lattice(left, top + 1, cells), lattice(left + 1, top + 1, cells), across);
        sum += eased(above, below, down) / (float)(2 << octave);
    }
    return (uint32_t)(sum * SHADES);
}

TdImage *td_cloud_noise_create(TdError *error) {
    TdImage *image = td_image_create(SIDE, SIDE, error);
    if (!image)
        return NULL;
    uint32_t darker[SHADES + 1] = {0};
    for (size_t i = 0; i < (size_t)SIDE * SIDE; i++) {
        uint32_t shade = shade_at(i % SIDE, (uint32_t)(i / SIDE));
        memcpy(image->pixels + i * 4, &shade, sizeof shade);
        darker[shade + 1]++;
    }
    for (int shade = 1; shade <= SHADES; shade++)
        darker[shade] += darker[shade - 1];
    for (size_t i = 0; i < (size_t)SIDE * SIDE; i++) {
        uint32_t shade;
        memcpy(&shade, image->pixels + i * 4, sizeof shade);
        memset(image->pixels + i * 4, (int)(darker[shade] * 256 / (SIDE * SIDE)), 4);
    }
    return image;
}
