//! Variables of a module and of a function.

use tessir_engine::analysis::SymbolTable;
use tessir_engine::constraints::*;
use tessir_engine::text::{Namer, OpParser, OpPrinter};
use tessir_engine::{Attr, Builder, Enum, Ir, Op, OpState, Outline, Result, Type, define_ops};

use super::fields::*;
use super::function::is_physical_pointer;
use super::scope::{IN_FUNCTION, IN_MODULE};
use super::spec_constants::{is_constant, spec_constant_type};
use crate::attributes::Linkage;
use crate::constraints::POINTER;
use crate::effects::MARKS_ADDRESSES;
use crate::instructions::INSTRUCTION;
use crate::types::{ArrayType, PointerType};
use crate::{BuiltIn, StorageClass, opcode};

define_ops! {
    pub(super) const OPS;

    /// A variable of the module, which [`AddressOf`] gives a pointer to:
    /// `spirv.GlobalVariable @data bind(0, 1) : !spirv.ptr<f32, Uniform>`.
    pub struct GlobalVariable = "spirv.GlobalVariable" {
        attributes: { ty as "type": TypeAttr, sym_name: SymbolNameAttr },
        options: {
            initializer: FlatSymbolRefAttr,
            interface_location as "location": I32Attr,
            binding: I32Attr,
            descriptor_set: I32Attr,
            built_in: StringAttr,
            linkage_attributes: Linkage -> Linkage,
        },
        traits: [IN_MODULE, Symbol, MARKS_ADDRESSES],
        interfaces: [super::EXPORT],
        parse: parse_global,
        print: print_global,
        verify: verify_global,
        verify_symbol_uses: verify_global_initializer,
    }

    /// The pointer to a [`GlobalVariable`].
    pub struct AddressOf = "spirv.mlir.addressof" {
        results: { pointer: POINTER },
        attributes: { variable: FlatSymbolRefAttr },
        format: "$variable attr-dict `:` type($pointer)",
        traits: [IN_FUNCTION, Pure],
        interfaces: [crate::memory::ADDRESS],
        result_names: name_address,
        verify: verify_last_address,
        verify_symbol_uses: verify_address,
    }

    /// A variable of a function: `spirv.Variable init(%zero) : !spirv.ptr<i32, Function>`.
    pub struct Variable = "spirv.Variable" {
        operands: { initializer: Optional<ANY> },
        results: { pointer: POINTER },
        attributes: { storage_class: EnumAttr<StorageClass> },
        traits: [INSTRUCTION],
        interfaces: [crate::effects::VARIABLE, crate::memory::VARIABLE],
        opcode: opcode::Variable,
        parse: parse_variable,
        print_outline: print_variable,
        verify_outline: verify_variable,
        verify: verify_initializer,
    }
}

impl GlobalVariable {
    /// Makes a variable that holds a `pointee`.
    pub fn define(b: &mut Builder<'_>, name: &str, pointee: Type, class: StorageClass) -> Self {
        Self::build(b, PointerType::new(b, pointee, class).ty(), Attr::string(b, name))
    }

    /// Makes the variable stand for `built_in`, and returns the op.
    pub fn bind_built_in(self, ir: &mut Ir, built_in: BuiltIn) -> Self {
        self.set_built_in(ir, Some(built_in.spelling().as_bytes()))
    }

    /// The variable's type.
    pub fn pointer_type(self, ir: &Ir) -> PointerType {
        PointerType::of(ir, self.ty(ir)).expect("a variable is a pointer")
    }

    /// The variable's descriptor set and binding, if it has both.
    pub fn bound_at(self, ir: &Ir) -> Option<(i32, i32)> {
        self.descriptor_set(ir).zip(self.binding(ir))
    }

    /// Sets the variable's descriptor set and binding, and returns the op.
    pub fn bind(self, ir: &mut Ir, descriptor_set: i32, binding: i32) -> Self {
        self.set_descriptor_set(ir, Some(descriptor_set)).set_binding(ir, Some(binding))
    }
}

