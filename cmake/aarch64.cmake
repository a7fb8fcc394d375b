# A toolchain file for Linux on 64-bit ARM, with Debian's cross compiler. Tests run under QEMU.

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L /usr/aarch64-linux-gnu)
include(${CMAKE_CURRENT_LIST_DIR}/target_libraries.cmake)
bell_search_only_in(/usr/aarch64-linux-gnu)
