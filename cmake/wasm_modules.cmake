# The two halves as WebAssembly modules, which import nothing.

set(CMAKE_EXECUTABLE_SUFFIX .wasm)

# The default snprintf complains on stderr about long doubles, which would import the system's files.
target_link_libraries(bellcote PRIVATE c-printscan-long-double)

# A program links this with its own code, or exports the parts of the public API that it calls.
add_library(bellcote_control OBJECT src/host/wasm/control_exports.c)
target_include_directories(bellcote_control PRIVATE src)
target_link_libraries(bellcote_control PUBLIC bellcote)

add_executable(render src/host/wasm/render_exports.c)
target_include_directories(render PRIVATE src)
target_link_libraries(render PRIVATE bellcote)

if(BELL_BUILD_PROGRAMS)
  add_executable(scene tests/wasm/scene.c)
  target_link_libraries(scene PRIVATE bellcote_control bellcote)
  target_link_options(scene PRIVATE LINKER:--export=scene_open,--export=scene_tick,--export=scene_engine)
endif()
