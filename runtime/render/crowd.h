// Crowds: tens of thousands of animated copies of a figure, in a few draws. Figures and crowds are
// counted and never change, so the GPU keeps them. Any thread may call these.
//
// Members are culled, and given their level of detail, by chunks of neighbours. Those that are only
// a few pixels tall are drawn as one quad each, from pictures that the renderer makes of the
// figure.
#pragma once

#include "runtime/render/mesh.h"

enum {
    TD_FIGURE_MOST_PARTS = 8,
    TD_FIGURE_MOST_FRAMES = 1024,
    TD_CROWD_MOST_MEMBERS = 1 << 22,
    TD_CROWD_TINTS = 2,
    TD_CROWD_GROUPS = 4,
    TD_CROWD_CHUNK = 32, // members
};

typedef struct TdFigurePart {
    const TdMesh *mesh;
    TdMaterial material; // blending is drawn as a mask
    // Where the mesh's palette starts among a frame's joints. A mesh without a skin is placed by
    // that one joint.
    uint32_t first_joint;
    uint32_t tint; // 0 for none; else which of a member's tints multiplies its colour, from 1
} TdFigurePart;

// What every member looks like: it stands at the origin with Y up.
typedef struct TdFigure {
    uint32_t part_count;
    TdFigurePart parts[TD_FIGURE_MOST_PARTS];
    // Poses, baked at any rate: [frame * joint_count + joint]. With no joints it stands still.
    uint32_t joint_count, frame_count;
    const TdMatrix *frames;
    // Set by td_figure_create, over all frames:
    TdMeshBounds bounds;
    float radius; // about the Y axis
} TdFigure;

// Copies `def` with its frames, and holds its meshes and images. The caller holds one count.
TD_API const TdFigure *td_figure_create(const TdFigure *def, TdError *error);
TD_API const TdFigure *td_figure_retain(const TdFigure *figure);
TD_API void td_figure_release(const TdFigure *figure); // takes NULL

typedef struct TdCrowdMember {
    TdVec3 position;
    float yaw; // radians about Y
    float scale;
    uint8_t tints[TD_CROWD_TINTS][3]; // sRGB
    uint8_t group;                    // which of a draw's `plays` it follows
    float phase;                      // from 0 to 1: how far it is ahead in a loop
} TdCrowdMember;

typedef struct TdCrowd TdCrowd;

// Copies the members, in any order. The caller holds one count.
TD_API const TdCrowd *td_crowd_create(const TdCrowdMember *members, size_t count, TdError *error);
TD_API const TdCrowd *td_crowd_retain(const TdCrowd *crowd);
TD_API void td_crowd_release(const TdCrowd *crowd); // takes NULL

// A loop through some of a figure's frames; the last is followed by the first.
typedef struct TdCrowdMotion {
    uint32_t first_frame, frame_count; // a count of 0 means 1
    float position;                    // in loops; only the fraction counts
} TdCrowdMotion;

// What a group is doing. As `share` goes from 0 to 1 its members take up `other`, one by one.
typedef struct TdCrowdPlay {
    TdCrowdMotion motion, other;
    float share;
} TdCrowdPlay;

// A crowd in one picture. Those with one figure and the same plays are best made one crowd.
typedef struct TdCrowdInstance {
    const TdCrowd *crowd;
    const TdFigure *figure;
    TdMatrix matrix; // moves, turns and scales evenly
    TdCrowdPlay plays[TD_CROWD_GROUPS];
    bool casts_shadow; // from its coarsest level. It always receives them.
    // No other crowd mingles with it and nothing that blends passes behind it. Its distant members
    // are then blended from far to near and leave no depth, which is smoother and faster.
    bool is_backdrop;
} TdCrowdInstance;
