#!/usr/bin/env python3
"""Times Tessir and IREE on the programs of make-inputs.py, and checks that their results agree.

`compile` needs tessir-opt and the package iree-base-compiler. `run` needs tessir-run, NumPy and
the package iree-base-runtime. To run on another machine, copy this file and the folder there.
Both keep their figures in the folder's results.json, which the dashboard shows.
"""

import argparse
import importlib.util
import json
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

Command = Sequence[str | Path]
Json = dict[str, Any]
Side = Callable[["Program", argparse.Namespace], Json]

# Sums in another order, and a device's exp and tanh, differ by far less than this share of the
# largest result. A wrong index or a lost term differs by far more.
TOLERANCE = 1e-3
# A sample of IREE's benchmark is the mean of the calls that fit in this time.
SECONDS_PER_SAMPLE, SAMPLES = 0.1, 7


class Failure(Exception):
    pass


class Program:
    def __init__(self, folder: Path, name: str, description: Json, scratch: Path):
        self.name, self.description, self.scratch = name, description, scratch
        self.source, self.iree_module = folder / f"{name}.mlir", folder / f"{name}.vmfb"
        self.device: str | None = None

    def inputs(self) -> list[Path]:
        return [self.scratch / f"in{at:02}.npy" for at in range(len(self.description["arguments"]))]

    def write_inputs(self, seed: int) -> None:
        # Unlike NumPy's newer generators, this one gives the same numbers in every release.
        random = np.random.RandomState(seed)
        for path, it in zip(self.inputs(), self.description["arguments"]):
            np.save(path, random.normal(it["mean"], it["deviation"], it["shape"]).astype("float32"))

    def output(self, tool: str) -> Path:
        return self.scratch / f"{tool}.npy"


def output_of(command: Command) -> str:
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Failure(str(error)) from error
    if done.returncode != 0:
        first_line = done.stderr.strip().partition("\n")[0][:400]
        raise Failure(f"{Path(command[0]).name} failed ({done.returncode}): {first_line}")
    return done.stdout


def iree_tool(name: str) -> Path:
    """The native program, since its wrapper in PATH would add Python's start-up to the time."""
    package = importlib.util.find_spec("iree")
    for folder in (package and package.submodule_search_locations) or []:
        for path in Path(folder).glob(f"**/_*_libs/{name}"):
            return path
    wheel = "iree-base-compiler" if name == "iree-compile" else "iree-base-runtime"
    raise Failure(f"{name} is missing. Run: pip install {wheel}")


def estimate(median: float, least: float, most: float) -> Json:
    """From seconds, to the dashboard's nanoseconds with their noise."""
    return {"median": median * 1e9, "noise": (most - least) / 2 / median}


def estimate_of(seconds: list[float]) -> Json:
    return estimate(statistics.median(seconds), min(seconds), max(seconds))


def time_of(command: Command, runs: int) -> Json:
    def seconds() -> float:
        start = time.perf_counter()
        output_of(command)
        return time.perf_counter() - start

    return estimate_of([seconds() for _ in range(runs)])


def compile_with_tessir(program: Program, options: argparse.Namespace) -> Json:
    files: Command = [program.source, "-o", program.scratch / "lowered.mlir"]
    return time_of([options.tools / "tessir-opt", *options.flags, *files], options.runs)


def compile_with_iree(program: Program, options: argparse.Namespace) -> Json:
    program.iree_module.unlink(missing_ok=True)
    flags = ["--iree-hal-target-device=vulkan", f"--iree-vulkan-target={options.target}"]
    files: Command = [program.source, "-o", program.iree_module]
    return time_of([iree_tool("iree-compile"), *flags, *files], options.runs)


def run_with_tessir(program: Program, options: argparse.Namespace) -> Json:
    command = [options.tools / "tessir-run", program.source, *options.flags]
    command += [f"--input={path}" for path in program.inputs()]
    output_of([*command, f"--output={program.output('tessir')}"])
    report = output_of([*command, "--benchmark"])
    found = re.search(r"median (\S+) ms, least (\S+) ms, most (\S+) ms: .* runs on (.*)", report)
    if not found:
        raise Failure(f"tessir-run printed no time: {report[:200]}")
    *times, device = found.groups()
    program.device = device
    return estimate(*(max(float(ms), 1e-3) / 1e3 for ms in times))


def run_with_iree(program: Program, options: argparse.Namespace) -> Json:
    flags = [
        f"--device={options.iree_device}",
        f"--module={program.iree_module}",
        "--function=main",
    ]
    flags += [f"--input=@{path}" for path in program.inputs()]
    output_of([iree_tool("iree-run-module"), *flags, f"--output=@{program.output('iree')}"])
    flags += [f"--benchmark_min_time={SECONDS_PER_SAMPLE}s", f"--benchmark_repetitions={SAMPLES}"]
    flags += ["--benchmark_format=json", "--time_unit=ms"]
    report = json.loads(output_of([iree_tool("iree-benchmark-module"), *flags]))
    samples = [it for it in report["benchmarks"] if it["run_type"] == "iteration"]
    return estimate_of([sample["real_time"] / 1e3 for sample in samples])


