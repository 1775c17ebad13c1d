#!/usr/bin/env python3
"""Makes the real inputs of the benchmarks. docs/benchmarks.md says what each part needs."""

import argparse
import itertools
import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

from real_inputs import shaders

# The sizes at scale 1, for which MLIR takes a second or a few on each job.
STABLEHLO_LAYERS = 480
LINALG_LAYERS = 160
KERNEL_BYTES = 30_000_000
LLAMA_SHADERS = 440


def make_programs(folder: Path, scale: float) -> None:
    import jax
    from real_inputs import compilers, models

    (folder := folder / "programs").mkdir()
    descriptions = {}
    for name, model in models.programs(scale).items():
        (folder / f"{name}.mlir").write_text(compilers.linalg(compilers.stablehlo(model)))
        arguments = [asdict(argument) for argument in jax.tree.leaves(model.arguments)]
        descriptions[name] = {"summary": model.summary, "arguments": arguments}
    (folder / "programs.json").write_text(json.dumps(descriptions))


def make_modules(folder: Path, scale: float) -> None:
    from real_inputs import compilers, models

    def training_step(layers: int) -> str:
        model = models.transformer(max(1, round(layers * scale)), tokens=384, width=512, heads=8)
        return compilers.stablehlo(models.training_step(model))

    (folder / "stablehlo.mlir").write_text(training_step(STABLEHLO_LAYERS))
    linalg = compilers.linalg(training_step(LINALG_LAYERS))
    (folder / "linalg.mlir").write_text(linalg)
    (folder / "loops.mlir").write_text(compilers.loops(linalg))


def make_kernels(folder: Path, scale: float) -> None:
    from real_inputs import compilers, models

    # Each round has other sizes, and so other kernels.
    rounds = (models.programs(sixteenths / 16).values() for sixteenths in itertools.count(8))
    text = ""
    for model in itertools.chain.from_iterable(rounds):
        text += "".join(compilers.kernels(compilers.linalg(compilers.stablehlo(model))))
        if len(text) >= KERNEL_BYTES * scale:
            break
    (folder / "kernels.mlir").write_text(text)


def make_shaders(folder: Path, scale: float) -> None:
    def sample(all: list[tuple[str, bytes]], count: float) -> list[tuple[str, bytes]]:
        return all[:: max(1, round(len(all) / max(1, count)))]

    (credits := folder / "credits").mkdir()
    (credits / "README").write_text(shaders.CREDITS)
    toys, llama = list(shaders.shadertoy(credits)), list(shaders.llama_cpp())
    shaders.write_valid(sample(toys, len(toys) * scale), folder / "shadertoy")
    shaders.write_valid(sample(llama, LLAMA_SHADERS * scale), folder / "llama.cpp")


# Each imports what it needs, so that one part can be made without the packages of another.
PARTS: dict[str, Callable[[Path, float], None]] = {
    "programs": make_programs,
    "modules": make_modules,
    "kernels": make_kernels,
    "shaders": make_shaders,
}


def make(part: str, folder: Path, scale: float) -> None:
    """Replaces the part's files in `folder`, once all of them are made."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        PARTS[part](Path(scratch), scale)
        for made in sorted(Path(scratch).iterdir()):
            if (path := folder / made.name).is_dir():
                shutil.rmtree(path)
            print(made.replace(path), flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="the parts to make")
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies each size (1)")
    parser.add_argument(
        "--out", type=Path, default=Path("target/inputs"), help="the folder (%(default)s)"
    )
    options = parser.parse_args()
    if not 0 < options.scale <= 100:
        parser.error("--scale must be above 0 and at most 100")

    status = 0
    for part in options.only:
        try:
            make(part, options.out, options.scale)
        except ImportError as error:
            print(f"no {part}: {error}. Run: pip install jax iree-base-compiler", file=sys.stderr)
            status = 1
        except (OSError, subprocess.CalledProcessError) as error:
            print(f"no {part}: {error}", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
