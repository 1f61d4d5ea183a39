"""Run the benchmarks and print a Markdown table. Set TMPDIR to a folder on the disk to be tried."""

import argparse
import tempfile
from cProfile import Profile
from pathlib import Path

import anyio

from benchmarks import crowd, failover, growth, isolation, lasting, live, season, speed, startup
from benchmarks.measure import Trial

BENCHMARKS = {
    benchmark.__name__: benchmark
    for benchmark in (
        speed.single,
        speed.chat,
        speed.busy,
        speed.pickle,
        live.live,
        growth.length,
        growth.database,
        startup.startup,
        failover.failover,
        isolation.isolation,
        season.season,
        season.results,
        lasting.lasting,
        crowd.crowd,
    )
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHMARKS))
    parser.add_argument("--scale", type=float, default=1, help="the share of the full size to run")
    parser.add_argument(
        "--profile", choices=BENCHMARKS, metavar="NAME", help="profile its event loop's thread"
    )
    options = parser.parse_args()
    if unknown := set(options.names) - set(BENCHMARKS):
        parser.error(f"no such benchmark: {', '.join(sorted(unknown))}")
    print("| What | Figure | Target | Result |\n|---|---|---|---|", flush=True)
    for name in [options.profile] if options.profile else options.names or BENCHMARKS:
        with tempfile.TemporaryDirectory() as folder:
            trial = Trial(Path(folder), options.scale, Profile() if options.profile else None)
            print(*anyio.run(BENCHMARKS[name], trial), sep="\n", flush=True)
            trial.print_profile()


if __name__ == "__main__":
    main()
