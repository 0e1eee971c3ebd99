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
    with_files '*.c' '*.h' -- clang-format "$@"
}

python_tool() {
    need_venv build/lint/venv tools/requirements.txt
    build/lint/venv/bin/python -m "$@"
}

format_all() {
    clang_format -i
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
    with_files '*.py' ':!tests/' ':!*/test_*' -- python_tool mypy
}

lint_shell() {
    need_packages shellcheck
    with_files dev .ci/run '*.sh' -- shellcheck --external-sources
}

# clang-tidy checks a file once for each way that it is compiled, so kernels once for each ISA.
lint_tidy() {
    need_packages clang clang-tidy
    CC=clang with_all_sources configure build/lint/tidy
    # All but the embedded text, which does not exist before a build.
    run-clang-tidy -quiet -j "$JOBS" -p build/lint/tidy '^(?!.*/embedded_nf_)' 2>&1 |
        sed -E 's/\x1b\[[0-9;]*m//g; /^[0-9]+ warnings? generated|^clang-tidy.* -p=/d'
}
