#!/usr/bin/env python3
"""Writes the SPIR-V dialect's enums, opcodes and grammar tables from the Khronos grammar."""

import argparse
import json
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

import spirv_spellings as mlir

SPIRV = Path(__file__).resolve().parent.parent / "dialect/spirv/src"
NOTICE = """\
// Written by scripts/spirv-grammar.py. Change the script, not this file.
//
// From the SPIR-V grammar, Copyright 2014-2024 The Khronos Group Inc., under the MIT licence (see
// LICENSE-KHRONOS). Modifications to this file may mean it no longer accurately reflects Khronos
// standards. The unmodified, normative versions of Khronos specifications and header information
// are located at https://www.khronos.org/registry/
"""
EXTENDED_SETS = {"gl": "glsl.std.450", "cl": "opencl.std.100"}
# The sets that assembly has names for, by the name that imports them. Any version can follow a dot.
ASSEMBLY_SETS = {
    "GLSL.std.450": "glsl.std.450",
    "OpenCL.std": "opencl.std.100",
    "NonSemantic.Shader.DebugInfo.": "nonsemantic.shader.debuginfo",
    "NonSemantic.ClspvReflection.": "nonsemantic.clspvreflection",
    "NonSemantic.VkspReflection.": "nonsemantic.vkspreflection",
    "DebugInfo": "debuginfo",
    "OpenCL.DebugInfo.100": "opencl.debuginfo.100",
    "SPV_AMD_gcn_shader": "spv-amd-gcn-shader",
    "SPV_AMD_shader_ballot": "spv-amd-shader-ballot",
    "SPV_AMD_shader_explicit_vertex_parameter": "spv-amd-shader-explicit-vertex-parameter",
    "SPV_AMD_shader_trinary_minmax": "spv-amd-shader-trinary-minmax",
    "Arm.MotionEngine.100": "arm.motion-engine.100",
    "TOSA.001000.1": "tosa.001000.1",
}
RUST_KEYWORDS = {"mod", "move", "type", "match", "loop"}


def snake_case(name):
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()


def number(value):
    return int(str(value), 0)


def spelling(kind, enumerant):
    """The keyword of an enumerant in text."""
    name = enumerant["enumerant"]
    former = name.replace("ALTERA", "INTEL")
    name = former if former in enumerant.get("aliases", []) else name
    return mlir.SPELLINGS.get(kind, {}).get(name, name)


class Grammar:
    def __init__(self, folder):
        read = lambda name: json.loads((folder / f"{name}.grammar.json").read_text())
        core = read("spirv.core")
        self.core = sorted(core["instructions"], key=lambda entry: entry["opcode"])
        self.classes = [entry["tag"] for entry in core["instruction_printing_class"]]
        self.kinds = core["operand_kinds"]
        self.enums = {kind["kind"]: kind for kind in self.kinds if "enumerants" in kind}
        self.extended = {
            prefix: sorted(read(f"extinst.{name}")["instructions"], key=lambda e: e["opcode"])
            for prefix, name in EXTENDED_SETS.items()
        }
        for kind in self.enums.values():
            kind["enumerants"].sort(key=lambda entry: number(entry["value"]))
        self.capabilities = {
            name: spelling("Capability", entry)
            for entry in self.enums["Capability"]["enumerants"]
            for name in [entry["enumerant"], *entry.get("aliases", [])]
        }
        entries = self.core + [e for kind in self.enums.values() for e in kind["enumerants"]]
        named = {name for entry in entries for name in entry.get("extensions", [])}
        self.extensions = sorted(named | set(mlir.OTHER_EXTENSIONS))

    def needs(self, entry):
        """The calls that give an instruction or an enumerant its availability and aliases."""
        version = lambda text: "V" + text.replace(".", "_")
        calls = []
        if entry.get("version") == "None":
            calls.append("not_core()")
        elif entry.get("version", "1.0") != "1.0":
            calls.append(f"since({version(entry['version'])})")
        if "lastVersion" in entry:
            calls.append(f"until({version(entry['lastVersion'])})")
        lists = {
            "capabilities": ["C::" + self.capabilities[c] for c in entry.get("capabilities", [])],
            "extensions": entry.get("extensions", []),
            "aliases": [f'"{alias}"' for alias in entry.get("aliases", [])],
        }
        calls += [f"{key}(&[{', '.join(dict.fromkeys(v))}])" for key, v in lists.items() if v]
        return "".join("." + call for call in calls)


