# shellcheck shell=bash disable=SC2154 # ../sysroot runs this, and sets the variables
# libsndfile is under the LGPL, so it stays a DLL. Ogg, Vorbis, Opus and FLAC are inside it.
use libogg
xiph=(-I"$source/include")
compile "${xiph[@]}" -- "$source"/src/{bitwise,framing}.c

use libvorbis
xiph+=(-I"$source/include")
mapfile -t files < <(printf '%s\n' "$source"/lib/*.c | grep -v 'barkmel\|psytune\|tone\|vorbisfile')
compile "${xiph[@]}" -I"$source/lib" -- "${files[@]}"

use opus
mkdir include
ln -s "$source/include" include/opus
xiph+=(-I"$PWD/include" -I"$source/include")
mapfile -t files < <(printf '%s\n' "$source"/{celt,silk,silk/float,src}/*.c | grep -v '_demo\|_compare')
compile -O1 -DOPUS_BUILD -DVAR_ARRAYS -DHAVE_LRINTF -DOPUS_EXPORT= \
    -I"$source"/{include,celt,silk,silk/float} -- "${files[@]}"

use flac
xiph+=(-I"$source/include" -DFLAC__NO_DLL)
mapfile -t files < <(printf '%s\n' "$source"/src/libFLAC/*.c | grep -v '_intrin_\|_iterators')
compile -O1 "${xiph[@]}" -I"$source/src/libFLAC/include" -DFLAC__NO_ASM -DFLAC__HAS_OGG=1 \
    -DHAVE_{FSEEKO,INTTYPES_H,LROUND,STDINT_H} -DPACKAGE_VERSION='"1.4.2"' -- "${files[@]}" \
    "$source/src/share/win_utf8_io/win_utf8_io.c"

use libsndfile
{
    printf '#define %s 1\n' COMPILER_IS_GCC CPU_IS_LITTLE_ENDIAN OS_IS_WIN32 USE_WINDOWS_API \
        WIN32_TARGET_DLL HAVE_{EXTERNAL_XIPH_LIBS,GETTIMEOFDAY,GMTIME,INTTYPES_H,IO_H,LOCALTIME} \
        HAVE_{LRINT,LRINTF,SSIZE_T,STDBOOL_H,STDINT_H,SYS_TIME_H,SYS_TYPES_H,UNISTD_H}
    printf '#define %s 0\n' CPU_CLIPS_{NEGATIVE,POSITIVE} CPU_IS_BIG_ENDIAN ENABLE_EXPERIMENTAL_CODE
    printf '#define %s\n' 'PACKAGE_NAME "libsndfile"' 'PACKAGE_VERSION "1.2.0"' 'SIZEOF_INT64_T 8' \
        'SIZEOF_LONG 4' 'SIZEOF_OFF_T 8' 'SIZEOF_WCHAR_T 2'
} >config.h
mapfile -t files < <(printf '%s\n' "$source"/src/{,ALAC/,GSM610/}*.c | grep -v 'test_\|/new\.c')
compile -O1 "${xiph[@]}" -I"$PWD" -I"$source"/{include,src} -- "${files[@]}"
compile -O1 -- "$source"/src/G72x/g72{1,3_16,3_24,3_40,x}.c
{
    echo EXPORTS
    "$tools-nm" --defined-only objects.*/*.o | awk '$2 == "T" && $3 ~ /^sf_/ { print $3 }'
} >sndfile.def
"$tools-gcc-posix" -shared -static -s -o "$out/bin/sndfile.dll" sndfile.def objects.*/*.o \
    -Wl,--out-implib,"$out/lib/libsndfile.dll.a"
headers . "$source/include/sndfile.h"
describe sndfile 1.2.0 -lsndfile
