# The benchmark. Its peers are linked into it alone.

if(PkgConfig_FOUND)
  pkg_check_modules(OPENAL QUIET IMPORTED_TARGET openal)
endif()
if(NOT OPENAL_FOUND)
  message(WARNING "Not building the benchmark: it needs libopenal-dev.")
  return()
endif()

file(GLOB bench_sources CONFIGURE_DEPENDS *.c)
add_executable(bench ${bench_sources})
target_link_libraries(bench PRIVATE bellcote PkgConfig::OPENAL m)
