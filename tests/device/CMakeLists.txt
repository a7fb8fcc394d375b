# Playing on a device, which here is a PulseAudio server of the test's own.

if(NOT TARGET test_support OR NOT BELL_HAS_DEVICE)
  return()
endif()

find_program(PULSEAUDIO pulseaudio)
find_program(PAREC parec)
if(NOT PULSEAUDIO OR NOT PAREC)
  bell_skip("the device test" "pulseaudio and pulseaudio-utils")
  return()
endif()

add_executable(device_test device_test.c sound_server.c)
target_link_libraries(device_test PRIVATE test_support)
add_dependencies(device_test hello)
set_target_properties(device_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_test(NAME device_test COMMAND device_test)
# It plays in real time, so it must not wait for a core.
set_tests_properties(device_test PROPERTIES RUN_SERIAL ON TIMEOUT 120)

add_executable(play_command_test play_command_test.c sound_server.c)
target_link_libraries(play_command_test PRIVATE test_support)
add_dependencies(play_command_test bellcote_command)
set_target_properties(play_command_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_test(NAME play_command_test COMMAND play_command_test)
set_tests_properties(play_command_test PROPERTIES RUN_SERIAL ON TIMEOUT 120)
