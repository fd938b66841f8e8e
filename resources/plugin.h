// Native plugins: extensions, systems and asset types from outside the engine.
//
// A plugin is a list of declarations behind one entry point, td_plugin_NAME. The same source builds
// as the shared library NAME.so, which a project lists in "plugins", or links into a program, which
// hands it to td_plugin_register. One thread at a time may use a registry that is being filled.
#pragma once

#include "resources/project.h"
#include "runtime/game/context.h"

// Raised whenever a change to the public headers breaks plugins that were built before it.
enum {
    TD_PLUGIN_ABI = 1
};

// The registry kind of a TdPluginDecl.
#define TD_KIND_PLUGIN "plugin"

typedef struct TdPluginDecl {
    uint32_t abi; // stays first in every version
    const char *name;
    const char *doc;

    // Each is NULL or ends in NULL: .systems = TD_SYSTEMS(&spin_system)
    const TdExtensionDecl *const *extensions;
    const TdAssetTypeDecl *const *asset_types;
    const TdGameSystemDecl *const *systems;

    // Optional: registers declarations of other kinds, after those above.
    bool (*register_more)(TdRegistry *registry, TdError *error);
} TdPluginDecl;

#define TD_EXTENSIONS(...) ((const TdExtensionDecl *const[]){__VA_ARGS__, NULL})
#define TD_ASSET_TYPES(...) ((const TdAssetTypeDecl *const[]){__VA_ARGS__, NULL})
#define TD_SYSTEMS(...) ((const TdGameSystemDecl *const[]){__VA_ARGS__, NULL})

#ifdef _WIN32
#define TD_PLUGIN_EXPORT TD_EXTERN __declspec(dllexport)
#else
#define TD_PLUGIN_EXPORT TD_EXTERN __attribute__((visibility("default")))
#endif

// Declares the entry point, for a program that links the plugin: TD_DECLARE_PLUGIN(spin);
#define TD_DECLARE_PLUGIN(plugin) TD_PLUGIN_EXPORT const TdPluginDecl *td_plugin_##plugin(void)

// Defines it: TD_PLUGIN(spin, .doc = "Turns things.", .systems = TD_SYSTEMS(&spin_system));
#define TD_PLUGIN(plugin, ...)                                                                     \
    static const TdPluginDecl plugin##_plugin_decl = {                                             \
        .abi = TD_PLUGIN_ABI, .name = #plugin, __VA_ARGS__};                                       \
    TD_DECLARE_PLUGIN(plugin);                                                                     \
    const TdPluginDecl *td_plugin_##plugin(void) {                                                 \
        return &plugin##_plugin_decl;                                                              \
    }                                                                                              \
    TD_DECLARE_PLUGIN(plugin)

// Registers a plugin that is linked into the program; a project that lists it then needs no file.
// After a failure the registry may hold a part of the plugin, and is fit only to be released.
TD_API bool td_plugin_register(TdRegistry *registry, const TdPluginDecl *plugin, TdError *error);
