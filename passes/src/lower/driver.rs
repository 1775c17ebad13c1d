//! Running patterns on the functions of a module, in parallel.

use std::cell::RefCell;
use std::sync::OnceLock;

use hashbrown::HashMap;
use tessir_dialect::{arith, spirv};
use tessir_engine::builtin::UnrealizedConversionCast;
use tessir_engine::convert::{self, Conversion, ConversionPatterns, Converter, Legality};
use tessir_engine::{Flags, Ir, Op, Pass, PassContext, PassOptions, Result, Type, recurse};

use super::globals::{Request, fulfil};
use super::{Environment, Options};

/// What a pattern makes its changes through.
pub type Lowerer<'a> = Converter<'a, State>;

/// A table of patterns that lower to SPIR-V.
pub type Patterns = ConversionPatterns<State>;

/// Which ops may remain after a lowering.
pub type Target = convert::Target<State>;

/// What a pattern finds in `rw.state`.
pub struct State {
    /// The target and the options.
    pub env: Environment,
    /// What patterns want added to the symbol table around their function.
    pub(super) requests: Vec<Request>,
    /// Whether the target has each type that has been asked about.
    pub(super) available_types: RefCell<HashMap<Type, bool>>,
}

/// A conversion to SPIR-V, to keep in a `static`. Its tables are built once, when it first runs.
///
/// The ops of the `spirv` dialect are legal if the target environment has them. The function that
/// makes the tables adds the patterns, and can say more about legality.
pub struct Lowering {
    make_tables: fn(&mut Target, &mut Patterns),
    tables: OnceLock<(Target, Patterns)>,
    is_full: bool,
}

/// What a worker keeps from one function to the next.
pub(super) type Scratch = Option<Conversion<State>>;

impl Lowering {
    /// A lowering that leaves casts, and the ops that it has no pattern for.
    pub const fn partial(make_tables: fn(&mut Target, &mut Patterns)) -> Self {
        Self { make_tables, tables: OnceLock::new(), is_full: false }
    }

    /// A lowering that fails unless all ops become legal.
    pub const fn full(make_tables: fn(&mut Target, &mut Patterns)) -> Self {
        Self { make_tables, tables: OnceLock::new(), is_full: true }
    }

    /// The pass that runs this, with those of the [`Options`] that it declares.
    pub fn pass(&'static self, options: &PassOptions) -> Result<Box<dyn Pass>> {
        let (options, mut scratch) = (Options::of(options)?, None);
        Ok(Box::new(move |op: Op, ir: &mut Ir, cx: &mut PassContext<'_>| {
            let env = Environment::around(op, ir, options);
            let requests = self.lower(ir, op, &env, &mut scratch, 0)?;
            if !requests.is_empty() {
                cx.defer(|ir, parent| fulfil(ir, parent, requests));
            }
            Ok(())
        }))
    }

    /// Lowers `module`, which is a symbol table, and then all in it. Fails at the first op, in the
    /// order of the text, that must be lowered and cannot be.
    pub fn run(&self, ir: &mut Ir, module: Op, env: &Environment) -> Result {
        let requests = self.lower(ir, module, env, &mut None, 0)?;
        fulfil(ir, module, requests)
    }

    /// Lowers `op`, and returns what it wants added to the symbol table around it.
    pub(super) fn lower(
        &self,
        ir: &mut Ir,
        op: Op,
        env: &Environment,
        scratch: &mut Scratch,
        depth: u32,
    ) -> Result<Vec<Request>> {
        let (mut requests, nested) = self.lower_outermost(ir, op, env, scratch)?;
        let lower = |ir: &mut Ir, scratch: &mut Scratch, op| {
            recurse(depth + 1, || self.lower(ir, op, env, scratch, depth + 1))
        };
        for lowered in ir.change_in_parallel(&nested, scratch, lower) {
            requests.append(&mut lowered?);
        }
        if op.has(ir, Flags::SYMBOL_TABLE) {
            fulfil(ir, op, std::mem::take(&mut requests))?;
        }
        Ok(requests)
    }

    /// Lowers `op` but not the isolated ops in it. Returns what it wants added to a symbol table, and
    /// those ops.
    pub(super) fn lower_outermost(
        &self,
        ir: &mut Ir,
        op: Op,
        env: &Environment,
        scratch: &mut Scratch,
    ) -> Result<(Vec<Request>, Vec<Op>)> {
        scratch.take_if(|conversion| conversion.state.env != *env);
        let conversion = scratch.get_or_insert_with(|| self.conversion(*env));
        conversion.state.requests.clear();
        if self.is_full { conversion.full(ir, op) } else { conversion.partial(ir, op) }?;
        let nested = conversion.skipped().iter().copied().filter(|&op| ir.contains(op)).collect();
        Ok((std::mem::take(&mut conversion.state.requests), nested))
    }

    fn conversion(&self, env: Environment) -> Conversion<State> {
        let state = State { env, requests: Vec::new(), available_types: RefCell::default() };
        let mut conversion = Conversion::with_state(state);
        (conversion.target, conversion.patterns) =
            self.tables.get_or_init(|| self.tables()).clone();
        conversion.types = env.type_converter();
        conversion.skip_isolated = true;
        conversion.folds = Some(fold_holds);
        conversion
    }

    fn tables(&self) -> (Target, Patterns) {
        let (mut target, mut patterns) = (Target::default(), Patterns::default());
        let available = Legality::checked(|op, ir, it: &State| it.check_op(op, ir));
        target.dialect(&spirv::DIALECT, available);
        if !self.is_full {
            target.op::<UnrealizedConversionCast>(Legality::Legal);
        }
        (self.make_tables)(&mut target, &mut patterns);
        (target, patterns)
    }
}

/// Elementwise folds compute with an `index` of 64 bits. An exact lowering to a narrower one can
/// use them only to cast it to as few bits.
fn fold_holds(op: Op, ir: &Ir, state: &State) -> bool {
    let options = &state.env.options;
    let takes_index = || op.operands(ir).types().any(|it| it.element_or_self(ir) == Type::INDEX);
    let narrows = || {
        (op.is::<arith::IndexCast>(ir) || op.is::<arith::IndexCastUI>(ir))
            && op.result(ir, 0).ty(ir).element_or_self(ir).width(ir) <= Some(32)
    };
    let is_narrow = options.is_exact && !options.has_64bit_index;
    !(is_narrow && op.has(ir, Flags::ELEMENTWISE) && takes_index()) || narrows()
}
