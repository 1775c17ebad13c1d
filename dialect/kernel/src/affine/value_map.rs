//! Affine expressions over values, and the ops that compute them.

use hashbrown::HashSet;
use smallvec::SmallVec;
use tessir_dialect_core::mixed::Mixed;
use tessir_engine::affine::{AffineBuilder, AffineId, AffineIds, AffineNode};
use tessir_engine::{Attr, Builder, Context, DYNAMIC, Value, Values};

use super::{Apply, Max, Min, Scope, expand, map_of};

/// Affine expressions whose dimensions and symbols stand for values.
///
/// ```
/// use tessir_dialect_core::{func, mixed::Mixed};
/// use tessir_dialect_kernel::affine::{self, ValueMap};
/// use tessir_engine::{Builder, Context, Module};
///
/// let mut cx = Context::new();
/// cx.register(&func::DIALECT);
/// cx.register(&affine::DIALECT);
/// let text = b"func.func @f(%n: index) {
///   %0 = affine.apply affine_map<(d0) -> (d0 + 3)>(%n)
///   return
/// }";
/// let mut ir = Module::parse(&cx, text, &Default::default())?;
/// let [sum, exit] = ir.root().walk(&ir).skip(1).collect::<Vec<_>>()[..] else { panic!() };
///
/// let mut map = ValueMap::new();
/// let [a, b] = [sum.result(&ir, 0), sum.operand(&ir, 0)].map(|it| map.symbol(Mixed::Dynamic(it)));
/// let difference = map.exprs.sub(a, b);
/// assert_eq!(map.apply(&mut Builder::before(&mut ir, exit), difference), Mixed::Static(3));
/// # Ok::<(), tessir_engine::Error>(())
/// ```
#[derive(Default)]
pub struct ValueMap {
    /// Builds and holds the expressions.
    pub exprs: AffineBuilder,
    /// The expressions that the map is for.
    pub results: AffineIds,
    pub(super) dims: Values,
    pub(super) symbols: Values,
}

fn position(list: &mut Values, value: Value) -> u32 {
    let found = list.iter().position(|&it| it == value).unwrap_or_else(|| {
        list.push(value);
        list.len() - 1
    });
    found as u32
}

impl ValueMap {
    /// A map with no inputs and no results.
    pub fn new() -> Self {
        Self::default()
    }

    /// The results of the affine map `map` for these operands.
    pub fn of(cx: &Context, map: Attr, operands: impl Iterator<Item = Value>) -> Self {
        let (map, mut this) = (map_of(cx, map), Self::new());
        this.results = this.import(map.nodes, map.dims, &operands.collect::<Values>());
        this
    }

    /// The expression for `index`: a constant, or a dimension.
    pub fn dim(&mut self, index: Mixed) -> AffineId {
        match index {
            Mixed::Static(number) => self.exprs.constant(number),
            Mixed::Dynamic(value) => self.exprs.dim(position(&mut self.dims, value)),
        }
    }

    /// The expression for `index`: a constant, or a symbol.
    pub fn symbol(&mut self, index: Mixed) -> AffineId {
        match index {
            Mixed::Static(number) => self.exprs.constant(number),
            Mixed::Dynamic(value) => self.exprs.symbol(position(&mut self.symbols, value)),
        }
    }

    /// The expressions of another map or set, whose first `dims` operands are its dimensions.
    pub fn import(&mut self, nodes: &[AffineNode], dims: u32, operands: &[Value]) -> AffineIds {
        let (dims, symbols) = operands.split_at(dims as usize);
        let dims: SmallVec<[_; 8]> = dims.iter().map(|&it| self.dim(Mixed::Dynamic(it))).collect();
        let symbols: SmallVec<[_; 8]> =
            symbols.iter().map(|&it| self.symbol(Mixed::Dynamic(it))).collect();
        let mut roots = self.exprs.import(nodes);
        self.exprs.substitute(&mut roots, &dims, &symbols);
        roots
    }

    /// The values of the dimensions, and then those of the symbols.
    pub fn operands(&self) -> Values {
        self.dims.iter().chain(&self.symbols).copied().collect()
    }

