# The manual's samples, links and names. docs/writing.md says what is checked, and how to mark a sample.

# The pages show every feature, so a build that leaves one out cannot try them.
if(NOT TARGET bellcote_command OR NOT BELL_HAS_JSON OR NOT BELL_HAS_SOFA OR NOT BELL_KEMAR_SOFA
   OR NOT TARGET bell_library::PNG OR CMAKE_CROSSCOMPILING OR NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
  return()
endif()

find_program(NODE node)
if(NOT NODE)
  bell_skip("the manual's test" nodejs)
  return()
endif()

# The test compiles the samples itself, so that a stale page fails no build. They link this and the shared library.
add_library(manual_offline OBJECT offline.c)
target_link_libraries(manual_offline PRIVATE bellcote_shared)
add_dependencies(manual_offline bellcote_shared)

add_test(NAME manual_test
         COMMAND ${NODE} ${CMAKE_CURRENT_SOURCE_DIR}/manual_test.js $<TARGET_FILE:bellcote_command>
                 $<TARGET_FILE:bellcote_shared> $<TARGET_OBJECTS:manual_offline> ${CMAKE_C_COMPILER} "${CMAKE_C_FLAGS}")
set_tests_properties(manual_test PROPERTIES ENVIRONMENT KEMAR_SOFA=${BELL_KEMAR_SOFA})

find_program(CLANG clang)
if(NOT CLANG)
  bell_skip("the reference's test" clang)
  return()
endif()
add_test(NAME manual_reference_test COMMAND ${NODE} ${CMAKE_CURRENT_SOURCE_DIR}/reference_test.js)
