# shellcheck shell=bash
# The checks behind ./dev lint and ./dev format. Source it after tools/build.sh.

# with_files PATTERN... -- COMMAND...: appends the project's matching files, committed or not.
with_files() {
    local patterns=() files=() file
    while [[ $1 != -- ]]; do
        patterns+=("$1")
        shift
    done
    shift
    need_packages git
    while IFS= read -r -d '' file; do
        [[ ! -f $file ]] || files+=("$file")
    done < <(git ls-files -z --cached --others --exclude-standard "${patterns[@]}")
    ((${#files[@]})) || fail "git lists no files that match ${patterns[*]}"
    "$@" "${files[@]}"
}

clang_format() {
    need_packages clang-format
    with_files '*.c' '*.h' '*.cl' -- clang-format "$@"
}

python_tool() {
    need_venv build/lint/venv tools/requirements.txt
    build/lint/venv/bin/python -m "$@"
}

biome_check() {
    need_conda "$PWD/build/lint/biome" biome 2.4.10 || fail "install micromamba, then run this again"
    build/lint/biome/bin/biome check --error-on-warnings "$@" viewer
}

format_all() {
    clang_format -i
    biome_check --write
    python_tool ruff check --quiet --select I --fix
    python_tool ruff format
}

lint_format() {
    clang_format --dry-run --Werror
}

lint_layers() {
    python_tool tools.check_layers
}

lint_python() {
    python_tool ruff check
    python_tool ruff format --check
    build/lint/venv/bin/python python/generate.py build/lint/python/_nearfield
    with_files '*.py' ':!tests/' ':!*/test_*' -- python_tool mypy
}

lint_shell() {
    need_packages shellcheck
    with_files dev .ci/run '*.sh' -- shellcheck --external-sources
}

lint_viewer() {
    biome_check
}

lint_tidy() {
    need_packages clang-tidy
    with_clang configure
    python_tool tools.tidy_commands build/clang build/clang/tidy
    run-clang-tidy -quiet -j "$JOBS" -p build/clang/tidy 2>&1 |
        sed -E 's/\x1b\[[0-9;]*m//g; /^[0-9]+ warnings? generated|^clang-tidy.* -p=/d'
}
