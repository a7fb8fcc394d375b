# A small game, which reads its bank from this folder unless it is given another.

if(NOT SDL2_FOUND OR NOT BELL_HAS_JSON)
  bell_skip("the example game" "libsdl2-dev and libjansson-dev")
  return()
endif()

add_executable(game main.c level.c picture.c sound.c)
target_compile_definitions(game PRIVATE GAME_BANK="${CMAKE_CURRENT_SOURCE_DIR}/game.json")
target_link_libraries(game PRIVATE bellcote PkgConfig::SDL2 m)
