# shellcheck shell=bash
# Installs what a command needs and the machine lacks. Source it from the repository's root.

fail() {
    echo "error: $*" >&2
    exit 1
}

have_program() {
    command -v "$1" >/dev/null
}

have_library() {
    PATH=$PATH:/sbin ldconfig -p | grep -F "$1" >/dev/null
}

compiles() {
    echo '#include <stdio.h>
          int main(void) { return 0; }' | "$@" -x c - -o /dev/null 2>/dev/null
}

# Looks for what a Debian package provides, so that a copy from anywhere else counts too.
have_package() {
    case $1 in
    gcc | libc6-dev) compiles "${CC:-cc}" ;;
    gcc-aarch64-linux-gnu | libc6-dev-arm64-cross) compiles aarch64-linux-gnu-gcc ;;
    gcc-mingw-w64-x86-64-win32) have_program x86_64-w64-mingw32-gcc ;;
    libgif-dev) "${CC:-cc}" -E -include gif_lib.h -x c /dev/null &>/dev/null ;;
    libdeflate-dev | libjpeg-dev | libpng-dev | libzstd-dev)
        pkg-config --exists "${1%-dev}" 2>/dev/null
        ;;
    libclang-rt-dev)
        compgen -G "$(clang --print-runtime-dir 2>/dev/null)/libclang_rt.fuzzer*" >/dev/null
        ;;
    llvm) compgen -c llvm-symbolizer >/dev/null ;;
    libfreetype-dev) pkg-config --exists freetype2 2>/dev/null ;;
    opencl-c-headers) pkg-config --exists OpenCL-Headers 2>/dev/null ;;
    ocl-icd-libopencl1) have_library libOpenCL.so.1 ;;
    pocl-opencl-icd) [[ -f /etc/OpenCL/vendors/pocl.icd ]] ;;
    fonts-dejavu-core) [[ -f /usr/share/fonts/truetype/dejavu/DejaVuSans.ttf ]] ;;
    fonts-noto-cjk) [[ -f /usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc ]] ;;
    fonts-lohit-deva) [[ -d /usr/share/fonts/truetype/lohit-devanagari ]] ;;
    locales) [[ -f /usr/share/i18n/locales/de_DE ]] ;;
    libvulkan1) have_library libvulkan.so.1 ;;
    mesa-vulkan-drivers) compgen -G '/usr/share/vulkan/icd.d/lvp_icd*' >/dev/null ;;
    libopenexr-dev) pkg-config --exists OpenEXR 2>/dev/null ;;
    librsvg2-dev) pkg-config --exists librsvg-2.0 2>/dev/null ;;
    librsvg2-bin) have_program rsvg-convert ;;
    lib*-dev) pkg-config --exists "${1:3:-4}" 2>/dev/null ;;
    python3-venv) python3 -c 'import ensurepip' 2>/dev/null ;;
    python3-openvdb) /usr/bin/python3 -c 'import pyopenvdb' 2>/dev/null ;;
    openscenegraph) have_program osgconv ;;
    libnvtt-bin) have_program nvddsinfo ;;
    libegl1) have_library libEGL.so.1 ;;
    libgl1) have_library libGL.so.1 ;;
    libgl1-mesa-dri) compgen -G '/usr/lib*/*/dri/swrast_dri.so' >/dev/null ;;
    glslang-tools) have_program glslangValidator ;;
    assimp-utils) have_program assimp ;;
    qemu-user) have_program qemu-aarch64 ;;
    dpkg-dev) have_program dpkg-source ;;
    ninja-build) have_program ninja ;;
    wine64) have_program wine && have_program wineserver ;;
    time) type -P time >/dev/null ;;
    *) have_program "$1" ;;
    esac
}

apt_get() {
    local as_root=()
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get -qq -o DPkg::Lock::Timeout=300 "$@"
}

need_packages() {
    local package missing=()
    for package; do
        have_package "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    have_program apt-get ||
        fail "install these packages first (the names are Debian's): ${missing[*]}"
    ((EUID == 0)) || have_program sudo ||
        fail "sudo is missing; as root, run: apt-get install ${missing[*]}"
    echo "Installing ${missing[*]}"
    # One unreachable source fails the update, though the others may have all that is needed.
    apt_get update || true
    apt_get install -y --no-install-recommends "${missing[@]}"
}

need_compiler() {
    need_packages gcc libc6-dev make cmake "$@"
}

# Also installs any further packages that it is given, in the same step.
need_build_packages() {
    need_compiler pkg-config libassimp-dev libdeflate-dev libgif-dev libjansson-dev libjpeg-dev \
        libopenexr-dev libpng-dev librsvg2-dev libzstd-dev libfreetype-dev libharfbuzz-dev \
        libfribidi-dev opencl-c-headers "$@"
}

# need_venv FOLDER REQUIREMENTS. The copy of the requirements marks a finished install.
need_venv() {
    cmp -s "$2" "$1/requirements.txt" && return
    need_packages python3 python3-venv
    python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' ||
        fail "python3 must be 3.11 or newer; it is $(python3 --version)"
    echo "Installing $2 into $1"
    python3 -m venv "$1"
    "$1/bin/python" -m pip install --quiet --disable-pip-version-check --requirement "$2"
    cp "$2" "$1/requirements.txt"
}

EMBREE_PREFIX=$PWD/build/peers/embree

# need_conda PREFIX NAME VERSION. Returns 1, having said why, if there is no way to get it.
need_conda() {
    compgen -G "$1/conda-meta/$2-$3*" >/dev/null && return
    if ! have_program micromamba; then
        echo "$2 is installed from conda-forge by micromamba, which is not on PATH." >&2
        return 1
    fi
    echo "Installing $2 into $1"
    micromamba create --quiet --yes --prefix "$1" --channel conda-forge "$2=$3" ||
        fail "micromamba could not install $2"
}

# Debian 12 has only Embree 3.
need_embree() {
    need_conda "$EMBREE_PREFIX" embree 4.4.1
}

# need_source PACKAGE FOLDER unpacks the distribution's source of PACKAGE. The lists of sources are
# kept beside FOLDER, so the system's own settings stay as they are.
need_source() {
    [[ -d $2 ]] && return
    need_packages dpkg-dev
    local work=$2-download
    local options=(-qq -o "Dir::Etc::SourceList=$work/sources.list" -o Dir::Etc::SourceParts=/dev/null
        -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work" -o APT::Sandbox::User=root)
    echo "Fetching the source of $1 into $2"
    mkdir -p "$work/lists/partial"
    [[ $(apt-cache madison "$1") ]] || apt_get update || true
    apt-cache madison "$1" |
        sed -En '1s,.*\| (\S+) (\S+)/(\S+) .*,deb-src \1 \2 \3,p' >"$work/sources.list"
    apt-get "${options[@]}" update
    (cd "$work" && apt-get "${options[@]}" source --download-only "$1")
    dpkg-source --no-check --no-copy -x "$work"/*.dsc "$2" >/dev/null
    rm -r "$work"
}
