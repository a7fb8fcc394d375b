# bellcote.dll on WASAPI: on mock endpoints, and on Wine's own with a PulseAudio server of the test's own.
# The programs lie beside the DLL, which is where Windows looks.

add_library(windows_game OBJECT game.c sound_server.c)
set_target_properties(windows_game PROPERTIES USES_SHARED_LIBRARY ON)
target_link_libraries(windows_game PUBLIC test_support)

# `runner` is what runs the emulator, if anything. The other arguments are more sources.
function(bell_add_wasapi_test name runner)
  add_executable(${name} ${name}.c ${ARGN})
  set_target_properties(${name} PROPERTIES USES_SHARED_LIBRARY ON RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  target_link_libraries(${name} PRIVATE windows_game ole32 uuid)
  add_test(NAME ${name} COMMAND ${runner} ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:${name}>)
  # It plays in real time, so it must not wait for a core.
  set_tests_properties(${name} PROPERTIES RUN_SERIAL ON LABELS real-time TIMEOUT 290)
endfunction()

bell_add_wasapi_test(endpoints_test "" mock_wasapi.c mock_client.c)

find_program(PULSEAUDIO pulseaudio)
find_program(PAREC parec)
if(NOT CMAKE_CROSSCOMPILING_EMULATOR)
  return()
elseif(NOT PULSEAUDIO OR NOT PAREC)
  bell_skip("the tests on Wine's WASAPI" "pulseaudio and pulseaudio-utils")
  return()
endif()

set(with_server ${CMAKE_CURRENT_SOURCE_DIR}/with_sound_server.sh)
foreach(name wasapi_test no_server_test unloading_test)
  bell_add_wasapi_test(${name} ${with_server})
endforeach()

add_library(plug_in SHARED plug_in.c)
target_link_libraries(plug_in PRIVATE bellcote_shared)
add_executable(careless_game careless_game.c)
set_target_properties(plug_in careless_game PROPERTIES PREFIX "" RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(unloading_test plug_in careless_game)

if(TARGET bellcote_command)
  bell_add_wasapi_test(device_commands_test ${with_server})
  set_target_properties(device_commands_test PROPERTIES USES_SHARED_LIBRARY OFF) # Only to make its sound file.
  add_dependencies(device_commands_test bellcote_command hello)
endif()
