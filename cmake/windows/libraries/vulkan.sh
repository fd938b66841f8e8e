# shellcheck shell=bash disable=SC2154 # ../sysroot runs this, and sets the variables
# Headers alone, and the same for every system: those of libvulkan-dev.
headers . /usr/include/{vulkan,vk_video}
cp /usr/share/doc/libvulkan-dev/copyright "$out/licenses/vulkan-headers.txt"
