"""The tests in `mlir_api` import `mlir`, which is the package that `--api` names."""

import sys
from collections.abc import Iterator
from importlib import import_module
from typing import Any

import pytest

DIALECTS = "arith builtin cf func gpu math memref scf vector".split()
MODULES = ["ir", "passmanager", "extras", "extras.types", "dialects"]


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--api", choices=["tessir", "jaxlib.mlir"], default="tessir")


def pytest_configure(config: pytest.Config) -> None:
    package = config.getoption("--api")
    sys.modules["mlir"] = import_module(package)
    for name in MODULES + [f"dialects.{it}" for it in DIALECTS]:
        sys.modules[f"mlir.{name}"] = import_module(f"{package}.{name}")


@pytest.fixture(autouse=True)
def context(pytestconfig: pytest.Config) -> Iterator[Any]:
    """Each test runs in a new context, at an unknown location."""
    ir, registry = sys.modules["mlir.ir"], sys.modules["mlir.ir"].DialectRegistry()
    if pytestconfig.getoption("--api") == "jaxlib.mlir":
        import_module("jaxlib.mlir._mlir_libs._jax_mlir_ext").register_dialects(registry)
    with ir.Context() as context, ir.Location.unknown():
        context.append_dialect_registry(registry)
        context.load_all_available_dialects()
        context.allow_unregistered_dialects = True
        yield context
