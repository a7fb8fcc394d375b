# A project of its own, which takes the installed package as a game would.

cmake_minimum_required(VERSION 3.20)
project(game C)

find_package(bellcote REQUIRED)

# The example game is built with -O3. This is the other extreme: -O0, MODULARIZE, and the least stack that is allowed.
add_executable(probe probe.c ../../wasm/scene.c)
target_include_directories(probe PRIVATE ../..)
target_link_libraries(probe PRIVATE bellcote::bellcote)

# It exports every public function, so each must link.
include(../../../cmake/public_functions.cmake)
bell_list_public_functions(functions _)
string(JOIN "," exports _malloc _free ${functions})
target_link_options(probe PRIVATE --no-entry -O0 -sMODULARIZE -sEXPORT_NAME=makeProbe -sALLOW_MEMORY_GROWTH -sWASM_BIGINT
                    -sTOTAL_STACK=256KB -sSTACK_OVERFLOW_CHECK=2 -sFORCE_FILESYSTEM -sEXPORTED_FUNCTIONS=${exports}
                    -sEXPORTED_RUNTIME_METHODS=FS,UTF8ToString,stringToUTF8)

# The game of the manual, whose folder is put together here.
set(root ${PROJECT_SOURCE_DIR}/../../..)
set(PROJECT_SOURCE_DIR ${PROJECT_BINARY_DIR})
file(READ ${root}/docs/guide/emscripten.md page)
string(REGEX MATCH "```c file=game.c([^`]*)" block "${page}")
file(WRITE ${PROJECT_SOURCE_DIR}/game.c "${CMAKE_MATCH_1}")
configure_file(${root}/examples/game/sounds/lull.ogg sounds/theme.ogg COPYONLY)
configure_file(${root}/examples/game/sounds/rumble.ogg sounds/hit.ogg COPYONLY)

add_executable(game game.c)
target_link_libraries(game PRIVATE bellcote::bellcote)
if(EMSCRIPTEN)
  set_target_properties(game PROPERTIES SUFFIX .html)
  target_link_options(game PRIVATE -sALLOW_MEMORY_GROWTH -sMINIFY_HTML=0 "--preload-file=${PROJECT_SOURCE_DIR}/sounds@sounds")
endif()
