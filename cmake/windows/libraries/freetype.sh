# shellcheck shell=bash disable=SC2154 # ../sysroot runs this, and sets the variables
# TrueType and OpenType outlines, hinted and drawn as by Debian's own build. WOFF2 needs Brotli.
use brotli
brotli=$source/c/include
compile -Os -I"$brotli" -- "$source"/c/{common,dec}/*.c

use zlib
zlib=$source
use freetype
{
    printf 'FT_USE_MODULE(FT_Driver_ClassRec, %s_driver_class)\n' tt cff
    printf 'FT_USE_MODULE(FT_Module_Class, %s_module_class)\n' autofit psaux psnames pshinter sfnt
    printf 'FT_USE_MODULE(FT_Renderer_Class, ft_%s_renderer_class)\n' smooth raster1
} >modules.h
compile -Os -DFT2_BUILD_LIBRARY -DFT_CONFIG_MODULES_H="\"$PWD/modules.h\"" \
    -DFT_CONFIG_OPTION_{USE_BROTLI,SYSTEM_ZLIB} -I"$source/include" -I"$brotli" -I"$zlib" -- \
    "$source"/src/base/ft{base,bbox,bitmap,debug,glyph,init,mm,stroke,synth,system}.c \
    "$source"/src/{autofit/autofit,cff/cff,gzip/ftgzip,psaux/psaux,pshinter/pshinter}.c \
    "$source"/src/{psnames/psnames,raster/raster,sfnt/sfnt,smooth/smooth,truetype/truetype}.c
archive freetype
headers freetype2 "$source"/include/*
describe freetype2 24.3.18 "-lfreetype -lz" freetype2
