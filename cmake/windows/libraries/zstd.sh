# shellcheck shell=bash disable=SC2154 # ../sysroot runs this, and sets the variables
use libzstd
compile -DZSTD_DISABLE_ASM -DZSTD_LEGACY_SUPPORT=0 -DDYNAMIC_BMI2=0 -- \
    "$source"/lib/{common,compress,decompress}/*.c
archive zstd
headers . "$source"/lib/{zstd,zstd_errors}.h
describe libzstd 1.5.4 -lzstd
