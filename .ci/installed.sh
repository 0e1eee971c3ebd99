#!/usr/bin/env bash
# installed.sh BUILD_FOLDER: uses what a finished build installs, and its .deb, as a user would, in a
# clean folder outside the checkout. Nothing is installed on the system.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
source tools/setup.sh

ROOT=$PWD
BUILD=$(realpath "$1")
WORK=$(mktemp -d)
PREFIX=$WORK/prefix
trap 'rm -rf "$WORK"' EXIT

# bakes WHAT COMMAND...: it must write the knot.dds that the build's own program does.
bakes() {
    rm -f knot.dds
    "${@:2}"
    cmp knot.dds expected.dds
    echo "The main job runs from $1."
}

declared_functions() {
    cat "$PREFIX"/include/nearfield/*.h | grep -v '^ *[#/]' | tr '\n' ' ' |
        grep -oP '\bNF_API [^(;]*?\K\bnf_\w+(?=\()' | sort
}

defined_names() {
    nm --extern-only --defined-only "$@" | awk 'NF == 3 { print $3 }' | sort -u
}

check_names() {
    local lib=$1
    diff <(declared_functions) <(defined_names --dynamic "$lib/libnearfield.so") ||
        fail "libnearfield.so must export just what the headers declare"
    # The core exports those of them that it defines.
    diff <(comm -12 <(declared_functions) <(defined_names "$lib/libnearfield_core.a")) \
        <(defined_names --dynamic "$lib/libnearfield_core.so") ||
        fail "libnearfield_core.so must export just what the headers declare"
    ! defined_names "$lib"/*.a | grep -v '^nf_' || fail "a static library has names without nf_"
    ! readelf -d "$lib/libnearfield_core.so" | grep NEEDED | grep -vE 'lib(c|m|dl|pthread)\.so' ||
        fail "the core needs a further library"
}

# Each header alone, with a use of each of its macros that stands for a value.
check_headers() {
    local header name strict=(-fsyntax-only -Wall -Wextra -pedantic -Werror -I "$PREFIX/include")
    mkdir headers
    for header in "$PREFIX"/include/nearfield/*.h; do
        name=$(basename "$header" .h)
        {
            echo "#include <nearfield/$name.h>"
            echo "void use(void) {"
            sed -En '/ NF_(API|VISIBLE)\b/d; s/^#define (NF_\w+) .*/(void)(\1);/p' "$header"
            echo "}"
        } >"headers/$name.c"
    done
    cc -std=c99 "${strict[@]}" headers/*.c
    c++ -std=c++11 "${strict[@]}" -x c++ headers/*.c
}

# shellcheck disable=SC2046 # pkg-config prints several words.
use_pkg_config() {
    export PKG_CONFIG_PATH=$1/pkgconfig
    cc bake.c -o bake $(pkg-config --cflags --libs nearfield)
    bakes "pkg-config, shared" env LD_LIBRARY_PATH="$1" ./bake
    c++ -x c++ bake.c -o bake $(pkg-config --cflags --libs nearfield)
    bakes "pkg-config, as C++" env LD_LIBRARY_PATH="$1" ./bake
    cc bake.c -o bake $(pkg-config --cflags --libs nearfield-static)
    bakes "pkg-config, static" ./bake
    cc "$ROOT/.ci/embed/embed.c" -o embed $(pkg-config --cflags --libs nearfield-core) -lm
    LD_LIBRARY_PATH=$1 ./embed
    cc "$ROOT/.ci/embed/embed.c" -o embed $(pkg-config --cflags --libs nearfield-core-static)
    ./embed
}

use_find_package() {
    cmake -S . -B found -DCMAKE_PREFIX_PATH="$PREFIX" >/dev/null
    cmake --build found >/dev/null
    bakes "find_package, shared" found/bake
    bakes "find_package, static" found/bake_static
}

# check_dependency FIELDS LIBRARY_FILE: the package that has the file here must be in those fields.
check_dependency() {
    local owner
    owner=$(dpkg-query --search "/usr/lib/*/$2" "/lib/*/$2" 2>/dev/null | sed 's/:.*//; q') || true
    [[ $owner && " $1," == *" $owner"[,\ ]* ]] || fail "the .deb does not ask for $2 ($owner)"
}

use_deb() {
    cpack --config "$BUILD/CPackConfig.cmake" -B package >/dev/null
    local deb=(package/*.deb) file asked
    apt-get --simulate --no-install-recommends install "./${deb[0]}" >/dev/null
    dpkg-deb --extract "${deb[0]}" root
    asked=$(dpkg-deb --show --showformat="\${Depends}, \${Recommends}" "${deb[0]}")
    # Those that the program links, and those that it opens, are all named in it.
    for file in $(strings root/usr/bin/nearfield | grep -xE 'lib[-+_[:alnum:]]+\.so\.[0-9]+'); do
        check_dependency "$asked" "$file"
    done
    bakes "the .deb" root/usr/bin/nearfield bake knot.obj -o knot.dds --quiet
    root/usr/bin/nearfield bake root/usr/share/doc/nearfield/examples/fox.svg -o fox.png --quiet
    ls root/usr/share/{man/man1/nearfield.1.gz,bash-completion/completions/nearfield} \
        root/usr/share/{zsh/vendor-completions/_nearfield,fish/*/nearfield.fish} >/dev/null
}

need_packages g++ dpkg-dev file
cp .ci/installed/* examples/knot.obj "$WORK"
cd "$WORK"
"$BUILD/nearfield" bake knot.obj -o expected.dds --quiet
cmake --install "$BUILD" --prefix elsewhere >/dev/null
mv elsewhere "$PREFIX" # An install may be moved.
LIBRARIES=$(dirname "$(find "$PREFIX" -name libnearfield.so)")

check_names "$LIBRARIES"
check_headers
bakes "the installed command" "$PREFIX/bin/nearfield" bake knot.obj -o knot.dds --quiet
use_pkg_config "$LIBRARIES"
use_find_package
use_deb
