# shellcheck shell=bash disable=SC2154 # ../sysroot runs this, and sets the variables
# OpenAL Soft is under the LGPL, so it stays a DLL. Only its mixing needs to be fast.
use openal-soft
printf '#include <%s>\n' algorithm array atomic bitset chrono cmath complex deque functional memory \
    mutex numeric optional string thread unordered_map variant vector >common.h
cat >tune.cmake <<END
function(tune)
    target_precompile_headers(OpenAL PRIVATE "\$<\$<COMPILE_LANGUAGE:CXX>:$PWD/common.h>")
    file(GLOB hot core/mixer/*.cpp core/filters/*.cpp alc/alu.cpp core/voice.cpp core/mastering.cpp)
    set_source_files_properties(\${hot} PROPERTIES COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON)
endfunction()
cmake_language(DEFER CALL tune)
END
cmake -S "$source" -B . -G Ninja --toolchain "$here/toolchain.cmake" --log-level=ERROR \
    -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS_RELEASE="-O1 -DNDEBUG -w" \
    -DCMAKE_SHARED_LINKER_FLAGS="-static -s" -DCMAKE_PROJECT_OpenAL_INCLUDE="$PWD/tune.cmake" \
    -DALSOFT_{UTILS,EXAMPLES,EAX,EMBED_HRTF_DATA,UPDATE_BUILD_VERSION,BUILD_IMPORT_LIB}=OFF \
    -DALSOFT_BACKEND_{PIPEWIRE,PULSEAUDIO,WINMM,DSOUND,JACK,OBOE,OPENSL,PORTAUDIO}=OFF \
    -DALSOFT_REQUIRE_WASAPI=ON >/dev/null
ninja --quiet -j"$(nproc)" OpenAL
cp OpenAL32.dll "$out/bin"
cp libOpenAL32.dll.a "$out/lib"
headers . "$source/include/AL"
describe openal 1.24.2 -lOpenAL32
