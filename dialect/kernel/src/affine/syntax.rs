//! The two ways to write a map with its operands: `#map(%i)[%n]`, and `%buffer[%i + symbol(%n)]`.

use tessir_engine::affine::AffineMap;
use tessir_engine::text::{OpParser, OpPrinter, OperandName, OperandNames, RegionStyle};
use tessir_engine::{Attr, Context, OpState, Outline, Region, Result, Type, Value};

use crate::memref::resolve_indices;

/// Reads an attribute of the kind that `is_right` accepts.
pub(super) fn parse_attr(
    p: &mut OpParser<'_>,
    is_right: fn(Attr, &Context) -> bool,
) -> Result<Attr> {
    let (at, attr) = (p.position(), p.attr()?);
    match is_right(attr, p.context()) {
        true => Ok(attr),
        false => Err(p.op_error(at, "invalid kind of attribute specified")),
    }
}

/// Reads `(%dims)[%symbols]` into `state`, and says how many of each there were.
pub(super) fn parse_inputs(p: &mut OpParser<'_>, state: &mut OpState) -> Result<[u32; 2]> {
    let mut names = OperandNames::new();
    p.operands_in("()", &mut names)?;
    let dims = names.len();
    if p.at("[") {
        p.operands_in("[]", &mut names)?;
    }
    resolve_indices(p, &names, state)?;
    Ok([dims as u32, (names.len() - dims) as u32])
}

/// Checks the counts that [`parse_inputs`] gave against those of a map or a set.
pub(super) fn check_counts(
    p: &OpParser<'_>,
    what: &str,
    found: [u32; 2],
    expected: [u32; 2],
) -> Result {
    let Some(at) = (0..2).find(|&at| found[at] != expected[at]) else { return Ok(()) };
    let kind = ["dim", "symbol"][at];
    let message = format!("{kind} operand count and {what} {kind} count must match");
    Err(p.op_error(p.name_position(), message))
}

/// Writes `(%dims)[%symbols]`, which are the operands from `start` on.
pub(super) fn print_inputs(op: Outline<'_>, p: &mut OpPrinter<'_>, start: usize, counts: [u32; 2]) {
    let [dims, symbols] = counts.map(|it| it as usize);
    p.write("(");
    p.operands_of(op, start..start + dims);
    p.write(")");
    if symbols > 0 {
        p.write("[");
        p.operands_of(op, start + dims..start + dims + symbols);
        p.write("]");
    }
}

/// `%buffer[%i + 1, 0]`, before the type of the buffer is known.
pub(super) struct Subscripts {
    memref: OperandName,
    /// The operands of the map, and any other indices that follow them.
    pub indices: OperandNames,
}

impl Subscripts {
    /// Reads them, and keeps their map in the attribute `name`.
    pub fn parse(p: &mut OpParser<'_>, state: &mut OpState, name: &str) -> Result<Self> {
        let (memref, mut indices) = (p.operand()?, OperandNames::new());
        let map = p.affine_map_of_operands(Some("[]"), &mut indices)?;
        state.set_attr(p.context(), name, map);
        Ok(Self { memref, indices })
    }

    /// Appends the buffer, whose type is `ty`, and the indices to the operands in `state`.
    pub fn resolve(&self, p: &mut OpParser<'_>, ty: Type, state: &mut OpState) -> Result {
        state.operands.push(p.resolve(self.memref, ty)?);
        resolve_indices(p, &self.indices, state)
    }

    /// Writes the buffer that is the operand at `position`, and `map` of the operands after it.
    pub fn print(op: Outline<'_>, p: &mut OpPrinter<'_>, position: usize, map: AffineMap<'_>) {
        let (dims, symbols) = (position + 1, position + 1 + map.dims as usize);
        p.operands_of(op, position..dims);
        p.write("[");
        p.each_item(map.results(), |p, expr| p.affine_expr_of(op, expr, dims, symbols));
        p.write("]");
    }
}

/// Writes ` -> (types)`, unless there are no `results`.
pub(super) fn print_results(p: &mut OpPrinter<'_>, results: impl ExactSizeIterator<Item = Value>) {
    if results.len() > 0 {
        let ir = p.ir();
        p.write(" -> (");
        p.types(results.map(|it| it.ty(ir)));
        p.write(")");
    }
}

/// Writes a space and a region, without its arguments.
pub(super) fn print_body(p: &mut OpPrinter<'_>, region: Region, terminator: bool) {
    p.write(" ");
    p.region(region, RegionStyle { terminator, ..RegionStyle::BODY });
}