impl AddressOf {
    /// Makes the pointer to `variable`.
    pub fn of(b: &mut Builder<'_>, variable: GlobalVariable) -> Self {
        Self::build(b, variable.ty(b), variable.sym_name(b))
    }
}

/// Reads `keyword(attribute)` into the attribute that is called `keyword`, if it is next.
fn parse_clause<C: AttrConstraint>(
    p: &mut OpParser<'_>,
    state: &mut OpState,
    keyword: &str,
) -> Result {
    if p.eat_keyword(keyword) {
        p.expect("(")?;
        state.set_attr(p.context(), keyword, parse_as::<C>(p)?);
        p.expect(")")?;
    }
    Ok(())
}

/// Reads `bind(0, 1) built_in("Name") {attributes} : type`, of which only the type is required.
fn parse_decorations_and_type(p: &mut OpParser<'_>, state: &mut OpState) -> Result<PointerType> {
    let cx = p.context();
    if p.eat_keyword("bind") {
        p.expect("(")?;
        state.set_attr(cx, "descriptor_set", parse_as::<I32Attr>(p)?);
        p.expect(",")?;
        state.set_attr(cx, "binding", parse_as::<I32Attr>(p)?);
        p.expect(")")?;
    }
    parse_clause::<StringAttr>(p, state, "built_in")?;
    p.optional_attr_dict(state)?;
    let (at, ty) = (p.position(), p.colon_type()?);
    PointerType::of(cx, ty).ok_or_else(|| p.op_error(at, "expected spirv.ptr type"))
}

fn parse_global(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    parse_defined_name(p, state)?;
    parse_clause::<FlatSymbolRefAttr>(p, state, "initializer")?;
    let (cx, pointer) = (p.context(), parse_decorations_and_type(p, state)?);
    state.set_attr(cx, "type", Attr::from_type(cx, pointer.ty()));
    Ok(())
}

fn print_global(op: GlobalVariable, p: &mut OpPrinter<'_>) {
    const SPELLED: [&str; 6] =
        ["descriptor_set", "binding", "type", "sym_name", "initializer", "built_in"];
    let (ir, mut spelled) = (p.ir(), &SPELLED[2..]);
    print_name(p, op.sym_name(ir));
    if let Some(name) = op.initializer(ir).and_then(|name| name.as_bytes(ir)) {
        p.write(" initializer(");
        p.symbol_name(name);
        p.write(")");
    }
    if let Some((set, binding)) = op.bound_at(ir) {
        p.write(" bind(");
        p.comma_separated([set, binding], |p, number| p.number(number));
        p.write(")");
        spelled = &SPELLED;
    }
    if let Some(name) = op.built_in(ir) {
        p.write(" built_in(");
        p.string(name);
        p.write(")");
    }
    p.attr_dict(*op, spelled);
    print_colon_type(p, op.ty(ir));
}

fn verify_global(op: GlobalVariable, ir: &Ir) -> Result {
    match PointerType::of(ir, op.ty(ir)).map(PointerType::storage_class) {
        None => Err(op.error(ir, "result must be of a !spv.ptr type")),
        Some(class @ (StorageClass::Generic | StorageClass::Function)) => {
            Err(op.error(ir, format!("storage class cannot be '{}'", class.spelling())))
        }
        Some(_) => Ok(()),
    }
}

fn verify_global_initializer(op: GlobalVariable, ir: &Ir, symbols: &SymbolTable) -> Result {
    const EXPECTED: &str =
        "initializer must be result of a spirv.SpecConstant or spirv.SpecConstantCompositeOp op";
    match op.initializer(ir).map(|name| spec_constant_type(symbols.get(name)?, ir)) {
        Some(None) => Err(op.error(ir, EXPECTED)),
        _ => Ok(()),
    }
}

fn name_address(op: AddressOf, namer: &mut Namer<'_>) {
    let ir = namer.ir();
    namer.name_with(op.pointer(ir), |name| {
        name.extend_from_slice(op.variable(ir).as_bytes(ir).unwrap_or_default());
        name.extend_from_slice(b"_addr");
    });
}

