# The shared library, linked from the static one's objects, and the choice of which is bellcote::bellcote.

# Only a break of the API changes it, so it does not follow the version. See docs/reference/building.md.
set(soname_number 0)

if(NOT DEFINED BELL_SHARED)
  set(BELL_SHARED ${BUILD_SHARED_LIBS})
endif()

get_target_property(kernel_objects bellcote SOURCES)
list(FILTER kernel_objects INCLUDE REGEX TARGET_OBJECTS)
add_library(bellcote_shared SHARED $<TARGET_OBJECTS:bellcote> ${kernel_objects} ${export_list})
add_dependencies(bellcote_shared bellcote)
target_include_directories(bellcote_shared INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(bellcote_shared PRIVATE ${linked_items} Threads::Threads m)
set_target_properties(bellcote_shared PROPERTIES OUTPUT_NAME bellcote LINKER_LANGUAGE C
                                                 VERSION ${version} SOVERSION ${soname_number})
if(WIN32)
  include(${CMAKE_CURRENT_LIST_DIR}/dll.cmake)
elseif(APPLE)
  # Hidden visibility does not cover the symbols of a dependency that is an archive. zig's linker takes no such list.
  if(NOT CMAKE_C_COMPILER MATCHES "zig[^/]*$")
    bell_write_export_list(exports.txt "" _)
    target_link_options(bellcote_shared PRIVATE LINKER:-exported_symbols_list,${CMAKE_CURRENT_BINARY_DIR}/exports.txt)
  endif()
  target_link_options(bellcote_shared PRIVATE LINKER:-dead_strip)
elseif(CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
  # Hidden visibility does not cover the linker's own symbols, nor those of a dependency that is an archive.
  file(CONFIGURE OUTPUT exports.map CONTENT "{ global: bell_*; local: *; };\n")
  target_link_options(bellcote_shared PRIVATE LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports.map
                                              LINKER:--gc-sections)
endif()
if(NOT BELL_SHARED AND NOT BELL_INSTALL)
  set_target_properties(bellcote_shared PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

set_target_properties(bellcote bellcote_shared PROPERTIES BELL_RUNTIME_FILES "${runtime_files}")
include(${CMAKE_CURRENT_LIST_DIR}/runtime.cmake)

if(BELL_SHARED)
  add_library(bellcote::bellcote ALIAS bellcote_shared)
else()
  add_library(bellcote::bellcote ALIAS bellcote)
endif()
