#include "plugins/glfw/backend.h"

#define GLFW_EXPOSE_NATIVE_WIN32
#define WIN32_LEAN_AND_MEAN
#include <GLFW/glfw3native.h>

bool find_native_window(TdWindow *window) {
    HWND handle = glfwGetWin32Window(window->handle);
    window->native = (TdNativeWindow){
        TD_NATIVE_WIN32, (void *)GetWindowLongPtrW(handle, GWLP_HINSTANCE), (uintptr_t)handle};
    return handle != NULL;
}
