# The `bellcote` command. Each subcommand is one file and a row in main.c.

if(NOT BELL_HAS_JSON)
  bell_skip("the bellcote command" libjansson-dev)
  return()
endif()

file(GLOB command_sources CONFIGURE_DEPENDS *.c)
add_executable(bellcote_command ${command_sources})
set_target_properties(bellcote_command PROPERTIES OUTPUT_NAME bellcote)
target_link_libraries(bellcote_command PRIVATE bellcote PkgConfig::BELL_JSON m)
target_link_libraries(bellcote_command PRIVATE $<$<BOOL:${BELL_HAS_SHA256}>:PkgConfig::BELL_SHA256>)
target_compile_definitions(bellcote_command PRIVATE BELL_WITH_SHA256=$<BOOL:${BELL_HAS_SHA256}>)
