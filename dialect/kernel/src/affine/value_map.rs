//! Affine expressions over values, and the ops that compute them.

use smallvec::SmallVec;
use tessir_dialect_core::mixed::Mixed;
use tessir_engine::affine::{AffineBuilder, AffineId, AffineIds, AffineNode};
use tessir_engine::{Attr, Context, Value, Values};

/// Affine expressions whose dimensions and symbols stand for values.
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
}
