# The `bellcote` command. Each subcommand is one file in commands/ and a row in main.c.

# It uses the engine's own src/host/os/ and src/base/sha256.h, and otherwise only the public headers. The tools share
# os/, and the conformance program io/ too.
file(GLOB posix_sources CONFIGURE_DEPENDS os/posix/*.c)
file(GLOB windows_sources CONFIGURE_DEPENDS os/windows/*.c)
add_library(command_os STATIC "$<IF:$<BOOL:${WIN32}>,${windows_sources},${posix_sources}>")
target_include_directories(command_os PUBLIC . PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(command_os PUBLIC bellcote PRIVATE $<$<BOOL:${WIN32}>:bcrypt>)

if(NOT BELL_HAS_JSON)
  bell_skip("the bellcote command" libjansson-dev)
  return()
endif()

file(GLOB io_sources CONFIGURE_DEPENDS io/*.c)
add_library(command_io STATIC ${io_sources})
target_include_directories(command_io PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(command_io PUBLIC command_os bell_library::JSON)

file(GLOB_RECURSE command_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c)
list(FILTER command_sources EXCLUDE REGEX "^(io|os)/")
add_executable(bellcote_command ${command_sources})
target_include_directories(bellcote_command PRIVATE ${PROJECT_SOURCE_DIR}/src)
set_target_properties(bellcote_command PROPERTIES OUTPUT_NAME bellcote)
target_link_libraries(bellcote_command PRIVATE command_io m)
target_link_options(bellcote_command PRIVATE $<$<BOOL:${MINGW}>:LINKER:--stack,8388608>) # As on Linux.

# The cook encodes with the libraries that the engine decodes with, and libogg.
if(BELL_HAS_OPUS)
  bell_find_library(OGG)
  if(NOT BELL_OGG_FOUND)
    bell_skip("the Opus encoder" "${BELL_OGG_WANTED}")
  endif()
endif()
set(has_opus_encoder $<AND:$<BOOL:${BELL_HAS_OPUS}>,$<BOOL:${BELL_OGG_FOUND}>>)
target_link_libraries(bellcote_command PRIVATE $<$<BOOL:${BELL_HAS_FLAC}>:bell_library::FLAC>
                                               "$<${has_opus_encoder}:bell_library::OPUS;bell_library::OGG>")
target_compile_definitions(bellcote_command PRIVATE BELL_WITH_FLAC=$<BOOL:${BELL_HAS_FLAC}>
                                                    BELL_WITH_OPUS_ENCODER=${has_opus_encoder})

option(BELL_WITH_PNG "Let the command draw pictures of a render" ON)
if(BELL_WITH_PNG)
  bell_find_library(PNG)
endif()
if(BELL_WITH_PNG AND BELL_PNG_FOUND)
  target_link_libraries(bellcote_command PRIVATE bell_library::PNG)
  target_compile_definitions(bellcote_command PRIVATE BELL_WITH_PNG=1)
else()
  target_compile_definitions(bellcote_command PRIVATE BELL_WITH_PNG=0)
  if(BELL_WITH_PNG)
    bell_skip("pictures" "${BELL_PNG_WANTED}")
  endif()
endif()
