# shellcheck shell=bash disable=SC2154 # ../sysroot runs this, and sets the variables
use meshoptimizer
compile -fno-exceptions -fno-rtti -- "$source"/src/*.cpp
archive meshoptimizer
headers . "$source/src/meshoptimizer.h"
