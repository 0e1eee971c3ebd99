# shellcheck shell=bash
# Building the core for another platform, and running it in that platform's emulator.
# PLATFORM is the name of a file in cmake/toolchains.

# cross_build PLATFORM PROJECT FOLDER [CMAKE_OPTION...]. What is built may be installed in
# build/ci/PLATFORM/installed, where later builds find it.
cross_build() {
    local top=$PWD/build/ci/$1
    PKG_CONFIG_LIBDIR=$top/installed/lib/pkgconfig NF_PROJECT=$2 build "$top/$3" -Wno-dev \
        -DCMAKE_TOOLCHAIN_FILE="$PWD/cmake/toolchains/$1.cmake" --no-warn-unused-cli \
        -DCMAKE_INSTALL_PREFIX="$top/installed" -DCMAKE_INSTALL_MESSAGE=NEVER "${@:4}"
}

# Debian has no cmocka for MinGW, and one for Arm only on a system that is set up for multiarch.
need_cross_cmocka() {
    [[ -f build/ci/$1/installed/lib/pkgconfig/cmocka.pc ]] && return
    need_source libcmocka-dev "$PWD/build/ci/cmocka"
    cross_build "$1" build/ci/cmocka cmocka -DWITH_EXAMPLES=OFF -DCMAKE_C_FLAGS=-w \
        -DCMAKE_SHARED_LINKER_FLAGS=-static-libgcc >/dev/null
    cmake --install "build/ci/$1/cmocka" >/dev/null
}

# cross_test PLATFORM: the core's tests, and .ci/embed from the sources and from an install.
cross_test() {
    local top=build/ci/$1
    need_cross_cmocka "$1"
    cross_build "$1" .ci/embed embedded -DNEARFIELD_SOURCE="$PWD" -DNEARFIELD_CORE_ONLY=ON \
        -DNEARFIELD_TESTS=ON -DNEARFIELD_INSTALL=ON -DNEARFIELD_WERROR=ON
    run_ctest "$top/embedded"
    cmake --install "$top/embedded" >/dev/null
    cross_build "$1" .ci/embed found
    run_ctest "$top/found"
}

# with_wine COMMAND...: one server serves all of its programs, and is stopped after them.
with_wine() (
    export WINEPREFIX=$PWD/build/ci/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml='
    export WINEPATH=$PWD/build/ci/windows-x86_64/installed/bin LC_ALL=C.UTF-8
    mkdir -p "$WINEPREFIX"
    wineserver --persistent
    trap 'wineserver --kill' EXIT
    # Its services would otherwise keep the first test's output open.
    wine wineboot &>/dev/null
    "$@"
)

# Debian has no format libraries for Windows to link with, but their headers will do for compiling.
compile_for_windows() {
    need_build_packages
    local headers=build/ci/windows-x86_64/headers name folders
    mkdir -p "$headers"
    for name in assimp CL gif_lib.h jansson{,_config}.h j{error,morecfg,peglib}.h libdeflate.h \
        z{conf,lib,std,std_errors}.h "$(cc -print-multiarch)/jconfig.h"; do
        ln -sf "/usr/include/$name" "$headers"
    done
    read -ra folders < <(pkg-config --cflags-only-I OpenEXR freetype2 harfbuzz fribidi |
        sed 's/-I/-isystem/g')
    # The headers of GLib, for SVG, and of iconv, for decoding text, suit only Linux.
    printf '%s\n' src/{gpu,io,io/*,cli,cli/*}/*.c |
        grep -vE '/(svg|text_decode|posix)' |
        xargs -n 20 -P "$JOBS" x86_64-w64-mingw32-gcc -std=gnu17 -fsyntax-only -Wall -Wextra \
            -Werror -DNF_ASSIMP_VERSION=5 -Iinclude -Isrc -isystem "$headers" "${folders[@]}"
}
