# What depends on the operating system: the folders of src/ that it leaves out, and the DLL's exports.

include(${CMAKE_CURRENT_LIST_DIR}/public_functions.cmake)

# A DLL exports what the headers mark with BELL_API. Were the objects to say so themselves, they could not serve the
# static library too: a game that linked it would export them again. Apple's linker takes the same list, with
# no heading and with a prefix to each name.
function(bell_write_export_list path heading prefix)
  bell_list_public_functions(names "${prefix}")
  string(JOIN "\n" lines ${heading} ${names})
  file(CONFIGURE OUTPUT ${path} CONTENT "${lines}\n")
endfunction()

# What the libraries in C++ need, when a C program links them.
if(EMSCRIPTEN)
  set(cxx_runtime -fexceptions)
elseif(APPLE OR ANDROID)
  set(cxx_runtime c++)
elseif(WIN32)
  set(cxx_runtime stdc++ pthread)
elseif(top_level AND BELL_FROM_SOURCE STREQUAL ALL) # For a download, which may need libc alone.
  set(cxx_runtime -l:libstdc++.a)
  add_link_options(-static-libgcc)
else()
  set(cxx_runtime stdc++)
endif()

set(stack_flags "")
set(device_system "")
if(WIN32)
  set(device_system ole32)
  set(other_platforms "host/os/posix|host/wasm|host/emscripten")
  # The printf of msvcrt.dll knows no %zu, and does not end text that it cuts short.
  add_compile_definitions(WIN32_LEAN_AND_MEAN __USE_MINGW_ANSI_STDIO=1)
  add_link_options(-static) # Or the DLL and the command would need three of MinGW's beside them.
  # GCC spills AVX vectors with aligned moves, to a stack that it aligns to 16 bytes only. A game's own -mavx2 would
  # bring that to every file.
  if(CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
    set(stack_flags -Wa,-muse-unaligned-vector-move)
    add_compile_options(${stack_flags})
  endif()
  set(export_list ${PROJECT_BINARY_DIR}/bellcote.def)
  bell_write_export_list(${export_list} EXPORTS "")
elseif(EMSCRIPTEN)
  set(other_platforms "host/os/windows|host/wasm|host/emscripten/worklet|host/native/(http|device/systems)")
elseif(is_native)
  set(other_platforms "host/os/windows|host/wasm|host/emscripten")
  set(export_list "")
  if(APPLE)
    add_compile_definitions(_DARWIN_C_SOURCE) # For a wait of a given length, which POSIX lacks.
    set(CMAKE_SHARED_LIBRARY_RUNTIME_C_FLAG -Wl,-rpath,) # CMake allows @rpath by itself only when it runs on a Mac.
  endif()
else()
  set(other_platforms "host/os|host/native|host/emscripten|capture")
  add_compile_definitions(BELL_NPM_MODULE)
endif()
