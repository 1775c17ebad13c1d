//! Replacing the views of a function with arithmetic on indices.
//!
//! A shader can neither move nor retype a pointer, and few can choose one at run time. So each
//! *buffer*, which is an argument or an allocation, becomes a memref of one dimension, and each
//! other memref becomes the numbers of a [`View`]. Loops, branches and selects pass those numbers
//! on, with the number of the buffer if there is a choice, and an access then branches on that.

mod access;
mod buffers;
mod derive;
mod joins;
mod layout;
mod origins;
mod sizes;
mod units;

use hashbrown::HashMap;
use tessir_dialect::{Mixed, memref};
use tessir_engine::interfaces::FunctionLike;
use tessir_engine::{Builder, Ir, Op, Result, Value};

use self::layout::{View, layout_of};
use self::origins::{Origins, Role};
use self::sizes::SizeBuffer;
pub(super) use self::sizes::unknowns;
use crate::lower::Environment;

/// What flattening has done to a function.
#[derive(Default)]
pub(super) struct Flattened {
    /// Whether it has gained an argument: the buffer of sizes.
    pub has_sizes: bool,
    /// Whether vectors of any shape may now be built from their lanes, or taken apart.
    pub has_split_vectors: bool,
}

/// Leaves `function` with no memrefs but buffers of static layouts. Only a kernel's arguments are
/// buffers, as it has no callers.
pub(super) fn flatten(
    ir: &mut Ir,
    function: FunctionLike,
    is_kernel: bool,
    env: &Environment,
) -> Result<Flattened> {
    let origins = Origins::of(ir, function, is_kernel, env)?;
    if origins.buffers.iter().all(|buffer| buffer.is_plain) {
        return Ok(Flattened::default());
    }
    let ops = origins.ops.clone();
    let mut flattener = Flattener { origins, views: HashMap::new(), env: *env };
    let sizes = SizeBuffer::add(ir, function, is_kernel, env);
    flattener.flatten_arguments(ir, function, &sizes)?;
    for &(op, role) in &ops {
        if ir.contains(op) {
            flattener.rewrite(&mut Builder::before(ir, op), op, role)?;
        }
    }
    for op in function.post_order(ir).into_iter().rev() {
        if op.region_count(ir) == 0 && op.is_dead(ir) {
            ir.erase_op(op);
        }
    }
    let has_sizes = sizes.settle(ir, function, &flattener.origins.buffers, env);
    let has_split_vectors = flattener.views.values().any(|view| view.element.is_vector(ir));
    Ok(Flattened { has_sizes, has_split_vectors })
}

struct Flattener {
    origins: Origins,
    /// What stands for each memref so far, but for the buffers that stay as they are.
    views: HashMap<Value, View>,
    env: Environment,
}

impl Flattener {
    fn rewrite(&mut self, b: &mut Builder<'_>, op: Op, role: Role) -> Result {
        let source = match role {
            Role::Allocation => return self.flatten_allocation(b, op),
            Role::Poison => return self.rewrite_poison(b, op),
            Role::Select => return self.rewrite_select(b, op),
            Role::Branch => return self.rewrite_branch(b, op),
            Role::Access(position) | Role::Other(position) => op.operand(b, position),
            Role::View | Role::Query => op.operand(b, 0),
        };
        let Some(view) = self.views.get(&source).cloned() else { return Ok(()) };
        match role {
            Role::Access(position) => self.rewrite_access(b, op, position, &view),
            Role::View => {
                let ty = op.result(b, 0).ty(b);
                let is_strided = ty.shape(b).is_none() || layout_of(b, ty).is_some();
                op.require(b, is_strided, "makes a view whose layout is not strided")?;
                let derived = derive::derive(b, op, view, &self.origins);
                self.views.insert(op.result(b, 0), derived);
                Ok(())
            }
            Role::Query => self.answer(b, op, &view),
            _ => {
                Err(op.error(b, "takes a view or a memref of a dynamic layout, which SPIR-V lacks"))
            }
        }
    }

    /// Replaces an op that asks about the memref `view`.
    fn answer(&self, b: &mut Builder<'_>, op: Op, view: &View) -> Result {
        if let Some(dim) = op.cast::<memref::Dim>(b) {
            let position = Mixed::Dynamic(dim.index(b));
            let size = view.size_at(b, position).to_value(b);
            b.replace(op, &[size]);
        } else if op.is::<memref::Rank>(b) {
            let rank = Mixed::Static(view.sizes.len() as i64).to_value(b);
            b.replace(op, &[rank]);
        } else {
            let [buffer] = self.origins.candidates(view)[..] else {
                return Err(
                    op.error(b, "asks for the address of a buffer that is chosen at run time")
                );
            };
            b.set_operand(op, 0, self.origins.buffers[buffer].value);
        }
        Ok(())
    }
}
