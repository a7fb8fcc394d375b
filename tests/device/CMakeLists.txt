# Playing on a device, which here is a PulseAudio server of the test's own.

if(NOT TARGET test_support OR NOT TARGET bellcote_command OR NOT BELL_HAS_DEVICE)
  return()
endif()

add_test(NAME a_game_without_a_microphone_links_none COMMAND ${CMAKE_NM} $<TARGET_FILE:hello>)
set_tests_properties(a_game_without_a_microphone_links_none PROPERTIES
                     PASS_REGULAR_EXPRESSION bell_play FAIL_REGULAR_EXPRESSION "bell_microphone|speex|voice_filter")

find_program(PULSEAUDIO pulseaudio)
find_program(PAREC parec)
if(NOT PULSEAUDIO OR NOT PAREC)
  bell_skip("the device test" "pulseaudio and pulseaudio-utils")
  return()
endif()

foreach(name device_test play_command_test server_change_test)
  add_executable(${name} ${name}.c sound_server.c)
  target_link_libraries(${name} PRIVATE test_support)
  add_dependencies(${name} hello bellcote_command)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_test(NAME ${name} COMMAND ${name})
  # It plays in real time, so it must not wait for a core.
  set_tests_properties(${name} PROPERTIES RUN_SERIAL ON LABELS real-time TIMEOUT 120 ENVIRONMENT
                       LSAN_OPTIONS=print_suppressions=0:suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.txt)
endforeach()