def operands(entries):
    short = {"IdResultType": "TYPE", "IdResult": "RESULT", "IdRef": "ID"}

    def operand(entry):
        wrapper = {"?": "optional", "*": "many"}.get(entry.get("quantifier"))
        if wrapper is None and entry["kind"] in short:
            return short[entry["kind"]]
        return f"{wrapper or 'one'}(K::{entry['kind']})"

    return f"&[{', '.join(map(operand, entries))}]"


def class_name(tag):
    return "Other" if tag == "@exclude" else "".join(w.title() for w in re.split("[-_]", tag))


def enum(name, cases, is_set, doc):
    """The declaration of an enum whose cases are (keyword, value) pairs."""
    mnemonic, summary = mlir.ATTRIBUTES.get(name, (None, None))
    lines = ["define_flags! {" if is_set else "define_enum! {", f"    /// {doc}"]
    lines += (
        [f"    pub struct {name} {{"] if is_set else ["    #[repr(u32)]", f"    pub enum {name} {{"]
    )
    for keyword, value in cases:
        if is_set:
            constant = snake_case(keyword).upper()
            constant = "_" + constant if constant[0].isdigit() else constant
            lines.append(f'        {constant} = {value:#x} as "{keyword}",')
        elif "." in keyword:
            lines.append(f'        {keyword.upper().replace(".", "_")} = {value} as "{keyword}",')
        else:
            lines.append(f"        {keyword} = {value},")
    lines += ["    }"] + ['    separator: "|",'] * is_set
    return (
        "\n".join(lines)
        + f"""
    name: "::mlir::spirv::{name}",
    summary: "{summary or "valid SPIR-V " + name}",
    storage: EnumStorage::Named("spirv.{mnemonic or snake_case(name)}"),
    attr_class: Some("SPIRV_{mlir.CLASSES.get(name, name)}Attr"),
}}
"""
    )


def enum_files(grammar):
    topics = {topic: {} for topic in ["target", "annotations", "operands", "flags"]}
    for kind, entry in grammar.enums.items():
        name, is_set = mlir.NAMES.get(kind, kind), entry["category"] == "BitEnum"
        cases = [(spelling(kind, e), number(e["value"])) for e in entry["enumerants"]]
        for keyword, after in mlir.PRINTED_AFTER.get(kind, []):
            moved = next(case for case in cases if case[0] == keyword)
            cases.remove(moved)
            cases.insert([case[0] for case in cases].index(after) + 1, moved)
        topic = "flags" if is_set else "operands"
        topic = "target" if kind == "Capability" else topic
        topic = "annotations" if kind in ("Decoration", "BuiltIn", "ExecutionMode") else topic
        topics[topic][name] = enum(name, cases, is_set, f"The operand kind `{kind}`.")
    own = {"Extension": ("target", "An extension of SPIR-V.", grammar.extensions), **mlir.ENUMS}
    for name, (topic, doc, keywords) in own.items():
        cases = [(k, 2**32 - 1 if k == "Unknown" else i) for i, k in enumerate(keywords)]
        topics[topic][name] = enum(name, cases, False, doc)

    about = {
        "target": "Enums that describe a target.",
        "annotations": "Decorations, built-in variables and execution modes.",
        "operands": "The enums that types and instructions take.",
        "flags": "The bit sets that instructions take.",
    }
    for topic, enums in topics.items():
        macro = "define_flags" if topic == "flags" else "define_enum"
        imports = f"use tessir_engine::{{EnumStorage, {macro}}};\n\n"
        yield f"enums/{topic}.rs", about[topic], imports + "\n".join(enums.values())
    names = sorted(name for enums in topics.values() for name in enums)
    yield (
        "enums/all.rs",
        "The list of the enums.",
        (
            "use tessir_engine::{Enum, EnumDef};\n\nuse super::*;\n\n"
            "/// The declaration of each enum and bit set.\npub static ALL: &[&EnumDef] = &[\n"
            + "".join(f"    {name}::DEF,\n" for name in names)
            + "    &crate::grammar::OPCODE,\n];\n"
        ),
    )


