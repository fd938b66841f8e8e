// Linked into every program of a sanitized build, so that each behaves the same under CTest, under
// a debugger and when a test starts it.
#define _GNU_SOURCE
#include "runtime/base/api.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

// The default status, 1, is the one that a test of bad input expects.
#define COMMON_OPTIONS "exitcode=99:allocator_may_return_null=1"

#define SANITIZER_HOOK(name, text)                                                                 \
    TD_API const char *name(void);                                                                 \
    const char *name(void) {                                                                       \
        return text;                                                                               \
    }

// GCC 12 misreads the thread-local blocks of libraries loaded late, and then crashes at exit.
SANITIZER_HOOK(__asan_default_options,
               COMMON_OPTIONS ":detect_stack_use_after_return=1:intercept_tls_get_addr=0")
SANITIZER_HOOK(__ubsan_default_options, COMMON_OPTIONS ":print_stacktrace=1:halt_on_error=1")

// The validation layer's records of a device keep each other alive, with their strings. The layer
// itself reports any Vulkan object that we leak. Lavapipe never frees some of the vertex shaders
// that it compiles for 3D.
SANITIZER_HOOK(__lsan_default_options, "print_suppressions=0")
SANITIZER_HOOK(__lsan_default_suppressions, "leak:libVkLayer_khronos_validation.so\n"
                                            "leak:std::__cxx11::basic_string\n"
                                            "leak:libvulkan_lvp.so\n"
                                            "leak:libLLVM-\n")

SANITIZER_HOOK(__tsan_default_options, COMMON_OPTIONS ":halt_on_error=1:second_deadlock_stack=1")

// Mesa and the validation layer synchronise in ways that ThreadSanitizer cannot see. The option
// ignore_noninstrumented_modules is no answer: on Linux it also hides our own races in memcpy.
SANITIZER_HOOK(__tsan_default_suppressions, "race:libvulkan_lvp.so\n"
                                            "mutex:libvulkan_lvp.so\n"
                                            "deadlock:libvulkan_lvp.so\n"
                                            "race:libVkLayer_\n"
                                            "deadlock:libVkLayer_\n")

#ifdef __SANITIZE_ADDRESS__
static int is_of_the_system(const struct link_map *map) {
    return strncmp(map->l_name, "/usr/lib/", 9) == 0 || strncmp(map->l_name, "/lib/", 5) == 0;
}

// Drivers and Xlib keep memory in globals, which looks leaked once they are unloaded. Keeping the
// system's libraries loaded spares them a suppression, which would hide real leaks too.
TD_API int dlclose(void *handle) {
    // OpenAL closes its own as the program exits, when dlopen would start every library again.
    struct link_map *closing = NULL;
    if (dlinfo(handle, RTLD_DI_LINKMAP, &closing) == 0 && is_of_the_system(closing))
        return 0;
    for (const struct link_map *map = _r_debug.r_map; map; map = map->l_next) {
        if (is_of_the_system(map))
            dlopen(map->l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
    }
    int (*next)(void *);
    *(void **)&next = dlsym(RTLD_NEXT, "dlclose");
    return next(handle);
}
#endif
