// What the files of the animator system share. docs/animation.md is its manual.
#pragma once

#include "systems/animator/machine.h"
#include "systems/model/model.h"
#include "systems/scene/tools.h"

// A state that is playing, or fading out under later ones.
typedef struct TdLayer {
    TdName state; // without a machine, a clip; or 0 for the rest pose
    TdName lead;  // the clip whose events this loop raises; 0 until the layer has advanced
    double time;  // in lengths of its clip
    float fade;   // from 0 to 1: how far it has taken over from those before it
    float fade_step;
    bool loop;
} TdLayer;

// A parameter that has been set. The others have their initial values.
typedef struct TdDialValue {
    TdName name;
    float value, goal;
} TdDialValue;

// The component. Each member is described where it is declared.
typedef struct TdAnimator {
    TdAssetId machine;
    TdName state;
    float speed;
    bool loop, playing;
    TD_ARRAY_OF(TdLayer) layers; // the last is `state`
    TD_ARRAY_OF(TdDialValue) parameters;
} TdAnimator;

// NULL before anything has played.
static inline TdLayer *td_current_layer(const TdAnimator *row) {
    return row->layers.count ? &row->layers.items[row->layers.count - 1] : NULL;
}

typedef struct TdAnimators {
    TdModels *models;
    TdColumn *column, *attachments;
} TdAnimators;

// An animator with what it plays: a machine, or else the clips of the model, if there is one.
typedef struct TdRig {
    TdGameContext *context;
    TdEntity entity;
    TdAnimator *row;
    const TdMachine *machine;
    const TdModel *model;
} TdRig;

typedef struct TdAnimatorEvent {
    TdName first, second;
} TdAnimatorEvent;

enum {
    TD_ON_CLIP_EVENT,
    TD_ON_CLIP_ENDED,
    TD_ON_ANIMATOR_STATE,
    TD_ANIMATOR_EVENT_COUNT,
    TD_ANIMATOR_FUNCTION_COUNT = 8,
};

extern const TdEventDecl td_animator_events[TD_ANIMATOR_EVENT_COUNT];
extern const TdFunction td_animator_functions[TD_ANIMATOR_FUNCTION_COUNT];

// playing.c ---------------------------------------------------------------------------------------

// Fails for an entity without an animator.
bool td_rig_open(TdGameContext *context, TdEntity entity, TdRig *rig, TdError *error);

// Whether there is such a state, or clip. "" is always there.
bool td_rig_check_state(const TdRig *rig, const char *name, TdError *error);

// Starts a state anew, over what is playing. A `fade` below 0 is the usual one.
bool td_rig_enter(const TdRig *rig, TdName state, float fade, TdError *error);

// Starts a state in place of all that is playing, and tells no one.
bool td_rig_reset(const TdRig *rig, TdName state, TdError *error);

bool td_rig_advance(const TdRig *rig, TdError *error);

float td_dial_get(const TdAnimator *row, const TdDial *dial);
bool td_dial_set(const TdRig *rig, const TdDial *dial, float goal, TdError *error);

// What a layer plays now: two clips, of which the second has `share`.
typedef struct TdMix {
    TdName clips[2];
    float share, duration, speed;
} TdMix;

TdMix td_layer_mix(const TdRig *rig, const TdLayer *layer);

// How far through its clip a layer is, from 0 to 1; and the way to put it elsewhere.
double td_layer_phase(const TdLayer *layer);
void td_rig_seek(const TdRig *rig, double phase);

// posing.c ----------------------------------------------------------------------------------------

void td_animator_pose(const TdGameContext *context, const void *row, const TdModel *model,
                      TdNodePose *pose, float *weights, TdNodePose *spare, float *spare_weights);

// Where a node is in its model, with its scale left out.
TdTransform td_bone_place(const TdModel *model, const TdNodePose *pose, int32_t node);

// attachment.c ------------------------------------------------------------------------------------

typedef struct TdAttachment {
    TdName bone;
    TdVec3 offset;
    TdQuat rotation;
} TdAttachment;

bool td_attachment_added(TdGameContext *context, TdEntity entity, void *row, const TdValue *source,
                         TdError *error);
bool td_attachments_update(TdGameContext *context, TdError *error);

// preview.c ---------------------------------------------------------------------------------------

TdValue td_preview_model(const char *path, const void *data, TdNames *names, TdArena *arena);
TdValue td_preview_machine(const char *path, const void *data, TdNames *names, TdArena *arena);
bool td_preview_controls(TdGameContext *context, TdEntity entity, const TdKnobs *knobs,
                         TdError *error);
void td_animator_list_states(TdGameContext *context, TdEntity entity, TdArena *arena,
                             TdValue *names);
