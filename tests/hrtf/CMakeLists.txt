# Binaural rendering and the fitting of heads. The tests against measurements need libmysofa and its KEMAR set.

if(NOT TARGET test_support)
  return()
endif()

add_library(hrtf_listening STATIC listening.c)
target_link_libraries(hrtf_listening PUBLIC test_support)

function(add_hrtf_test name)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} PRIVATE hrtf_listening ${ARGN})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_test(NAME ${name} COMMAND ${name})
endfunction()

add_hrtf_test(binaural_test)
add_hrtf_test(hrtf_fit_test)

if(BELL_KEMAR_SOFA AND BELL_HAS_SOFA)
  bell_find_library(MYSOFA)
endif()
if(BELL_MYSOFA_FOUND)
  add_compile_definitions(KEMAR_SOFA="${BELL_KEMAR_SOFA}")
  add_hrtf_test(kemar_test bell_library::MYSOFA)
  add_hrtf_test(head_change_test)
  add_hrtf_test(sofa_test bell_library::MYSOFA)
  add_test(NAME hrtf_table_is_what_the_tool_makes
           COMMAND sh -c "\"$@\" | cmp - \"$0\"" ${PROJECT_SOURCE_DIR}/src/dsp/space/hrtf_kemar.c
                   ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:make_hrtf_table> ${BELL_KEMAR_SOFA})
else()
  bell_skip("the tests against KEMAR" "libmysofa-dev and its data")
endif()
