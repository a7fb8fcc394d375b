# One scene, played natively and across two WebAssembly instances, must give the hash in golden.txt.

if(TARGET test_support)
  add_executable(golden_test golden_test.c scene.c)
  target_compile_definitions(golden_test PRIVATE GOLDEN_PATH="${CMAKE_CURRENT_SOURCE_DIR}/golden.txt")
  target_link_libraries(golden_test PRIVATE test_support)
  set_target_properties(golden_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_test(NAME golden_test COMMAND golden_test)
  if(WIN32) # The DLL has a copy of the compiler's runtime and its maths.
    bell_add_shared_test(golden_test)
  endif()

  # The module's own parts of libc, against this machine's.
  bell_add_test(libc_test)
  foreach(part heap print search sort)
    target_sources(libc_test PRIVATE ${PROJECT_SOURCE_DIR}/src/host/wasm/${part}.c)
  endforeach()
endif()

if(NOT BELL_BUILD_WASM)
  return()
endif()

find_program(NODE node)
find_program(LLVM_AR llvm-ar) # GNU ar cannot index WebAssembly objects.
execute_process(COMMAND clang --target=wasm32-wasi -mexec-model=reactor -x c /dev/null -o probe.wasm
                WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} RESULT_VARIABLE link_failure ERROR_QUIET)
if(link_failure OR NOT NODE OR NOT LLVM_AR)
  bell_skip("the WebAssembly test" "clang, lld, llvm, wasi-libc, libclang-rt-dev-wasm32 and nodejs")
  return()
endif()

include(ExternalProject)

function(add_wasm_test name has_simd)
  set(folder ${PROJECT_BINARY_DIR}/wasm/${name})
  ExternalProject_Add(wasm_${name} SOURCE_DIR ${PROJECT_SOURCE_DIR} BINARY_DIR ${folder}
                      CMAKE_ARGS --log-level=WARNING -DCMAKE_TOOLCHAIN_FILE=${PROJECT_SOURCE_DIR}/cmake/wasm32.cmake
                                 -DCMAKE_C_COMPILER_LAUNCHER=${CMAKE_C_COMPILER_LAUNCHER}
                                 -DBELL_WARNINGS_AS_ERRORS=${BELL_WARNINGS_AS_ERRORS} -DBELL_WASM_SIMD=${has_simd}
                      BUILD_ALWAYS ON INSTALL_COMMAND "")
  add_test(NAME wasm_${name}_test COMMAND ${NODE} ${CMAKE_CURRENT_SOURCE_DIR}/boundary_test.mjs ${folder})
endfunction()

add_wasm_test(scalar OFF)
add_wasm_test(simd128 ON)

# Not in the default build, since it downloads the libraries' sources.
ExternalProject_Add(wasm_decoders SOURCE_DIR ${PROJECT_SOURCE_DIR}/cmake/decoders BINARY_DIR ${PROJECT_BINARY_DIR}/wasm/decoders
                    CMAKE_ARGS --log-level=NOTICE -DCMAKE_TOOLCHAIN_FILE=${PROJECT_SOURCE_DIR}/cmake/wasm32.cmake
                               -DCMAKE_C_COMPILER_LAUNCHER=${CMAKE_C_COMPILER_LAUNCHER}
                               -DBELL_WARNINGS_AS_ERRORS=${BELL_WARNINGS_AS_ERRORS} -DBELL_DOWNLOADS=${BELL_DOWNLOADS}
                               -DBELL_DEBIAN_MIRROR=${BELL_DEBIAN_MIRROR}
                    BUILD_ALWAYS ON INSTALL_COMMAND "" EXCLUDE_FROM_ALL ON)
