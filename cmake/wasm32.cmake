# A toolchain file for WebAssembly, with clang and wasi-libc.

set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
set(CMAKE_C_COMPILER clang)
set(CMAKE_C_COMPILER_TARGET wasm32-wasi)
set(CMAKE_CXX_COMPILER clang++)
set(CMAKE_CXX_COMPILER_TARGET wasm32-wasi)
find_program(CMAKE_AR llvm-ar REQUIRED)
find_program(CMAKE_RANLIB llvm-ranlib REQUIRED)

# Debian's clang would also search the host's headers, and crashes on errno under any other TLS model.
set(CMAKE_C_FLAGS_INIT "-nostdlibinc -isystem /usr/include/wasm32-wasi -mbulk-memory -ftls-model=local-exec")
set(CMAKE_CXX_FLAGS_INIT "-isystem /usr/include/wasm32-wasi/c++/v1 ${CMAKE_C_FLAGS_INIT}")

# With the stack first, an overflow traps instead of running into the data. Addresses under 1 MiB take a byte
# less in the code.
set(CMAKE_EXE_LINKER_FLAGS_INIT
    "-Qunused-arguments -mexec-model=reactor -Wl,--stack-first,-z,stack-size=917504,--strip-debug")
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
