# Each *_test.c is one cmocka program. A folder with needs of its own has a CMakeLists.txt, which adds its tests.
#
# A program that is of no use without some optional libraries names them in a line such as "// Needs: JSON HTTP", and
# a build that lacks one leaves it out. A single test says so with skip_without, from support/test.h.

if(PkgConfig_FOUND)
  pkg_check_modules(CMOCKA QUIET IMPORTED_TARGET cmocka)
  pkg_check_modules(EBUR128 QUIET IMPORTED_TARGET libebur128)
endif()

# Adds PATH.c, from the calling folder, as a test if its needs are met. The other arguments are libraries to link.
function(bell_add_test path)
  cmake_path(GET path FILENAME name)
  cmake_path(GET path PARENT_PATH folder)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path}.c)
  file(STRINGS ${path}.c line REGEX "^// Needs: ")
  string(REGEX REPLACE "^// Needs: " "" needs "${line}")
  separate_arguments(needs)
  foreach(need ${needs})
    if(NOT need IN_LIST optional_libraries)
      message(FATAL_ERROR "${name}.c needs ${need}, which is not one of ${optional_libraries}.")
    elseif(NOT BELL_HAS_${need})
      message(STATUS "Leaving out ${name}, which needs BELL_WITH_${need}.")
      return()
    endif()
  endforeach()
  add_executable(${name} ${path}.c)
  target_link_libraries(${name} PRIVATE test_support ${ARGN})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${folder})
  add_test(NAME ${name} COMMAND ${name})
endfunction()

if(is_foreign)
  include(platform/foreign/tests.cmake)
  return()
endif()

if(CMOCKA_FOUND AND EBUR128_FOUND)
  file(GLOB_RECURSE support_sources CONFIGURE_DEPENDS support/*.c)
  if(NOT BELL_VALIDATE)
    file(GLOB validator_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/control/validate/*.c)
  endif()
  add_library(test_support STATIC ${support_sources} ${validator_sources})
  target_include_directories(test_support PUBLIC . ${PROJECT_SOURCE_DIR}/src)
  target_compile_definitions(test_support PUBLIC TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data"
                                                 TEST_PROGRAMS="${PROJECT_BINARY_DIR}")
  foreach(library ${optional_libraries})
    target_compile_definitions(test_support PUBLIC BELL_WITH_${library}=$<BOOL:${BELL_HAS_${library}}>)
  endforeach()
  target_link_libraries(test_support PUBLIC bellcote PkgConfig::CMOCKA PkgConfig::EBUR128 Threads::Threads m
                                            $<$<BOOL:${BELL_HAS_JSON}>:PkgConfig::BELL_JSON>)

  file(GLOB test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.c)
  foreach(source ${test_sources})
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(REMOVE_EXTENSION source)
    if(NOT EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
      bell_add_test(${source})
    endif()
  endforeach()
else()
  bell_skip("the tests" "libcmocka-dev and libebur128-dev")
endif()

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(file ${folders})
  get_filename_component(folder ${file} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
