# shellcheck shell=bash
# The steps that ./dev and .ci/run share. Source it from the repository's root.

source tools/setup.sh

JOBS=$(getconf _NPROCESSORS_ONLN)

# configure FOLDER [CMAKE_OPTION...]. NF_PROJECT may name a project other than Nearfield itself.
configure() {
    cmake -S "${NF_PROJECT:-.}" -B "$@" --log-level=WARNING \
        -DCMAKE_RULE_MESSAGES=OFF -DCMAKE_TARGET_MESSAGES=OFF
}

# build FOLDER [CMAKE_OPTION...]
build() {
    configure "$@"
    cmake --build "$1" --parallel "$JOBS"
}

run_ctest() {
    ctest --test-dir "$1" --parallel "$JOBS" --output-on-failure --no-tests=error
}

# build_and_test FOLDER [CMAKE_OPTION...]
build_and_test() {
    need_build_packages libcmocka-dev python3 python3-venv python3-openvdb openscenegraph libnvtt-bin
    need_packages libegl1 libgl1 libgl1-mesa-dri glslang-tools spirv-cross librsvg2-bin \
        fonts-dejavu-core fonts-noto-cjk fonts-lohit-deva libvulkan1 mesa-vulkan-drivers chromium \
        ocl-icd-libopencl1 pocl-opencl-icd mandoc zsh fish locales
    need_venv build/venv tests/python/requirements.txt
    build "$@" -DNEARFIELD_TESTS=ON -DNEARFIELD_PYTHON="$PWD/build/venv/bin/python"
    run_ctest "$1"
    NEARFIELD_PROGRAM=$PWD/$1/nearfield build/venv/bin/python -m pytest -q -ra \
        --numprocesses "$JOBS" --dist loadfile tests/python tools
    test_package "$1"
}

# test_package FOLDER. A sanitizer's library must be the first that Python loads, and
# clusters are then slow to start.
test_package() {
    local sanitizer
    sanitizer=$(ldd "$1/nearfield" 2>/dev/null | awk '/libasan/ { print $3 }') || true
    LD_PRELOAD=${sanitizer:+$sanitizer libstdc++.so.6} ASAN_OPTIONS=${ASAN_OPTIONS-}:detect_leaks=0 \
        PYTHONPATH=$PWD/python:$PWD/$1/python build/venv/bin/python -m pytest -q -ra tests/package \
        --numprocesses "$JOBS" --dist loadfile ${sanitizer:+-k "not test_dask and not test_docs"}
}

# with_all_sources COMMAND...: appends the CMake options for the tests and the benchmark drivers.
with_all_sources() {
    need_build_packages libcmocka-dev
    local embree=$EMBREE_PREFIX
    if ! need_embree; then
        echo "Leaving out the Embree driver in bench/." >&2
        embree=
    fi
    "$@" -DNEARFIELD_TESTS=ON -DNEARFIELD_BENCH=ON -DNEARFIELD_EMBREE="$embree"
}

# with_clang configure|build, in build/clang. Clang warns alike at every level of optimization.
with_clang() {
    need_packages clang
    CC=clang with_all_sources "$1" build/clang -DNEARFIELD_WERROR=ON \
        -DCMAKE_C_FLAGS_RELEASE="-O0 -DNDEBUG"
}
