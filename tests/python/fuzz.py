"""Runs the fuzzer of tests/fuzz/, for ./dev fuzz. What it learns stays in the build folder."""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from conftest import ROOT, Program
from fuzz_seeds import TARGETS, write_seeds

WORK = ROOT / "build" / "fuzz"
FINDINGS = ROOT / "tests" / "fuzz" / "findings"
MEMORY = "/dev/shm" if os.path.isdir("/dev/shm") else None
SANITIZERS = {
    "ASAN_OPTIONS": "malloc_context_size=2:quarantine_size_mb=16",
    "UBSAN_OPTIONS": "print_stacktrace=1",
}


def dictionary(target):
    """The words in the reader's strings that are not messages, and what starts another file."""
    paths = (path for each in TARGETS[target][1].split() for path in (ROOT / "src").rglob(each))
    source = "".join(path.read_text() for path in paths)
    strings = re.findall(r"""#include.*|//.*|'\\?.'|"((?:[^"\\\n]|\\.)*)\"""", source)
    words = {each for each in strings if re.fullmatch(r"[^\\%]{2,32}", each) and " " not in each}
    return "".join(f'"{word}"\n' for word in sorted(words | {"\\x0A==> "}))


def prepare(target, program):
    with tempfile.TemporaryDirectory() as folder:
        write_seeds(target, Program(program, Path(folder)), WORK / target / "corpus")
    (WORK / target / "words").write_text(dictionary(target))


def run_once(fuzzer, target, seconds):
    """For this long by the clock. Returns whether it was clean, its CPU time and its log."""
    folder = WORK / target
    options = [f"-dict={folder}/words", f"-artifact_prefix={folder}/", "-print_final_stats=1"]
    options += [f"-max_total_time={seconds:.0f}", "-timeout=120", "-malloc_limit_mb=1024"]
    corpora = [folder / "corpus", *FINDINGS.glob(target)]
    with tempfile.TemporaryDirectory(dir=MEMORY) as scratch, (folder / "log").open("w") as log:
        process = subprocess.Popen(
            [fuzzer, f"--target={target}", *options, *corpora],
            cwd=scratch,
            env=SANITIZERS | os.environ,
            stderr=log,
        )
        _, process.returncode, usage = os.wait4(process.pid, 0)
    text = (folder / "log").read_text(errors="replace")
    return process.returncode == 0, usage.ru_utime + usage.ru_stime, text


def last_number(name, log):
    return int((re.findall(rf"{name}: +(\d+)", log) or [0])[-1])


def run(target, seconds):
    """Until it has had this much CPU time, however busy the machine is, or finds something."""
    clean, used, runs = True, 0, 0
    while clean and used < seconds:
        clean, cpu, log = run_once(WORK / "tests" / "fuzz" / "fuzzer", target, seconds - used + 1)
        used += cpu
        runs += last_number("number_of_executed_units", log)
    verdict = "clean" if clean else f"FAILED: see {WORK / target / 'log'}"
    edges = last_number("cov", log)
    print(
        f"{target:8} {used:6.0f} s of CPU {runs:11,} runs {edges:7,} edges  {verdict}", flush=True
    )
    return clean


def main():
    parser = argparse.ArgumentParser("./dev fuzz")
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=", ".join(TARGETS))
    parser.add_argument("--seconds", type=int, default=600, help="of CPU time for each (600)")
    options = parser.parse_args()
    targets = dict.fromkeys(options.targets or TARGETS)
    if unknown := targets.keys() - TARGETS.keys():
        parser.error(f"no target {min(unknown)}; there are: {', '.join(TARGETS)}")
    for target in targets:
        prepare(target, ROOT / "build" / "nearfield")
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        sys.exit(not all(list(pool.map(lambda target: run(target, options.seconds), targets))))


if __name__ == "__main__":
    main()
