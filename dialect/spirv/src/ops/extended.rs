//! Integer arithmetic whose result is twice as wide as its operands.

use tessir_engine::text::{OpParser, OpPrinter, OperandNames};
use tessir_engine::{Context, OpState, Outline, Result, Type, define_ops};

use crate::constraints::*;
use crate::instructions::INSTRUCTION;
use crate::opcode;
use crate::rules::extended::*;
use crate::types::StructType;

define_ops! {
    pub(super) const OPS;

    /// Arithmetic that gives a struct of the low half of the result and the high half.
    ///
    /// ```mlir
    /// %sum = spirv.IAddCarry %a, %b : !spirv.struct<(i32, i32)>
    /// ```
    pub struct ExtendedArithmetic {
        operands: { operand1: INTEGER_LIKE, operand2: INTEGER_LIKE },
        results: { result: STRUCT },
        traits: [INSTRUCTION, Pure],
        parse: parse,
        print_outline: print,
        verify_outline: verify,
    } for {
        /// The sum, and 1 if it carries.
        IAddCarry = "spirv.IAddCarry" { opcode: opcode::IAddCarry, traits: [Commutative], patterns: [simplify_sum] },
        /// The difference, and 1 if it borrows.
        ISubBorrow = "spirv.ISubBorrow" { opcode: opcode::ISubBorrow },
        /// The signed product.
        SMulExtended = "spirv.SMulExtended" { opcode: opcode::SMulExtended, traits: [Commutative], patterns: [simplify_signed_product] },
        /// The unsigned product.
        UMulExtended = "spirv.UMulExtended" { opcode: opcode::UMulExtended, traits: [Commutative], patterns: [simplify_unsigned_product] },
    }
}

fn parse(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    let mut names = OperandNames::new();
    p.optional_attr_dict(state)?;
    p.operands(&mut names)?;
    p.expect(":")?;
    let (at, ty) = (p.position(), p.ty()?);
    let halves = halves(p.context(), ty)
        .ok_or_else(|| p.op_error(at, "expected spirv.struct type with two members"))?;
    state.result_types.push(ty);
    p.resolve_all(&names, &halves, at, &mut state.operands)
}

fn print(op: Outline<'_>, p: &mut OpPrinter<'_>) {
    p.attr_dict_of(op, &[]);
    p.write(" ");
    p.operands_of(op, 0..2);
    p.write(" : ");
    p.ty(op.ty("result"));
}

fn verify(op: Outline<'_>) -> Result {
    let [low, high] = halves(&op, op.ty("result"))
        .ok_or_else(|| op.error("expected result struct type containing two members"))?;
    let are_same = op.operand_types().chain([high]).all(|ty| ty == low);
    op.require(are_same, "expected all operand types and struct member types are the same")
}

/// The members of a struct that has two.
pub(super) fn halves(cx: &Context, ty: Type) -> Option<[Type; 2]> {
    let pair = StructType::of(cx, ty).filter(|it| it.count() == 2)?;
    Some([pair.member(0)?, pair.member(1)?])
}
