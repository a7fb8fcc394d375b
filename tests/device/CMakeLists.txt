# Playing on a device, which here is a PulseAudio, PipeWire or JACK server of the test's own.

if(NOT TARGET test_support OR NOT BELL_HAS_DEVICE)
  return()
elseif(WIN32)
  add_library(freezer STATIC windows/freezer.c)
  target_include_directories(freezer PRIVATE ..)
  bell_add_test(frozen_wait_test freezer)
  add_subdirectory(windows)
  return()
elseif(NOT TARGET bellcote_command)
  return()
endif()

add_test(NAME a_game_without_a_microphone_links_none COMMAND ${CMAKE_NM} $<TARGET_FILE:hello>)
set_tests_properties(a_game_without_a_microphone_links_none PROPERTIES
                     PASS_REGULAR_EXPRESSION bell_play FAIL_REGULAR_EXPRESSION "bell_microphone|speex|voice_filter")

add_library(freezer STATIC freezer.c)
bell_add_test(frozen_wait_test freezer)

if(APPLE) # There the engine plays through Core Audio, which has no private servers.
  return()
endif()
find_program(PULSEAUDIO pulseaudio)
find_program(PAREC parec)
find_program(JACKD jackd)
if(NOT PULSEAUDIO OR NOT PAREC OR NOT JACKD)
  bell_skip("the device tests" "pulseaudio, pulseaudio-utils and jackd2")
  return()
endif()

set(sound_systems pulseaudio alsa-on-pulseaudio)
find_program(WIREPLUMBER wireplumber)
find_file(WIREPLUMBER_0_4_POLICY share/wireplumber/scripts/policy-node.lua PATHS ${CMAKE_SYSTEM_PREFIX_PATH})
# Its Debian package cannot be installed beside PulseAudio, so scripts/install.sh unpacks it.
find_file(PIPEWIRE_ALSA_PLUGIN libasound_module_pcm_pipewire.so
          PATHS ${PROJECT_SOURCE_DIR}/build/tools/pipewire-alsa/usr ${CMAKE_SYSTEM_PREFIX_PATH}
          PATH_SUFFIXES lib/${CMAKE_LIBRARY_ARCHITECTURE}/alsa-lib lib64/alsa-lib lib/alsa-lib)
if(NOT WIREPLUMBER OR NOT PIPEWIRE_ALSA_PLUGIN)
  bell_skip("the tests on PipeWire" "wireplumber and the plug-in of pipewire-alsa, which `scripts/install.sh tests` gets")
elseif(NOT WIREPLUMBER_0_4_POLICY)
  message(WARNING "Leaving out the tests on PipeWire, whose settings are for WirePlumber 0.4.")
else()
  list(APPEND sound_systems pipewire alsa-on-pipewire)
endif()

add_library(sound_server STATIC sound_server.c relay.c)
target_link_libraries(sound_server PUBLIC test_support)
target_compile_definitions(sound_server PRIVATE PIPEWIRE_SETTINGS="${CMAKE_CURRENT_SOURCE_DIR}/pipewire"
                                                PIPEWIRE_ALSA_PLUGIN="${PIPEWIRE_ALSA_PLUGIN}")

set(leak_options LSAN_OPTIONS=print_suppressions=0:suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.txt)

# The other arguments are the sound systems to run it on.
function(bell_add_device_test name)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} PRIVATE sound_server freezer)
  add_dependencies(${name} hello bellcote_command)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/each_system.sh $<TARGET_FILE:${name}> ${ARGN})
  # It plays in real time, so it must not wait for a core.
  set_tests_properties(${name} PROPERTIES RUN_SERIAL ON LABELS real-time TIMEOUT 120 ENVIRONMENT ${leak_options})
endfunction()

foreach(name device_test frozen_game_test server_change_test)
  bell_add_device_test(${name} ${sound_systems})
endforeach()
foreach(name play_command_test server_fault_test speakers_test)
  bell_add_device_test(${name} pulseaudio)
endforeach()

add_library(mock_card SHARED mock_card.c)
target_link_libraries(mock_card PRIVATE asound)
bell_add_test(card_test sound_server mock_card)
target_compile_definitions(card_test PRIVATE MOCK_CARD_FILE="$<TARGET_FILE:mock_card>")
set_tests_properties(card_test PROPERTIES ENVIRONMENT ${leak_options})
