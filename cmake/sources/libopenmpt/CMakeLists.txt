# libopenmpt has no CMake project of its own.

cmake_minimum_required(VERSION 3.20)
project(openmpt CXX)

file(GLOB_RECURSE sources ${SOURCE}/common/*.cpp ${SOURCE}/soundlib/*.cpp ${SOURCE}/sounddsp/*.cpp)
file(GLOB api_sources ${SOURCE}/libopenmpt/*.cpp)
add_library(openmpt STATIC ${sources} ${api_sources})
target_compile_features(openmpt PRIVATE cxx_std_17)
target_include_directories(openmpt PRIVATE ${SOURCE} ${SOURCE}/src ${SOURCE}/common ${SOURCE}/build/svn_version)
target_compile_definitions(openmpt PRIVATE LIBOPENMPT_BUILD)
if(EMSCRIPTEN) # Or a damaged module would end the game.
  target_compile_options(openmpt PRIVATE -fexceptions)
endif()
if(CMAKE_SYSTEM_PROCESSOR STREQUAL wasm32)
  target_compile_options(openmpt PRIVATE -Os -include ${CMAKE_CURRENT_SOURCE_DIR}/wasi.h)
endif()
# Most of each file's time would go on the same templates.
set_target_properties(openmpt PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 24)
list(FILTER sources INCLUDE REGEX /PluginManager) # It includes headers that have no guards.
set_source_files_properties(${sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

function(use header)
  find_path(folder_${ARGV1} ${header} REQUIRED)
  target_include_directories(openmpt PRIVATE ${folder_${ARGV1}})
  target_compile_definitions(openmpt PRIVATE ${ARGN})
endfunction()

use(zlib.h MPT_WITH_ZLIB)
if(WITH_VORBIS)
  use(vorbis/vorbisfile.h MPT_WITH_OGG MPT_WITH_VORBIS MPT_WITH_VORBISFILE)
endif()
if(WITH_MP3)
  use(mpg123.h MPT_WITH_MPG123)
endif()

install(TARGETS openmpt)
file(GLOB headers ${SOURCE}/libopenmpt/*.h)
install(FILES ${headers} DESTINATION include/libopenmpt)
