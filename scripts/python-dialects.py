#!/usr/bin/env python3
"""Writes the type stubs of `tessir.dialects`, and the table of MLIR's names for parameters.

The stubs come from the declarations in the `tessir` that Python imports. The table has a line for
each op or enum that `mlir-tblgen` spells otherwise than its declaration does.
"""

import argparse
import ast
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from tessir import _native, ir
from tessir.dialects._layout import (
    Layout,
    Part,
    default_spelling,
    enum_members,
    layout,
    snake_case,
)

FOLDER = Path(__file__).resolve().parent.parent / "python/tessir/dialects"
HEADER = "# Written by scripts/python-dialects.py.\n"
# Where MLIR declares each dialect's ops.
SOURCES = {
    "affine": ["Dialect/Affine/IR/AffineOps"],
    "arith": ["Dialect/Arith/IR/ArithOps"],
    "bufferization": ["Dialect/Bufferization/IR/BufferizationOps"],
    "builtin": ["IR/BuiltinOps"],
    "cf": ["Dialect/ControlFlow/IR/ControlFlowOps"],
    "func": ["Dialect/Func/IR/FuncOps"],
    "gpu": ["Dialect/GPU/IR/GPUOps"],
    "index": ["Dialect/Index/IR/IndexOps"],
    "linalg": [f"Dialect/Linalg/IR/Linalg{it}Ops" for it in ("", "Structured", "Relayout")],
    "math": ["Dialect/Math/IR/MathOps"],
    "memref": ["Dialect/MemRef/IR/MemRefOps"],
    "scf": ["Dialect/SCF/IR/SCFOps"],
    "spirv": ["Dialect/SPIRV/IR/SPIRVOps"],
    "tensor": ["Dialect/Tensor/IR/TensorOps"],
    "ub": ["Dialect/UB/IR/UBOps"],
    "vector": ["Dialect/Vector/IR/VectorOps"],
}


def mlir_classes(llvm: Path, dialect: str, kind: str) -> Iterator[ast.ClassDef]:
    """The classes that MLIR generates for the ops or the enums of a dialect."""
    for source in SOURCES[dialect]:
        command = [str(llvm / "bin/mlir-tblgen"), f"-gen-python-{kind}-bindings"]
        command += [
            f"-bind-dialect={dialect}",
            f"-I{llvm}/include",
            f"{llvm}/include/mlir/{source}.td",
        ]
        code = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
        yield from (node for node in ast.parse(code).body if isinstance(node, ast.ClassDef))


def op_name(cls: ast.ClassDef) -> str:
    """The value of the class's first assignment."""
    return next(ast.literal_eval(it.value) for it in cls.body if isinstance(it, ast.Assign))


def op_spelling(cls: ast.ClassDef, declaration: _native.Declaration) -> str:
    """An op's class in the form of `default_spelling`, which names what MLIR does not."""
    init, *accessors = (node for node in cls.body if isinstance(node, ast.FunctionDef))
    required = [it.arg for it in init.args.args[1:]]
    keywords = [it.arg for it in init.args.kwonlyargs[:-2]]
    results, regions = (
        [it.name for it in accessors if text in ast.unparse(it)]
        for text in ("operation.results", "self.regions")
    )
    _, our_results, our_regions = map(str.split, default_spelling(declaration).split("|"))
    if "results" in keywords and not declaration.infers_results:
        # The dialect's own module derives a class that infers them.
        keywords.remove("results")
        required = (results or our_results) + required
    if len(results) != len(our_results):
        results = our_results if "results" in keywords else required[: len(our_results)]
    regions = regions if len(regions) == len(our_regions) else our_regions
    return " ".join([cls.name, *required, "*", *keywords, "|", *results, "|", *regions])


def check_fit(declaration: _native.Declaration, spelling: str) -> None:
    """Fails unless each parameter stands for a part of the op, and each part has a parameter."""
    made = layout(declaration, spelling)
    taken = {(it.role, it.position) for it in made.required + made.keywords}
    needed = {(it.role, it.position) for it in layout(declaration).parts}
    needed = {it for it in needed if it[0] not in ("result", "region")}
    if not needed <= taken:
        sys.exit(f"'{spelling}' does not fit '{default_spelling(declaration)}'")


def spellings(llvm: Path, name: str, ops: dict[str, str], enums: dict[str, str]) -> None:
    dialect = _native.Dialect.standard(name)
    declarations = {it.name: it for it in dialect.ops}
    for cls in mlir_classes(llvm, name, "op"):
        if declaration := declarations.get(op_name(cls)):
            spelling = op_spelling(cls, declaration)
            check_fit(declaration, spelling)
            if spelling != default_spelling(declaration):
                ops[declaration.name] = spelling

    theirs = {cls.name: ast.unparse(cls) for cls in mlir_classes(llvm, name, "enum")}
    for full_name, cases, _ in dialect.enums:
        title, members = enum_members(full_name, cases)
        pairs = re.findall(r"self is \w+\.(\w+):\s+return '(.*)'", theirs.get(title, ""))
        by_keyword = {keyword: member for member, keyword in pairs}
        names = [by_keyword.get(case[0], ours) for case, ours in zip(cases, members, strict=True)]
        if names != list(members):
            enums[full_name] = " ".join([title, *names])


