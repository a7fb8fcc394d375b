# The library for a game that Emscripten builds. It carries the AudioWorklet's module and script as arrays, and brings
# its JavaScript to the game's link, so a game has no flag to add and no file to copy.

# src/host/emscripten/ stands in for these.
get_target_property(sources bellcote SOURCES)
list(FILTER sources EXCLUDE REGEX "/src/host/native/(workers|read_turns|file_relay|device/(supervisor|list|converter|rate_changer))\\.c$")
set_target_properties(bellcote PROPERTIES SOURCES "${sources}")

add_subdirectory(cmake/worklet)

# Adds `name`, an array of a file's bytes, and `name`_bytes, their number.
function(bell_embed name file)
  set(script ${PROJECT_SOURCE_DIR}/cmake/worklet/embed.cmake)
  add_custom_command(OUTPUT ${name}.c COMMAND ${CMAKE_COMMAND} -DNAME=${name} -DFILE=${file} -P ${script}
                     DEPENDS ${file} ${script} VERBATIM)
  target_sources(bellcote PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}.c)
endfunction()

bell_embed(bell_worklet_module $<TARGET_FILE:bellcote_worklet>)
bell_embed(bell_worklet_script ${PROJECT_SOURCE_DIR}/src/host/emscripten/worklet/worklet.js)

set(js_library ${PROJECT_SOURCE_DIR}/src/host/emscripten/browser.js)
target_link_options(bellcote INTERFACE "$<BUILD_INTERFACE:--js-library=${js_library}>")
set_property(TARGET bellcote APPEND PROPERTY INTERFACE_LINK_DEPENDS "$<BUILD_INTERFACE:${js_library}>")

include(cmake/emscripten_stack.cmake)
cmake_language(DEFER DIRECTORY ${CMAKE_SOURCE_DIR} CALL bell_choose_stack bellcote)

add_library(bellcote::bellcote ALIAS bellcote)
