# The benchmark. Its peers are linked into it alone.

if(PkgConfig_FOUND)
  pkg_check_modules(OPENAL QUIET IMPORTED_TARGET openal)
endif()
if(NOT OPENAL_FOUND)
  bell_skip("the benchmark" libopenal-dev)
  return()
endif()

file(GLOB bench_sources CONFIGURE_DEPENDS *.c)
add_executable(bench ${bench_sources})
target_link_libraries(bench PRIVATE bellcote PkgConfig::OPENAL m)

find_library(ZITA_LIBRARY zita-convolver)
if(ZITA_LIBRARY)
  enable_language(CXX)
  target_sources(bench PRIVATE zita_peer.cpp)
  target_compile_definitions(bench PRIVATE BENCH_WITH_ZITA=1)
  target_link_libraries(bench PRIVATE ${ZITA_LIBRARY})
else()
  target_compile_definitions(bench PRIVATE BENCH_WITH_ZITA=0)
  bell_skip("the benchmark's peer for convolution" "libzita-convolver-dev")
endif()
