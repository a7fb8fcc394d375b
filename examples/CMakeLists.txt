# Each file is a program of the same name. Those that include SDL are linked with it.

bell_find_library(SDL2)

file(GLOB example_sources CONFIGURE_DEPENDS *.c)
foreach(source ${example_sources})
  get_filename_component(name ${source} NAME_WE)
  file(STRINGS ${source} sdl_includes REGEX "^#include <SDL")
  if(sdl_includes AND NOT BELL_SDL2_FOUND)
    bell_skip("the example ${name}" libsdl2-dev)
    continue()
  endif()
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE bellcote m)
  if(sdl_includes)
    target_link_libraries(${name} PRIVATE bell_library::SDL2)
  endif()
endforeach()

add_subdirectory(game)
