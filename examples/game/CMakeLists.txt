# A small game, which reads its bank from this folder unless it is given another.

# SDL's test library comes with SDL, and has a font.
find_library(SDL2_TEST_LIBRARY SDL2_test HINTS ${BELL_MODULE_SDL2_LIBDIR} ${BELL_SOURCE_PREFIX}/lib NO_CMAKE_FIND_ROOT_PATH)
if(NOT BELL_SDL2_FOUND OR NOT SDL2_TEST_LIBRARY OR NOT BELL_HAS_JSON)
  bell_skip("the example game" "libsdl2-dev and libjansson-dev")
  return()
endif()

# All but the window and the keys, so that a test can play it.
add_library(game_parts STATIC level.c menu.c picture.c sound.c)
target_include_directories(game_parts PUBLIC .)
target_link_libraries(game_parts PUBLIC bellcote ${SDL2_TEST_LIBRARY} bell_library::SDL2 m)

add_executable(game main.c)
target_link_libraries(game PRIVATE game_parts)

set(folder ${CMAKE_CURRENT_SOURCE_DIR})
if(NOT EMSCRIPTEN)
  target_compile_definitions(game_parts PUBLIC GAME_BANK="${folder}/game.json")
  return()
endif()

# For a browser, its files go into game.data. None of these options is for Bellcote. Debian's Emscripten fails if
# it minifies a page.
target_compile_definitions(game_parts PUBLIC GAME_BANK="/game.json")
file(GLOB sounds CONFIGURE_DEPENDS sounds/*.ogg)
set_target_properties(game PROPERTIES SUFFIX .html LINK_DEPENDS "${folder}/page.html;${folder}/game.json;${sounds}")
target_link_options(game PRIVATE -sALLOW_MEMORY_GROWTH -sMINIFY_HTML=0 "SHELL:--shell-file '${folder}/page.html'"
                    "SHELL:--preload-file '${folder}/game.json@/game.json'"
                    "SHELL:--preload-file '${folder}/sounds@/sounds'")
