# Playing on a device, which here is a PulseAudio or JACK server of the test's own.

if(NOT TARGET test_support OR NOT TARGET bellcote_command OR NOT BELL_HAS_DEVICE)
  return()
endif()

add_test(NAME a_game_without_a_microphone_links_none COMMAND ${CMAKE_NM} $<TARGET_FILE:hello>)
set_tests_properties(a_game_without_a_microphone_links_none PROPERTIES
                     PASS_REGULAR_EXPRESSION bell_play FAIL_REGULAR_EXPRESSION "bell_microphone|speex|voice_filter")

find_program(PULSEAUDIO pulseaudio)
find_program(PAREC parec)
find_program(JACKD jackd)
if(NOT PULSEAUDIO OR NOT PAREC OR NOT JACKD)
  bell_skip("the device tests" "pulseaudio, pulseaudio-utils and jackd2")
  return()
endif()

add_library(sound_server STATIC sound_server.c relay.c)
target_link_libraries(sound_server PUBLIC test_support)

foreach(name device_test play_command_test server_change_test server_fault_test speakers_test)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} PRIVATE sound_server)
  add_dependencies(${name} hello bellcote_command)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_test(NAME ${name} COMMAND ${name})
  # It plays in real time, so it must not wait for a core.
  set_tests_properties(${name} PROPERTIES RUN_SERIAL ON LABELS real-time TIMEOUT 120 ENVIRONMENT
                       LSAN_OPTIONS=print_suppressions=0:suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.txt)
endforeach()
