# shellcheck shell=bash disable=SC2154 # ../sysroot runs this, and sets the variables
use cjson
compile -DCJSON_HIDE_SYMBOLS -- "$source/cJSON.c"
archive cjson
headers cjson "$source/cJSON.h"
describe libcjson 1.7.15 -lcjson cjson -DCJSON_HIDE_SYMBOLS
