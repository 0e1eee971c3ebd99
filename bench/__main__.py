"""Runs the chosen cases, prints a Markdown table, and fails if a target is missed."""

import argparse
import os
import sys
from fnmatch import fnmatchcase

from bench import machine, measure
from bench.cases import (
    accuracy,
    bake,
    command,
    dirty,
    formula,
    glyphs,
    memory,
    points,
    raster,
    render,
    svg,
)
from bench.figures import TABLE_HEAD, Case
from bench.meshes import MissingDataError

MODULES = [bake, points, command, dirty, memory, accuracy, formula, raster, render, svg, glyphs]
CASES: list[Case] = [case for module in MODULES for case in module.CASES]


def choose_cases() -> list[Case]:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument(
        "names",
        nargs="*",
        metavar="CASE",
        help="a name, its first parts or a pattern: bake/koala/32, memory, '*/goathead'",
    )
    parser.add_argument("--list", action="store_true", help="name the cases and run nothing")
    arguments = parser.parse_args()

    chosen: set[Case] = set()
    for name in arguments.names or ["*"]:
        matches = {case for case in CASES if fnmatchcase(f"{case.name}/", f"{name}/*")}
        if not matches:
            parser.error(f"no case matches '{name}'; --list names them")
        chosen |= matches
    cases = [case for case in CASES if case in chosen]
    if arguments.list:
        print(*(case.name for case in cases), sep="\n")
        parser.exit()
    return cases


def run(cases: list[Case]) -> bool:
    """Prints each row as it is measured, then the totals. Returns whether no target was missed."""
    results: list[bool] = []
    skipped: list[MissingDataError] = []
    print(TABLE_HEAD)
    for case in cases:
        try:
            figures = case.measure()
        except MissingDataError as error:
            skipped.append(error)
            continue
        for figure in figures:
            print(figure.row(case.name), flush=True)
            results.append(figure.met)
    print(f"\nTargets: {results.count(True)} met, {results.count(False)} missed.")
    if skipped:
        print(f"Cases skipped: {len(skipped)}, because {skipped[0]}.")
    return all(results)


def main() -> int:
    cases = choose_cases()
    os.sched_setaffinity(0, machine.CORES)
    print(machine.describe(), end="\n\n")
    met = run(cases)
    methods = [module.METHOD for module in MODULES if set(module.CASES) & set(cases)]
    print("", *(f"- {method}" for method in [measure.METHOD, *methods]), sep="\n")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
