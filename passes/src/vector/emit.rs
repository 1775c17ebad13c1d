//! Making the scalar ops and the control flow that lowerings of vectors need.

use tessir_dialect::affine::ValueMap;
use tessir_dialect::arith::{self, IntPredicate};
use tessir_dialect::vector::{Broadcast, Extent, Extract, VScale, VectorType};
use tessir_dialect::{Mixed, memref, scf, ub};
use tessir_engine::{Attr, Builder, DYNAMIC, Folded, Folder, Op, OpState, Type, Value, Values};

/// Fills a region, and gives what it yields.
pub(super) type Body<'a> = &'a mut dyn FnMut(&mut Builder<'_>) -> Values;

/// Fills the body of a loop, and gives what it yields.
pub(super) type Trip<'a> = &'a mut dyn FnMut(&mut Builder<'_>, Value, &[Value]) -> Values;

/// What a [`Builder`] can make in one call. Each op is folded if it can be.
pub(super) trait Emit {
    /// The one result of the new `op`, or what that folds to.
    fn folded(&mut self, op: Op) -> Value;
    fn constant(&mut self, value: Attr) -> Value;
    fn index(&mut self, number: i64) -> Value;
    fn poison(&mut self, ty: Type) -> Value;
    fn add(&mut self, x: Value, y: Value) -> Value;
    fn compare(&mut self, predicate: IntPredicate, x: Value, y: Value) -> Value;
    fn and(&mut self, x: Value, y: Value) -> Value;
    fn select(&mut self, condition: Value, yes: Value, no: Value) -> Value;
    /// `x + y`, as an `affine.apply` that is composed with those that made them.
    fn affine_sum(&mut self, x: Value, y: Value) -> Value;
    /// `size * vscale`
    fn scaled(&mut self, size: Value) -> Value;
    /// The number of lanes along a dimension.
    fn length(&mut self, extent: Extent) -> Value;
    fn broadcast(&mut self, source: Value, ty: Type) -> Value;
    /// The element or the inner vector at `position`.
    fn extract(&mut self, vector: Value, position: &[i64]) -> Value;
    /// The results of an `scf.for` with these bounds and this step. `trip` gets the variable and
    /// the carried values.
    fn repeat(&mut self, bounds: [Value; 3], inits: &[Value], trip: Trip<'_>) -> Values;
    /// The size of a dimension of a memref or a tensor. That of a tensor must be static, unless
    /// the context has `tensor.dim`.
    fn size(&mut self, base: Value, dim: usize) -> Value;
    /// The results of an `scf.if`. It has no second region if `no` is `None`.
    fn branch(
        &mut self,
        condition: Value,
        types: &[Type],
        yes: Body<'_>,
        no: Option<Body<'_>>,
    ) -> Values;
}

impl Emit for Builder<'_> {
    fn folded(&mut self, op: Op) -> Value {
        let result = op.result(self, 0);
        let (ty, folded) = (result.ty(self), Folder::new(self).fold(op));
        let simpler = match folded {
            Some(Folded::Value(value)) => Some(value),
            Some(Folded::Constant(value)) => arith::materialize(self, value, ty),
            _ => None,
        };
        simpler.inspect(|_| self.erase(op)).unwrap_or(result)
    }

    fn constant(&mut self, value: Attr) -> Value {
        arith::Constant::build(self, value).result(self)
    }

    fn index(&mut self, number: i64) -> Value {
        arith::Constant::index(self, number)
    }

    fn poison(&mut self, ty: Type) -> Value {
        ub::Poison::build(self, ty).result(self)
    }

    fn add(&mut self, x: Value, y: Value) -> Value {
        let sum = *arith::AddI::build(self, x, y);
        self.folded(sum)
    }

    fn compare(&mut self, predicate: IntPredicate, x: Value, y: Value) -> Value {
        let comparison = match x.constant(self) {
            Some(_) => *arith::CmpI::build(self, y, x, predicate.swapped()),
            None => *arith::CmpI::build(self, x, y, predicate),
        };
        self.folded(comparison)
    }

    fn and(&mut self, x: Value, y: Value) -> Value {
        // Folds look for a constant on the right.
        let (x, y) = if x.constant(self).is_some() { (y, x) } else { (x, y) };
        let both = *arith::AndI::build(self, x, y);
        self.folded(both)
    }

    fn select(&mut self, condition: Value, yes: Value, no: Value) -> Value {
        let choice = *arith::Select::build(self, condition, yes, no);
        self.folded(choice)
    }

    fn affine_sum(&mut self, x: Value, y: Value) -> Value {
        let mut map = ValueMap::new();
        let [x, y] = [x, y].map(|it| map.dim(Mixed::Dynamic(it)));
        let sum = map.exprs.add(x, y);
        map.apply(self, sum).to_value(self)
    }

    fn scaled(&mut self, size: Value) -> Value {
        let scale = VScale::build(self).result(self);
        arith::MulI::build(self, size, scale).result(self)
    }

    fn length(&mut self, extent: Extent) -> Value {
        let size = self.index(extent.size);
        if extent.is_scalable { self.scaled(size) } else { size }
    }

    fn broadcast(&mut self, source: Value, ty: Type) -> Value {
        let broadcast = *Broadcast::build(self, ty, source);
        self.folded(broadcast)
    }

    fn extract(&mut self, vector: Value, position: &[i64]) -> Value {
        let ty = VectorType::of_value(self, vector).inner(position.len()).vector_or_scalar(self);
        let extract = *Extract::build(self, ty, vector, &[], position.into());
        self.folded(extract)
    }

    fn repeat(&mut self, bounds: [Value; 3], inits: &[Value], trip: Trip<'_>) -> Values {
        let op = scf::For::define(self, bounds, inits, |b, variable, carried| {
            yielding(b, &mut |b| trip(b, variable, carried))
        });
        op.outputs(self).to_vec()
    }

    fn size(&mut self, base: Value, dim: usize) -> Value {
        let size = base.ty(self).shape(self).expect("the base is ranked")[dim];
        if size != DYNAMIC {
            return self.index(size);
        }
        let dim = self.index(dim as i64);
        let query = if base.ty(self).is_memref(self) {
            *memref::Dim::build(self, base, dim)
        } else {
            let mut state = OpState::named(self, "tensor.dim", self.location);
            state.operands.extend([base, dim]);
            state.result_types.push(Type::INDEX);
            self.create(&state)
        };
        self.folded(query)
    }

    fn branch(
        &mut self,
        condition: Value,
        types: &[Type],
        yes: Body<'_>,
        no: Option<Body<'_>>,
    ) -> Values {
        let op = match no {
            Some(no) => {
                scf::If::define(self, condition, types, |b| yielding(b, yes), |b| yielding(b, no))
            }
            None => scf::If::when(self, condition, |b| yielding(b, yes)),
        };
        op.outputs(self).to_vec()
    }
}

fn yielding(b: &mut Builder<'_>, body: Body<'_>) {
    let values = body(b);
    scf::Yield::build(b, &values);
}
