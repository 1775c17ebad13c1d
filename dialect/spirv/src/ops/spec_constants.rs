//! Specialization constants, whose values can be replaced when a module is loaded.

use tessir_engine::analysis::SymbolTable;
use tessir_engine::constraints::*;
use tessir_engine::text::{OpParser, OpPrinter};
use tessir_engine::{
    Attr, AttrKind, Builder, InsertPoint, Ir, Op, OpState, OpView, Outline, Result, Rewriter, Type,
    Value, define_ops,
};

use super::fields::*;
use super::scope::{IN_FUNCTION, IN_MODULE};
use super::{Constant, ConstantCompositeReplicateEXT};
use crate::constraints::SPIRV_TYPE;
use crate::instructions::Global;
use crate::opcode;
use crate::types::{CompositeType, is_scalar};

define_ops! {
    pub(super) const OPS;

    /// A scalar: `spirv.SpecConstant @size spec_id(0) = 64 : i32`.
    pub struct SpecConstant = "spirv.SpecConstant" {
        attributes: { sym_name: SymbolNameAttr, default_value: TypedAttr },
        traits: [IN_MODULE, Symbol],
        parse: parse_scalar,
        print: print_scalar,
        fits_syntax: has_only_id,
        verify: verify_scalar,
    }

    /// A composite of others: `spirv.SpecConstantComposite @pair (@a, @b) : vector<2xi32>`.
    pub struct SpecConstantComposite = "spirv.SpecConstantComposite" {
        attributes: {
            ty as "type": TypeAttr,
            sym_name: SymbolNameAttr,
            constituents: SymbolRefArrayAttr -> &[Attr],
        },
        traits: [IN_MODULE, Symbol],
        interfaces: [super::EXPORT],
        parse: parse_composite,
        print: print_composite,
        fits_syntax: has_no_dictionary,
        verify: verify_composite,
        verify_symbol_uses: verify_constituents,
    }

    /// A composite whose elements are all `constituent`.
    pub struct SpecConstantCompositeReplicateEXT = "spirv.EXT.SpecConstantCompositeReplicate" {
        attributes: { ty as "type": TypeAttr, sym_name: SymbolNameAttr, constituent: SymbolRefAttr },
        traits: [IN_MODULE, Symbol],
        opcode: opcode::SpecConstantCompositeReplicateEXT,
        parse: parse_replicate,
        print: print_replicate,
        fits_syntax: has_no_dictionary,
        verify: verify_replicate,
        verify_symbol_uses: verify_replicated,
    }

    /// The value of a specialization constant.
    pub struct ReferenceOf = "spirv.mlir.referenceof" {
        results: { reference: SPIRV_TYPE },
        attributes: { spec_const: FlatSymbolRefAttr },
        format: "$spec_const attr-dict `:` type($reference)",
        traits: [Pure],
        verify_symbol_uses: verify_reference,
    }

    /// An op on constants that is run when the module is specialized:
    /// `spirv.SpecConstantOperation wraps "spirv.IAdd"(%a, %b) : (i32, i32) -> i32`.
    pub struct SpecConstantOperation = "spirv.SpecConstantOperation" {
        results: { value: ANY },
        regions: { body: ONE_BLOCK },
        traits: [Pure, Sealed, IN_FUNCTION, ImplicitTerminator("spirv.mlir.yield")],
        parse: parse_operation,
        print: print_operation,
        fits_syntax: has_no_dictionary,
        verify_regions: verify_operation,
        patterns: [unwrap_folded],
    }

    /// Ends a [`SpecConstantOperation`], with its value.
    pub struct Yield = "spirv.mlir.yield" {
        operands: { value: ANY },
        format: "attr-dict $value `:` type($value)",
        traits: [HasParent(&["spirv.SpecConstantOperation"]), Pure, Terminator],
    }
}

impl SpecConstant {
    /// The name of the attribute that holds the number by which the constant is set.
    pub const ID: &str = "spec_id";

    /// The number by which the constant is set.
    pub fn id(self, ir: &Ir) -> Option<i64> {
        self.attr(ir, Self::ID)?.as_i64(ir)
    }
}

impl SpecConstantOperation {
    /// Whether it can wrap the instruction with this opcode.
    pub(crate) fn can_wrap(code: u32) -> bool {
        matches!(
            code,
            opcode::UConvert..=opcode::FConvert
                | opcode::SNegate
                | opcode::IAdd
                | opcode::ISub
                | opcode::IMul
                | opcode::UDiv
                | opcode::SDiv
                | opcode::UMod..=opcode::SMod
                | opcode::ShiftRightLogical..=opcode::Not
                | opcode::VectorShuffle
                | opcode::CompositeExtract
                | opcode::CompositeInsert
                | opcode::LogicalEqual..=opcode::SLessThanEqual
        )
    }

    /// The op that is wrapped.
    pub fn wrapped(self, ir: &Ir) -> Op {
        self.body(ir).ops(ir).next().expect("an op is wrapped")
    }
}

