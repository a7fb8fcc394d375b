# The tests of the command, and in windows/ those of what only Windows asks of it.

if(NOT TARGET test_support)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.c windows/*_test.c)
if(NOT WIN32)
  list(FILTER sources EXCLUDE REGEX "^windows/")
endif()
foreach(source ${sources})
  cmake_path(REMOVE_EXTENSION source)
  bell_add_test(${source})
endforeach()
