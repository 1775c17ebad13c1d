//! Reading and writing through pointers.
//!
//! The scopes that a memory access takes in the Vulkan memory model are further operands, after
//! the declared ones.

use tessir_engine::constraints::{AttrConstraint, EnumAttr, I32Attr};
use tessir_engine::text::{OpParser, OpPrinter, OperandName, OperandNames};
use tessir_engine::{Builder, Enum, Ir, OpState, Outline, Result, Type, Value, define_ops};

use super::fields::*;
use crate::constraints::{POINTER, SPIRV_TYPE};
use crate::instructions::INSTRUCTION;
use crate::types::PointerType;
use crate::typing::Types;
use crate::{MemoryAccess, StorageClass, effects, memory, opcode};

define_ops! {
    pub(super) const OPS;

    /// Reads through a pointer: `spirv.Load "Function" %ptr ["Aligned", 4] : f32`.
    pub struct Load = "spirv.Load" {
        operands: { ptr: POINTER },
        results: { value: SPIRV_TYPE },
        options: { memory_access: EnumAttr<MemoryAccess>, alignment: AlignmentAttr -> u32 },
        traits: [INSTRUCTION],
        interfaces: [effects::LOAD, effects::EARLY_LOAD, memory::LOAD],
        opcode: opcode::Load,
        parse: parse_load,
        print_outline: print_load,
        verify_outline: verify_load,
    }

    /// Writes through a pointer: `spirv.Store "Function" %ptr, %value ["Volatile"] : f32`.
    pub struct Store = "spirv.Store" {
        operands: { ptr: POINTER, value: SPIRV_TYPE },
        options: { memory_access: EnumAttr<MemoryAccess>, alignment: AlignmentAttr -> u32 },
        traits: [INSTRUCTION],
        interfaces: [effects::STORE, memory::STORE],
        opcode: opcode::Store,
        parse: parse_store,
        print_outline: print_store,
        fits_syntax: has_no_dictionary,
        verify_outline: verify_store,
    }

    /// Copies what `source` points to: `spirv.CopyMemory "Function" %target, "Input" %source : f32`.
    pub struct CopyMemory = "spirv.CopyMemory" {
        operands: { target: POINTER, source: POINTER },
        options: {
            memory_access: EnumAttr<MemoryAccess>,
            alignment: AlignmentAttr -> u32,
            source_memory_access: EnumAttr<MemoryAccess>,
            source_alignment: AlignmentAttr -> u32,
        },
        traits: [INSTRUCTION],
        interfaces: [effects::COPY, memory::COPY],
        opcode: opcode::CopyMemory,
        parse: parse_copy,
        print_outline: print_copy,
        fits_syntax: has_no_dictionary,
        verify_outline: verify_copy,
    }
}

/// A kind of access and its alignment.
type Access = (Option<MemoryAccess>, Option<u32>);

/// The slot of the kind of an op's first or second [`Access`]. That of its alignment follows.
const FIRST: usize = 0;
const SECOND: usize = 2;

impl Load {
    /// Makes a load of what `ptr` points to.
    ///
    /// # Panics
    ///
    /// If it is not a typed pointer.
    #[track_caller]
    pub fn through(b: &mut Builder<'_>, ptr: Value) -> Self {
        let pointee = b.shape(ptr.ty(b)).pointee().expect("the value is a typed pointer");
        Self::build(b, pointee, ptr)
    }
}

/// The type of `ptr`.
///
/// # Panics
///
/// If that is not a [`PointerType`]. In a module from a binary, a pointer that is untyped or has a
/// stride is a [`GrammarType`](crate::instructions::GrammarType).
#[track_caller]
pub fn pointer_type(ptr: Value, ir: &Ir) -> PointerType {
    PointerType::of(ir, ptr.ty(ir)).expect("the value is a pointer")
}

/// Reads `["Aligned", 4]` into `slot` and the next, if it is there.
fn parse_access(p: &mut OpParser<'_>, state: &mut OpState, slot: usize) -> Result {
    if !p.eat("[") {
        return Ok(());
    }
    let (cx, access) = (p.context(), parse_quoted::<MemoryAccess>(p, state.def.slot_name(slot))?);
    state.set_declared_attr(cx, slot, Some(access.to_attr(cx)));
    if access.contains(MemoryAccess::ALIGNED) {
        p.expect(",")?;
        state.set_declared_attr(cx, slot + 1, Some(parse_as::<I32Attr>(p)?));
    }
    p.expect("]")
}

fn print_access(p: &mut OpPrinter<'_>, (access, alignment): Access) {
    let Some(access) = access else { return };
    p.write(" [");
    print_in_quotes(p, access);
    if let Some(alignment) = alignment {
        p.write(", ");
        p.number(alignment);
    }
    p.write("]");
}

fn verify_access(op: Outline<'_>, (access, alignment): Access) -> Result {
    let problem = match (access.map(|it| it.contains(MemoryAccess::ALIGNED)), alignment) {
        (None, Some(_)) => {
            "invalid alignment specification without aligned memory access specification"
        }
        (Some(false), Some(_)) => {
            "invalid alignment specification with non-aligned memory access specification"
        }
        (Some(true), None) => "missing alignment value",
        _ => return Ok(()),
    };
    Err(op.error(problem))
}

