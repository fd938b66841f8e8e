# shellcheck shell=bash disable=SC2154 # ../sysroot runs this, and sets the variables
use zlib
compile -- "$source"/{adler32,compress,crc32,deflate,inffast,inflate,inftrees,trees,uncompr,zutil}.c
archive z
headers . "$source"/{zlib,zconf}.h
describe zlib 1.2.13 -lz