def difference(program: Program) -> float:
    """The largest one between the two results, as a share of the largest of IREE's."""
    ours, theirs = (np.load(program.output(tool)) for tool in ("tessir", "iree"))
    if ours.shape != theirs.shape:
        raise Failure(f"the results have the shapes {ours.shape} and {theirs.shape}")
    share = float(np.abs(ours - theirs).max() / np.abs(theirs).max())
    if not share <= TOLERANCE:
        raise Failure(f"the results differ by {share:.2g} of the largest")
    return share


SIDES: dict[str, dict[str, Side]] = {
    "compile": {"tessir": compile_with_tessir, "iree": compile_with_iree},
    "run": {"tessir": run_with_tessir, "iree": run_with_iree},
}


def race(program: Program, options: argparse.Namespace) -> Json:
    """The time of each side, and the errors. Results that differ give IREE no time."""
    result: Json = {"errors": []}
    if options.step == "run":
        program.write_inputs(options.seed)
    for tool, side in SIDES[options.step].items():
        try:
            if options.alone in (None, tool):
                result[tool] = side(program, options)
        except Failure as failure:
            result["errors"].append(str(failure))
    if program.device:
        result["measured_on"] = f"{program.device}, {time.strftime('%Y-%m-%d')}"
    if options.step == "run" and "tessir" in result and "iree" in result:
        try:
            result["difference"] = difference(program)
        except Failure as failure:
            result["errors"].append(str(failure))
            del result["iree"]
    return result


def show(name: str, result: Json) -> None:
    ours, theirs = (result.get(tool, {}).get("median") for tool in ("tessir", "iree"))
    cells = [f"{ns / 1e6:10.3f} ms" if ns else f"{'-':>13}" for ns in (ours, theirs)]
    ratio = f"{theirs / ours:8.2f}x" if ours and theirs else ""
    print(f"{name:16}{''.join(cells)}{ratio}", *result["errors"], sep="  ", flush=True)


def parse_options() -> argparse.Namespace:
    common = argparse.ArgumentParser(add_help=False)
    common.add_argument("names", nargs="*", help="the programs (all)")
    common.add_argument("--programs", type=Path, default=Path("target/inputs/programs"))
    timed = argparse.ArgumentParser(add_help=False, parents=[common])
    timed.add_argument("--tools", type=Path, default=Path("target/release"), help="Tessir's folder")
    timed.add_argument("--alone", choices=["tessir", "iree"], help="leave out the other side")
    seeded = argparse.ArgumentParser(add_help=False)
    seeded.add_argument("--seed", type=int, default=1, help="of the inputs (1)")

    parser = argparse.ArgumentParser(description=__doc__)
    steps = parser.add_subparsers(dest="step", required=True)
    step = steps.add_parser(
        "compile", parents=[timed], help="time compiling, and keep IREE's output"
    )
    step.add_argument("--target", default="ampere", help="IREE's Vulkan target (%(default)s)")
    step.add_argument("--runs", type=int, choices=range(1, 101), metavar="RUNS", default=3)
    step.add_argument("--flags", type=shlex.split, default="--lower-to-spirv", help="of tessir-opt")
    step = steps.add_parser("run", parents=[timed, seeded], help="time running, and compare")
    step.add_argument("--flags", type=shlex.split, default="", help="of tessir-run")
    step.add_argument("--iree-device", default="vulkan", help="see iree-run-module --list_devices")
    steps.add_parser("inputs", parents=[common, seeded], help="write NAME/inNN.npy in the folder")
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    folder: Path = options.programs
    if not (folder / "programs.json").is_file():
        sys.exit(f"{folder} has no programs. Run: scripts/make-inputs.py --only programs")
    descriptions = json.loads((folder / "programs.json").read_text())
    if unknown := set(options.names) - set(descriptions):
        sys.exit(f"{min(unknown)} is not one of {', '.join(descriptions)}")
    chosen = {name: descriptions[name] for name in options.names or descriptions}

    if options.step == "inputs":
        for name, description in chosen.items():
            (folder / name).mkdir(exist_ok=True)
            Program(folder, name, description, folder / name).write_inputs(options.seed)
        return 0

    path = folder / "results.json"
    results = json.loads(path.read_text()) if path.exists() else {}
    print(f"{options.step:16}{'Tessir':>13}{'IREE':>13}{'as fast':>9}")
    for name, description in chosen.items():
        with tempfile.TemporaryDirectory() as scratch:
            result = race(Program(folder, name, description, Path(scratch)), options)
        show(name, result)
        results.setdefault(name, {"summary": description["summary"]})[options.step] = result
        (partial := path.with_suffix(".partial")).write_text(json.dumps(results, indent=1))
        partial.replace(path)
    return int(any(results[name][options.step]["errors"] for name in chosen))


if __name__ == "__main__":
    sys.exit(main())
