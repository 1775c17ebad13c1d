"""Seeded calls of the whole API, with any arguments: erased, foreign, or of the wrong kind.

A call may raise an `Exception`. A crash ends pytest, and a stray panic is no `Exception`.
`CALLS=100000 SEEDS=50` tries more.
"""

import contextlib
import io
import operator
import os
import random
from collections import defaultdict
from collections.abc import Callable
from typing import Any

import numpy as np
import pytest
import tessir
from tessir import ir, rewrite
from tessir.dialects import affine, arith, cf, func, gpu, linalg, memref, scf, tensor, vector
from tessir.passmanager import PassManager

TEXT = """
func.func private @g(%m: memref<4xf32>, %t: tensor<?xf32>) -> f32 attributes {a = [1, "s", @f]} {
  %c0 = arith.constant 0 : index
  %v = arith.constant dense<[1.0, 2.0]> : vector<2xf32>
  %x = tensor.extract %t[%c0] : tensor<?xf32>
  %sum = affine.for %i = 0 to 4 iter_args(%s = %x) -> f32 {
    %0 = affine.load %m[3 - %i] : memref<4xf32>
    %1 = arith.addf %s, %0 : f32
    affine.yield %1 : f32
  }
  return %sum : f32
}
func.func @f(%c: i1, %n: i32) -> i32 {
  %0 = scf.if %c -> i32 { scf.yield %n : i32 } else {
    %1 = "mine.op"(%n) {b = array<i64: 1, 2>, c = {d}} : (i32) -> i32
    scf.yield %1 : i32
  }
  cf.cond_br %c, ^a(%0 : i32), ^a(%n : i32)
^a(%r: i32):
  return %r : i32
}"""
PLAIN = [None, True, False, 0, 1, 2, -1, 64, 1 << 31, -(1 << 63), 1 << 70, 0.5, b"", b"\xff" * 4]
PLAIN += ["", "a", "f", "i32", "value", "sym_name", "arith.addi", "func.func", "mine.op", TEXT]
PLAIN += [slice(1, None), slice(None, None, -1), np.arange(4), np.zeros((2, 0), np.float32)]
OPERATORS = [str, repr, hash, len, list, reversed, operator.eq, operator.add, operator.mod]
OPERATORS += [operator.getitem, operator.setitem, operator.delitem, operator.contains]
#: These touch files or what all tests share, or make as much as a number says.
LEFT_OUT = ("_", "register_", "append_load", "loc_tracebacks", "parseFile", "enable_ir_printing")
PASSES = ["canonicalize", "cse", "inline", "lower-affine", "convert-scf-to-cf", "symbol-dce"]


def members(owner: object) -> list[str]:
    return [name for name in dir(owner) if not name.startswith(LEFT_OUT)]


class Caller:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.contexts = [ir.Context.current, ir.Context()]
        self.contexts[1].allow_unregistered_dialects = True
        #: What calls have returned, by its class.
        self.seen: dict[type, list[Any]] = defaultdict(list)
        modules = [ir, affine, arith, cf, func, gpu, linalg, memref, scf, tensor, vector]
        found = (getattr(module, name) for module in modules for name in members(module))
        self.makers = [it for it in found if getattr(it, "__module__", "").startswith("tessir")]
        self.refill()

    def keep(self, found: object) -> None:
        if isinstance(found, list | tuple):
            for item in found[:4]:
                self.keep(item)
        elif type(found).__module__.startswith("tessir") and not isinstance(found, type):
            classes = [it for it in (ir.OpView, ir.Type, ir.Attribute) if isinstance(found, it)]
            kept = self.seen[next(iter(classes), type(found))]
            kept.append(found)
            del kept[:-60]

    def refill(self) -> None:
        for op in ir.get_ops_of_type(ir.Module.parse(TEXT, self.random.choice(self.contexts))):
            blocks = [block for region in op.regions for block in region]
            for found in op, op.operation, blocks, list(op.results), op.attributes.values():
                self.keep(found)
            self.keep([it.type for it in op.results])

    def of(self, cls: type) -> Any:
        return self.random.choice(self.seen[cls])

    def anything(self) -> Any:
        return self.of(self.random.choice(list(self.seen)))

    def argument(self) -> Any:
        kind = self.random.random()
        if kind < 0.15:
            return [self.argument() for _ in range(self.random.randrange(3))]
        if kind < 0.4:
            return self.random.choice(PLAIN)
        likely = [ir.OpResult, ir.OpView, ir.Type, ir.Attribute, ir.Block]
        return self.of(self.random.choice(likely)) if kind < 0.8 else self.anything()

    def call(self, function: Callable[..., Any], *first: object) -> None:
        count = self.random.choice([0, 0, 1, 1, 1, 2, 2, 3, 4])
        self.keep(function(*first, *(self.argument() for _ in range(count))))

    def use_member(self) -> None:
        owner = self.random.choice(self.makers) if self.random.random() < 0.2 else self.anything()
        name = self.random.choice(members(owner))
        if callable(member := getattr(owner, name)):
            self.call(member)
        elif self.random.random() < 0.1 and not callable(owner):
            setattr(owner, name, self.argument())
        else:
            self.keep(member)

    def build(self) -> None:
        with ir.InsertionPoint.at_block_begin(self.of(ir.Block)):
            self.call(self.random.choice(self.makers))

    def edit(self) -> None:
        op, other, value = self.of(ir.OpView), self.of(ir.OpView), self.of(ir.OpResult)
        edits: list[Callable[[], object]] = [
            op.erase,
            op.detach_from_parent,
            op.clone,
            lambda: op.move_before(other),
            lambda: op.operands.__setitem__(0, value),
            lambda: op.successors.__setitem__(0, self.of(ir.Block)),
            lambda: value.replace_all_uses_with(self.of(ir.OpResult)),
            lambda: self.of(ir.Block).append_to(other.regions[0]),
        ]
        self.keep(self.random.choice(edits)())

    def meddle(self, *_: object) -> None:
        with contextlib.suppress(Exception):
            self.random.choice([self.edit, self.use_member, self.build])()

    def run_job(self) -> None:
        op, patterns = self.of(ir.OpView), rewrite.RewritePatternSet()
        for name in "arith.addf", "scf.if", "mine.op":
            patterns.add(name, lambda op, _: self.keep(op) or self.meddle())
        jobs: list[Callable[[], object]] = [
            op.verify,
            lambda: op.write_bytecode(io.BytesIO()),
            lambda: op.walk(self.meddle),
            lambda: PassManager.parse(f"any({self.random.choice(PASSES)})").run(op),
            lambda: rewrite.apply_patterns_and_fold_greedily(op, patterns.freeze()),
            lambda: tessir.spirv.compile(op),
        ]
        self.random.choice(jobs)()

    def step(self) -> None:
        steps: dict[Callable[[], None], int] = {
            self.use_member: 50,
            lambda: self.call(self.random.choice(OPERATORS), self.anything()): 15,
            self.build: 15,
            self.edit: 12,
            self.run_job: 7,
            self.refill: 1,
        }
        self.random.choices(list(steps), list(steps.values()))[0]()


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEEDS", "4"))))
def test_nothing_aborts(seed: int) -> None:
    caller, count, refused = Caller(seed), int(os.environ.get("CALLS", "10000")), 0
    for _ in range(count):
        try:
            caller.step()
        except Exception:  # noqa: BLE001
            refused += 1
    assert count // 10 < refused < count * 9 // 10
