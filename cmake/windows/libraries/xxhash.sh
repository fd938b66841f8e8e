# shellcheck shell=bash disable=SC2154 # ../sysroot runs this, and sets the variables
use xxhash
compile -- "$source/xxhash.c"
archive xxhash
headers . "$source/xxhash.h"
describe libxxhash 0.8.1 -lxxhash
