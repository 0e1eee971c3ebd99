#!/usr/bin/env bash
# wheel.sh BUILD_FOLDER: uses the Python package as a user would, in a clean folder outside the
# checkout: from a wheel with its libraries bundled, and from the last commit through pip.
# Both compile as that finished build did, and so find nearly every object in ccache.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
source tools/build.sh

ROOT=$PWD
BUILD=$(realpath "$1")
WORK=$(mktemp -d)
trap 'rm -rf "$WORK"' EXIT

CMAKE_GENERATOR=$(sed -n 's/^CMAKE_GENERATOR:INTERNAL=//p' "$BUILD/CMakeCache.txt")
CC=$(sed -n 's/^CMAKE_C_COMPILER:[A-Z]*=//p' "$BUILD/CMakeCache.txt")
export CC CMAKE_GENERATOR CMAKE_ARGS=-DNEARFIELD_WERROR=ON CMAKE_BUILD_PARALLEL_LEVEL=$JOBS
export SKBUILD_BUILD_DIR=$1-wheel

# install_and_use NAME REQUIREMENT
install_and_use() {
    python3 -m venv --without-pip "$1"
    TMPDIR=$WORK CCACHE_BASEDIR=$WORK "$ROOT/build/venv/bin/python" -m pip --python "$1/bin/python" \
        install --quiet --disable-pip-version-check --no-compile "$2"
    rm -f knot.dds
    "$1/bin/nearfield" bake knot.obj -o knot.dds --res 32 --quiet
    cmp knot.dds expected.dds
    "$1/bin/python" use_package.py "$1"
    echo "The main job runs from $1."
}

export CMAKE_C_COMPILER_LAUNCHER=ccache CCACHE_BASEDIR=$ROOT
need_packages ccache git fonts-dejavu-core
need_venv build/venv tests/python/requirements.txt
./dev wheel "$WORK/dist"
cp .ci/use_package.py examples/{knot.obj,paw.svg} "$WORK"
cd "$WORK"
unset PYTHONPATH
"$BUILD/nearfield" bake knot.obj -o expected.dds --res 32 --quiet
"$ROOT/build/venv/bin/python" -m fontTools.subset /usr/share/fonts/truetype/dejavu/DejaVuSans.ttf \
    --text=Hi --flavor=woff --drop-tables+=FFTM --output-file=font.woff

install_and_use wheel dist/*.whl
install_and_use git "git+file://$ROOT@$(git -C "$ROOT" rev-parse HEAD)"
