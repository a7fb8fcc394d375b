# libmpg123 is LGPL, so it stays a file of its own, which a player can replace. What a program links is loader.c. A
# target with no shared libraries links the library itself, under the same name.

cmake_minimum_required(VERSION 3.20)
project(mpg123_loader C)

get_property(BUILD_SHARED_LIBS GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
if(EMSCRIPTEN)
  set(BUILD_SHARED_LIBS OFF)
endif()
set(BUILD_LIBOUT123 OFF CACHE BOOL "")
set(NO_MESSAGES ON CACHE BOOL "")
if(CMAKE_SYSTEM_PROCESSOR STREQUAL wasm32) # The npm package's download has only what the engine uses.
  foreach(part 16BIT 32BIT DOWNSAMPLE EQUALIZER ICY MOREINFO NTOM STRING)
    set(NO_${part} ON CACHE BOOL "")
  endforeach()
  add_compile_definitions(RUNTIME_TABLES)
endif()
if(WIN32)
  # With the compiler's runtime, and with the functions for a 64-bit off_t, which it does not mark for export.
  add_link_options(-static LINKER:--export-all-symbols)
endif()
# It has functions for each size of off_t, and must see the default one to name them.
string(REPLACE -D_FILE_OFFSET_BITS=64 "" CMAKE_C_FLAGS "${CMAKE_C_FLAGS}")
add_subdirectory(${SOURCE}/ports/cmake library EXCLUDE_FROM_ALL)

install(FILES ${SOURCE}/src/include/fmt123.h ${SOURCE}/src/include/mpg123.h TYPE INCLUDE)
if(NOT BUILD_SHARED_LIBS)
  set_target_properties(libmpg123 PROPERTIES EXCLUDE_FROM_ALL OFF)
  install(FILES $<TARGET_FILE:libmpg123> TYPE LIB RENAME libbellcote_mpg123.a)
  return()
endif()

# The names that the library's own builds have, so that any of those can stand in.
if(WIN32)
  set(file_name libmpg123-0.dll)
  set_target_properties(libmpg123 PROPERTIES OUTPUT_NAME mpg123-0)
elseif(APPLE)
  set(file_name libmpg123.0.dylib)
else()
  set(file_name libmpg123.so.0)
endif()
set_target_properties(libmpg123 PROPERTIES SOVERSION 0)
install(PROGRAMS $<TARGET_FILE:libmpg123> DESTINATION runtime RENAME ${file_name})

add_library(bellcote_mpg123 STATIC loader.c)
add_dependencies(bellcote_mpg123 libmpg123)
target_include_directories(bellcote_mpg123 PRIVATE ${SOURCE}/src/include)
target_compile_definitions(bellcote_mpg123 PRIVATE _FILE_OFFSET_BITS=64 LIBRARY_FILE="${file_name}")
set_target_properties(bellcote_mpg123 PROPERTIES C_VISIBILITY_PRESET hidden)
install(TARGETS bellcote_mpg123)
