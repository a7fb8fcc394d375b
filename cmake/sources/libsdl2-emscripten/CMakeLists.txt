# SDL's own project makes 250 checks, which take minutes with Emscripten. Its source has the answers in a header.

cmake_minimum_required(VERSION 3.20)
project(libsdl2 C)

set(folders . atomic audio audio/disk audio/dummy audio/emscripten cpuinfo events file filesystem/emscripten haptic
            haptic/dummy joystick joystick/emscripten loadso/dlopen locale locale/emscripten misc misc/emscripten power
            power/emscripten render render/opengles2 render/software sensor sensor/dummy stdlib thread thread/generic
            timer timer/unix video video/dummy video/emscripten video/yuv2rgb)
list(TRANSFORM folders REPLACE ".+" "${SOURCE}/src/\\0/*.c")
file(GLOB sources ${folders})
add_library(SDL2 STATIC ${sources})
add_library(SDL2_test STATIC ${SOURCE}/src/test/SDL_test_font.c)
target_include_directories(SDL2 PUBLIC ${SOURCE}/include)
include(CheckSymbolExists)
check_symbol_exists(EM_JS_DEPS emscripten.h has_deps)
if(NOT has_deps) # A version so old has those functions in every game.
  target_compile_options(SDL2 PRIVATE "-DEM_JS_DEPS(...)=")
endif()
target_link_libraries(SDL2_test PRIVATE SDL2)
install(TARGETS SDL2 SDL2_test)
install(DIRECTORY ${SOURCE}/include/ DESTINATION include/SDL2 FILES_MATCHING PATTERN *.h)