def grammar_files(grammar):
    def constants(entries, base=""):
        for entry in entries:
            name = entry["opname"] if base else entry["opname"].removeprefix("Op")
            name = "r#" + name if name in RUST_KEYWORDS else name
            yield f'#[doc = "`{entry["opname"]}`"] pub const {name}: u32 = {base}{entry["opcode"]};\n'

    def instructions(name, entries, base=""):
        rows = "".join(
            f'    instruction({base}{e["opcode"]}, "{e["opname"]}", '
            f"Class::{class_name(e.get('class', 'Extended'))}, {operands(e.get('operands', []))})"
            f"{grammar.needs(e)},\n"
            for e in entries
        )
        return f"pub static {name}: [Instruction; {len(entries)}] = [\n{rows}];\n"

    imports = "use super::rows::*;\n\n"
    yield (
        "grammar/tables/opcodes.rs",
        "The opcodes of the core instructions.",
        "".join(constants(grammar.core)),
    )
    yield (
        "grammar/tables/core.rs",
        "The core instructions.",
        imports + instructions("CORE", grammar.core),
    )
    tables = []
    for prefix, entries in grammar.extended.items():
        base = f"{prefix.upper()} + "
        about = f"The opcodes of the extended set `{mlir.SET_NAMES[prefix]}`."
        body = f"use crate::opcode::{prefix.upper()};\n\n" + "".join(constants(entries, base))
        yield f"grammar/tables/{prefix}_opcodes.rs", about, body
        tables.append(instructions(prefix.upper() + "_SET", entries, base))
    yield (
        "grammar/tables/extended.rs",
        "The instructions of the extended sets.",
        imports + "\n".join(tables),
    )

    tables = []
    for kind, entry in grammar.enums.items():
        rows = "".join(
            f'    enumerant({e["value"]}, "{e["enumerant"]}")'
            + (f".parameters({operands(e['parameters'])})" if e.get("parameters") else "")
            + f"{grammar.needs(e)},\n"
            for e in entry["enumerants"]
        )
        size = len(entry["enumerants"])
        tables.append(f"pub static {snake_case(kind).upper()}: [Enumerant; {size}] = [\n{rows}];\n")
    yield (
        "grammar/tables/enumerants.rs",
        "The values of each enum and bit set.",
        imports + "\n".join(tables),
    )

    def kind_row(kind):
        name, row = (
            kind["kind"],
            f'kind(K::{kind["kind"]}, "{kind["kind"]}", Category::{kind["category"]})',
        )
        if name in grammar.enums:
            row += f".values(&{snake_case(name).upper()}, enums::{mlir.NAMES.get(name, name)}::DEF)"
        if "bases" in kind:
            row += f".bases(&[{', '.join('K::' + base for base in kind['bases'])}])"
        return f"    {row},\n"

    def plain_enum(doc, name, cases):
        rows = "".join(f'    #[doc = "`{case}`"] {case},\n' for case in cases)
        derive = "#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]"
        return f"/// {doc}\n{derive}\npub enum {name} {{\n{rows}}}\n\n"

    yield (
        "grammar/tables/kinds.rs",
        "The kinds of operands and the classes of instructions.",
        (
            "use tessir_engine::Enum;\n\nuse super::enumerants::*;\nuse super::rows::*;\nuse crate::enums;\n\n"
            + plain_enum(
                "The chapter that specifies an instruction.",
                "Class",
                [*map(class_name, grammar.classes), "Extended"],
            )
            + plain_enum("What an operand is.", "Kind", [kind["kind"] for kind in grammar.kinds])
            + f"pub static KINDS: [KindInfo; {len(grammar.kinds)}] = [\n{''.join(map(kind_row, grammar.kinds))}];\n"
        ),
    )


