//! Making an op together with its regions.
//!
//! Each closure gets a builder in its region, and ends the region as the text would: a terminator
//! without operands can be left out.

use tessir_engine::{
    Builder, Filled, Flags, InsertPoint, OpDef, OpKind, Region, Type, Types, Value, Values,
};

use super::{For, If, Parallel, Reduce, While, Yield};

impl For {
    /// Makes a loop with a result for each of `inits`. `body` gets the variable and the carried values,
    /// and ends with a [`Yield`] of their next ones, if there are any.
    ///
    /// ```
    /// use tessir_dialect_core::{arith, scf};
    /// use tessir_engine::{Context, Module};
    ///
    /// let mut cx = Context::new();
    /// cx.register(&scf::DIALECT);
    /// let mut module = Module::new(&cx);
    /// let b = &mut module.builder();
    /// let [zero, one, ten] = [0, 1, 10].map(|n| arith::Constant::index(b, n));
    /// let sum = scf::For::define(b, [zero, ten, one], &[zero], |b, i, sum| {
    ///     let next = arith::AddI::build(b, sum[0], i).result(b);
    ///     scf::Yield::build(b, &[next]);
    /// });
    /// assert_eq!(sum.outputs(b).len(), 1);
    /// module.verify()?;
    /// # Ok::<(), tessir_engine::Error>(())
    /// ```
    #[track_caller]
    pub fn define<R: Filled>(
        b: &mut Builder<'_>,
        [lower, upper, step]: [Value; 3],
        inits: &[Value],
        body: impl FnOnce(&mut Builder<'_>, Value, &[Value]) -> R,
    ) -> R::With<Self> {
        let mut types = types_of(b, inits);
        let op = Self::build(b, &types, lower, upper, step, inits);
        types.insert(0, lower.ty(b));
        fill(b, op.body(b), &types, Yield::def(), |b, all| body(b, all[0], &all[1..])).with(op)
    }
}

impl If {
    /// Makes a choice between two regions, each of which ends with a [`Yield`] of the `results`, if
    /// there are any.
    ///
    /// ```
    /// use tessir_dialect_core::{arith, scf};
    /// use tessir_engine::{Context, Module, Type};
    ///
    /// let mut cx = Context::new();
    /// cx.register(&scf::DIALECT);
    /// let mut module = Module::new(&cx);
    /// let b = &mut module.builder();
    /// let condition = arith::Constant::bool(b, true);
    /// let [one, two] = [1, 2].map(|n| arith::Constant::index(b, n));
    /// scf::If::define(
    ///     b,
    ///     condition,
    ///     &[Type::INDEX],
    ///     |b| _ = scf::Yield::build(b, &[one]),
    ///     |b| _ = scf::Yield::build(b, &[two]),
    /// );
    /// module.verify()?;
    /// # Ok::<(), tessir_engine::Error>(())
    /// ```
    #[track_caller]
    pub fn define<R: Filled>(
        b: &mut Builder<'_>,
        condition: Value,
        results: &[Type],
        then: impl FnOnce(&mut Builder<'_>) -> R,
        otherwise: impl FnOnce(&mut Builder<'_>) -> R,
    ) -> R::With<Self> {
        let op = Self::build(b, results, condition);
        fill(b, op.then_region(b), &[], Yield::def(), |b, _| then(b))
            .and_fill(|| fill(b, op.else_region(b), &[], Yield::def(), |b, _| otherwise(b)))
            .with(op)
    }

    /// Makes one without results or an `else`.
    #[track_caller]
    pub fn when<R: Filled>(
        b: &mut Builder<'_>,
        condition: Value,
        then: impl FnOnce(&mut Builder<'_>) -> R,
    ) -> R::With<Self> {
        let op = Self::build(b, &[], condition);
        fill(b, op.then_region(b), &[], Yield::def(), |b, _| then(b)).with(op)
    }
}

impl While {
    /// Makes a loop. `before` gets values like `inits`, and ends with a
    /// [`Condition`](super::Condition) that passes `results`. `after` gets those, and ends with a
    /// [`Yield`] of the next values for `before`, if there are any.
    ///
    /// ```
    /// use tessir_dialect_core::arith::{self, IntPredicate};
    /// use tessir_dialect_core::scf;
    /// use tessir_engine::{Context, Module, Type};
    ///
    /// let mut cx = Context::new();
    /// cx.register(&scf::DIALECT);
    /// let mut module = Module::new(&cx);
    /// let b = &mut module.builder();
    /// let [one, limit] = [1, 1000].map(|n| arith::Constant::int(b, Type::I32, n));
    /// scf::While::define(
    ///     b,
    ///     &[one],
    ///     &[Type::I32],
    ///     |b, x| {
    ///         let is_small = arith::CmpI::build(b, x[0], limit, IntPredicate::Slt).result(b);
    ///         scf::Condition::build(b, is_small, x);
    ///     },
    ///     |b, x| {
    ///         let twice = arith::AddI::build(b, x[0], x[0]).result(b);
    ///         scf::Yield::build(b, &[twice]);
    ///     },
    /// );
    /// module.verify()?;
    /// # Ok::<(), tessir_engine::Error>(())
    /// ```
    #[track_caller]
    pub fn define<R: Filled>(
        b: &mut Builder<'_>,
        inits: &[Value],
        results: &[Type],
        before: impl FnOnce(&mut Builder<'_>, &[Value]) -> R,
        after: impl FnOnce(&mut Builder<'_>, &[Value]) -> R,
    ) -> R::With<Self> {
        let (op, types) = (Self::build(b, results, inits), types_of(b, inits));
        b.fill(op.before(b), &types, before)
            .and_fill(|| fill(b, op.after(b), results, Yield::def(), after))
            .with(op)
    }
}

impl Parallel {
    /// Makes a nest of loops, each with a lower bound, an upper bound and a step. `body` gets their
    /// variables, and ends with a [`Reduce`] if there are `inits`.
    #[track_caller]
    pub fn define<R: Filled>(
        b: &mut Builder<'_>,
        loops: &[[Value; 3]],
        inits: &[Value],
        body: impl FnOnce(&mut Builder<'_>, &[Value]) -> R,
    ) -> R::With<Self> {
        let op = Self::with_loops(b, loops, inits);
        fill(b, op.body(b), &Types::from_elem(Type::INDEX, loops.len()), Reduce::def(), body)
            .with(op)
    }

    /// The same, with an empty region.
    #[track_caller]
    pub fn with_loops(b: &mut Builder<'_>, loops: &[[Value; 3]], inits: &[Value]) -> Self {
        let [lowers, uppers, steps] =
            [0, 1, 2].map(|list| loops.iter().map(|it| it[list]).collect::<Values>());
        Self::build(b, &types_of(b, inits), &lowers, &uppers, &steps, inits)
    }
}

fn types_of(b: &Builder<'_>, values: &[Value]) -> Types {
    values.iter().map(|value| value.ty(b)).collect()
}

/// Like [`Builder::fill`], and ends the block with an empty `terminator` if it has none.
fn fill<R>(
    b: &mut Builder<'_>,
    region: Region,
    arguments: &[Type],
    terminator: &'static OpDef,
    body: impl FnOnce(&mut Builder<'_>, &[Value]) -> R,
) -> R {
    let filled = b.fill(region, arguments, body);
    let block = super::block_of(region, b);
    if !block.last_op(b).is_some_and(|last| last.has(b, Flags::TERMINATOR)) {
        b.at(InsertPoint::End(block)).create_plain(terminator, &[], None);
    }
    filled
}