# The types of a parameter and of an accessor, for one part and for any number.
TYPES = {
    "result": ("Type", "Sequence[Type]", "OpResult", "OpResultList"),
    "results": ("Sequence[Type]", "", "", ""),
    "operand": ("Operand", "Operands", "Value", "OpOperandList"),
    "attribute": ("_Any", "", "_Any", ""),
    "successor": ("Block", "Sequence[Block]", "Block", "OpSuccessors"),
    "region": ("", "int", "Region", "RegionSequence"),
    "loc": ("Location", "", "", ""),
    "ip": ("InsertionPoint", "", "", ""),
}
IMPORTS = """
from collections.abc import Sequence
from typing import Any as _Any

from ..._native import DeclaredOp
from ...ir import Block, Dialect, InsertionPoint, Location, OpOperandList, OpResult, OpResultList, OpSuccessors, Region, RegionSequence, Type, Value
from .._classes import Enum, Flag
from .._ods_common import Operand, Operands

class _Dialect(Dialect): ...
"""


def annotation(part: Part, is_accessor: bool) -> str:
    name = TYPES[part.role][2 * is_accessor + (part.arity == "variadic")]
    return f"{name} | None" if part.arity == "optional" and name != "_Any" else name


def parameters(made: Layout, is_function: bool) -> str:
    def each(part: Part) -> str:
        return f"{snake_case(part.name) if is_function else part.name}: {annotation(part, False)}"

    return ", ".join(
        [*map(each, made.required), "*", *(f"{each(it)} = None" for it in made.keywords)]
    )


def stub(name: str, ops: dict[str, str], enums: dict[str, str]) -> Iterator[str]:
    dialect = _native.Dialect.standard(name)
    titles = set()
    for full_name, cases, separator in dialect.enums:
        title, members = enum_members(full_name, cases, enums.get(full_name))
        titles.add(title)
        yield f"class {title}({'Flag' if separator else 'Enum'}):"
        yield "    " + "; ".join(f"{member} = {value}" for member, value in members.items())
    for declaration in dialect.ops:
        made = layout(declaration, ops.get(declaration.name))
        yield f"class {made.class_name}(DeclaredOp):"
        if made.parts:
            yield "    " + "; ".join(f"{it.name}: {annotation(it, True)}" for it in made.parts)
        yield f"    def __init__(self, {parameters(made, False)}) -> None: ..."
        arities = [it.arity for it in made.parts if it.role == "result"]
        several = "OpResultList" if set(arities) == {"one"} else "_Any"
        returned = "OpResult" if arities == ["one"] else several if arities else made.class_name
        # An enum hides a function of its name, as `spirv.ExecutionMode` does.
        if made.function_name not in titles:
            yield f"def {made.function_name}({parameters(made, True)}) -> {returned}: ..."


def defined_names(code: str) -> set[str]:
    names = set()
    for node in ast.parse(code).body:
        if isinstance(node, ast.ClassDef | ast.FunctionDef):
            names.add(node.name)
        elif isinstance(node, ast.Assign):
            names.update(it.id for it in node.targets if isinstance(it, ast.Name))
    return names


def files(llvm: Path) -> Iterator[tuple[str, str]]:
    names = ir.Context()._dialect_names()
    ops: dict[str, str] = {}
    enums: dict[str, str] = {}
    for name in names:
        spellings(llvm, name, ops, enums)
    text = (
        '"""MLIR\'s names, where those of a declaration are others. `_layout.py` reads them."""\n'
    )
    for title, table in ("OPS", ops), ("ENUMS", enums):
        lines = "".join(f'    "{key}": "{value}",\n' for key, value in sorted(table.items()))
        text += f"\n{title} = {{\n{lines}}}\n"
    yield "_spellings.py", text
    yield "_declared/__init__.py", '"""All that comes straight from the declarations."""\n'
    for name in names:
        yield (
            f"_declared/{name}.py",
            f'from .._classes import declare\n\ndeclare("{name}", globals())\n',
        )
        # A part hides a member of `OpView` that has its name, as in MLIR.
        lines = ['# mypy: disable-error-code="assignment, override"', IMPORTS]
        text = "\n".join([*lines, *stub(name, ops, enums)]) + "\n"
        # A type checker keeps the first of two definitions, so a star import must not bring one
        # that the dialect's own module replaces.
        declared, own = defined_names(text), defined_names((FOLDER / f"{name}.py").read_text())
        if declared & own:
            text += f"__all__ = {sorted(declared - own)}\n"
        yield f"_declared/{name}.pyi", text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--llvm", type=Path, default=Path("/usr/lib/llvm-22"), help="LLVM 22's folder"
    )
    parser.add_argument("--check", action="store_true", help="fail if a file is not up to date")
    args = parser.parse_args()
    for name, text in files(args.llvm):
        path = FOLDER / name
        if not args.check:
            path.write_text(HEADER + text)
        elif not path.exists() or path.read_text() != HEADER + text:
            sys.exit(f"{path} is not up to date: run {sys.argv[0]}")


if __name__ == "__main__":
    main()
