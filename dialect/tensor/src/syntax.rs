//! Lists of operands with their types: `(%a, %b : f32, f32)`.

use tessir_engine::text::{OpParser, OpPrinter, OperandNames};
use tessir_engine::{OpState, Outline, Result, Types};

/// Reads such a list into `state`, and says how long it is.
pub(crate) fn parse_typed_operands(p: &mut OpParser<'_>, state: &mut OpState) -> Result<usize> {
    let (mut names, mut types) = (OperandNames::new(), Types::new());
    p.expect("(")?;
    let at = p.position();
    p.operands(&mut names)?;
    p.expect(":")?;
    p.types(&mut types)?;
    p.expect(")")?;
    p.resolve_all(&names, &types, at, &mut state.operands)?;
    Ok(names.len())
}

/// Writes such a list of a group of operands, unless it is empty. `opening` ends with the parenthesis.
pub(crate) fn print_typed_operands(
    p: &mut OpPrinter<'_>,
    opening: &str,
    op: Outline<'_>,
    group: usize,
) {
    let positions = op.operand_group(group);
    if !positions.is_empty() {
        p.write(opening);
        p.operands_of(op, positions.clone());
        p.write(" : ");
        p.types(op.operand_types().take(positions.end).skip(positions.start));
        p.write(")");
    }
}
