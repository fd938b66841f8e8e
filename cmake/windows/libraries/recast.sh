# shellcheck shell=bash disable=SC2154 # ../sysroot runs this, and sets the variables
use recastnavigation License.txt
for part in Recast Detour; do
    compile -fno-exceptions -fno-rtti -I"$source/$part/Include" -- "$source/$part"/Source/*.cpp
    archive "$part"
    headers recastnavigation "$source/$part"/Include/*.h
done