/// The type of the specialization constant that `op` defines, if it defines one.
pub(crate) fn spec_constant_type(op: Op, ir: &Ir) -> Option<Type> {
    if let Some(scalar) = op.cast::<SpecConstant>(ir) {
        scalar.default_value(ir).ty(ir)
    } else if let Some(composite) = op.cast::<SpecConstantComposite>(ir) {
        Some(composite.ty(ir))
    } else if let Some(global) = op.cast::<Global>(ir) {
        Some(global.ty(ir))
    } else {
        Some(op.cast::<SpecConstantCompositeReplicateEXT>(ir)?.ty(ir))
    }
}

/// Whether `op` gives a constant, or the value of a specialization constant.
pub(crate) fn is_constant(op: Op, ir: &Ir) -> bool {
    op.is::<Constant>(ir)
        || op.is::<SpecConstantOperation>(ir)
        || op.is::<ConstantCompositeReplicateEXT>(ir)
        || op.is::<ReferenceOf>(ir)
}

fn parse_scalar(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    let cx = p.context();
    parse_defined_name(p, state)?;
    if p.eat_keyword(SpecConstant::ID) {
        p.expect("(")?;
        let (at, id) = (p.position(), p.attr()?);
        id.as_integer(cx).ok_or_else(|| p.op_error(at, "invalid kind of attribute specified"))?;
        state.set_attr(cx, SpecConstant::ID, id);
        p.expect(")")?;
    }
    p.expect("=")?;
    state.set_attr(cx, "default_value", p.attr()?);
    Ok(())
}

fn has_only_id(op: Outline<'_>) -> bool {
    let id = op.attr(SpecConstant::ID).and_then(|id| id.as_i64(&op));
    op.discardable_attrs().len() == usize::from(id.is_some())
}

fn print_scalar(op: SpecConstant, p: &mut OpPrinter<'_>) {
    let ir = p.ir();
    print_name(p, op.sym_name(ir));
    if let Some(id) = op.id(ir) {
        p.write(" spec_id(");
        p.number(id);
        p.write(")");
    }
    p.write(" = ");
    p.attr(op.default_value(ir));
}

fn verify_scalar(op: SpecConstant, ir: &Ir) -> Result {
    let problem = match *op.default_value(ir).kind(ir) {
        _ if op.id(ir).is_some_and(i64::is_negative) => "SpecId cannot be negative",
        AttrKind::Integer(ty, _) | AttrKind::Float(ty, _) if is_scalar(ty, ir) => return Ok(()),
        AttrKind::Integer(..) | AttrKind::Float(..) => "default value bitwidth disallowed",
        _ => "default value can only be a bool, integer, or float scalar",
    };
    Err(op.error(ir, problem))
}

/// Reads `@name (what inside reads) : type`, with the part in parentheses as the attribute `name`.
fn parse_of_parts(
    p: &mut OpParser<'_>,
    state: &mut OpState,
    name: &str,
    inside: fn(&mut OpParser<'_>) -> Result<Attr>,
) -> Result {
    let cx = p.context();
    parse_defined_name(p, state)?;
    p.expect("(")?;
    state.set_attr(cx, name, inside(p)?);
    p.expect(")")?;
    state.set_attr(cx, "type", Attr::from_type(cx, p.colon_type()?));
    Ok(())
}

fn print_of_parts(p: &mut OpPrinter<'_>, name: Attr, parts: &[Attr], ty: Type) {
    print_name(p, name);
    p.write(" (");
    p.comma_separated(parts, |p, &part| p.attr(part));
    p.write(")");
    print_colon_type(p, ty);
}

fn parse_composite(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    parse_of_parts(p, state, "constituents", |p| {
        let mut parts = Vec::new();
        if !p.at(")") {
            p.each_item(|p| parse_as::<FlatSymbolRefAttr>(p).map(|part| parts.push(part)))?;
        }
        Ok(Attr::array(p.context(), &parts))
    })
}

fn print_composite(op: SpecConstantComposite, p: &mut OpPrinter<'_>) {
    let ir = p.ir();
    print_of_parts(p, op.sym_name(ir), op.constituents(ir), op.ty(ir));
}

fn parse_replicate(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    parse_of_parts(p, state, "constituent", parse_as::<FlatSymbolRefAttr>)
}

fn print_replicate(op: SpecConstantCompositeReplicateEXT, p: &mut OpPrinter<'_>) {
    let ir = p.ir();
    print_of_parts(p, op.sym_name(ir), &[op.constituent(ir)], op.ty(ir));
}

fn as_composite(op: Op, ir: &Ir, ty: Type) -> Result<CompositeType<'_>> {
    CompositeType::of(ir, ty).ok_or_else(|| {
        let ty = ty.display(ir);
        op.bare_error(ir, format!("result type must be a composite type, but provided '{ty}'"))
    })
}

fn verify_composite(op: SpecConstantComposite, ir: &Ir) -> Result {
    let provided = op.constituents(ir).len() as u64;
    let problem = match as_composite(*op, ir, op.ty(ir))?.count() {
        Some(expected) if expected == provided => return Ok(()),
        Some(expected) => {
            format!(
                "has incorrect number of operands: expected {expected}, but provided {provided}"
            )
        }
        // The two spaces are MLIR's.
        None => format!("unsupported composite type  '{}'", op.ty(ir).display(ir)),
    };
    Err(op.bare_error(ir, problem))
}

