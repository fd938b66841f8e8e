// Reflection: a struct's fields declared once, as data. Scene files, settings, snapshots, hashes,
// saves and script access all come from these tables. Thread-safe on distinct objects.
#pragma once

#include "runtime/base/array.h"
#include "runtime/base/name.h"
#include "runtime/base/value.h"

typedef enum TdKind {
    TD_BOOL = 1, // bool
    TD_INT,      // int32_t
    TD_UINT,     // uint32_t
    TD_INT64,    // int64_t or uint64_t
    TD_FLOAT,    // float
    TD_DOUBLE,   // double
    TD_VEC2,     // two floats
    TD_VEC3,     // three floats
    TD_VEC4,     // four floats
    TD_QUAT,     // x, y, z, w; identity by default, normalised when read
    TD_COLOR,    // sRGB r, g, b, a from 0 to 1; alpha may be left out
    TD_CHOICE,   // an int32_t or enum: an index into `choices`
    TD_ENTITY,   // TdEntity
    TD_NAME,     // TdName
    TD_ASSET,    // TdAssetId
    TD_STRUCT,   // a struct described by `type`
    TD_FIXED,    // a C array of `element`
    // The kinds below own memory, which the engine copies and frees with the object.
    TD_ARRAY, // TD_ARRAY_OF(element)
    TD_TEXT,  // TdText
    TD_DATA,  // TdData
} TdKind;

// Free text. When there is any, `count` includes the terminator.
typedef TD_ARRAY_OF(char) TdText;

// Any value, packed by td_value_pack; empty for null.
typedef TD_ARRAY_OF(uint8_t) TdData;

typedef enum TdFieldFlags {
    TD_FIELD_POSITIVE = 1,  // numbers must be above zero
    TD_FIELD_READ_ONLY = 2, // scripts read it; neither they nor files set it
    TD_FIELD_INTERNAL = 4,  // state that scripts and files never see
    TD_FIELD_TRANSIENT = 8, // state that a save slot leaves out, such as an open menu
    // A system's state that mirrors the outside, such as held keys: a slot leaves it out, and a
    // game that loads one keeps what it had.
    TD_FIELD_OUTSIDE = 16,
    TD_FIELD_LABEL = 32, // a component's TD_NAME by which saves and diffs call its entity
} TdFieldFlags;

typedef struct TdType TdType;

typedef struct TdField {
    const char *name;
    uint32_t offset, size;
    TdKind kind;
    const char *doc;
    struct {
        double number;    // also a bool, or the index of a choice
        float vector[4];  // vectors and colours
        const char *text; // a name or an asset path
    } initial;
    double minimum, maximum; // of each number; both zero for no range, `maximum` below for no top
    uint32_t flags;          // TdFieldFlags
    TdKind element;          // of TD_FIXED and TD_ARRAY; not itself one of those two
    const TdType *type;      // when the kind or the element is TD_STRUCT
    const char *const *choices;   // TD_NAMES(...)
    const char *asset_type;       // the name of an asset type, such as "image"
    const char *const *old_names; // what older saves call this field
} TdField;

// TD_FIELD(Spin, speed, TD_FLOAT, .initial.number = 1, .doc = "Turns a second.")
#define TD_FIELD(Struct, member, ...)                                                              \
    {                                                                                              \
        .name = #member, .offset = offsetof(Struct, member),                                       \
        .size = sizeof(((Struct *)0)->member), .kind = __VA_ARGS__                                 \
    }

struct TdType {
    const char *name;
    uint32_t size;
    TD_LIST_OF(TdField) fields;
};

// TD_TYPE("spin", Spin, spin_fields)
#define TD_TYPE(name, Struct, fields)                                                              \
    { (name), sizeof(Struct), TD_LIST(fields) }

// Checks a declaration: sizes that fit their kinds, no overlap, no name twice.
bool td_type_check(const TdType *type, TdError *error);

// A field that scripts and files can see, or NULL with an error that suggests the nearest.
TD_API const TdField *td_type_find(const TdType *type, const char *name, TdError *error);

// One item of a TD_FIXED or TD_ARRAY field, as a field at offset 0.
TD_API TdField td_field_element(const TdField *field);

// Whether any field, however deep, owns memory.
bool td_type_owns_memory(const TdType *type);

// Zeroes the object and gives each field its default. Allocates nothing.
TD_API void td_type_init(const TdType *type, void *object);
TD_API void td_field_init(const TdField *field, void *object);

// Frees what the fields own, and leaves them empty.
TD_API void td_type_release(const TdType *type, void *object, TdHeap *heap);
TD_API void td_field_release(const TdField *field, void *object, TdHeap *heap);

// After a plain copy of an object, gives the copy its own memory. On failure it owns none.
TD_API bool td_type_detach(const TdType *type, void *copy, TdHeap *heap);

// Calls `visit` with the address of each value of one kind, however deep.
TD_API void td_type_visit(const TdType *type, void *object, TdKind kind,
                          void (*visit)(void *user, void *value), void *user);

// Adds the spelling of every default name and asset path.
bool td_type_add_names(const TdType *type, TdNames *names, TdError *error);

static inline const char *td_text(const TdText *text) {
    return text->count ? text->items : "";
}

TD_API bool td_text_set(TdText *text, TdHeap *heap, const char *value);
TD_API bool td_data_set(TdData *data, TdHeap *heap, const TdValue *value);
TD_API bool td_data_get(const TdData *data, TdArena *arena, TdValue *value, TdError *error);

// From values ---------------------------------------------------------------------------------

typedef struct TdFromValue {
    TdHeap *heap;   // for what the fields own
    TdNames *names; // learns each name and path
    bool state;     // the value is stored state: take every field, and check kinds but no range
    // Turns an id into an entity. Without it, only entity values and null are taken.
    bool (*find_entity)(void *user, const TdValue *id, TdEntity *entity, TdError *error);
    // Told of each asset path; may refuse it.
    bool (*check_asset)(void *user, const TdField *field, const TdValue *path, TdError *error);
    void *user;
} TdFromValue;

// Sets the fields that the value names, checking kind and range; NaN and infinity are refused. The
// object must be initialised. On failure it is valid but may be partly set.
TD_API bool td_type_from_value(const TdType *type, void *object, const TdValue *value,
                               const TdFromValue *how, TdError *error);
TD_API bool td_field_from_value(const TdField *field, void *object, const TdValue *value,
                                const TdFromValue *how, TdError *error);

// To values -----------------------------------------------------------------------------------

typedef struct TdToValue {
    TdArena *arena; // check its `failed` afterwards
    TdNames *names;
    bool state;    // include internal fields
    bool readable; // give floats their fewest digits, for files and people; slower
} TdToValue;

TD_API TdValue td_type_to_value(const TdType *type, const void *object, const TdToValue *how);
TD_API TdValue td_field_to_value(const TdField *field, const void *object, const TdToValue *how);

// To and from bytes ---------------------------------------------------------------------------

// Writes `count` objects in canonical form: one block in which every byte that is padding, an
// undeclared member or an owning field is zero; then, object by object and field by field, what
// each owning field holds, as a 32-bit count and its items in this same form.
TD_API void td_type_pack(const TdType *type, const void *objects, size_t count, TdBuffer *out);

// Reads that form into objects that own nothing. On failure (`reader->failed` tells damage from
// lack of memory) they own nothing again. Choices and booleans are checked.
TD_API bool td_type_unpack(const TdType *type, void *objects, size_t count, TdReader *reader,
                           TdHeap *heap);
