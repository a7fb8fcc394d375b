# The tests of what differs between systems. They also run on ARM: see arm/.

if(NOT TARGET test_support)
  return()
endif()

add_library(platform_sounds STATIC sounds.c)
target_link_libraries(platform_sounds PUBLIC test_support)
bell_add_test(platform_test platform_sounds)
bell_add_shared_test(platform_test platform_sounds)
bell_add_test(system_threads_test platform_sounds)

if(WIN32 AND BELL_HAS_VORBIS AND BELL_HAS_OPUS AND BELL_HAS_FLAC AND BELL_HAS_MP3 AND BELL_HAS_HTTP)
  bell_add_test(windows/dll_test)
  add_dependencies(dll_test bellcote_shared)
endif()
