# Clang as Microsoft's compiler, with LLVM's linker. MinGW's import libraries stand in for the Windows SDK.

set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_CXX_COMPILER clang-cl)
set(CMAKE_LINKER lld-link)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_CXX_FLAGS "/W4 /WX /permissive- /GS- /clang:-ffreestanding" CACHE STRING "")
set(CMAKE_EXE_LINKER_FLAGS "/NODEFAULTLIB /ENTRY:start /MANIFEST:NO /OPT:REF" CACHE STRING "")
set(CMAKE_CXX_STANDARD_LIBRARIES "/LIBPATH:/usr/x86_64-w64-mingw32/lib libkernel32.a libntdll.a" CACHE STRING "")
