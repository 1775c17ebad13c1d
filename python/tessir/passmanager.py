"""Pipelines of passes, built in and written in Python."""

from __future__ import annotations

import enum
import os
import re
import sys
import time
from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

from . import _native
from .ir import Context, MLIRError, Module, Operation, OpView
from .ir._context import resolve

__all__ = ["ExternalPass", "PassDisplayMode", "PassManager"]

Event = dict[str, Any]


class PassDisplayMode(enum.Enum):
    LIST = 0
    PIPELINE = 1


class ExternalPass:
    """One run of a pass that is written in Python."""

    def __init__(self) -> None:
        self._has_failed = False

    def signal_pass_failure(self) -> None:
        self._has_failed = True


class _PythonPass(NamedTuple):
    run: Callable[[Any, ExternalPass], object]
    title: str
    name: str
    op_name: str

    def __str__(self) -> str:
        return self.name or f"unknown<{self.title}>"


class _Printing(NamedTuple):
    before_all: bool
    after_all: bool
    module_scope: bool
    after_change: bool
    after_failure: bool
    options: dict[str, Any]
    folder: str | None

    def wants(self, event: Event) -> bool:
        if not event["is_end"]:
            return self.before_all
        if not event["succeeded"]:
            return self.after_all or self.after_failure
        is_news = event["changed"] or not self.after_change
        return self.after_all and is_news and not self.after_failure


