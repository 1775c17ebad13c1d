//! Replacing some ops with a call.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use tessir_engine::analysis::{SymbolTable, Visibility};
use tessir_engine::{Builder, Flags, InsertPoint, IntoName, Ir, Op, Result, Type, Types, Values};

use super::{Call, Func, Return};

impl Func {
    /// Moves a run of ops into a new private function, and puts a call of it in their place.
    ///
    /// The function takes the values that the ops use from outside, and returns those of theirs that
    /// others use. It goes before the op around them that is directly in their symbol table, which
    /// `symbols` is of. It gets a suffix if `name` is taken. A stack allocation among the ops then
    /// ends with the call, so it must not be used later.
    ///
    /// Nothing is changed if the ops are no run of one block, end with its terminator, or are in no
    /// symbol table.
    ///
    /// ```
    /// use tessir_dialect_core::{arith, func};
    /// use tessir_engine::analysis::SymbolTable;
    /// use tessir_engine::{Context, Module};
    ///
    /// let mut cx = Context::new();
    /// cx.register(&arith::DIALECT);
    /// cx.register(&func::DIALECT);
    /// let text = b"func.func @f(%x: i32) -> i32 {
    ///   %square = arith.muli %x, %x : i32
    ///   %cube = arith.muli %square, %x : i32
    ///   return %cube : i32
    /// }";
    /// let mut ir = Module::parse(&cx, text, &Default::default())?;
    /// let (products, mut symbols) = (ir.all::<arith::MulI>(), SymbolTable::new(&ir, ir.root()));
    /// let (_, call) = func::Func::outline(&mut ir, &mut symbols, "cube", *products[0]..=*products[1])?;
    /// assert_eq!(call.display(&ir).to_string(), "%0 = func.call @cube(%arg0) : (i32) -> i32");
    /// # Ok::<(), tessir_engine::Error>(())
    /// ```
    #[track_caller]
    pub fn outline(
        ir: &mut Ir,
        symbols: &mut SymbolTable,
        name: impl IntoName,
        ops: RangeInclusive<Op>,
    ) -> Result<(Self, Call)> {
        let (first, last) = ops.into_inner();
        let ops = run(ir, first, last)?;
        let table = first.enclosing_symbol_table(ir);
        let is_in_table = |op: &Op| table.is_some() && op.parent(ir) == table;
        let Some(sibling) = [first].into_iter().chain(first.ancestors(ir)).find(is_in_table) else {
            return Err(first.error(ir, "cannot be outlined, since it is in no symbol table"));
        };

        let inner: HashSet<Op> = ops.iter().flat_map(|&op| op.walk(ir).chain([op])).collect();
        let results = ops.iter().flat_map(|op| op.results(ir));
        let escaping: Values =
            results.filter(|it| it.users(ir).any(|user| !inner.contains(&user))).collect();
        let types: Types = escaping.iter().map(|it| it.ty(ir)).collect();

        let b = &mut Builder::before(ir, first);
        let ty = Type::function(b, &[], &types);
        let function = Self::build(&mut b.at(InsertPoint::Before(sibling)), name, ty);
        function.set_sym_visibility(b, Some(Visibility::Private.keyword().as_bytes()));
        let name = symbols.insert(b, *function);
        let call = Call::build(b, &types, &[], name);
        for (&old, new) in escaping.iter().zip(call.outputs(b).to_vec()) {
            b.replace_uses_if(old, new, |_, at| !inner.contains(&at.op));
        }
        function.function().build_body(b, |b, _| {
            let end = b.point;
            ops.iter().for_each(|&op| b.move_op(op, end));
            Return::build(b, &escaping);
        });
        let arguments = function.function().take_captures_as_arguments(b);
        b.set_operands(call, &arguments);
        Ok((function, call))
    }
}

/// The ops from `first` to `last`.
#[track_caller]
fn run(ir: &Ir, first: Op, last: Op) -> Result<Vec<Op>> {
    let is_terminator = last.has(ir, Flags::TERMINATOR) || last.successor_count(ir) > 0;
    last.require(ir, !is_terminator, "cannot be outlined, since it ends its block")?;
    let count = first.onwards(ir).position(|op| op == last).ok_or_else(|| {
        last.error(ir, "does not follow the first op to be outlined in the same block")
    })?;
    Ok(first.onwards(ir).take(count + 1).collect())
}
