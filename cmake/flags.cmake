# How everything is compiled. These settings end with this folder, so a game that adds it sees none of them.

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
if(NOT EMSCRIPTEN) # There it is the game's choice.
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
endif()
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_UNITY_BUILD OFF) # Files reuse each other's static names.

# Fast maths would change the output's bits and remove the checks for NaN. This comes first, because it also resets
# the two options on maths below.
if(NOT top_level OR CMAKE_C_FLAGS MATCHES "fast|math")
  add_compile_options(-fno-fast-math)
endif()

# A fused multiply-add rounds once where other targets round twice, which would change the output's bits.
add_compile_options(-ffp-contract=off -fno-math-errno)
# Otherwise an edit elsewhere moves the mixer's loops across cache lines, which changes its speed by up to 15%.
if(NOT CMAKE_SYSTEM_NAME MATCHES "^(Generic|Emscripten)$")
  add_compile_options($<$<CONFIG:Release,RelWithDebInfo>:-falign-functions=64>)
endif()
add_compile_definitions(_POSIX_C_SOURCE=200809L _FILE_OFFSET_BITS=64)
add_compile_definitions($<$<OR:$<CONFIG:Debug>,$<BOOL:${BELL_ASSERTS}>,$<BOOL:${BELL_VALIDATE}>>:BELL_ASSERTS>
                        $<$<BOOL:${BELL_VALIDATE}>:BELL_VALIDATE>)

if(top_level)
  add_compile_options(-Wall -Wextra -Wshadow -Wvla
                      $<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes> $<$<COMPILE_LANGUAGE:C>:-Wmissing-prototypes>)
else()
  # The game's warnings are meant for its own code. Inlined into that code at link time, ours would follow its maths.
  add_compile_options(-w -fno-lto)
  set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)
  # With no build type CMake does not optimise, and the mixer would fall behind the device.
  if(NOT CMAKE_C_FLAGS MATCHES "(^| )-O")
    add_compile_options($<$<CONFIG:>:-O2>)
  endif()
endif()
if(BELL_WARNINGS_AS_ERRORS)
  add_compile_options(-Werror)
endif()