fn verify_address(op: AddressOf, ir: &Ir, symbols: &SymbolTable) -> Result {
    let variable = symbols.get(op.variable(ir)).filter(|it| it.is::<GlobalVariable>(ir));
    let variable = variable.ok_or_else(|| op.error(ir, "expected spirv.GlobalVariable symbol"))?;
    match variable.stored_attr(ir, 0).and_then(|ty| ty.as_type(ir)) == Some(op.pointer(ir).ty(ir)) {
        true => Ok(()),
        false => {
            Err(op.error(ir, "result type mismatch with the referenced global variable's type"))
        }
    }
}

/// Symbols are looked up once all functions are valid. A block that ends here keeps that from
/// happening, and yet a wrong symbol is the earlier fault.
fn verify_last_address(op: AddressOf, ir: &Ir) -> Result {
    match op.next(ir).is_none().then(|| op.enclosing_symbol_table(ir)).flatten() {
        Some(table) => verify_address(op, ir, &SymbolTable::new(ir, table)),
        None => Ok(()),
    }
}

fn parse_variable(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    let (cx, mut initializer) = (p.context(), None);
    if p.eat_keyword("init") {
        p.expect("(")?;
        initializer = Some(p.operand()?);
        p.expect(")")?;
    }
    let pointer = parse_decorations_and_type(p, state)?;
    if let Some(name) = initializer {
        state.operands.push(p.resolve(name, pointer.pointee())?);
    }
    state.result_types.push(pointer.ty());
    state.set_attr(cx, "storage_class", pointer.storage_class().to_attr(cx));
    Ok(())
}

fn print_variable(op: Outline<'_>, p: &mut OpPrinter<'_>) {
    if op.operand_types().len() > 0 {
        p.write(" init(");
        p.operands_of(op, 0..1);
        p.write(")");
    }
    p.attr_dict_of(op, &["storage_class"]);
    print_colon_type(p, op.ty("pointer"));
}

fn verify_initializer(op: Variable, ir: &Ir) -> Result {
    let is_fixed = |it: Op| is_constant(it, ir) || it.is::<AddressOf>(ir);
    let is_valid = op.initializer(ir).is_none_or(|it| it.defining_op(ir).is_some_and(is_fixed));
    op.require(
        ir,
        is_valid,
        "initializer must be the result of a constant or spirv.GlobalVariable op",
    )
}

fn verify_variable(op: Outline<'_>) -> Result {
    let pointer = pointer_named(op, "pointer");
    if case(op, "storage_class") != Some(StorageClass::Function) {
        let message = "can only be used to model function-level variables. Use \
                       spirv.GlobalVariable for module-level variables.";
        return Err(op.error(message));
    }
    if pointer.storage_class() != StorageClass::Function {
        return Err(op.error("storage class must match result pointer's storage class"));
    }
    if let Some(initializer) = op.operand_types().next() {
        require_equal(op, (pointer.pointee(), initializer), |expected, provided| {
            format!("initializer type mismatch: expected {expected}, but provided {provided}")
        })?;
    }
    verify_decorations(op, pointer.pointee())
}

fn verify_decorations(op: Outline<'_>, pointee: Type) -> Result {
    let has =
        |name: &&str| op.discardable_attrs().iter().any(|it| it.name_bytes(&op) == name.as_bytes());
    if let Some(name) = ["descriptor_set", "binding", "built_in"].into_iter().find(has) {
        let message =
            format!("cannot have '{name}' attribute (only allowed in spirv.GlobalVariable)");
        return Err(op.error(message));
    }
    if !is_physical_pointer(ArrayType::of(&op, pointee).map_or(pointee, ArrayType::element), &op) {
        return Ok(());
    }
    let problem = match ["aliased_pointer", "restrict_pointer"].into_iter().filter(has).count() {
        0 => "be decorated either 'AliasedPointer' or 'RestrictPointer'",
        1 => return Ok(()),
        _ => "have exactly one aliasing decoration",
    };
    // The first space is MLIR's.
    Err(op.error(format!(" with physical buffer pointer must {problem}")))
}
