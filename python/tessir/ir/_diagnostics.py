"""Diagnostics, their handlers, and the exception that carries errors."""

from __future__ import annotations

import enum
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Self

if TYPE_CHECKING:
    from ._locations import Location

# The severity, the location, the message and the notes, as the native module gives them.
Fields = tuple[str, "Location", str, Sequence[Any]]


class DiagnosticSeverity(enum.Enum):
    ERROR = 0
    WARNING = 1
    NOTE = 2
    REMARK = 3


class Diagnostic:
    """A located message. It stays valid after its handler has returned."""

    def __init__(self, fields: Fields) -> None:
        severity, self.location, self.message, notes = fields
        self.severity = DiagnosticSeverity[severity.upper()]
        self.notes = tuple(Diagnostic(note) for note in notes)

    def __str__(self) -> str:
        return self.message


class DiagnosticInfo:
    """A copy of a diagnostic."""

    def __init__(self, diag: Diagnostic) -> None:
        self.severity, self.location, self.message = diag.severity, diag.location, diag.message
        self.notes = [DiagnosticInfo(note) for note in diag.notes]

    def __str__(self) -> str:
        return self.message


def _lines(diagnostic: Diagnostic | DiagnosticInfo) -> Iterator[str]:
    place = str(diagnostic.location).removeprefix("loc(").removesuffix(")")
    message = diagnostic.message.replace("\n", "\n  ")
    yield f"{diagnostic.severity.name.lower()}: {place}: {message}"
    for note in diagnostic.notes:
        yield from (f" {line}" for line in _lines(note))


class MLIRError(Exception):
    """A failure, with the errors that caused it."""

    def __init__(self, message: str, error_diagnostics: Sequence[DiagnosticInfo] = ()) -> None:
        self.message, self.error_diagnostics = message, list(error_diagnostics)
        lines = [line for error in error_diagnostics for line in _lines(error)]
        super().__init__("\n".join([f"{message}:", *lines]) if lines else message)


class DiagnosticHandler:
    """A callback that gets a context's diagnostics, and says whether it has dealt with each."""

    def __init__(
        self, handlers: list[DiagnosticHandler], callback: Callable[[Diagnostic], object]
    ) -> None:
        self._handlers, self._callback = handlers, callback
        self.had_error = False
        handlers.append(self)

    @property
    def attached(self) -> bool:
        return self in self._handlers

    def detach(self) -> None:
        if self.attached:
            self._handlers.remove(self)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.detach()


def emit(handlers: list[DiagnosticHandler], diagnostic: Diagnostic) -> None:
    """Offers a diagnostic to the newest handler first. One that none takes is printed."""
    for handler in handlers[::-1]:
        try:
            if handler._callback(diagnostic):
                return
        except Exception as error:  # noqa: BLE001
            handler.had_error = True
            print(f"a diagnostic handler raised an exception: {error!r}", file=sys.stderr)
    print(*_lines(diagnostic), sep="\n", file=sys.stderr)
