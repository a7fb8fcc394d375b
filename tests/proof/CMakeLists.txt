# Proofs about the whole engine, over one busy game. docs/testing.md describes them.

if(NOT TARGET test_support)
  return()
endif()
if(NOT (BELL_HAS_VORBIS AND BELL_HAS_OPUS AND BELL_HAS_FLAC AND BELL_HAS_MP3 AND BELL_HAS_SPEEX AND BELL_HAS_JSON))
  bell_skip("the proofs" "every codec's library, libjansson-dev and libspeexdsp-dev")
  return()
endif()

add_library(busy_game STATIC audio_thread.c busy_capture.c busy_game.c busy_kits.c busy_mixing.c busy_sounds.c)
target_link_libraries(busy_game PUBLIC test_support)

function(add_proof name)
  add_executable(${name} ${name}.c ${ARGN})
  target_link_libraries(${name} PRIVATE busy_game)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600)
endfunction()

add_proof(failure_test)
add_proof(soak_test)
add_proof(threads_test)

# A sanitizer has a malloc and system calls of its own, and maps more memory than any cap allows.
if(CMAKE_SYSTEM_NAME MATCHES "Linux|Windows" AND NOT CMAKE_C_FLAGS MATCHES -fsanitize)
  add_proof(limits_test)
  add_proof(growth_test)
  target_link_options(growth_test PRIVATE
                      LINKER:--wrap=strlen,--wrap=strcmp,--wrap=memmove,--wrap=bell_table_get,--wrap=bell_value_get_field)
  if(WIN32)
    add_proof(real_time_test windows/watch.c)
  else()
    add_proof(real_time_test linux/watch.c)
    set_source_files_properties(linux/watch.c PROPERTIES COMPILE_OPTIONS "-D_DEFAULT_SOURCE;-fvisibility=default")
    file(STRINGS linux/watch.c wraps REGEX "^WRAP")
    list(TRANSFORM wraps REPLACE "WRAP.([a-z_]+),.*" "LINKER:--wrap=\\1")
    target_link_options(real_time_test PRIVATE ${wraps})
  endif()
endif()
