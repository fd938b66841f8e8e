// The declarations that the engine and its plugins registered. One thread fills a registry; after
// that any may read it. The resources made from it keep it alive, and declarations outlive it.
#pragma once

#include "runtime/game/system.h"

typedef struct TdRegistry TdRegistry;
typedef struct TdExtensionDecl TdExtensionDecl; // runtime/game/resource.h

// Kinds of declaration. Higher layers define more, such as asset types.
#define TD_KIND_SYSTEM "system"
#define TD_KIND_EXTENSION "extension"
#define TD_KIND_COMPONENT "component"

// A registry is counted: creating and retaining each give one count, and releasing takes one.
TD_API TdRegistry *td_registry_create(void);
TD_API TdRegistry *td_registry_retain(const TdRegistry *registry);
TD_API void td_registry_release(TdRegistry *registry);

// These check the declaration and refuse a name that is taken. A refusal changes nothing.
TD_API bool td_registry_add_system(TdRegistry *registry, const TdGameSystemDecl *system,
                                   TdError *error);
TD_API bool td_registry_add_extension(TdRegistry *registry, const TdExtensionDecl *extension,
                                      TdError *error);
TD_API bool td_registry_add(TdRegistry *registry, const char *kind, const char *name,
                            const void *decl, TdError *error);

// NULL when there is none. With an `error`, that says so and suggests the nearest name.
TD_API const void *td_registry_find(const TdRegistry *registry, const char *kind, const char *name,
                                    TdError *error);

// The declarations of one kind in the order of their names; NULL past the last.
TD_API const void *td_registry_at(const TdRegistry *registry, const char *kind, size_t index);

// One for each of the system's functions.
TD_API const TdSignature *td_registry_signatures(const TdRegistry *registry,
                                                 const TdGameSystemDecl *system);

// Calls `cleanup` when the last count is gone, latest first: for unloading a plugin.
TD_API bool td_registry_on_destroy(TdRegistry *registry, void (*cleanup)(void *user), void *user);
