# A toolchain file for macOS from another system, with `zig cc` and LLVM's tools. BELL_MACOS_PROCESSOR is arm64 or
# x86_64. zig has macOS's C library and none of its frameworks, so it cannot link cubeb or libcurl.

set(CMAKE_SYSTEM_NAME Darwin)
set(BELL_MACOS_PROCESSOR arm64 CACHE STRING "arm64 or x86_64")
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES BELL_MACOS_PROCESSOR)
set(CMAKE_SYSTEM_PROCESSOR ${BELL_MACOS_PROCESSOR})
string(REPLACE arm64 aarch64 zig_processor ${BELL_MACOS_PROCESSOR})
set(CMAKE_C_COMPILER zig cc -target ${zig_processor}-macos.11.0)
find_program(CMAKE_AR llvm-ar)
find_program(CMAKE_RANLIB llvm-ranlib)
find_program(CMAKE_INSTALL_NAME_TOOL NAMES llvm-install-name-tool llvm-install-name-tool-14)
include(${CMAKE_CURRENT_LIST_DIR}/target_libraries.cmake)
bell_search_only_in(${CMAKE_BINARY_DIR}/no_libraries)
