# shellcheck shell=bash disable=SC2154 # ../sysroot runs this, and sets the variables
use glfw3
unite glfw.c "$source"/src/{context,init,input,monitor,vulkan,window,win32_*}.c \
    "$source"/src/{wgl,egl,osmesa}_context.c
compile -Os -D_GLFW_WIN32 -DUNICODE -D_UNICODE -- glfw.c
archive glfw3
headers . "$source/include/GLFW"
describe glfw3 3.3.8 "-lglfw3 -lgdi32"
