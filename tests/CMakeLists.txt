# Each *_test.c is one cmocka program. A folder with needs of its own has a CMakeLists.txt, which adds its tests.
#
# A program that is of no use without some optional libraries names them in a line such as "// Needs: JSON HTTP", and
# a build that lacks one leaves it out. A single test says so with skip_without, from support/test.h.

# The whole suite runs on Windows too. There it is compiled lightly and linked without symbols, which is quicker.
if(WIN32)
  set(other_system posix)
  add_compile_options($<$<CONFIG:Release>:-O1>)
  add_link_options($<$<CONFIG:Release>:-s>)
  add_link_options(LINKER:--stack,1048576) # What Visual Studio gives a game's threads, and so ours.
else()
  set(other_system windows)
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

# Runs a test again as NAME_shared, on the shared library. It may then call only the public API.
function(bell_add_shared_test name)
  if(TARGET ${name})
    add_executable(${name}_shared $<TARGET_OBJECTS:${name}>)
    add_dependencies(${name}_shared ${name})
    set_target_properties(${name}_shared PROPERTIES USES_SHARED_LIBRARY ON LINKER_LANGUAGE C
                                                    RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    target_link_libraries(${name}_shared PRIVATE test_support ${ARGN})
    add_test(NAME ${name}_shared COMMAND ${name}_shared)
  endif()
endfunction()

# Gives test_support, from these files of support/.
function(bell_add_support)
  add_library(test_support STATIC ${ARGN})
  target_include_directories(test_support PUBLIC . ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
  target_compile_definitions(test_support PUBLIC TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data"
                                                 TEST_PROGRAMS="${PROJECT_BINARY_DIR}")
  foreach(library ${optional_libraries})
    target_compile_definitions(test_support PUBLIC BELL_WITH_${library}=$<BOOL:${BELL_HAS_${library}}>)
  endforeach()
  # MinGW keeps nanosleep and clock_gettime with its POSIX threads.
  target_link_libraries(test_support PUBLIC
                        $<IF:$<BOOL:$<TARGET_PROPERTY:USES_SHARED_LIBRARY>>,bellcote_shared,bellcote>
                        Threads::Threads m "$<$<BOOL:${WIN32}>:pthread;ws2_32;bcrypt>")
endfunction()

if(CMAKE_CROSSCOMPILING AND NOT WIN32)
  include(platform/arm/tests.cmake)
  return()
endif()

bell_find_library(CMOCKA)
bell_find_library(EBUR128)
if(BELL_CMOCKA_FOUND AND BELL_EBUR128_FOUND)
  file(GLOB_RECURSE support_sources CONFIGURE_DEPENDS support/*.c)
  list(FILTER support_sources EXCLUDE REGEX /support/${other_system}/)
  if(NOT BELL_VALIDATE)
    file(GLOB validator_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/control/validate/*.c)
  endif()
  bell_add_support(${support_sources} ${validator_sources})
  target_link_libraries(test_support PUBLIC bell_library::CMOCKA bell_library::EBUR128
                                            $<$<BOOL:${BELL_HAS_JSON}>:bell_library::JSON>)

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
