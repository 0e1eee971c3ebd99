"""Runs the chosen cases, prints a Markdown table, and fails if a target is missed."""

import argparse
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from types import ModuleType

from bench import measure
from bench.figures import Case
from bench.meshes import MissingDataError


def choose_cases(known: list[Case], command: str) -> list[Case]:
    parser = argparse.ArgumentParser(prog=command, description=__doc__)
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
        matches = {case for case in known if fnmatchcase(f"{case.name}/", f"{name}/*")}
        if not matches:
            parser.error(f"no case matches '{name}'; --list names them")
        chosen |= matches
    cases = [case for case in known if case in chosen]
    if arguments.list:
        print(*(case.name for case in cases), sep="\n")
        parser.exit()
    return cases


def run(cases: list[Case]) -> bool:
    """Prints each row as it is measured, then the totals. Returns whether no target was missed."""
    results: list[bool] = []
    skipped: list[MissingDataError] = []
    head = ""
    for case in cases:
        if case.head != head:
            print(f"\n{case.head}")
            head = case.head
        try:
            figures = case.measure()
        except MissingDataError as error:
            skipped.append(error)
            continue
        for figure in figures:
            print(figure.row(case.name), flush=True)
        results += [figure.met for figure in figures if figure.target]
    print(f"\nTargets: {results.count(True)} met, {results.count(False)} missed.")
    if skipped:
        print(f"Cases skipped: {len(skipped)}, because {skipped[0]}.")
    return all(results)


def main(modules: Sequence[ModuleType], command: str, describe: Callable[[], str]) -> int:
    """Each module has its CASES, and their METHOD."""
    cases = choose_cases([case for module in modules for case in module.CASES], command)
    print(describe())
    met = run(cases)
    methods = [module.METHOD for module in modules if set(module.CASES) & set(cases)]
    print("", *(f"- {method}" for method in [measure.METHOD, *methods]), sep="\n")
    return 0 if met else 1
