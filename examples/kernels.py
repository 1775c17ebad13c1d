"""A small kernel language, from its text to a run on a Vulkan device.

    python examples/kernels.py 6 7 27

A kernel is a Python function of one 32-bit integer, with assignments, `if`, `while`, and `for` over
a `range`. It runs once for each number of an array. `//` and `%` round toward zero, as on a GPU.

A variable is whichever SSA value was last assigned to it. A loop or an `if` carries the variables
that it assigns, and one that is first assigned in a block ends with that block.
"""

import ast
import inspect
import sys
import textwrap
from collections.abc import Callable, Iterable

import numpy as np
import tessir
from tessir import ir
from tessir.dialects import arith, func, memref, scf
from tessir.extras import types as T
from tessir.passmanager import PassManager

OPERATORS: dict[type, Callable[[ir.Value, ir.Value], ir.Value]] = {
    ast.Add: arith.addi,
    ast.Sub: arith.subi,
    ast.Mult: arith.muli,
    ast.FloorDiv: arith.divsi,
    ast.Mod: arith.remsi,
}
PREDICATES = {
    ast.Eq: arith.CmpIPredicate.eq,
    ast.NotEq: arith.CmpIPredicate.ne,
    ast.Lt: arith.CmpIPredicate.slt,
    ast.LtE: arith.CmpIPredicate.sle,
    ast.Gt: arith.CmpIPredicate.sgt,
    ast.GtE: arith.CmpIPredicate.sge,
}


def unsupported(node: ast.stmt | ast.expr) -> SyntaxError:
    return SyntaxError(f"line {node.lineno}: a kernel cannot have '{ast.unparse(node)}' here")


class Scope(dict[str, ir.Value]):
    """The value of each variable."""

    def evaluate(self, node: ast.expr) -> ir.Value:
        match node:
            case ast.Constant(int(number)):
                return arith.constant(T.i32(), number)
            case ast.Name(name) if name in self:
                return self[name]
            case ast.BinOp(left, operator, right) if type(operator) in OPERATORS:
                return OPERATORS[type(operator)](self.evaluate(left), self.evaluate(right))
        raise unsupported(node)

    def test(self, node: ast.expr) -> ir.Value:
        match node:
            case ast.Compare(left, [operator], [right]) if type(operator) in PREDICATES:
                predicate = PREDICATES[type(operator)]
                return arith.cmpi(predicate, self.evaluate(left), self.evaluate(right))
        raise unsupported(node)

    def run(self, block: list[ast.stmt]) -> None:
        for statement in block:
            with ir.Location.file("kernel", statement.lineno, statement.col_offset + 1):
                self.execute(statement)

    def execute(self, node: ast.stmt) -> None:
        targets = (it for it in ast.walk(node) if isinstance(it, ast.Name))
        names = sorted({it.id for it in targets if isinstance(it.ctx, ast.Store)} & self.keys())
        inits, types = [self[name] for name in names], [T.i32()] * len(names)

        def inner(values: Iterable[ir.Value], **more: ir.Value) -> Scope:
            return Scope(self | dict(zip(names, values, strict=True)) | more)

        def fill(block: ir.Block | None, scope: Scope, body: list[ast.stmt]) -> None:
            with ir.InsertionPoint(block):
                scope.run(body)
                scf.yield_([scope[name] for name in names])

        op: scf.IfOp | scf.WhileOp | scf.ForOp
        match node:
            case ast.Assign([ast.Name(name)], value):
                self[name] = self.evaluate(value)
                return
            case ast.AugAssign(ast.Name(name) as target, operator, value):
                self[name] = self.evaluate(
                    ast.copy_location(ast.BinOp(target, operator, value), node)
                )
                return
            case ast.If(condition, then, otherwise):
                op = scf.IfOp(self.test(condition), types, has_else=True)
                fill(op.then_block, inner(inits), then)
                fill(op.else_block, inner(inits), otherwise)
            case ast.While(condition, body, []):
                op = scf.WhileOp(types, inits)
                before, after = op.before.blocks.append(*types), op.after.blocks.append(*types)
                with ir.InsertionPoint(before):
                    scf.condition(inner(before.arguments).test(condition), before.arguments)
                fill(after, inner(after.arguments), body)
            case ast.For(ast.Name(i), ast.Call(ast.Name("range"), [*first, last]), body, []) if (
                len(first) < 2 and i not in self
            ):
                bounds = [*(first or [ast.Constant(0)]), last, ast.Constant(1)]
                start, stop, step = map(self.evaluate, bounds)
                op = scf.ForOp(start, stop, step, inits)
                fill(op.body, inner(op.inner_iter_args, **{i: op.induction_variable}), body)
            case _:
                raise unsupported(node)
        self.update(zip(names, op.results, strict=True))


def build(kernel: Callable[[int], int]) -> ir.Module:
    """A module whose `main` applies `kernel` to each number of a buffer, in parallel."""
    match ast.parse(textwrap.dedent(inspect.getsource(kernel))).body[0]:
        case ast.FunctionDef(
            args=ast.arguments(args=[x]), body=[*body, ast.Return(ast.expr() as y)]
        ):
            pass
        case other:
            raise unsupported(other)

    with ir.Context(), ir.Location.unknown():
        module = ir.Module.create()
        with ir.InsertionPoint(module.body):

            @func.func(T.memref(ir.ShapedType.get_dynamic_size(), T.i32()))
            def main(numbers: ir.Value) -> ir.Value:
                count = memref.dim(numbers, arith.constant(T.index(), 0))
                loop = scf.ForallOp([0], [count], [1])
                with ir.InsertionPoint(loop.body):
                    scope = Scope({x.arg: memref.load(numbers, loop.induction_variables)})
                    scope.run(body)
                    memref.store(scope.evaluate(y), numbers, loop.induction_variables)
                loop.terminator()
                return numbers

        PassManager.parse("builtin.module(canonicalize, cse)").run(module.operation)
    return module


def collatz(x: int) -> int:
    steps = 0
    while x > 1:
        if x % 2 == 0:
            x = x // 2
        else:
            x = 3 * x + 1
        steps += 1
    return steps


def triangle(x: int) -> int:
    total = 0
    for i in range(1, x + 1):
        total += i
    return total


if __name__ == "__main__":
    numbers = [int(argument) for argument in sys.argv[1:]] or [6, 7, 27]
    for kernel in collatz, triangle:
        module = build(kernel)
        binary = tessir.spirv.optimize(tessir.spirv.compile(module))
        results = tessir.run(module, np.array(numbers, np.int32)).tolist()
        print(f"{module}// {len(binary)} bytes of SPIR-V\n// {results}")
        if results != [kernel(number) for number in numbers]:
            sys.exit(f"the device and Python disagree on {kernel.__name__}")
