//! Telling the compiler and the machine about buffers, without changing them.

use tessir_engine::constraints::*;
use tessir_engine::text::{Namer, OpParser, OpPrinter, OperandNames};
use tessir_engine::{Attr, OpState, Outline, Result, Type, attr_constraints, define_ops};

use super::access::{print_subscripts, resolve_indices};
use super::rules::storage::{bypass_casts, fold_alignment};
use super::{MEMREF, MemRefType};

attr_constraints! {
    /// From 0, for data that is not needed again, to 3, for data that should stay in the cache.
    pub struct LocalityAttr(i32) {
        summary: "32-bit signless integer attribute whose minimum value is 0 whose maximum value is 3",
        read: |cx, attr| I32Attr::read(cx, attr).filter(|it| (0..=3).contains(it)),
        make: I32Attr::make,
    }

    /// An `i32` above zero.
    pub struct PositiveAttr(i32) {
        summary: "32-bit signless integer attribute whose value is positive",
        syntax: AttrSyntax::OfType(Type::I32),
        read: |cx, attr| I32Attr::read(cx, attr).filter(|&it| it > 0),
        make: I32Attr::make,
    }
}

define_ops! {
    pub(super) const OPS;

    /// The same buffer, whose first element is at a multiple of `alignment` bytes.
    pub struct AssumeAlignment = "memref.assume_alignment" {
        operands: { memref: MEMREF },
        inferred_results: { result: MEMREF },
        attributes: { alignment: PositiveAttr -> i32 },
        format: "$memref `,` $alignment attr-dict `:` type($memref)",
        traits: [Pure, SameOperandsAndResultType],
        result_names: name,
        verify_outline: verify_alignment,
        fold: fold_alignment,
    }

    /// The same buffers, which do not overlap.
    pub struct DistinctObjects = "memref.distinct_objects" {
        operands: { memrefs: Variadic<MEMREF> },
        results: { outputs: Variadic<MEMREF> },
        traits: [Pure],
        parse: parse_distinct,
        print_outline: print_distinct,
        verify_outline: verify_distinct,
    }

    /// Asks for an element to be brought into a cache: `%m[%i], read, locality<3>, data : type`.
    pub struct Prefetch = "memref.prefetch" {
        operands: { memref: MEMREF, indices: Variadic<INDEX> },
        attributes: {
            is_write as "isWrite": BoolAttr,
            locality as "localityHint": LocalityAttr -> i32,
            is_data as "isDataCache": BoolAttr,
        },
        traits: [Writes("memref")],
        parse: parse_prefetch,
        print_outline: print_prefetch,
        verify_outline: verify_prefetch,
        patterns: [bypass_casts],
    }
}

fn name(op: AssumeAlignment, namer: &mut Namer<'_>) {
    namer.name(op.result(namer.ir()), "assume_align");
}

fn verify_alignment(op: Outline<'_>) -> Result {
    let alignment = op.attr("alignment").and_then(|it| it.as_i64(&op));
    op.require(alignment.is_some_and(|it| it.count_ones() == 1), "alignment must be power of 2")
}

fn parse_distinct(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    let (at, mut names) = (p.position(), OperandNames::new());
    p.operands(&mut names)?;
    p.optional_attr_dict(state)?;
    p.expect(":")?;
    p.types(&mut state.result_types)?;
    p.resolve_all(&names, &state.result_types, at, &mut state.operands)
}

fn print_distinct(op: Outline<'_>, p: &mut OpPrinter<'_>) {
    p.write(" ");
    p.operands_of(op, 0..op.operand_types().len());
    p.attr_dict_of(op, &[]);
    p.write(" : ");
    p.types(op.operand_types());
}

fn verify_distinct(op: Outline<'_>) -> Result {
    let are_same = op.operand_types().eq(op.result_types());
    op.require(are_same, "operand types and result types must match")?;
    op.require(op.operand_types().len() > 0, "expected at least one operand")
}

/// Reads what follows the subscripts of a prefetch, and gives the type of its buffer.
pub(crate) fn parse_prefetch_hints(p: &mut OpParser<'_>, state: &mut OpState) -> Result<Type> {
    let cx = p.context();
    let choice = |p: &mut OpParser<'_>, no: &str, yes: &str, message: &str| {
        p.expect(",")?;
        match p.keyword()? {
            word if word == no.as_bytes() => Ok(Attr::FALSE),
            word if word == yes.as_bytes() => Ok(Attr::TRUE),
            _ => Err(p.op_error(p.name_position(), message)),
        }
    };
    let is_write = choice(p, "read", "write", "rw specifier has to be 'read' or 'write'")?;
    state.set_attr(cx, "isWrite", is_write);
    p.expect(",")?;
    p.expect_keyword("locality")?;
    p.expect("<")?;
    state.set_attr(cx, "localityHint", p.attr_of_type(Some(Type::I32))?);
    p.expect(">")?;
    let is_data = choice(p, "instr", "data", "cache type has to be 'data' or 'instr'")?;
    state.set_attr(cx, "isDataCache", is_data);
    p.optional_attr_dict(state)?;
    p.colon_type()
}

/// Writes what [`parse_prefetch_hints`] reads. The op's declared attributes have all been written.
pub(crate) fn print_prefetch_hints(op: Outline<'_>, p: &mut OpPrinter<'_>) {
    let is_set = |name| op.attr(name) == Some(Attr::TRUE);
    p.write(if is_set("isWrite") { ", write, locality<" } else { ", read, locality<" });
    p.number(op.attr("localityHint").and_then(|it| it.as_i64(&op)).unwrap_or_default());
    p.write(if is_set("isDataCache") { ">, data" } else { ">, instr" });
    let declared: Vec<_> = op.def().attributes.iter().map(|it| it.name).collect();
    p.attr_dict_of(op, &declared);
    p.write(" : ");
    p.ty(op.ty("memref"));
}

fn parse_prefetch(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    let (memref, mut indices) = (p.operand()?, OperandNames::new());
    p.operands_in("[]", &mut indices)?;
    let ty = parse_prefetch_hints(p, state)?;
    state.operands.push(p.resolve(memref, ty)?);
    resolve_indices(p, &indices, state)
}

fn print_prefetch(op: Outline<'_>, p: &mut OpPrinter<'_>) {
    p.write(" ");
    print_subscripts(op, p, 0..op.operand_types().len());
    print_prefetch_hints(op, p);
}

fn verify_prefetch(op: Outline<'_>) -> Result {
    let rank = MemRefType::expect(&op, op.ty("memref")).shape.len();
    op.require(op.types("indices").len() == rank, "too few indices")
}
