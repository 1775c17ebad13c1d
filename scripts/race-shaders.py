#!/usr/bin/env python3
"""Times the tools for shaders against SPIRV-Tools and SPIRV-Cross, on a folder of binaries.

A time is CPU time, user and system, on one thread. Tessir gets the folder in one run, and its time
is the median of several. A peer runs once for each file, and the time of as many runs that only
start it is taken off.
"""

import argparse
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

RUNS = 5


@dataclass(frozen=True)
class Job:
    ours: list[str]
    peer: list[str]
    # The peer's flag for its output file, if there is an output.
    output: str | None = "-o"
    reads_text: bool = False
    # What makes the peer stop as soon as it has started.
    idle: str = "--version"


JOBS = {
    "val": Job(["tessir-spirv", "val"], ["spirv-val"], output=None),
    "dis": Job(["tessir-spirv", "dis"], ["spirv-dis"]),
    "as": Job(["tessir-spirv", "as"], ["spirv-as"], reads_text=True),
    "reflect": Job(
        ["tessir-spirv", "reflect", "--json"],
        ["spirv-cross", "--reflect"],
        "--output",
        idle="--revision",
    ),
    "copy": Job(["tessir-opt", "--emit-spirv"], ["spirv-opt"]),
    "optimize": Job(["tessir-opt", "-O", "--emit-spirv"], ["spirv-opt", "-O"]),
}


def cpu_seconds(commands: Iterable[list[str | Path]], check: bool = False) -> float:
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    start = used()
    for command in commands:
        done = subprocess.run(command, capture_output=True, check=False)
        if check and done.returncode != 0:
            sys.exit(done.stderr.decode(errors="replace"))
    return used() - start


def race(job: Job, tools: Path, inputs: Path) -> tuple[float, float]:
    """The seconds that Tessir takes, and those that the peer takes."""
    peer, *flags = job.peer

    def theirs(file: Path, folder: Path) -> list[str | Path]:
        return [peer, file, *flags, *([job.output, folder / file.name] if job.output else [])]

    def ours() -> float:
        # Kept outputs would take memory that the machine has not used lately, which is slower.
        with tempfile.TemporaryDirectory() as folder:
            output = ["--output-dir", folder] if job.output else []
            command = [tools / job.ours[0], *job.ours[1:], "-j1", inputs, *output]
            return cpu_seconds([command], check=True)

    files = sorted(inputs.iterdir())
    with tempfile.TemporaryDirectory() as folder:
        whole = cpu_seconds(theirs(file, Path(folder)) for file in files)
    idle = cpu_seconds([peer, job.idle] for _ in files)
    return statistics.median(ours() for _ in range(RUNS)), whole - idle


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="has .spv files, at any depth")
    parser.add_argument("--jobs", nargs="+", choices=JOBS, default=list(JOBS))
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take each Nth file")
    parser.add_argument(
        "--tools", type=Path, default=Path(__file__).parent.parent / "target/release"
    )
    parser.add_argument("--peers", type=Path, help="where the peers are, if not on the PATH")
    options = parser.parse_args()
    if options.peers:
        os.environ["PATH"] = f"{options.peers}{os.pathsep}{os.environ['PATH']}"
    if missing := [it for it in ("spirv-val", "spirv-dis") if not shutil.which(it)]:
        sys.exit(f"cannot find {' or '.join(missing)}")

    with tempfile.TemporaryDirectory() as temporary:
        binaries, texts = Path(temporary, "binaries"), Path(temporary, "texts")
        binaries.mkdir()
        texts.mkdir()
        for number, file in enumerate(sorted(options.folder.rglob("*.spv"))[:: options.every]):
            if (
                subprocess.run(["spirv-val", file], capture_output=True, check=False).returncode
                == 0
            ):
                shutil.copy(file, binaries / f"{number}.spv")
                subprocess.run(["spirv-dis", file, "-o", texts / f"{number}.spvasm"], check=True)
        if not (count := len(list(binaries.iterdir()))):
            sys.exit(f"{options.folder} has no valid .spv file")
        print(f"{count} valid files")
        for name in options.jobs:
            job = JOBS[name]
            if not shutil.which(job.peer[0]):
                print(f"{name:9} needs {job.peer[0]}")
                continue
            ours, theirs = race(job, options.tools, texts if job.reads_text else binaries)
            print(
                f"{name:9}{ours * 1000:8.1f} ms {theirs * 1000:9.1f} ms {theirs / ours:6.1f}x",
                flush=True,
            )


if __name__ == "__main__":
    main()
