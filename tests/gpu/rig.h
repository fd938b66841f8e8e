// What the tests of the GPU port draw with: one device, a small target, and coloured boxes.
#pragma once

#include "tests/gpu/shaders.h"
#include "tests/support/gpu.h"

enum {
    SIDE = 16
};

typedef struct Vertex {
    float position[3], uv[2];
    uint8_t color[4];
} Vertex;

typedef struct Instance {
    float x, color[4];
} Instance;

extern const TdGpuBackend *port;
extern TdGpu *gpu;
extern const TdGpuTexture *target; // RGBA8

void open_gpu(void);
// Destroys what the functions here made, and fails if anything else is left.
void close_gpu(void);

const TdGpuTexture *texture_of(TdGpuTexture def);
const TdGpuTexture *target_of(TdGpuFormat format);
void fill(const TdGpuTexture *texture, uint32_t level, TdRect area, const void *bytes, size_t size);
TdGpuRange streamed(const void *bytes, size_t size);

// What is left zero suits boxes and `target`.
const TdGpuPipeline *pipeline_of(TdGpuPipelineDef def);
#define PIPELINE(...) pipeline_of((TdGpuPipelineDef){__VA_ARGS__})

typedef struct Box {
    uint32_t color;
    TdRect pixels; // of a whole target; zero for all of it
    float depth;
    float repeats; // of the texture; 0 means 1
    float slant;   // how much deeper its right side is
} Box;

// Two triangles that run counter-clockwise.
TdGpuDraw box_of(const TdGpuPipeline *pipeline, Box box);
#define BOX(pipeline, ...) box_of(pipeline, (Box){__VA_ARGS__})
TdGpuDraw sampling(TdGpuDraw draw, const TdGpuTexture *texture, uint32_t flags);

void run(TdGpuPass pass, const TdGpuDraw *draws, size_t count);
#define DRAW(pass, ...)                                                                            \
    run(pass, (TdGpuDraw[]){__VA_ARGS__}, sizeof((TdGpuDraw[]){__VA_ARGS__}) / sizeof(TdGpuDraw))
#define ONTO(...) ((TdGpuPass){__VA_ARGS__})
#define ONTO_BLACK ONTO(target, .clear_color = true, .background = {0, 0, 0, 1})

// What `target` holds now.
const TdImage *picture(void);
