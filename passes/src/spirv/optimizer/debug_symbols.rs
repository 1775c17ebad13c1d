//! The debug instructions outside functions, as variables and functions come and go.

use hashbrown::HashMap;
use tessir_dialect::spirv::debug_info::{
    self, DECLARE, EXPRESSION, GLOBAL_VARIABLE, LOCAL_VARIABLE,
};
use tessir_dialect::spirv::instructions::{self, Global};
use tessir_dialect::spirv::{Module, ReferenceOf, opcode};
use tessir_engine::analysis::SymbolTable;
use tessir_engine::{Attr, Builder, InsertPoint, Ir, Type, Value};

/// Positions among the arguments of a `DebugGlobalVariable`. Those from its name to its scope are also the
/// first ones of a `DebugLocalVariable`.
const NAME: usize = 2;
const SCOPE: usize = 7;
const VARIABLE: usize = 9;
const FLAGS: usize = 10;

/// Makes the instruction with this number of the set that `like` is from, as one of `symbols`.
pub(super) fn declare(
    ir: &mut Ir,
    symbols: &mut SymbolTable,
    at: InsertPoint,
    like: Global,
    number: u32,
    operands: &[Attr],
) -> Global {
    let arguments = [&opening(ir, like, number), operands].concat();
    let (name, instruction, ty) = (Attr::string(ir, "debug"), like.instruction(ir), like.ty(ir));
    let global = Global::build(&mut Builder::new(ir, at), name, instruction, &arguments, ty);
    symbols.insert(ir, *global);
    ir.set_attr(global, debug_info::NAME, Attr::string(ir, ""));
    global
}

/// The set and the number, which the arguments of an extended instruction start with.
fn opening(ir: &Ir, like: Global, number: u32) -> [Attr; 2] {
    [like.arguments(ir)[0], Attr::int(ir, Type::I32, number.into())]
}

/// What tells a debugger about the variables of a module.
pub(super) struct GlobalVariables {
    /// The `DebugGlobalVariable`s, by the names of their variables.
    descriptions: HashMap<Attr, Global>,
    symbols: Option<SymbolTable>,
    module: Module,
}

impl GlobalVariables {
    /// Finds those of `module`.
    pub fn of(ir: &Ir, module: Module) -> Self {
        let described = |global: Global| {
            let arguments = global.arguments(ir).get(..=FLAGS)?;
            Some((arguments[VARIABLE].as_flat_symbol_ref(ir)?, global))
        };
        let ops = module
            .body(ir)
            .ops(ir)
            .filter(|&op| debug_info::number(op, ir) == Some(GLOBAL_VARIABLE));
        let descriptions = ops.filter_map(|op| described(op.cast(ir)?)).collect();
        Self { descriptions, symbols: None, module }
    }

    /// Says that the variable with this name is now at `pointer`, in a function.
    pub fn declare_local(&mut self, b: &mut Builder<'_>, name: Attr, pointer: Value) {
        let Some(&global) = self.descriptions.get(&name) else { return };
        let symbols = self.symbols.get_or_insert_with(|| SymbolTable::new(b, *self.module));
        let (after, void, arguments) =
            (InsertPoint::After(*global), global.ty(b), global.arguments(b));
        let operands = [&arguments[NAME..=SCOPE], &[arguments[FLAGS]]].concat();
        let [local, expression] =
            [(LOCAL_VARIABLE, &operands[..]), (EXPRESSION, &[])].map(|(number, operands)| {
                let name = declare(b, symbols, after, global, number, operands).sym_name(b);
                ReferenceOf::build(b, void, name).reference(b)
            });
        let arguments = [&opening(b, global, DECLARE)[..], &[Attr::UNIT; 3]].concat();
        instructions::build(
            b,
            opcode::ExtInst,
            Some(void),
            &arguments,
            &[local, pointer, expression],
        );
    }
}
