//! Computing the constants that are symbols, and the operations on constants that wait for specialization.

use hashbrown::HashMap;
use tessir_dialect::spirv::grammar;
use tessir_dialect::spirv::instructions::{self, Global};
use tessir_dialect::spirv::types::{CompositeType, as_vector, is_scalar};
use tessir_dialect::spirv::{
    Constant, Module, ReferenceOf, SpecConstantComposite, SpecConstantOperation, debug_info, opcode,
};
use tessir_engine::number::{Float, Int};
use tessir_engine::{Attr, Builder, Folded, Folder, InsertPoint, Ir, Op, Signedness, Type, Values};

use super::simplify::evaluate;
use super::target::Target;

/// The most parts of a null constant that is spelled out.
const MOST_NULL_PARTS: u64 = 16;

/// The types and values of the symbols that specialization cannot change.
#[derive(Default)]
pub(super) struct Constants {
    values: HashMap<Attr, (Type, Attr)>,
}

impl Constants {
    /// Computes what it can of the symbols of `module`. Those that were operations become plain constants.
    pub fn of(ir: &mut Ir, module: Module, target: &Target) -> Self {
        let mut constants = Self::default();
        let ops: Vec<Op> = module.body(ir).ops(ir).collect();
        for op in ops {
            let Some((ty, value)) = constants.compute(ir, op, target) else { continue };
            let name = op.symbol_name(ir).expect("a constant of a module is a symbol");
            constants.values.insert(name, (ty, value));
            match op
                .cast::<Global>(ir)
                .map(|it| (it.instruction(ir).opcode, it.arguments(ir).to_vec()))
            {
                Some((opcode::SpecConstantOp, _)) => redeclare_as(ir, op, ty, value),
                Some((opcode::SpecConstantComposite, parts)) => {
                    redeclare(ir, op, ty, opcode::ConstantComposite, &parts)
                }
                Some(_) => {}
                None => {
                    let parts =
                        op.cast::<SpecConstantComposite>(ir).map(|it| it.constituents(ir).to_vec());
                    redeclare(ir, op, ty, opcode::ConstantComposite, &parts.unwrap_or_default());
                }
            }
        }
        constants
    }

    /// The value of the symbol with this name.
    pub fn get(&self, name: Attr) -> Option<Attr> {
        self.values.get(&name).map(|it| it.1)
    }

    /// Replaces the references to these constants in the functions of `module`, and the operations on them.
    pub fn substitute(&self, ir: &mut Ir, module: Module, target: &Target) {
        let is_candidate = |op: &Op| op.is::<ReferenceOf>(ir) || op.is::<SpecConstantOperation>(ir);
        let bodies = super::functions(ir, module).map(|function| function.body(ir));
        for op in bodies.flat_map(|body| body.walk(ir)).filter(is_candidate).collect::<Vec<_>>() {
            let value = match op.cast::<SpecConstantOperation>(ir) {
                Some(operation) => fold(ir, operation.wrapped(ir), target),
                None => op.cast::<ReferenceOf>(ir).and_then(|it| self.get(it.spec_const(ir))),
            };
            let (ty, b) = (op.result(ir, 0).ty(ir), &mut Builder::before(ir, op));
            if let Some(constant) = value.and_then(|value| Constant::try_build(b, value, ty)) {
                b.replace(op, &[constant]);
            }
        }
    }

    fn compute(&self, ir: &mut Ir, op: Op, target: &Target) -> Option<(Type, Attr)> {
        let harmless = [debug_info::NAME, "built_in", "relaxed_precision", "sym_visibility"]
            .map(str::as_bytes);
        if !op.discardable_attrs(ir).iter().all(|it| harmless.contains(&it.name_bytes(ir))) {
            return None;
        }
        if let Some(composite) = op.cast::<SpecConstantComposite>(ir) {
            return Some((
                composite.ty(ir),
                self.composite(ir, composite.ty(ir), composite.constituents(ir))?,
            ));
        }
        let global = op.cast::<Global>(ir)?;
        let (ty, arguments) = (global.ty(ir), global.arguments(ir));
        let value = match global.instruction(ir).opcode {
            opcode::ConstantTrue => Attr::TRUE,
            opcode::ConstantFalse => Attr::FALSE,
            opcode::Constant => number(ir, ty, arguments)?,
            opcode::ConstantNull => null(ir, ty, 2)?,
            opcode::ConstantComposite | opcode::SpecConstantComposite => {
                self.composite(ir, ty, arguments)?
            }
            opcode::SpecConstantOp => self.operation(ir, global, target)?,
            _ => return None,
        };
        Some((ty, value))
    }

    /// The constant that `argument` is or names.
    fn argument(&self, ir: &Ir, argument: Attr) -> Option<(Type, Attr)> {
        match argument.as_flat_symbol_ref(ir) {
            Some(name) => self.values.get(&name).copied(),
            None => Some((argument.ty(ir)?, argument)),
        }
    }

    fn composite(&self, ir: &Ir, ty: Type, parts: &[Attr]) -> Option<Attr> {
        let parts: Vec<Attr> =
            parts.iter().map(|&it| Some(self.argument(ir, it)?.1)).collect::<Option<_>>()?;
        let is_whole = CompositeType::of(ir, ty)?.count() == Some(parts.len() as u64)
            && ty.element_count(ir).is_some() == ty.is_vector(ir);
        is_whole.then(|| {
            if ty.is_vector(ir) { Attr::dense(ir, ty, &parts) } else { Attr::array(ir, &parts) }
        })
    }

