//! The variables and constants that a function needs in its module.
//!
//! Functions are lowered in parallel, so a pattern only asks for these. They are added afterwards,
//! in the order of the text.

use hashbrown::HashMap;
use tessir_dialect::spirv::types::{ArrayType, PointerType};
use tessir_dialect::spirv::{self, AddressOf, BuiltIn, GlobalVariable, StorageClass};
use tessir_engine::analysis::SymbolTable;
use tessir_engine::{Attr, Block, Builder, Enum, InsertPoint, Ir, Op, Result, Type, Value};

use super::types::block;
use super::{Emit, Lowerer};

type Change = Box<dyn FnOnce(&mut Builder<'_>, &mut Symbols) + Send>;

/// Something to add to the symbol table for an op, unless that op has been taken back.
pub(super) struct Request {
    user: Op,
    wish: Wish,
}

enum Wish {
    Variable(Variable),
    Change(Change),
}

/// A global variable, whose type is that of the address that is taken.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Variable {
    BuiltIn(BuiltIn),
    PushConstants,
    /// One for this use alone, whose name is this stem and a number.
    Fresh(&'static str),
}

/// Ways for a pattern to use global variables.
pub trait Globals {
    /// Loads a built-in variable whose value has type `ty`. The module gets one if it has none.
    fn load_built_in(&mut self, built_in: BuiltIn, ty: Type) -> Value;

    /// Loads the push constant at `position`, from a block of `count` integers of type `ty`.
    fn load_push_constant(&mut self, position: u32, count: u32, ty: Type) -> Value;

    /// The address of a new global variable of the pointer type `ty`. Its name is `stem` and the
    /// number of variables that the module had.
    fn new_variable(&mut self, stem: &'static str, ty: Type) -> Value;

    /// Queues any other change to the module, for the new op `user`. Its builder is at the start of
    /// the module, and it can change `user` too.
    fn defer(
        &mut self,
        user: Op,
        change: impl FnOnce(&mut Builder<'_>, &mut Symbols) + Send + 'static,
    );
}

impl Globals for Lowerer<'_> {
    fn load_built_in(&mut self, built_in: BuiltIn, ty: Type) -> Value {
        let pointer = PointerType::new(self, ty, StorageClass::Input).ty();
        let address = address_of(self, Variable::BuiltIn(built_in), pointer);
        self.emit::<spirv::Load>(ty, &[address])
    }

    fn load_push_constant(&mut self, position: u32, count: u32, ty: Type) -> Value {
        let stride = ty.width(self).map(|width| width / 8);
        let all = block(self, ArrayType::new(self, ty, count, stride).ty(), true);
        let [all, one] = [all, ty].map(|it| PointerType::new(self, it, StorageClass::PushConstant));
        let (member, position) = (self.int(ty, 0), self.int(ty, position.into()));
        let address = address_of(self, Variable::PushConstants, all.ty());
        let address = self.emit::<spirv::AccessChain>(one.ty(), &[address, member, position]);
        self.emit::<spirv::Load>(ty, &[address])
    }

    fn new_variable(&mut self, stem: &'static str, ty: Type) -> Value {
        address_of(self, Variable::Fresh(stem), ty)
    }

    fn defer(
        &mut self,
        user: Op,
        change: impl FnOnce(&mut Builder<'_>, &mut Symbols) + Send + 'static,
    ) {
        self.state.requests.push(Request { user, wish: Wish::Change(Box::new(change)) });
    }
}

/// The op gets the variable's name when the variable is made.
fn address_of(rw: &mut Lowerer<'_>, variable: Variable, ty: Type) -> Value {
    let address = rw.emit::<AddressOf>(ty, &[]);
    let user = address.defining_op(rw).expect("it is a result");
    rw.state.requests.push(Request { user, wish: Wish::Variable(variable) });
    address
}

/// The symbols of a module that is being added to.
pub struct Symbols {
    /// All of them.
    pub table: SymbolTable,
    /// The names of the variables that functions share, by what they are and their type.
    shared: HashMap<(Variable, Type), Attr>,
    variable_count: usize,
}

impl Symbols {
    fn new(ir: &Ir, module: Op, body: Block) -> Self {
        let table = SymbolTable::new(ir, module);
        let mut symbols = Self { table, shared: HashMap::new(), variable_count: 0 };
        for variable in body.ops(ir).filter_map(|op| op.cast::<GlobalVariable>(ir)) {
            let built_in = variable.built_in(ir).and_then(|it| BuiltIn::DEF.value_of(it.as_ref()));
            let is_pushed = variable.pointer_type(ir).storage_class() == StorageClass::PushConstant;
            let role = built_in.and_then(BuiltIn::from_bits).map(Variable::BuiltIn);
            if let Some(role) = role.or(is_pushed.then_some(Variable::PushConstants)) {
                symbols.shared.entry((role, variable.ty(ir))).or_insert(variable.sym_name(ir));
            }
            symbols.variable_count += 1;
        }
        symbols
    }

    /// The name of `variable`, which is added unless it is there.
    fn name_of(&mut self, b: &mut Builder<'_>, variable: Variable, ty: Type) -> Attr {
        if let Some(&name) = self.shared.get(&(variable, ty)) {
            return name;
        }
        let name = match variable {
            Variable::BuiltIn(built_in) => format!("__builtin__{}__", built_in.spelling()),
            Variable::PushConstants => "__push_constant_var__".into(),
            Variable::Fresh(stem) => format!("{stem}{}", self.variable_count),
        };
        let global = GlobalVariable::build(b, ty, Attr::string(b, name));
        if let Variable::BuiltIn(built_in) = variable {
            let spelling = Attr::string(b, built_in.spelling());
            b.set_attr(global, "built_in", spelling);
        }
        let name = self.table.insert(b, *global);
        self.variable_count += 1;
        if !matches!(variable, Variable::Fresh(_)) {
            self.shared.insert((variable, ty), name);
        }
        name
    }
}

/// Adds to the symbol table `module` what its functions have asked for.
pub(super) fn fulfil(ir: &mut Ir, module: Op, mut requests: Vec<Request>) -> Result {
    requests.retain(|request| ir.contains(request.user));
    let Some(first) = requests.first() else { return Ok(()) };
    let body = module.regions(ir).next().and_then(|region| region.entry(ir));
    let body = body.filter(|_| module.has(ir, tessir_engine::Flags::SYMBOL_TABLE));
    let body = body.ok_or_else(|| first.user.error(ir, "needs a module around its function"))?;
    let mut symbols = Symbols::new(ir, module, body);
    for Request { user, wish } in requests {
        let b = &mut Builder::before(ir, user);
        b.point = InsertPoint::Start(body);
        match wish {
            Wish::Change(change) => change(b, &mut symbols),
            Wish::Variable(variable) => {
                let ty = user.result(b, 0).ty(b);
                let name = symbols.name_of(b, variable, ty);
                let reference = Attr::symbol_ref(b, name);
                b.set_declared_attr(user, 0, Some(reference));
            }
        }
    }
    Ok(())
}
