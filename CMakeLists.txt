cmake_minimum_required(VERSION 3.20)
project(bellcote LANGUAGES C) # A VERSION here would become that of a parent project which has none.

file(STRINGS include/bellcote/base.h version REGEX "^#define BELL_VERSION ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version}")

if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  set(top_level ON)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
else()
  set(top_level OFF)
endif()
option(BELL_BUILD_PROGRAMS "Build the command, the examples, the tests and the benchmark" ${top_level})
option(BELL_INSTALL "Give `cmake --install` and CPack something to install" ${top_level})
option(BELL_WARNINGS_AS_ERRORS "Fail on a compiler warning" OFF)
option(BELL_ASSERTS "Abort if one of the engine's own invariants breaks, as a Debug build always does" OFF)
option(BELL_VALIDATE "Also check the whole engine after each update, which is slow" OFF)
option(BELL_REQUIRE_ALL "Fail, rather than leave a part out, if something that it needs is missing" OFF)
option(BELL_BUILD_WASM "Also build the WebAssembly modules, and test them" OFF)
string(COMPARE NOTEQUAL "${CMAKE_SYSTEM_PROCESSOR}" wasm32 is_native)

include(cmake/flags.cmake)

include(cmake/platform.cmake)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
list(FILTER sources EXCLUDE REGEX "/src/(${other_platforms})/|_vector\\.c$")
if(NOT BELL_VALIDATE)
  list(FILTER sources EXCLUDE REGEX "/src/control/validate/") # The tests then build it for themselves.
endif()
add_library(bellcote STATIC ${sources})
target_include_directories(bellcote PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> PRIVATE src)

include(cmake/kernels.cmake)
include(cmake/libraries.cmake)

if(NOT is_native)
  include(cmake/wasm_modules.cmake)
  return()
endif()

find_package(Threads REQUIRED)
target_link_libraries(bellcote PRIVATE Threads::Threads m)
include(cmake/shared.cmake)

if(BELL_BUILD_PROGRAMS)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  enable_testing()
  if(NOT is_foreign)
    add_subdirectory(cli)
    add_subdirectory(examples)
    add_subdirectory(tools)
    add_subdirectory(bench benchmark) # The program is build/bench, so its folder needs another name there.
  endif()
  add_subdirectory(tests)
endif()

if(BELL_INSTALL)
  include(cmake/install.cmake)
endif()
