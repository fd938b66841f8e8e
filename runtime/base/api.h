// Macros that every Tandem header uses.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C++" {
#include <atomic>
}
#define TD_EXTERN extern "C"
#define TD_ATOMIC(Type) std::atomic<Type>
#else
#include <stdatomic.h>
#define TD_EXTERN extern
#define TD_ATOMIC(Type) _Atomic(Type)
#endif

// Marks the public API: what programs export to plugins. Everything else is hidden.
#ifdef _WIN32
// The engine is a DLL there, which exports what the editor and the tool need too.
#define TD_API TD_EXTERN
#else
#define TD_API TD_EXTERN __attribute__((visibility("default")))
#endif

#if defined(_WIN32) && !defined(__clang__)
#define TD_PRINTF(format_at, first) __attribute__((format(gnu_printf, format_at, first)))
#else
#define TD_PRINTF(format_at, first) __attribute__((format(printf, format_at, first)))
#endif
#define TD_COUNT(array) (sizeof(array) / sizeof((array)[0]))

// A constant list in a declaration, and its initialiser from a C array.
#define TD_LIST_OF(Type)                                                                           \
    struct {                                                                                       \
        const Type *items;                                                                         \
        size_t count;                                                                              \
    }
#define TD_LIST(array)                                                                             \
    { (array), TD_COUNT(array) }

// A NULL-terminated list of strings.
#define TD_NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})
