# The kernel harness. Each NAME_cases.c defines one family's `NAME_cases`; see harness.h.

if(NOT TARGET test_support)
  return()
endif()

file(GLOB case_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_cases.c)
list(TRANSFORM case_sources REPLACE "(.*)\\.c" "FAMILY(\\1)\n" OUTPUT_VARIABLE families)
string(JOIN "" families ${families})
file(CONFIGURE OUTPUT families.inc CONTENT "${families}")

add_executable(kernel_harness harness.c ${case_sources})
target_include_directories(kernel_harness PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(kernel_harness PRIVATE test_support)
add_test(NAME kernel_harness COMMAND kernel_harness)
