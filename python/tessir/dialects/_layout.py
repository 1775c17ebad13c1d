"""What the class and the function of an op are called, and the parameters that they take.

All follows from the op's declaration, by the rules of MLIR's generator. Only where MLIR has other
names, or puts attributes among the operands, is there a line in `_spellings.py`.
"""

from __future__ import annotations

import keyword
import re
from collections.abc import Iterator
from typing import NamedTuple

from .._native import Declaration

#: The members of `OpView`, and the other names that no part of an op can have.
_TAKEN = frozenset(
    "attributes create context ip loc operands print get_asm regions results self operation "
    "callable issubclass type".split()
)


class Part(NamedTuple):
    name: str
    role: str
    #: Its position among the parts with that role.
    position: int
    #: `one`, `optional`, `variadic` or `flag`.
    arity: str


class Layout(NamedTuple):
    class_name: str
    function_name: str
    #: What the op has an accessor for.
    parts: list[Part]
    required: list[Part]
    keywords: list[Part]


def identifier(name: str) -> str:
    name = re.sub(r"\W", "_", name)
    name = f"_{name}" if name[:1].isdigit() else name
    return f"{name}_" if keyword.iskeyword(name) or name in _TAKEN else name


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()


def _parts(declaration: Declaration) -> dict[str, list[Part]]:
    parts: dict[str, list[Part]] = {
        role: [] for role in ("result", "operand", "attribute", "successor", "region")
    }
    for role, name, arity in declaration.parts:
        parts[role].append(Part(identifier(name), role, len(parts[role]), arity))
    return parts


def _is_keyword(part: Part) -> bool:
    return part.arity in ("optional", "flag")


def default_spelling(declaration: Declaration) -> str:
    """`Class required * keywords | results | regions`, with the names of the declaration."""
    parts = _parts(declaration)
    arguments = parts["operand"] + parts["attribute"]
    required = [] if declaration.infers_results else [it.name for it in parts["result"]]
    required += [it.name for it in arguments if not _is_keyword(it)]
    required += [it.name for it in parts["successor"]]
    required += [f"num_{it.name}" for it in parts["region"] if it.arity == "variadic"]
    keywords = [it.name for it in arguments if _is_keyword(it)]
    keywords += ["results"] if declaration.infers_results and parts["result"] else []
    results, regions = ([it.name for it in parts[role]] for role in ("result", "region"))
    _, *groups, mnemonic = declaration.name.split(".")
    title = declaration.title or mnemonic.title().replace("_", "")
    # `spirv.GL.Round` and `spirv.CL.round` have one title, each in the module of its group.
    prefix = "".join(it[0].upper() + it[1:] for it in groups if not title.startswith(it))
    name = identifier(prefix + title.removesuffix("Op") + "Op")
    return " ".join([name, *required, "*", *keywords, "|", *results, "|", *regions])


def layout(declaration: Declaration, spelling: str | None = None) -> Layout:
    parts = _parts(declaration)
    signature, results, regions = (spelling or default_spelling(declaration)).split("|")
    (class_name, *required), keywords = (half.split() for half in signature.split("*"))
    for role, names in ("result", results.split()), ("region", regions.split()):
        parts[role] = [it._replace(name=name) for it, name in zip(parts[role], names, strict=True)]

    attributes = {it.name: it for it in parts["attribute"]}

    def assign(names: list[str], others: Iterator[Part]) -> list[Part]:
        return [attributes.get(name) or next(others)._replace(name=name) for name in names]

    given = [] if "results" in keywords else parts["result"]
    leading = [it._replace(name=name) for it, name in zip(given, required, strict=False)]
    counted = [it for it in parts["region"] if it.arity == "variadic"]
    operands = [it for it in parts["operand"] if not _is_keyword(it)]
    optional = [it for it in parts["operand"] if _is_keyword(it)]
    first = assign(required[len(leading) :], iter(operands + parts["successor"] + counted))
    second = assign(keywords, iter([*optional, Part("results", "results", 0, "optional")]))
    second += [it for it in parts["attribute"] if it not in first and it not in second]

    named = [it for it in first + second if it.role in ("operand", "attribute", "successor")]
    return Layout(
        class_name,
        identifier(declaration.name.partition(".")[2]),
        named + parts["result"] + parts["region"],
        leading + first,
        [*second, Part("loc", "loc", 0, "optional"), Part("ip", "ip", 0, "optional")],
    )


def enum_members(
    full_name: str, cases: list[tuple[str, int]], spelling: str | None = None
) -> tuple[str, dict[str, int]]:
    """The name of an enum's class, and its members. A spelling has the names of both."""
    default = [full_name.rpartition(":")[2], *(identifier(keyword) for keyword, _ in cases)]
    title, *names = spelling.split() if spelling else default
    return title, {name: value for name, (_, value) in zip(names, cases, strict=True)}