    /// Makes the instruction that `global` stands for, to see what it folds to.
    fn operation(&self, ir: &mut Ir, global: Global, target: &Target) -> Option<Attr> {
        let (ty, arguments) = (global.ty(ir), global.arguments(ir).to_vec());
        let (code, arguments) = arguments.split_first()?;
        let code =
            code.as_i64(ir).map(|it| it as u32).filter(|&it| instructions::op_def(it).is_some())?;
        let id_count = match code {
            opcode::CompositeExtract => 1,
            opcode::CompositeInsert | opcode::VectorShuffle => 2,
            _ => arguments.len(),
        };
        let (ids, literals) = arguments.split_at_checked(id_count)?;
        let operands: Vec<(Type, Attr)> =
            ids.iter().map(|&it| self.argument(ir, it)).collect::<Option<_>>()?;
        if !is_scalar(as_vector(ty, ir).map_or(ty, |it| it.1), ir) {
            return None;
        }
        let mut scratch = tessir_engine::Module::new(ir);
        let b = &mut scratch.builder();
        let operands: Values = operands
            .into_iter()
            .map(|(ty, value)| Constant::try_build(b, value, ty))
            .collect::<Option<_>>()?;
        let arguments: Vec<Attr> =
            std::iter::repeat_n(Attr::UNIT, id_count).chain(literals.iter().copied()).collect();
        let op = instructions::build(b, code, Some(ty), &arguments, &operands);
        // Folds rely on the rules for types, which nothing has held a symbol to.
        scratch.verify().ok()?;
        fold(&scratch, op, target)
    }
}

/// The constant that the instruction `op` gives.
fn fold(ir: &Ir, op: Op, target: &Target) -> Option<Attr> {
    let folded = match Folder::new(ir).fold(op) {
        Some(Folded::Constant(value)) => Some(value),
        Some(Folded::Value(value)) => value.constant(ir),
        _ => None,
    };
    folded.or_else(|| evaluate::of_constants(&Folder::new(ir), op, target))
}

/// The number of type `ty` that has these words.
fn number(ir: &Ir, ty: Type, words: &[Attr]) -> Option<Attr> {
    let width =
        ty.width(ir).filter(|&it| is_scalar(ty, ir) && it.div_ceil(32) as usize == words.len())?;
    let bits = words
        .iter()
        .rev()
        .try_fold(0, |bits, word| Some(bits << 32 | u64::from(word.as_i64(ir)? as u32)))?;
    let bits = Int::new(width, bits);
    Some(match ty.as_float(ir) {
        Some(kind) => Attr::float(ir, Float::from_bits(kind, bits.to_u128()?)),
        None => Attr::integer(ir, ty, &bits),
    })
}

/// The zero of a small type that nests at most `depth` deep.
fn null(ir: &Ir, ty: Type, depth: u32) -> Option<Attr> {
    if is_scalar(as_vector(ty, ir).map_or(ty, |it| it.1), ir) {
        return Attr::zero(ir, ty);
    }
    let composite = CompositeType::of(ir, ty).filter(|_| ty.element_count(ir).is_none())?;
    let (count, depth) =
        (composite.count().filter(|&it| it <= MOST_NULL_PARTS)?, depth.checked_sub(1)?);
    let parts = (0..count).map(|index| null(ir, composite.element(index)?, depth));
    Some(Attr::array(ir, &parts.collect::<Option<Vec<_>>>()?))
}

/// Replaces the symbol `op` with one that is the plain scalar or vector `value`.
pub(super) fn redeclare_as(ir: &mut Ir, op: Op, ty: Type, value: Attr) {
    if ty.is_vector(ir) {
        return redeclare(ir, op, ty, opcode::ConstantComposite, &evaluate::elements(ir, value));
    }
    if let Some(is_true) = value.as_bool() {
        return redeclare(
            ir,
            op,
            ty,
            if is_true { opcode::ConstantTrue } else { opcode::ConstantFalse },
            &[],
        );
    }
    let is_signed = matches!(ty.as_integer(ir), Some((_, Signedness::Signed)));
    let bits = match value.as_float(ir) {
        Some(float) => float.bits() as u64,
        None => value.as_integer(ir).map_or(0, |it| it.resize(64, is_signed).words()[0]),
    };
    let words =
        [bits as i32, (bits >> 32) as i32].map(|word| Attr::int(ir, Type::I32, word.into()));
    redeclare(ir, op, ty, opcode::Constant, &words[..if ty.width(ir) > Some(32) { 2 } else { 1 }]);
}

/// Replaces the symbol `op` with another instruction, which has its name and decorations.
fn redeclare(ir: &mut Ir, op: Op, ty: Type, opcode: u32, arguments: &[Attr]) {
    let instruction = grammar::instruction(opcode).expect("the grammar has the instruction");
    let (name, decorations) =
        (op.symbol_name(ir).expect("the op is a symbol"), op.discardable_attrs(ir).to_vec());
    let global = Global::build(
        &mut Builder::before(ir, op).at(InsertPoint::After(op)),
        name,
        instruction,
        arguments,
        ty,
    );
    ir.set_discardable_attrs(global, &decorations);
    ir.erase_op(op);
}