fn verify_constituents(op: SpecConstantComposite, ir: &Ir, symbols: &SymbolTable) -> Result {
    let composite = as_composite(*op, ir, op.ty(ir))?;
    op.constituents(ir).iter().zip(0..).try_for_each(|(&reference, index)| {
        let part = symbols.resolve(ir, reference);
        verify_part(*op, ir, part, composite.element(index), "has incorrect types of operands")
    })
}

fn verify_replicate(op: SpecConstantCompositeReplicateEXT, ir: &Ir) -> Result {
    as_composite(*op, ir, op.ty(ir)).map(drop)
}

fn verify_replicated(
    op: SpecConstantCompositeReplicateEXT,
    ir: &Ir,
    symbols: &SymbolTable,
) -> Result {
    let Some(part) = symbols.resolve(ir, op.constituent(ir)) else {
        return Err(
            op.bare_error(ir, "splat spec constant reference defining constituent not found")
        );
    };
    let composite = as_composite(*op, ir, op.ty(ir))?;
    let members = if composite.uniform_element().is_some() { None } else { composite.count() };
    (0..members.unwrap_or(1)).try_for_each(|index| {
        verify_part(*op, ir, Some(part), composite.element(index), "constituent has incorrect type")
    })
}

fn verify_part(
    op: Op,
    ir: &Ir,
    part: Option<Op>,
    expected: Option<Type>,
    mismatch: &str,
) -> Result {
    let problem = match part.and_then(|part| spec_constant_type(part, ir)).zip(expected) {
        None => "constituent is not a spec constant".into(),
        Some((provided, expected)) if provided == expected => return Ok(()),
        Some((provided, expected)) => {
            let [expected, provided] = [expected, provided].map(|ty| ty.display(ir));
            format!("{mismatch}: expected '{expected}', but provided '{provided}'")
        }
    };
    Err(op.bare_error(ir, problem))
}

fn verify_reference(op: ReferenceOf, ir: &Ir, symbols: &SymbolTable) -> Result {
    let problem = match symbols.get(op.spec_const(ir)).and_then(|it| spec_constant_type(it, ir)) {
        Some(ty) if ty == op.reference(ir).ty(ir) => return Ok(()),
        Some(_) => "result type mismatch with the referenced specialization constant's type",
        None => "expected spirv.SpecConstant or spirv.SpecConstantComposite symbol",
    };
    Err(op.error(ir, problem))
}

fn parse_operation(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    if !p.eat_keyword("wraps") {
        return Err(p.op_error(p.position(), "expected 'wraps'"));
    }
    let (at, body) = (p.position(), p.empty_region());
    let block = p.ir().append_block(body);
    let wrapped = p.generic_op_in(block)?;
    let value = wrapped.results(p.ir()).next();
    let value = value.ok_or_else(|| p.op_error(at, "expected the wrapped op to have a result"))?;
    let mut b = Builder::new(p.ir(), InsertPoint::End(block));
    b.location = wrapped.location(&b);
    Yield::build(&mut b, value);
    state.result_types.push(value.ty(&b));
    state.regions.push(body);
    p.optional_attr_dict(state)
}

fn print_operation(op: SpecConstantOperation, p: &mut OpPrinter<'_>) {
    p.write(" wraps ");
    p.generic_op(op.wrapped(p.ir()));
}

fn verify_operation(op: SpecConstantOperation, ir: &Ir) -> Result {
    if op.body(ir).ops(ir).count() != 2 {
        return Err(op.error(ir, "expected exactly 2 nested ops"));
    }
    let wrapped = op.wrapped(ir);
    let is_constant =
        |operand: Value| operand.defining_op(ir).is_some_and(|op| is_constant(op, ir));
    let problem = if !wrapped.def(ir).opcode.is_some_and(SpecConstantOperation::can_wrap) {
        "invalid enclosed op"
    } else if !wrapped.operands(ir).all(is_constant) {
        "invalid operand, must be defined by a constant operation"
    } else if yielded(op, ir) != wrapped.result(ir, 0)
        || yielded(op, ir).ty(ir) != op.value(ir).ty(ir)
    {
        "must yield the result of the enclosed op, and have its type"
    } else {
        return Ok(());
    };
    Err(op.error(ir, problem))
}

fn yielded(op: SpecConstantOperation, ir: &Ir) -> Value {
    let end = op.body(ir).entry(ir).and_then(|block| block.last_op(ir));
    Yield::wrap(end.expect("the body ends with a yield")).value(ir)
}

/// `wraps { yield %x } = %x`, which is what is left once the wrapped op has been folded.
fn unwrap_folded(op: SpecConstantOperation, r: &mut Rewriter<'_>) -> Option<()> {
    let value = yielded(op, r);
    if value.region(r) == Some(op.body(r)) {
        let constant = value.defined_by::<Constant>(r)?;
        r.move_op(constant, InsertPoint::Before(*op));
    }
    r.replace(op, &[value]);
    Some(())
}