class PassManager:
    """Passes to run on ops of one name, or on any."""

    def __init__(self, anchor_op: str = "any", context: Context | None = None) -> None:
        resolve(context)
        self._anchor = anchor_op
        # Each is the text of neighbouring built-in passes, or one that is written in Python.
        self._stages: list[str | _PythonPass] = []
        self._verifies = True
        self._printing: _Printing | None = None
        self._reports: set[str] = set()
        self._dump_count = 0

    @staticmethod
    def parse(pipeline: str, context: Context | None = None) -> PassManager:
        """Takes text such as `builtin.module(func.func(cse))`."""
        if not (parts := re.fullmatch(r"\s*([^(){},\s]+)\s*\((.*)\)\s*", pipeline, re.DOTALL)):
            raise ValueError(
                "expected pass pipeline to be wrapped with the anchor operation type, "
                "e.g. 'builtin.module(...)'"
            )
        manager = PassManager(parts[1], context)
        manager.add(parts[2])
        return manager

    def add(
        self,
        pipeline: str | Callable[[Any, ExternalPass], object] | None = None,
        name: str | None = None,
        argument: str = "",
        description: str = "",
        op_name: str = "",
        *,
        run: Callable[[Any, ExternalPass], object] | None = None,
    ) -> None:
        """Adds the passes that text names, or a function of an op and an `ExternalPass`.

        With an `op_name` other than the anchor's, the function gets each such op directly in it.
        """
        added = run or pipeline
        if callable(added):
            title = name or getattr(added, "__name__", type(added).__name__)
            self._stages.append(_PythonPass(added, title, argument, op_name))
            return
        if added is None:
            raise TypeError("add() takes a pipeline or a function")
        text = _native.check_pipeline(f"{self._anchor}({added})").partition("(")[2][:-1]
        if text and self._stages and isinstance(self._stages[-1], str):
            self._stages[-1] += f",{text}"
        elif text:
            self._stages.append(text)

    def enable_verifier(self, enable: bool) -> None:
        """Says whether the IR is verified after each pass."""
        self._verifies = enable

    def enable_ir_printing(
        self,
        print_before_all: bool = False,
        print_after_all: bool = True,
        print_module_scope: bool = False,
        print_after_change: bool = False,
        print_after_failure: bool = False,
        large_elements_limit: int | None = None,
        large_resource_limit: int | None = None,
        enable_debug_info: bool = False,
        print_generic_op_form: bool = False,
        tree_printing_dir_path: str | None = None,
    ) -> None:
        """Writes the IR around passes to standard error, or to numbered files in a folder."""
        options = {
            "large_elements_limit": large_elements_limit,
            "large_resource_limit": large_resource_limit,
            "enable_debug_info": enable_debug_info,
            "print_generic_op_form": print_generic_op_form,
        }
        when = print_before_all, print_after_all, print_module_scope, print_after_change
        self._printing = _Printing(*when, print_after_failure, options, tree_printing_dir_path)

    def enable_timing(self) -> None:
        """After each run, writes the time of each pass to standard error."""
        self._reports.add("timing")

    def enable_statistics(self, displayMode: PassDisplayMode = PassDisplayMode.PIPELINE) -> None:
        """After each run, writes how many ops each pass has changed to standard error."""
        self._reports.add("statistics")

    def run(self, operation: Operation | OpView | Module) -> None:
        """Runs the passes in order. If one fails, this raises `MLIRError`."""
        op = operation.operation
        if self._anchor not in ("any", op.name):
            raise _failure(op, f"can't run '{self._anchor}' pass manager on '{op.name}' op")
        events: list[Event] = []

        def observe(more: list[Event]) -> None:
            for event in more:
                self._dump(event)
                events.append(event | {"text": None})

        printing = self._printing and (self._printing.options, self._printing.module_scope)
        observer = observe if printing or self._reports else None
        for stage in self._stages:
            if isinstance(stage, str):
                _native.run_pipeline(op, f"{op.name}({stage})", self._verifies, observer, printing)
            elif stage.op_name in ("", op.name):
                self._run_python(stage, op, observe)
            else:
                inner = [it.operation for region in op.regions for block in region for it in block]
                for target in [it for it in inner if it.name == stage.op_name]:
                    self._run_python(stage, target, observe)
        self._report(events)

    def _run_python(
        self, stage: _PythonPass, op: Operation, observe: Callable[[list[Event]], None]
    ) -> None:
        state, is_watched = ExternalPass(), self._printing or self._reports
        before = op.get_asm(print_generic_op_form=True) if is_watched else None

        def record(is_end: bool) -> None:
            if is_watched:
                event = {"title": stage.title, "name": stage.name, "op": op.name, "is_end": is_end}
                event["changed"] = is_end and op.get_asm(print_generic_op_form=True) != before
                event["text"] = self._printing and op.get_asm(**self._printing.options)
                observe([event | {"succeeded": not state._has_failed, "seconds": time.monotonic()}])

        record(False)
        stage.run(op, state)
        record(True)
        if state._has_failed:
            raise _failure(op, f"the pass '{stage.title}' has failed")
        if self._verifies:
            op.verify()

    def _dump(self, event: Event) -> None:
        if not (self._printing and self._printing.wants(event)):
            return
        when = "After" if event["is_end"] else "Before"
        failed = "" if event["succeeded"] else " Failed"
        name = f" ({event['name']})" if event["name"] else ""
        text = f"// -----// IR Dump {when} {event['title']}{failed}{name} //----- //\n"
        text += event["text"].rstrip("\n") + "\n\n"
        if self._printing.folder is None:
            sys.stderr.write(text)
            return
        os.makedirs(self._printing.folder, exist_ok=True)
        stem = re.sub(r"[^\w-]", "_", event["name"] or event["title"])
        path = os.path.join(self._printing.folder, f"{self._dump_count}_{stem}.mlir")
        self._dump_count += 1
        with open(path, "w", encoding="utf-8") as file:
            file.write(text)

    def _report(self, events: list[Event]) -> None:
        seconds: dict[str, float] = {}
        for event in events:
            signed = event["seconds"] if event["is_end"] else -event["seconds"]
            seconds[event["title"]] = seconds.get(event["title"], 0) + signed
        lines = []
        if "timing" in self._reports:
            lines += ["Execution time report", *(f"{s:10.4f} s  {it}" for it, s in seconds.items())]
        if "statistics" in self._reports:
            changed = Counter(it["title"] for it in events if it["is_end"] and it["changed"])
            lines += [
                "Pass statistics report",
                *(f"{changed[it]:10} changed  {it}" for it in seconds),
            ]
        sys.stderr.writelines(f"{line}\n" for line in lines)

    def __str__(self) -> str:
        return f"{self._anchor}({','.join(map(str, self._stages))})"


def _failure(op: Operation, message: str) -> MLIRError:
    error = ("error", op.location, message, ())
    return op.context._failure("Failure while executing pass pipeline", [error])