/// Reads `"Function" %ptr`.
fn parse_pointer(p: &mut OpParser<'_>) -> Result<(StorageClass, OperandName)> {
    Ok((parse_quoted(p, "storage_class")?, p.operand()?))
}

fn resolve_pointer(
    p: &mut OpParser<'_>,
    (class, name): (StorageClass, OperandName),
    pointee: Type,
) -> Result<Value> {
    p.resolve(name, PointerType::new(p.context(), pointee, class).ty())
}

/// The type of the operand at `position`, which is a pointer.
fn pointer(op: Outline<'_>, position: usize) -> PointerType {
    let ty = op.operand_types().nth(position).and_then(|ty| PointerType::of(&op, ty));
    ty.expect("the operand is a pointer")
}

fn access(op: Outline<'_>, slot: usize) -> Access {
    let kind =
        op.declared_attr(slot).and_then(|it| <MemoryAccess as AttrConstraint>::read(&op, it));
    (kind, op.declared_attr(slot + 1).and_then(|it| AlignmentAttr::read(&op, it)))
}

fn print_pointer(p: &mut OpPrinter<'_>, op: Outline<'_>, position: usize) {
    print_quoted(p, pointer(op, position).storage_class());
    p.write(" ");
    p.operands_of(op, position..position + 1);
}

fn verify_pointee(op: Outline<'_>) -> Result {
    match pointer(op, 0).pointee() == op.ty("value") {
        true => Ok(()),
        false => Err(op.error("mismatch in result type and pointer type")),
    }
}

fn parse_load(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    let ptr = parse_pointer(p)?;
    parse_access(p, state, FIRST)?;
    p.optional_attr_dict(state)?;
    let ty = p.colon_type()?;
    state.operands.push(resolve_pointer(p, ptr, ty)?);
    state.result_types.push(ty);
    Ok(())
}

fn print_load(op: Outline<'_>, p: &mut OpPrinter<'_>) {
    print_pointer(p, op, 0);
    print_access(p, access(op, FIRST));
    if !has_no_dictionary(op) {
        p.attr_dict_of(op, &["memory_access", "alignment"]);
    }
    print_colon_type(p, op.ty("value"));
}

fn verify_load(op: Outline<'_>) -> Result {
    verify_pointee(op)?;
    verify_access(op, access(op, FIRST))
}

/// Reads `%a, %b`.
pub(super) fn parse_two_operands(p: &mut OpParser<'_>) -> Result<[OperandName; 2]> {
    let (at, mut names) = (p.position(), OperandNames::new());
    p.operands(&mut names)?;
    match names[..] {
        [first, second] => Ok([first, second]),
        [] => Err(p.wrong_token("expected operand")),
        _ => Err(p.op_error(at, "expected 2 operands")),
    }
}

fn parse_store(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    let (class, [ptr, value]) = (parse_quoted(p, "storage_class")?, parse_two_operands(p)?);
    parse_access(p, state, FIRST)?;
    let ty = p.colon_type()?;
    state.operands.push(resolve_pointer(p, (class, ptr), ty)?);
    state.operands.push(p.resolve(value, ty)?);
    p.optional_attr_dict(state)
}

fn print_store(op: Outline<'_>, p: &mut OpPrinter<'_>) {
    print_pointer(p, op, 0);
    p.write(", ");
    p.operands_of(op, 1..2);
    print_access(p, access(op, FIRST));
    print_colon_type(p, op.ty("value"));
}

fn verify_store(op: Outline<'_>) -> Result {
    verify_pointee(op)?;
    verify_access(op, access(op, FIRST))
}

fn parse_copy(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    let target = parse_pointer(p)?;
    p.expect(",")?;
    let source = parse_pointer(p)?;
    parse_access(p, state, FIRST)?;
    if p.eat(",") {
        parse_access(p, state, SECOND)?;
    }
    p.optional_attr_dict(state)?;
    let ty = p.colon_type()?;
    state.operands.push(resolve_pointer(p, target, ty)?);
    state.operands.push(resolve_pointer(p, source, ty)?);
    p.optional_attr_dict(state)
}

/// The spacing is MLIR's. A single access holds for both pointers, and is written twice.
fn print_copy(op: Outline<'_>, p: &mut OpPrinter<'_>) {
    let first = access(op, FIRST);
    let second = access(op, SECOND);
    p.write(" ");
    print_pointer(p, op, 0);
    p.write(", ");
    print_pointer(p, op, 1);
    print_access(p, first);
    p.write(", ");
    print_access(p, if second.0.is_some() { second } else { first });
    print_colon_type(p, pointer(op, 0).pointee());
}

fn verify_copy(op: Outline<'_>) -> Result {
    if pointer(op, 0).pointee() != pointer(op, 1).pointee() {
        return Err(op.error("both operands must be pointers to the same type"));
    }
    verify_access(op, access(op, FIRST))?;
    verify_access(op, access(op, SECOND))
}
