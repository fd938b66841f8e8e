// The pictures from which distant members of a crowd are drawn: a cell for each frame of the
// figure, from two heights and eight directions. They are drawn on the processor, once.
#pragma once

#include "runtime/base/jobs.h"
#include "runtime/render/crowd.h"

enum {
    TD_IMPOSTOR_CELL = 32,   // texels along a side
    TD_IMPOSTOR_ACROSS = 32, // cells in a row of the atlas
    TD_IMPOSTOR_LEVELS = 4,  // of mipmaps
    TD_IMPOSTOR_DIRECTIONS = 8,
    TD_IMPOSTOR_HEIGHTS = 2,
    TD_IMPOSTOR_MOST_FRAMES = 128,
};

// What a cell spans, in the figure's units.
typedef struct TdImpostorSize {
    float half_width, half_heights[TD_IMPOSTOR_HEIGHTS], middle;
} TdImpostorSize;

// Both images are premultiplied by coverage.
typedef struct TdImpostors {
    TdImage *colors;
    TdImage *details; // the normal's X and Y, and the share of each tint
    uint32_t cell_count;
    // A trapezium round what each cell shows, from 0 to 1: its top corners and then its bottom
    // ones, the left first. A crowd lies many deep, so empty pixels are much of its cost.
    TdVec2 (*outlines)[4];
} TdImpostors;

TdImpostorSize td_impostor_size(const TdFigure *figure);

// One of so many frames is pictured.
static inline uint32_t td_impostor_stride(const TdFigure *figure) {
    return (figure->frame_count + TD_IMPOSTOR_MOST_FRAMES - 1) / TD_IMPOSTOR_MOST_FRAMES;
}

// Free the result even if this fails.
bool td_impostors_draw(TdImpostors *impostors, const TdFigure *figure, TdJobs *jobs,
                       TdError *error);
void td_impostors_free(TdImpostors *impostors);
