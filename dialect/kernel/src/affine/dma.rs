//! Copies that go on while the program does, between elements that maps choose.
//!
//! As in MLIR, the maps are not declared attributes, so the generic form has them among the others.

use tessir_engine::constraints::ANY;
use tessir_engine::text::{OpParser, OpPrinter};
use tessir_engine::{
    Attr, Ir, Op, OpDef, OpKind, OpState, Outline, Result, Type, Types, Value, ValueRange,
    define_ops,
};

use super::syntax::Subscripts;
use super::{Scope, named_map};
use crate::memref::{MemRefType, bypass_casts, parse_strides};

define_ops! {
    pub(super) const OPS;

    /// Like a [`memref::DmaStart`](crate::memref::DmaStart), but the count follows the tag:
    /// `%source[%i], %target[%i + 1], %tag[0], %count, %stride, %per_stride : three types`.
    pub struct DmaStart = "affine.dma_start" {
        operands: { arguments: Variadic<ANY> },
        traits: [Reads(""), Writes("")],
        parse: parse,
        print_outline: print,
        verify: verify,
        patterns: [bypass_casts],
    }

    /// Waits for the [`DmaStart`] that has this tag: `%tag[0], %count : type`.
    pub struct DmaWait = "affine.dma_wait" {
        operands: { arguments: Variadic<ANY> },
        traits: [],
        parse: parse,
        print_outline: print,
        verify: verify,
        patterns: [bypass_casts],
    }
}

/// An element of a buffer.
#[derive(Clone)]
pub struct Element<'a> {
    /// The buffer.
    pub memref: Value,
    /// The affine map that gives the subscripts.
    pub map: Attr,
    /// The operands of that map.
    pub indices: ValueRange<'a>,
}

/// The name of each map, with the words for its buffer in messages.
const ELEMENTS: [[&str; 3]; 3] =
    [["src_map", "src", "source"], ["dst_map", "dst", "destination"], ["tag_map", "tag", "tag"]];

fn elements_of(def: &OpDef) -> &'static [[&'static str; 3]] {
    if def == DmaWait::def() { &ELEMENTS[2..] } else { &ELEMENTS }
}

/// The element whose buffer is the operand at `position`, if the op has it.
fn element<'a>(op: Op, ir: &'a Ir, name: &str, position: usize) -> Option<Element<'a>> {
    let (map, operands) = (op.attr(ir, name)?, op.operands(ir));
    let end = position + 1 + map.as_affine_map(ir)?.input_count();
    let indices = (end <= operands.len()).then(|| operands.slice(position + 1..end))?;
    Some(Element { memref: operands.get(position)?, map, indices })
}

impl DmaStart {
    /// The source, the target and the tag.
    pub fn elements(self, ir: &Ir) -> [Element<'_>; 3] {
        let mut position = 0;
        ELEMENTS.map(|[name, ..]| {
            let element = element(*self, ir, name, position).expect("the op has its elements");
            position += 1 + element.indices.len();
            element
        })
    }

    /// The number of elements, and then the stride and the number for each, if the op has those.
    pub fn counts(self, ir: &Ir) -> ValueRange<'_> {
        let start = self.elements(ir).iter().map(|it| 1 + it.indices.len()).sum();
        self.arguments(ir).slice(start..self.arguments(ir).len())
    }
}

impl DmaWait {
    /// The element that the copy signals.
    pub fn tag(self, ir: &Ir) -> Element<'_> {
        element(*self, ir, "tag_map", 0).expect("the op has its tag")
    }

    /// The number of elements in the copy.
    pub fn count(self, ir: &Ir) -> Value {
        self.arguments(ir).next_back().expect("the op has its count")
    }
}

fn parse(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    let (mut elements, mut types) = (Vec::new(), Types::new());
    for [name, ..] in elements_of(state.def) {
        elements.push(Subscripts::parse(p, state, name)?);
        p.expect(",")?;
    }
    let tag = elements.last_mut().expect("each op has a tag");
    tag.indices.push(p.operand()?);
    tag.indices.extend(parse_strides(p)?);
    p.optional_attr_dict(state)?;
    p.expect(":")?;
    p.types(&mut types)?;
    if types.len() != elements.len() {
        let message =
            if elements.len() == 1 { "expected one type" } else { "expected three types" };
        return Err(p.op_error(p.name_position(), message));
    }
    elements.iter().zip(types).try_for_each(|(element, ty)| element.resolve(p, ty, state))
}

fn print(op: Outline<'_>, p: &mut OpPrinter<'_>) {
    let (mut position, mut types) = (0, Types::new());
    p.write(" ");
    for [name, ..] in elements_of(op.def()) {
        let map = named_map(op, name);
        Subscripts::print(op, p, position, map);
        p.write(", ");
        types.extend(op.operand_types().nth(position));
        position += 1 + map.input_count();
    }
    p.operands_of(op, position..op.operand_types().len());
    p.attr_dict_of(op, &ELEMENTS.map(|it| it[0]));
    p.write(" : ");
    p.types(types);
}

fn verify(op: Op, ir: &Ir) -> Result {
    let (mut position, is_start) = (0, op.is::<DmaStart>(ir));
    for [name, short, long] in elements_of(op.def(ir)) {
        let map = op.attr(ir, name).and_then(|it| it.as_affine_map(ir));
        let map = map.ok_or_else(|| op.error(ir, format!("requires an affine map '{name}'")))?;
        let found = element(op, ir, name, position);
        let found = found.ok_or_else(|| op.error(ir, "incorrect number of operands"))?;
        let Some(ty) = MemRefType::of(ir, found.memref.ty(ir)) else {
            return Err(op.error(ir, format!("expected DMA {long} to be of memref type")));
        };
        let has_rank = map.results().len() == ty.shape.len();
        op.require(ir, has_rank, format_args!("'{name}' num results must equal memref rank"))?;
        position += 1 + found.indices.len();
        let (prefix, name) =
            (if is_start { format!("{short} ") } else { String::new() }, op.name(ir));
        for index in found.indices {
            let name = name.trim_start_matches("affine.");
            let message = format_args!("{prefix}index to {name} must have 'index' type");
            op.require(ir, index.ty(ir) == Type::INDEX, message)?;
            let message =
                format_args!("{prefix}index must be a valid dimension or symbol identifier");
            op.require(ir, Scope::of(ir, op).is_dim(index), message)?;
        }
    }
    let counts = op.operands(ir).slice(position..op.operands(ir).len());
    op.require(
        ir,
        counts.len() == 1 || is_start && counts.len() == 3,
        "incorrect number of operands",
    )?;
    let are_indices = counts.types().all(|ty| ty == Type::INDEX);
    op.require(ir, are_indices, "expected num elements and strides to be of index type")
}
