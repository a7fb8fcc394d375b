# SpeexDSP has no CMake project of its own.

cmake_minimum_required(VERSION 3.20)
project(speexdsp C)

set(INCLUDE_STDINT "#include <stdint.h>")
foreach(bits 16 32)
  set(SIZE${bits} int${bits}_t)
  set(USIZE${bits} uint${bits}_t)
endforeach()
set(types ${PROJECT_BINARY_DIR}/speexdsp_config_types.h)
configure_file(${SOURCE}/include/speex/speexdsp_config_types.h.in ${types})

set(sources fftwrap.c filterbank.c mdf.c preprocess.c resample.c smallft.c)
list(TRANSFORM sources PREPEND ${SOURCE}/libspeexdsp/)
add_library(speexdsp STATIC ${sources})
target_include_directories(speexdsp PRIVATE ${SOURCE}/include ${PROJECT_BINARY_DIR})
target_compile_definitions(speexdsp PRIVATE FLOATING_POINT USE_SMALLFT EXPORT= DISABLE_WARNINGS DISABLE_NOTIFICATIONS)

install(TARGETS speexdsp)
file(GLOB headers ${SOURCE}/include/speex/*.h)
install(FILES ${headers} ${types} DESTINATION include/speex)

# cubeb looks for it by this.
file(WRITE ${PROJECT_BINARY_DIR}/speexdsp.pc "Name: speexdsp
Description: Speech processing
Version: 1.2
Cflags: -I\"${CMAKE_INSTALL_PREFIX}/include\"
Libs: -L\"${CMAKE_INSTALL_PREFIX}/lib\" -lspeexdsp
")
install(FILES ${PROJECT_BINARY_DIR}/speexdsp.pc DESTINATION lib/pkgconfig)
