# shellcheck shell=bash disable=SC2154 # ../sysroot runs this, and sets the variables
# Headers alone, and the same for every system: those of directx-headers-dev.
headers . /usr/include/directx
cp /usr/share/doc/directx-headers-dev/copyright "$out/licenses/directx-headers.txt"
