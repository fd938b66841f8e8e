# shellcheck shell=bash disable=SC2154 # ../sysroot runs this, and sets the variables
# A script must give the same results as on Linux. Left alone, Lua for Windows keeps to C89, which
# changes logarithms and hexadecimal numbers; packs "l" in 4 bytes; and drops the sign of a NaN.
use lua5.4
cp "$source"/src/*.[ch] .
rm lua.c luac.c
sed -i '/^#define LUA_USE_WINDOWS/d' luaconf.h
sed -i 's/sizeof(long)/8/' lstrlib.c
cat >print.h <<'END'
#include <math.h>
#include <stdio.h>
#include <string.h>
static inline int print_double(char *text, size_t size, const char *format, double number) {
    int length = snprintf(text, size, format, isnan(number) ? copysign(INFINITY, number) : number);
    char *word = isnan(number) ? strpbrk(text, "iI") : NULL;
    if (word)
        memcpy(word, *word == 'i' ? "nan" : "NAN", 3);
    return length;
}
#define snprintf(text, size, format, value) \
    _Generic((value), double: print_double, default: (snprintf))(text, size, format, value)
END
# The first is Debian's setting. The second keeps an error from unwinding the stack frame by frame.
compile -DLUA_COMPAT_5_3 -D__USE_MINGW_SETJMP_NON_SEH -include "$PWD/print.h" -- ./*.c
archive lua5.4
headers lua5.4 {lua,luaconf,lualib,lauxlib}.h
describe lua5.4 5.4.4 -llua5.4 lua5.4
