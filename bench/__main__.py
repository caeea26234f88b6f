"""python -m bench [NAME...]: runs the benchmarks in bench/measures, or those that are named."""

import argparse
import json
import os
import pkgutil
import platform
import resource
import sys
from dataclasses import asdict
from importlib import import_module

from bench import measures
from bench.harness import Bench, Figure

NAMES = [module.name for module in pkgutil.iter_modules(measures.__path__)]


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m bench", description="Exits 1 on a miss.")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of: {', '.join(NAMES)}")
    parser.add_argument("--small", action="store_true", help="only check that they run")
    parser.add_argument("--json", action="store_true", help="print a JSON object for each figure")
    parser.add_argument(
        "--workers", type=int, default=0, help="use PostgreSQL, Redis and this many workers"
    )
    options = parser.parse_args()
    if unknown := set(options.names) - set(NAMES):
        parser.error(f"there is no benchmark named {min(unknown)}")

    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    cores, load = len(os.sched_getaffinity(0)), os.getloadavg()[0]
    print(f"{cores} cores, {platform.machine()}, load {load:.1f} at the start", file=sys.stderr)

    bench, missed = Bench(options.small, options.workers), False
    for name in options.names or NAMES:
        module = import_module(f"bench.measures.{name}")
        print(f"\n{name}: {module.__doc__}", file=sys.stderr)
        for figure in module.run(bench):
            as_json = json.dumps({"benchmark": name, **asdict(figure), "met": figure.met})
            print(as_json if options.json else _line(figure), flush=True)
            missed |= figure.met is False
    return int(missed and not options.small)


def _line(figure: Figure) -> str:
    digits = 0 if isinstance(figure.value, int) or figure.value >= 100 else 2
    line = f"  {figure.name:<72} {figure.value:>9,.{digits}f} {figure.unit:<4}"
    if figure.met is None:
        return line
    bound = f"<= {figure.at_most:g}" if figure.at_most is not None else f">= {figure.at_least:g}"
    return f"{line} {bound:<8} {'met' if figure.met else 'MISSED'}"


if __name__ == "__main__":
    sys.exit(main())
