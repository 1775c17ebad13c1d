"""The entry points of the command-line tools."""

import os
import signal
import sys
from typing import NoReturn

from . import _native


def _run(name: str) -> NoReturn:
    # Python's own handler would wait for the tool to end.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os._exit(0 if _native.run_tool([name, *sys.argv[1:]]) else 1)


def opt() -> NoReturn:
    _run("tessir-opt")


def translate() -> NoReturn:
    _run("tessir-translate")


def spirv() -> NoReturn:
    _run("tessir-spirv")


def run() -> NoReturn:
    _run("tessir-run")
