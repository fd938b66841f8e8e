# The CMakeLists.txt of a project outside the engine's tree, which `tandem new --plugin` began.
cmake_minimum_required(VERSION 3.25)
project(Outside LANGUAGES C)

if(ENGINE_URL)
    include(FetchContent)
    FetchContent_Declare(Tandem GIT_REPOSITORY ${ENGINE_URL} GIT_TAG ${ENGINE_COMMIT})
    FetchContent_MakeAvailable(Tandem)
else()
    find_package(Tandem 0.1 REQUIRED)
endif()

tandem_add_plugin(spin spin.c)
tandem_add_game(outside main.c spin.c)
