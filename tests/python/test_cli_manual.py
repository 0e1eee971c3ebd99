"""The man page and the shells' completions, as their real readers take them."""

import re
import subprocess

import pytest

BASH = """
source ./script
read -ra COMP_WORDS <<<"${1//=/ = }"
[[ $1 == *' ' ]] && COMP_WORDS+=('')
COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
_nearfield nearfield "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
printf '%s\\n' "${COMPREPLY[@]}"
"""
# zsh completes only on a terminal. Tab lists the matches, and then the prompt is drawn again.
ZSH = """
cp script _nearfield
zmodload zsh/zpty
zpty shell 'TERM=vt100 zsh -f -i +o alwayslastprompt'
zpty -w shell 'fpath+=$PWD; autoload compinit; compinit -u -D; LISTMAX=999; PS1=PROMPT%?'
zpty -r shell text '*PROMPT0*'
zpty -w shell 'zstyle ":completion:*" verbose no; bindkey "^I" list-choices'
zpty -r shell text '*PROMPT0*'
zpty -w -n shell "$1"$'\\t'
zpty -r shell text '*PROMPT0*'
print -r -- $text
"""
SCRIPTS = {
    "bash": ["bash", "-c", BASH, "bash"],
    "zsh": ["zsh", "-f", "-c", ZSH, "zsh"],
    "fish": ["fish", "--no-config", "-c", "source ./script; complete -C $argv[1] | cut -f1"],
}


def commands_of(nearfield):
    return re.findall(r"^  (\w+)  +[A-Z]", nearfield("--help").stdout, re.MULTILINE)


def options_of(nearfield, command):
    return set(re.findall(r"^  (?:-\w, )?(--[\w-]+)", nearfield(command, "-h").stdout, re.M))


@pytest.mark.parametrize("shell", SCRIPTS)
def test_completions(nearfield, tmp_path, shell):
    (tmp_path / "script").write_text(nearfield("--completions", shell).stdout)

    def offered(line):
        options = {"cwd": tmp_path, "text": True, "timeout": 60, "stderr": subprocess.STDOUT}
        text = subprocess.check_output([*SCRIPTS[shell], line], **options)
        return set(re.findall(r"[\w-]+", re.sub(r"\x1b\[[\d;?]*\w", " ", text)))

    assert offered("nearfield ") >= set(commands_of(nearfield))
    for command in ("bake", "render"):
        assert offered(f"nearfield {command} a.obj --") >= options_of(nearfield, command)
    assert "--res" not in offered("nearfield atlas --")
    formats = offered("nearfield bake a.obj --format ")
    assert formats >= {"f32", "f16", "u16", "u8"}
    assert not formats & {"zstd", "script"}


def test_an_unknown_shell(nearfield):
    assert "bash, zsh or fish" in nearfield.fails("--completions", "csh", status=2)
    assert "bash, zsh or fish" in nearfield.fails("--completions", status=2)


def test_the_man_page_says_all_that_the_help_does(nearfield):
    page = nearfield("--manual").stdout
    subprocess.run(["mandoc", "-Tlint", "-Werror"], input=page, text=True, check=True)
    shown = subprocess.check_output(["mandoc", "-Tascii"], input=page, text=True)
    shown = " ".join(re.sub(".\b", "", shown).split())
    for command in commands_of(nearfield):
        for line in nearfield(command, "--help").stdout.splitlines():
            wanted = " ".join(line.removeprefix("Usage:").removesuffix(":").split())
            assert wanted.replace(" ", "") in shown.replace(" ", "")
