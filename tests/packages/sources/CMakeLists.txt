# Looks for libogg as Bellcote looks for any library, and links a program to it. See scripts/check_sources.sh.

cmake_minimum_required(VERSION 3.20)
project(sources C)
include(../../../cmake/find.cmake)

bell_find_library(OGG)
if(NOT BELL_OGG_FOUND)
  message(NOTICE "Wanted: ${BELL_OGG_WANTED}")
  return()
endif()
get_target_property(items bell_library::OGG INTERFACE_LINK_LIBRARIES)
message(NOTICE "Found: ${items}")

file(CONFIGURE OUTPUT main.c CONTENT "#include <ogg/ogg.h>
int main(void) { ogg_sync_state state; return ogg_sync_init(&state); }
")
add_executable(main ${PROJECT_BINARY_DIR}/main.c)
target_link_libraries(main PRIVATE bell_library::OGG)
