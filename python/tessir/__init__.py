"""MLIR's Python API without LLVM.

`tessir.ir`, `tessir.passmanager`, `tessir.rewrite`, `tessir.dialects` and `tessir.extras` follow
MLIR 22. `tessir.spirv` works on SPIR-V binaries, and `tessir.run` runs programs.
"""

from . import ir, spirv
from ._native import __version__
from ._run import Program, devices, run

__all__ = ["Program", "__version__", "devices", "ir", "run", "spirv"]
