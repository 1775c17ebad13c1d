//! Reading and writing through pointers.

use tessir_engine::constraints::I32Attr;
use tessir_engine::text::{OpParser, OpPrinter, OperandName, OperandNames};
use tessir_engine::{Builder, Enum, Ir, Op, OpState, Result, Type, Value, define_ops};

use super::fields::*;
use crate::constraints::{POINTER, SPIRV_TYPE};
use crate::types::PointerType;
use crate::{MemoryAccess, StorageClass, effects, opcode};

define_ops! {
    pub(super) const OPS;

    /// Reads through a pointer: `spirv.Load "Function" %ptr ["Aligned", 4] : f32`.
    pub struct Load = "spirv.Load" {
        operands: { ptr: POINTER },
        results: { value: SPIRV_TYPE },
        options: { memory_access: MemoryAccess, alignment: AlignmentAttr },
        traits: [Local],
        interfaces: [effects::LOAD, effects::EARLY_LOAD],
        opcode: opcode::Load,
        parse: parse_load,
        print: print_load,
        verify: verify_load,
    }

    /// Writes through a pointer: `spirv.Store "Function" %ptr, %value ["Volatile"] : f32`.
    pub struct Store = "spirv.Store" {
        operands: { ptr: POINTER, value: SPIRV_TYPE },
        options: { memory_access: MemoryAccess, alignment: AlignmentAttr },
        traits: [Local],
        interfaces: [effects::STORE],
        opcode: opcode::Store,
        parse: parse_store,
        print: print_store,
        fits_syntax: has_no_dictionary,
        verify: verify_store,
    }

    /// Copies what `source` points to: `spirv.CopyMemory "Function" %target, "Input" %source : f32`.
    pub struct CopyMemory = "spirv.CopyMemory" {
        operands: { target: POINTER, source: POINTER },
        options: {
            memory_access: MemoryAccess,
            alignment: AlignmentAttr,
            source_memory_access: MemoryAccess,
            source_alignment: AlignmentAttr,
        },
        traits: [Local],
        interfaces: [effects::COPY],
        opcode: opcode::CopyMemory,
        parse: parse_copy,
        print: print_copy,
        fits_syntax: has_no_dictionary,
        verify: verify_copy,
    }
}

/// A kind of access and its alignment.
type Access = (Option<MemoryAccess>, Option<u32>);

/// The slot of the kind of an op's first or second [`Access`]. That of its alignment follows.
const FIRST: usize = 0;
const SECOND: usize = 2;

impl Load {
    /// Makes a load of what `ptr` points to.
    pub fn through(b: &mut Builder<'_>, ptr: Value) -> Self {
        Self::build(b, pointer_type(ptr, b).pointee(), ptr)
    }
}

/// The type of `ptr`.
///
/// # Panics
///
/// If it is not a pointer.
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

fn verify_access(op: Op, ir: &Ir, (access, alignment): Access) -> Result {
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
    Err(op.error(ir, problem))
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

fn print_pointer(p: &mut OpPrinter<'_>, ptr: Value) {
    print_quoted(p, pointer_type(ptr, p.ir()).storage_class());
    p.write(" ");
    p.operand(ptr);
}

fn verify_pointee(op: Op, ir: &Ir, ptr: Value, value: Value) -> Result {
    match pointer_type(ptr, ir).pointee() == value.ty(ir) {
        true => Ok(()),
        false => Err(op.error(ir, "mismatch in result type and pointer type")),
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

fn print_load(op: Load, p: &mut OpPrinter<'_>) {
    let ir = p.ir();
    print_pointer(p, op.ptr(ir));
    print_access(p, (op.memory_access(ir), op.alignment(ir)));
    if !has_no_dictionary(*op, ir) {
        p.attr_dict(*op, &["memory_access", "alignment"]);
    }
    print_colon_type(p, op.value(ir).ty(ir));
}

fn verify_load(op: Load, ir: &Ir) -> Result {
    verify_pointee(*op, ir, op.ptr(ir), op.value(ir))?;
    verify_access(*op, ir, (op.memory_access(ir), op.alignment(ir)))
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

fn print_store(op: Store, p: &mut OpPrinter<'_>) {
    let ir = p.ir();
    print_pointer(p, op.ptr(ir));
    p.write(", ");
    p.operand(op.value(ir));
    print_access(p, (op.memory_access(ir), op.alignment(ir)));
    print_colon_type(p, op.value(ir).ty(ir));
}

fn verify_store(op: Store, ir: &Ir) -> Result {
    verify_pointee(*op, ir, op.ptr(ir), op.value(ir))?;
    verify_access(*op, ir, (op.memory_access(ir), op.alignment(ir)))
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
fn print_copy(op: CopyMemory, p: &mut OpPrinter<'_>) {
    let ir = p.ir();
    let first = (op.memory_access(ir), op.alignment(ir));
    let second = (op.source_memory_access(ir), op.source_alignment(ir));
    p.write(" ");
    print_pointer(p, op.target(ir));
    p.write(", ");
    print_pointer(p, op.source(ir));
    print_access(p, first);
    p.write(", ");
    print_access(p, if second.0.is_some() { second } else { first });
    print_colon_type(p, pointer_type(op.target(ir), ir).pointee());
}

fn verify_copy(op: CopyMemory, ir: &Ir) -> Result {
    if pointer_type(op.target(ir), ir).pointee() != pointer_type(op.source(ir), ir).pointee() {
        return Err(op.error(ir, "both operands must be pointers to the same type"));
    }
    verify_access(*op, ir, (op.memory_access(ir), op.alignment(ir)))?;
    verify_access(*op, ir, (op.source_memory_access(ir), op.source_alignment(ir)))
}