def assembly_files(headers: Path) -> Iterator[tuple[str, str, str]]:
    """The tables that only the assembler and the disassembler need."""
    sets, enums = [], {}
    for name, file in ASSEMBLY_SETS.items():
        grammar = json.loads((headers / f"unified1/extinst.{file}.grammar.json").read_text())
        own = {kind["kind"]: kind for kind in grammar.get("operand_kinds", [])}
        rows = []
        for entry in sorted(grammar["instructions"], key=lambda entry: entry["opcode"]):
            slots = []
            for operand in entry.get("operands", []):
                if kind := own.get(operand["kind"]):
                    static = snake_case(name.replace(".", "") + "_" + kind["kind"]).upper()
                    enums[static] = kind
                    slots.append(f"Slot::Own(&{static})")
                else:
                    slots.append(operands([operand])[2:-1])
            rows.append(
                f'        row({entry["opcode"]}, "{entry["opname"]}", &[{", ".join(slots)}]),\n'
            )
        sets.append(f'    SetTable {{ name: "{name}", instructions: &[\n{"".join(rows)}    ] }},\n')
    body = "use tessir_dialect_spirv::grammar::Kind as K;\n\nuse super::sets::*;\n\n"
    body += f"pub static SETS: [SetTable; {len(sets)}] = [\n{''.join(sets)}];\n"
    for static, kind in enums.items():
        rows = "".join(
            f'    enumerant({e["value"]}, "{e["enumerant"]}", {len(e.get("parameters", []))}),\n'
            for e in sorted(kind["enumerants"], key=lambda entry: number(entry["value"]))
        )
        fields = f'name: "{kind["kind"]}", is_set: {str(kind["category"] == "BitEnum").lower()}'
        body += f"\nstatic {static}: Enumeration = Enumeration {{ {fields}, enumerants: &[\n{rows}] }};\n"
    tools = "../../spirv-tools/src"
    yield f"{tools}/operands/set_tables.rs", "The extended sets that assembly has names for.", body

    registered = ElementTree.parse(headers / "spir-v.xml").findall("ids[@type='vendor']/id")
    assert [int(tool.attrib["value"]) for tool in registered] == list(range(len(registered)))
    lines = "".join(
        f"{tool.get('vendor')} {tool.get('tool', '')}".strip() + "\n" for tool in registered
    )
    about = "The tools that a header can name, a line for each number."
    yield (
        f"{tools}/assembly/print/generators.rs",
        about,
        f'pub static GENERATORS: &str = "\\\n{lines}";\n',
    )


def main():
    prefix = Path(os.environ.get("SPIRV_TOOLS", Path.home() / ".cache/spirv-tools"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--headers", type=Path, default=prefix, help="where spirv-headers is installed"
    )
    parser.add_argument(
        "--check", action="store_true", help="write nothing; fail if a file is stale"
    )
    args = parser.parse_args()
    grammar = Grammar(args.headers / "include/spirv/unified1")
    assembly = assembly_files(args.headers / "include/spirv")
    stale = []
    for name, about, body in [*enum_files(grammar), *grammar_files(grammar), *assembly]:
        path, text = SPIRV / name, f"//! {about}\n\n{NOTICE}\n{body}"
        if not path.exists() or path.read_text() != text:
            stale.append(name)
            if not args.check:
                path.write_text(text)
    if args.check and stale:
        sys.exit(f"run scripts/spirv-grammar.py to update {', '.join(stale)}")


if __name__ == "__main__":
    main()
