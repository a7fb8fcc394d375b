# What depends on the operating system. `system_sources` is its folder of src/host.

if(WIN32)
  file(GLOB system_sources CONFIGURE_DEPENDS src/host/windows/*.c)
  # The printf of msvcrt.dll knows no %zu, and does not end text that it cuts short.
  add_compile_definitions(WIN32_LEAN_AND_MEAN __USE_MINGW_ANSI_STDIO=1)
elseif(is_native)
  file(GLOB system_sources CONFIGURE_DEPENDS src/host/posix/*.c)
endif()
