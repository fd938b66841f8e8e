// Script functions, declared with a signature from which every binding is made:
//
//   "reverse(target: entity, factor: number = 1)"       spin.reverse(...), in the system's table
//   "game.tick() -> integer"                            in another table
//   "entity:position() -> x: number, y: number, z: number"    a method; the entity is argument 0
//
// Types are boolean, integer, number, string, entity, vec2, vec3, quat, color, table and any.
// A "?" after one allows nil, a default is written as JSON, and a last parameter "..." takes any
// further values. The binding checks arguments first, so a function gets exactly its declared
// kinds: a number is a finite TD_VALUE_NUMBER, an entity is alive, a vector is a list of numbers.
//
// A result may also be a handle (TdHandle), named after the table that declares its methods:
//
//   "instance.fork() -> instance: handle"               calls td_return_handle
//   "instance:step(ticks: integer = 1)"                 reads `call->receiver`; argument 0 is null
#pragma once

#include "runtime/base/maths.h"
#include "runtime/base/value.h"

typedef struct TdGameContext TdGameContext; // runtime/game/context.h

enum {
    TD_MOST_ARGUMENTS = 16,
    TD_MOST_RESULTS = 8
};

// An object that a script holds and calls methods on. It is not state: the binding releases it when
// the outermost callback or chunk returns, latest first, and refuses its methods from then on.
typedef struct TdHandle {
    void *object;                  // NULL once released
    void (*release)(void *object); // optional
} TdHandle;

// A method may end its receiver early with this.
static inline void td_handle_release(TdHandle *handle) {
    if (handle->object && handle->release)
        handle->release(handle->object);
    handle->object = NULL;
}

typedef struct TdCall {
    TdGameContext *context;   // the declaring system's
    const TdValue *arguments; // one for each parameter, defaults filled in; then any further ones
    int argument_count;
    int result_count;
    TdValue *results; // room for TD_MOST_RESULTS
    TdArena *arena;   // lasts until the caller has taken the results
    TdError *error;   // the caller adds its own file and line

    TdHandle *receiver; // in a method of a handle: that handle, not yet released
    TdHandle handle;    // what td_return_handle gave
} TdCall;

// Adds a result, and returns true.
static inline bool td_return(TdCall *call, TdValue value) {
    // Member by member: to copy the whole, GCC stores it on the stack in narrow pieces and loads it
    // back in wide ones, and the processor stalls on each of those loads.
    TdValue *result = &call->results[call->result_count++];
    result->kind = value.kind;
    result->count = value.count;
    result->integer = value.integer;
    result->key = value.key;
    result->file = value.file;
    result->line = value.line;
    result->capacity = value.capacity;
    return true;
}

// Adds the one result that is declared as a handle. The binding owns the object from here on.
static inline bool td_return_handle(TdCall *call, void *object, void (*release)(void *object)) {
    call->handle = (TdHandle){object, release};
    return td_return(call, (TdValue){TD_VALUE_NULL});
}

// Adds three results.
static inline bool td_return_xyz(TdCall *call, TdVec3 v) {
    return td_return(call, td_number(v.x)) && td_return(call, td_number(v.y)) &&
           td_return(call, td_number(v.z));
}

// A vec3 argument.
static inline TdVec3 td_argument_vec3(const TdCall *call, int index) {
    const TdValue *items = call->arguments[index].items;
    return (TdVec3){(float)td_value_number(&items[0]), (float)td_value_number(&items[1]),
                    (float)td_value_number(&items[2])};
}

typedef struct TdFunction {
    const char *signature;
    bool (*call)(TdCall *call);
    const char *doc;
    bool takes_dead_entities;
    // Instead of `call`, for a function that works on a script language's own values: defined and
    // understood by that language's binding alone.
    const void *native;
} TdFunction;

typedef enum TdParameterType {
    TD_PARAMETER_ANY,
    TD_PARAMETER_BOOLEAN,
    TD_PARAMETER_INTEGER,
    TD_PARAMETER_NUMBER,
    TD_PARAMETER_STRING,
    TD_PARAMETER_ENTITY,
    TD_PARAMETER_VEC2,
    TD_PARAMETER_VEC3,
    TD_PARAMETER_QUAT,
    TD_PARAMETER_COLOR,
    TD_PARAMETER_TABLE,
    TD_PARAMETER_HANDLE, // results only
} TdParameterType;

typedef struct TdParameter {
    const char *name; // "" for a result without one
    TdParameterType type;
    bool optional;   // has a "?" or a default
    TdValue initial; // null without a default
} TdParameter;

// A parsed signature. The registry owns it.
typedef struct TdSignature {
    const TdFunction *function;
    const char *table; // "scene"; for a method, what stood before the colon
    const char *name;  // "find"
    bool is_method;    // its receiver is parameter 0: an entity, or for other tables any value
    bool variadic;
    bool more_results; // its results end in "..."
    int parameter_count, result_count;
    const TdParameter *parameters, *results;
} TdSignature;

TD_API const char *td_parameter_type_name(TdParameterType type);

// Makes `arguments[index]` exactly its declared kind (filling in a default for null), or says what
// is wrong with it. Does not check that an entity is alive. A binding may skip this for a value
// that it knows to be right.
TD_API bool td_signature_check_argument(const TdSignature *signature, int index, TdValue *argument,
                                        TdError *error);

bool td_signature_parse(const TdFunction *function, const char *system, TdArena *arena,
                        TdSignature *signature, TdError *error);
