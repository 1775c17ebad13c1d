"""Locations, and taking them from the Python stack."""

from __future__ import annotations

import enum
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from types import FrameType
from typing import Any, NamedTuple, TypeVar

from .. import _native
from .._native import Attribute, make_location
from ._context import Context
from ._registry import class_property, concrete

T = TypeVar("T")


class Location(_native.Location):
    """Where an op comes from. In a `with` block it is the default, and so is its context."""

    current = class_property(_native.Location._current)

    @staticmethod
    def unknown(context: Context | None = None) -> Location:
        return make_location(context, "unknown")

    @staticmethod
    def file(filename: str, *numbers: Any, **keywords: Any) -> FileLineColLoc:
        """Takes `line` and `col`, or `start_line`, `start_col`, `end_line` and `end_col`."""
        given = [*numbers, *keywords.values()]
        is_range = sum(isinstance(number, int) for number in given) > 2
        return (_range if is_range else _point)(filename, *numbers, **keywords)

    @staticmethod
    def name(
        name: str, childLoc: Location | None = None, context: Context | None = None
    ) -> NameLoc:
        return make_location(context, "name", name, childLoc)

    @staticmethod
    def callsite(
        callee: Location, frames: Sequence[Location], context: Context | None = None
    ) -> CallSiteLoc:
        if not frames:
            raise ValueError("No caller frames provided.")
        *inner, stack = callee, *frames
        for frame in reversed(inner):
            stack = make_location(context or callee.context, "callsite", frame, stack)
        return CallSiteLoc(stack)

    @staticmethod
    def fused(
        locations: Sequence[Location],
        metadata: Attribute | None = None,
        context: Context | None = None,
    ) -> Location:
        return make_location(context, "fused", locations, metadata)

    @staticmethod
    def from_attr(attribute: Attribute, context: Context | None = None) -> Location:
        if attribute._kind != "location":
            raise ValueError(f"{attribute} is not a location")
        return attribute._fields[0]

    @property
    def attr(self) -> Attribute:
        return _native.make_attribute(self.context, "location", self)

    def is_a_file(self) -> bool:
        return self._kind == "file"

    def is_a_name(self) -> bool:
        return self._kind == "name"

    def is_a_callsite(self) -> bool:
        return self._kind == "callsite"

    def is_a_fused(self) -> bool:
        return self._kind == "fused"

    def emit_error(self, message: str) -> None:
        """Gives an error at this location to the context's handlers."""
        self.context._report([("error", self, message, ())])

    def __repr__(self) -> str:
        return str(self)


def _point(filename: str, line: int, col: int, context: Context | None = None) -> FileLineColLoc:
    return make_location(context, "file", filename, line, col, line, col)


def _range(
    filename: str,
    start_line: int,
    start_col: int,
    end_line: int,
    end_col: int,
    context: Context | None = None,
) -> FileLineColLoc:
    return make_location(context, "file", filename, start_line, start_col, end_line, end_col)


@concrete("unknown")
class UnknownLoc(Location):
    get = staticmethod(Location.unknown)


@concrete("file")
class FileLineColLoc(Location):
    get = staticmethod(Location.file)

    @property
    def filename(self) -> str:
        return self._fields[0]

    @property
    def start_line(self) -> int:
        return self._fields[1]

    @property
    def start_col(self) -> int:
        return self._fields[2]

    @property
    def end_line(self) -> int:
        return self._fields[3]

    @property
    def end_col(self) -> int:
        return self._fields[4]


@concrete("name")
class NameLoc(Location):
    @staticmethod
    def get(
        name: str, child_loc: Location | None = None, context: Context | None = None
    ) -> NameLoc:
        return Location.name(name, child_loc, context)

    @property
    def name_str(self) -> str:
        return self._fields[0]

    @property
    def child_loc(self) -> Location:
        return self._fields[1]


@concrete("callsite")
class CallSiteLoc(Location):
    get = staticmethod(Location.callsite)

    @property
    def callee(self) -> Location:
        return self._fields[0]

    @property
    def caller(self) -> Location:
        return self._fields[1]


@concrete("fused")
class FusedLoc(Location):
    get = staticmethod(Location.fused)

    @property
    def locations(self) -> list[Location]:
        return self._fields[0]

    @property
    def metadata(self) -> Attribute | None:
        return self._fields[1]


def checked(title: str, loc: Location | None, part: Any, make: Callable[[Context], T]) -> T:
    """What `make` returns in the context of `part`. Its `ValueError` becomes an `MLIRError`."""
    if not isinstance(part, _native.Type):
        raise TypeError(f"expected a Type, and not {part!r}")
    try:
        return make(part.context)
    except ValueError as error:
        place = loc or Location.current or Location.unknown(part.context)
        raise part.context._failure(title, [("error", place, str(error), ())]) from None


class _Tracing(NamedTuple):
    max_depth: int
    wraps_names: bool


class CurrentLocAction(enum.Enum):
    """What a traceback makes of the names in the current location."""

    FALLBACK = 0
    NAMELOC_WRAP = 1


_PACKAGE = os.path.dirname(os.path.dirname(__file__)) + os.sep
#: The files beside this package whose frames a traceback leaves out.
UNTRACED: set[str] = set()
_TRACING = [_Tracing(10, False)]


@contextmanager
def loc_tracebacks(
    *, max_depth: int | None = None, current_loc_actn: CurrentLocAction = CurrentLocAction.FALLBACK
) -> Iterator[None]:
    """In this block, an op that is given no location gets that of the Python stack."""
    depth = _TRACING[-1].max_depth if max_depth is None else max_depth
    _TRACING.append(_Tracing(depth, current_loc_actn is CurrentLocAction.NAMELOC_WRAP))
    was_tracing = _native.trace_locations(True)
    try:
        yield
    finally:
        _native.trace_locations(was_tracing)
        _TRACING.pop()


def _frames(frame: FrameType | None) -> Iterator[Location]:
    while frame is not None:
        code = frame.f_code
        if not code.co_filename.startswith(_PACKAGE) and code.co_filename not in UNTRACED:
            positions = next(islice(code.co_positions(), frame.f_lasti // 2, None))
            line, end_line, column, end_column = (number or 0 for number in positions)
            place = _range(code.co_filename, line, column, end_line, end_column)
            yield Location.name(code.co_qualname, place)
        frame = frame.f_back


def locate_caller() -> Location:
    tracing = _TRACING[-1]
    callee, *callers = [*islice(_frames(sys._getframe()), tracing.max_depth)] or [
        Location.unknown()
    ]
    location = Location.callsite(callee, callers) if callers else callee
    names, current = [], Location.current
    while tracing.wraps_names and isinstance(current, NameLoc):
        names.append(current.name_str)
        current = current.child_loc
    for name in reversed(names):
        location = Location.name(name, location)
    return location
