# shellcheck shell=bash disable=SC2154 # ../sysroot runs this, and sets the variables
# The compiler's and MinGW-w64's own support code is linked into every program.
cp /usr/share/doc/mingw-w64-common/copyright "$out/licenses/mingw-w64.txt"
cp /usr/share/doc/gcc-mingw-w64-base/copyright "$out/licenses/gcc-runtime.txt"
