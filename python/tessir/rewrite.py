"""Patterns that are written in Python, and the drivers that apply them."""

from __future__ import annotations

import enum
from collections.abc import Callable, Sequence
from typing import Any

from . import _native
from .ir import Context, InsertionPoint, Module, Operation, OpView, Value

__all__ = [
    "FrozenRewritePatternSet",
    "GreedyRewriteConfig",
    "GreedySimplifyRegionLevel",
    "PatternRewriter",
    "RewritePatternSet",
    "apply_patterns_and_fold_greedily",
    "walk_and_apply_patterns",
]


class PatternRewriter:
    """What a pattern is given beside its op. A change made in any other way is seen too."""

    def __init__(self, op: OpView) -> None:
        #: The place before the op.
        self.ip = InsertionPoint(op)

    def replace_op(
        self, op: Operation | OpView, new_op: Operation | OpView | Value | Sequence[Value]
    ) -> None:
        """Makes the users of `op` use these values, or this op's results, and erases it."""
        if isinstance(new_op, Operation | OpView):
            values: list[Value] = list(new_op.operation.results)
        else:
            values = [new_op] if isinstance(new_op, Value) else list(new_op)
        for old, new in list(zip(op.operation.results, values, strict=True)):
            old.replace_all_uses_with(new)
        op.erase()

    def erase_op(self, op: Operation | OpView) -> None:
        op.erase()


#: As in MLIR, it returns something true if it does *not* apply.
Pattern = Callable[[Any, PatternRewriter], object]


def first_that_applies(patterns: Sequence[Pattern]) -> Callable[[OpView], None]:
    def apply(op: OpView) -> None:
        rewriter = PatternRewriter(op)
        with op.operation.location, rewriter.ip:
            all(pattern(op, rewriter) for pattern in patterns)

    return apply


class FrozenRewritePatternSet:
    def __init__(self, patterns: dict[str, list[Pattern]]) -> None:
        self._by_name = {name: first_that_applies(each) for name, each in patterns.items()}


class RewritePatternSet:
    def __init__(self, context: Context | None = None) -> None:
        self._patterns: list[tuple[int, str, Pattern]] = []

    def add(self, root: Any, fn: Pattern, benefit: int = 1) -> None:
        """Adds a pattern for the ops of a class or a name. That of most benefit is tried first."""
        self._patterns.append((benefit, root if isinstance(root, str) else root.OPERATION_NAME, fn))

    def freeze(self) -> FrozenRewritePatternSet:
        by_name: dict[str, list[Pattern]] = {}
        for _, name, pattern in sorted(self._patterns, key=lambda entry: -entry[0]):
            by_name.setdefault(name, []).append(pattern)
        return FrozenRewritePatternSet(by_name)


class GreedySimplifyRegionLevel(enum.IntEnum):
    DISABLED = 0
    NORMAL = 1
    AGGRESSIVE = 2


class GreedyRewriteConfig:
    """A limit of -1 is none."""

    def __init__(self) -> None:
        self.max_iterations = 10
        self.max_num_rewrites = -1
        self.use_top_down_traversal = False
        self.enable_folding = True
        self.enable_constant_cse = True
        self.region_simplification_level = GreedySimplifyRegionLevel.AGGRESSIVE


def apply_patterns_and_fold_greedily(
    op: Module | Operation | OpView,
    set: FrozenRewritePatternSet,
    config: GreedyRewriteConfig | None = None,
) -> None:
    """Applies patterns and folds to the ops in `op`, until none applies."""
    if not _native.apply_patterns(op.operation, set._by_name, config or GreedyRewriteConfig()):
        raise RuntimeError("pattern application failed to converge")


def walk_and_apply_patterns(op: Module | Operation | OpView, set: FrozenRewritePatternSet) -> None:
    """Tries the patterns once on each op in `op`, innermost first."""
    root = op.operation

    def visit(op: Operation) -> None:
        if op.name in set._by_name and op != root:
            set._by_name[op.name](op.opview)

    root.walk(visit)
