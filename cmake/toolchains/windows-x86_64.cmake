# 64-bit Windows, from Linux, with MinGW-w64. Tests run under Wine.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)
# MinGW's isfinite and isnan macros trip this warning for every double.
set(CMAKE_C_FLAGS_INIT -Wno-float-conversion)
