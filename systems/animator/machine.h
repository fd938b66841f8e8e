// The "animator" asset type: a state machine over the clips of a model.
#pragma once

#include "resources/data_format.h"

#define TD_ASSET_ANIMATOR "animator"
#define TD_USUAL_FADE 0.2
#define TD_LONGEST_FADE 10

// Each member is described where it is declared, in machine.c. Those after a blank line are worked
// out when the file loads.

typedef enum TdDialType {
    TD_DIAL_NUMBER,
    TD_DIAL_BOOLEAN,
    TD_DIAL_TRIGGER,
} TdDialType;

// A parameter.
typedef struct TdDial {
    TdName name;
    TdDialType type;
    float initial, smoothing;

    float ease; // the part of the way to its goal that it goes in a tick
} TdDial;

typedef struct TdBlendPoint {
    TdName clip;
    float at;

    float duration;
} TdBlendPoint;

typedef struct TdMachineState {
    TdName name, clip, parameter, speed_parameter;
    TD_ARRAY_OF(TdBlendPoint) blend; // once loaded, never empty
    float speed;
    bool loop;
} TdMachineState;

typedef enum TdComparison {
    TD_IS_UNEQUAL,
    TD_IS_EQUAL,
    TD_IS_AT_MOST,
    TD_IS_AT_LEAST,
    TD_IS_BELOW,
    TD_IS_ABOVE,
} TdComparison;

typedef struct TdGuard {
    const TdDial *dial;
    TdComparison comparison;
    float value;
} TdGuard;

typedef struct TdTransition {
    TD_ARRAY_OF(TdName) from;
    TdName to;
    TD_ARRAY_OF(TdName) when;
    float exit_time, fade;

    const TdGuard *guards; // one for each of `when`
} TdTransition;

typedef struct TdClipEvent {
    TdName clip, name;
    float time;

    double place; // as a fraction of the clip; the events are sorted by it
} TdClipEvent;

typedef struct TdMachine {
    TdAssetId model;
    TdName start;
    float fade;
    TD_ARRAY_OF(TdDial) parameters;
    TD_ARRAY_OF(TdMachineState) states;
    TD_ARRAY_OF(TdTransition) transitions;
    TD_ARRAY_OF(TdClipEvent) events;

    TdArena arena; // holds the guards
} TdMachine;

extern const TdAssetTypeDecl td_machine_asset_type;
extern const TdDataFormatDecl td_machine_format;

// NULL when there is none. Those that require one then suggest the nearest.
const TdMachineState *td_machine_state(const TdMachine *machine, TdName name);
const TdDial *td_machine_dial(const TdMachine *machine, TdName name);
const TdMachineState *td_machine_require_state(const TdMachine *machine, TdNames *names,
                                               const char *name, TdError *error);
const TdDial *td_machine_require_dial(const TdMachine *machine, TdNames *names, const char *name,
                                      TdError *error);

// machine_check.c: checks what has been read from `file`, and works out the rest.
bool td_machine_finish(TdMachine *machine, TdAssetLoad *load, const TdValue *file, TdError *error);
