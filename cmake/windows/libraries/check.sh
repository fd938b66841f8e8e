# shellcheck shell=bash disable=SC2154 # ../sysroot runs this, and sets the variables
use check
sed -e 's/@CHECK_MAJOR_VERSION@/0/; s/@CHECK_MINOR_VERSION@/15/; s/@CHECK_MICRO_VERSION@/2/' \
    -e 's/@HAVE_FORK@\|@ENABLE_SUBUNIT@/0/; s/<check_stdint.h>/<stdint.h>/' \
    -e 's/FORMAT *(printf/FORMAT(gnu_printf/' \
    "$source/src/check.h.in" >"$out/include/check.h"
printf '#define HAVE_%s 1\n' DECL_ALARM DECL_LOCALTIME_R DECL_STRDUP GETPID GETTIMEOFDAY \
    MALLOC PTHREAD REALLOC SNPRINTF STDARG_H STDINT_H SYS_TIME_H UNISTD_H VSNPRINTF >config.h
# The sources would find the check.h for Linux beside them.
cp "$source"/src/check?*.[ch] "$source/src/check.c" "$out/include/check.h" .
echo "#include <stdint.h>" >check_stdint.h
compile -O1 -Dtimer_t=int -DHAVE_CONFIG_H -D_POSIX_C_SOURCE=200809L -I"$PWD" -I"$source/src" -- check*.c \
    "$source"/lib/{getline,strsignal}.c
archive check
describe check 0.15.2 -lcheck
