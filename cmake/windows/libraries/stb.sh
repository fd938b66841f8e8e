# shellcheck shell=bash disable=SC2154 # ../sysroot runs this, and sets the variables
use libstb
headers stb "$source"/stb_*.h
describe stb 0 "" stb
