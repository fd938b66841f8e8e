# shellcheck shell=bash disable=SC2154 # ../sysroot runs this, and sets the variables
use freetype
freetype=$source
use imgui
unite all.cpp "$source"/imgui{,_draw,_tables,_widgets}.cpp
compile -O1 -fno-exceptions -fno-rtti -DIMGUI_DISABLE_DEMO_WINDOWS -I"$source" -I"$freetype/include" \
    -- all.cpp "$source"/{imgui_demo,misc/freetype/imgui_freetype}.cpp
archive imgui
headers imgui "$source"/*.h "$source/misc/freetype/imgui_freetype.h"
describe imgui 1.86 "-limgui -limm32" imgui
