//! Lists of operands with their types: `(%a, %b : f32, f32)`.

use tessir_engine::text::{OpParser, OpPrinter, OperandNames};
use tessir_engine::{OpState, Result, Types, ValueRange};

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

/// Writes such a list, unless it is empty. `opening` ends with the parenthesis.
pub(crate) fn print_typed_operands(p: &mut OpPrinter<'_>, opening: &str, values: ValueRange<'_>) {
    if !values.is_empty() {
        p.write(opening);
        p.operands(values.clone());
        p.write(" : ");
        p.types(values.types());
        p.write(")");
    }
}