    /// The affine map from the [`operands`](Self::operands) to the results.
    pub fn to_map(&mut self, cx: &Context) -> Attr {
        let (dims, symbols) = (self.dims.len() as u32, self.symbols.len() as u32);
        Attr::affine_map(cx, self.exprs.map(dims, symbols, &self.results))
    }

    /// Drops each result that an earlier one equals. Says whether there was one.
    pub(super) fn drop_repeats(&mut self) -> bool {
        let (count, mut seen) = (self.results.len(), HashSet::new());
        self.results.retain(|it| seen.insert(*it));
        self.results.len() < count
    }

    /// The value of `expr`, [composed](Self::compose) with the ops that make its inputs. Makes an
    /// [`Apply`] only if that is no number and no value that exists.
    pub fn apply(mut self, b: &mut Builder<'_>, expr: AffineId) -> Mixed {
        self.results = AffineIds::from_elem(expr, 1);
        self.compose(Scope::at(b));
        self.apply_only_result(b)
    }

    /// The product of `factors`, as [`apply`](Self::apply) makes it.
    pub fn product(b: &mut Builder<'_>, factors: &[Mixed]) -> Mixed {
        let mut map = Self::new();
        let mut total = map.exprs.constant(1);
        for &factor in factors {
            let factor = map.symbol(factor);
            total = map.exprs.mul(total, factor);
        }
        map.apply(b, total)
    }

    /// `start` plus the product of each pair, as [`apply`](Self::apply) makes it.
    pub fn sum_of_products(b: &mut Builder<'_>, start: Mixed, pairs: &[(Mixed, Mixed)]) -> Mixed {
        let mut map = Self::new();
        let mut total = map.symbol(start);
        for &(lhs, rhs) in pairs {
            let (lhs, rhs) = (map.symbol(lhs), map.symbol(rhs));
            let term = map.exprs.mul(lhs, rhs);
            total = map.exprs.add(total, term);
        }
        map.apply(b, total)
    }

    pub(super) fn apply_only_result(mut self, b: &mut Builder<'_>) -> Mixed {
        if let Some(number) = self.exprs.as_constant(self.results[0]) {
            // In a list, this one number would stand for an operand.
            let number = Mixed::Static(number);
            let is_marker = number == Mixed::Static(DYNAMIC);
            return if is_marker { Mixed::Dynamic(number.to_value(b)) } else { number };
        }
        Mixed::Dynamic(if let Some(value) = self.value_of(self.results[0]) {
            value
        } else if self.symbols.iter().any(|&it| Scope::at(b).is_only_dim(it)) {
            // No affine op can multiply two loop variables.
            let expr = self.exprs.map(0, 0, &self.results).results().next();
            expand(b, expr.expect("the map has a result"), &self.dims, &self.symbols)
        } else {
            let map = self.to_map(b);
            Apply::build(b, &self.operands(), map).result(b)
        })
    }

    /// Like [`apply`](Self::apply), for the least of `exprs`, of which there must be one.
    pub fn min(self, b: &mut Builder<'_>, exprs: &[AffineId]) -> Mixed {
        self.extremum(b, exprs, false)
    }

    /// Like [`apply`](Self::apply), for the greatest of `exprs`, of which there must be one.
    pub fn max(self, b: &mut Builder<'_>, exprs: &[AffineId]) -> Mixed {
        self.extremum(b, exprs, true)
    }

    fn extremum(mut self, b: &mut Builder<'_>, exprs: &[AffineId], is_max: bool) -> Mixed {
        self.results = exprs.into();
        self.compose(Scope::at(b));
        self.drop_repeats();
        if self.operands().is_empty() {
            self.drop_dominated(b, is_max);
        }
        if self.results.len() == 1 {
            return self.apply_only_result(b);
        }
        let (map, inputs) = (self.to_map(b), self.operands());
        let op = if is_max { *Max::build(b, &inputs, map) } else { *Min::build(b, &inputs, map) };
        Mixed::Dynamic(op.result(b, 0))
    }
}
