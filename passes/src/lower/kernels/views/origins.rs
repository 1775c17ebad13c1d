//! Which buffers each memref can be a view of, and how each buffer is accessed.

use hashbrown::HashMap;
use smallvec::{SmallVec, smallvec};
use tessir_dialect::views::Dims;
use tessir_dialect::{arith, memref, scf, ub};
use tessir_engine::interfaces::{FunctionLike, RegionBranch};
use tessir_engine::{Error, Ir, Op, Result, Type, Value};

use super::buffers::Buffer;
use super::layout::{View, layout_of};
use super::{access, derive};
use crate::lower::Environment;
use crate::lower::types::element_bits;

/// Where a memref gets its buffer from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    /// It is of the buffer with this number.
    Buffer(usize),
    /// It is of one of the buffers that reach the join with this number.
    Join(usize),
}

/// What an op does with memrefs.
#[derive(Clone, Copy)]
pub(super) enum Role {
    Allocation,
    Poison,
    /// Its first result is a view of its first operand.
    View,
    /// It asks about its first operand.
    Query,
    /// It reaches elements of this operand, at the indices that follow.
    Access(usize),
    Select,
    /// It passes memrefs into or out of the regions of an `scf` op, or has results that get them.
    Branch,
    /// It does something else with this operand.
    Other(usize),
}

/// A memref that a select or a branch gives. Those that flow into each other form a class.
struct Join {
    ty: Type,
    /// A join nearer to the one that stands for the class, unless it is that one.
    parent: usize,
    /// For the one that stands for the class: the buffers that reach any of it.
    buffers: Vec<usize>,
}

#[derive(Default)]
pub(super) struct Origins {
    pub buffers: Vec<Buffer>,
    /// The ops that deal with memrefs, in the order of the text.
    pub ops: Vec<(Op, Role)>,
    /// It lacks the memrefs that cannot be flattened, such as images.
    pub of_value: HashMap<Value, Origin>,
    /// Whether any view has its memory start elsewhere than its buffer.
    pub moves_starts: bool,
    /// The dimensions that each subview keeps. Only the type that its source had tells them.
    pub kept_dims: HashMap<Op, Dims>,
    joins: Vec<Join>,
}

impl Origins {
    pub fn of(ir: &Ir, function: FunctionLike, is_kernel: bool, env: &Environment) -> Result<Self> {
        let mut origins = Self::default();
        let first = if is_kernel { 0 } else { function.argument_types(ir).len() };
        for argument in function.body(ir).arguments(ir).skip(first) {
            origins.add_buffer(ir, argument, env);
        }
        for op in function.walk(ir) {
            if let Some(role) = role_of(op, ir) {
                origins.note(ir, op, role, env)?;
            }
        }
        origins.connect_joins(ir)?;
        origins.note_accesses(ir, env);
        Ok(origins)
    }

    /// The numbers of the buffers that `view` can be of. There is none if it is poison.
    pub fn candidates(&self, view: &View) -> SmallVec<[usize; 2]> {
        self.buffers_of(view.origin)
    }

    pub fn buffers_of(&self, origin: Origin) -> SmallVec<[usize; 2]> {
        match origin {
            Origin::Buffer(number) => smallvec![number],
            Origin::Join(join) => self.joins[self.joins[join].parent].buffers[..].into(),
        }
    }

    /// The type that `value` had before the function was changed.
    pub fn type_of(&self, ir: &Ir, value: Value) -> Type {
        let is_view = value.defining_op(ir).is_some_and(|op| derive::is_view(op, ir));
        match self.of_value.get(&value) {
            Some(&Origin::Buffer(number)) if !is_view => self.buffers[number].ty,
            Some(&Origin::Join(join)) if !is_view => self.joins[join].ty,
            _ => value.ty(ir),
        }
    }

    fn add_buffer(&mut self, ir: &Ir, value: Value, env: &Environment) {
        if let Some(buffer) = Buffer::of(ir, value, env) {
            self.of_value.insert(value, Origin::Buffer(self.buffers.len()));
            self.buffers.push(buffer);
        }
    }

    fn note(&mut self, ir: &Ir, op: Op, role: Role, env: &Environment) -> Result {
        self.ops.push((op, role));
        match role {
            Role::Access(_) | Role::Other(_) => return Ok(()),
            Role::Allocation => self.add_buffer(ir, op.result(ir, 0), env),
            Role::View => {
                if let Some(subview) = op.cast::<memref::SubView>(ir) {
                    self.kept_dims.insert(op, subview.kept_dims(ir));
                }
                self.moves_starts |= op.is::<memref::View>(ir);
                if let Some(&origin) = self.of_value.get(&op.operand(ir, 0)) {
                    self.of_value.insert(op.result(ir, 0), origin);
                }
            }
            Role::Query => {}
            Role::Poison | Role::Select | Role::Branch => {
                let arguments = op.regions(ir).flat_map(|region| region.arguments(ir));
                for value in op.results(ir).chain(arguments).filter(|it| it.ty(ir).is_memref(ir)) {
                    layout_of(ir, value.ty(ir))
                        .ok_or_else(|| cannot_choose(op, ir, value.ty(ir)))?;
                    self.of_value.insert(value, Origin::Join(self.joins.len()));
                    self.joins.push(Join {
                        ty: value.ty(ir),
                        parent: self.joins.len(),
                        buffers: Vec::new(),
                    });
                }
            }
        }
        for operand in op.operands(ir) {
            if let Some(&Origin::Buffer(number)) = self.of_value.get(&operand) {
                self.buffers[number].is_plain = false;
            }
        }
        Ok(())
    }

    /// Afterwards, each join's parent stands for its class.
    fn connect_joins(&mut self, ir: &Ir) -> Result {
        let mut flows = Vec::new();
        for &(op, role) in &self.ops {
            match (role, op.interface::<RegionBranch>(ir)) {
                (Role::Select, _) => {
                    flows.extend(op.operands(ir).skip(1).map(|it| (op, it, op.result(ir, 0))));
                }
                (Role::Branch, Some(branch)) => branch.for_each_edge(op, ir, |_, edge| {
                    let pairs = edge.operands.clone().zip(edge.inputs.clone());
                    flows.extend(pairs.map(|(from, to)| (op, from, to)));
                }),
                _ => {}
            }
        }
        let mut arrivals = Vec::new();
        for (op, from, to) in flows {
            let Some(&Origin::Join(join)) = self.of_value.get(&to) else { continue };
            match *self.of_value.get(&from).ok_or_else(|| cannot_choose(op, ir, from.ty(ir)))? {
                Origin::Buffer(number) => arrivals.push((number, join)),
                Origin::Join(other) => {
                    let (own, other) = (self.class_of(join), self.class_of(other));
                    self.joins[own].parent = other;
                }
            }
        }
        for join in 0..self.joins.len() {
            self.joins[join].parent = self.class_of(join);
        }
        arrivals.sort_unstable();
        for (number, join) in arrivals {
            let class = self.joins[join].parent;
            if self.joins[class].buffers.last() != Some(&number) {
                self.joins[class].buffers.push(number);
            }
        }
        Ok(())
    }

    fn class_of(&mut self, mut join: usize) -> usize {
        while self.joins[join].parent != join {
            self.joins[join].parent = self.joins[self.joins[join].parent].parent;
            join = self.joins[join].parent;
        }
        join
    }

    fn note_accesses(&mut self, ir: &Ir, env: &Environment) {
        for &(op, role) in &self.ops {
            let Role::Access(position) = role else { continue };
            let memref = op.operand(ir, position);
            let Some(&origin) = self.of_value.get(&memref) else { continue };
            let unit = access::unit_for(op, ir, memref.ty(ir).element_or_self(ir), env);
            // A shift need only be a multiple of a scalar's size.
            let is_shifted =
                |buffer: &Buffer| self.moves_starts && buffer.ty.element_or_self(ir) == Type::I8;
            if element_bits(ir, unit, env) == 0 {
                continue;
            }
            for number in self.buffers_of(origin) {
                let buffer = &mut self.buffers[number];
                buffer.note_access(
                    ir,
                    if is_shifted(buffer) { unit.element_or_self(ir) } else { unit },
                    env,
                );
            }
        }
    }
}

fn role_of(op: Op, ir: &Ir) -> Option<Role> {
    let operand = op.operands(ir).types().position(|ty| ty.is_memref(ir));
    if operand.is_none() && !op.results(ir).types().any(|ty| ty.is_memref(ir)) {
        return None;
    }
    Some(if let Some(position) = access::memref_position(op, ir) {
        Role::Access(position)
    } else if derive::is_view(op, ir) {
        Role::View
    } else if op.is::<memref::Dim>(ir)
        || op.is::<memref::Rank>(ir)
        || op.is::<memref::ExtractAlignedPointerAsIndex>(ir)
    {
        Role::Query
    } else if op.is::<memref::Allocation>(ir) {
        Role::Allocation
    } else if op.is::<arith::Select>(ir) {
        Role::Select
    } else if op.is::<ub::Poison>(ir) {
        Role::Poison
    } else if is_structured(op, ir) {
        Role::Branch
    } else {
        Role::Other(operand?)
    })
}

/// Whether `op` takes the values that it passes on as its last operands.
fn is_structured(op: Op, ir: &Ir) -> bool {
    op.is::<scf::For>(ir)
        || op.is::<scf::While>(ir)
        || op.is::<scf::If>(ir)
        || op.is::<scf::IndexSwitch>(ir)
        || op.is::<scf::ExecuteRegion>(ir)
        || op.is::<scf::Yield>(ir)
        || op.is::<scf::Condition>(ir)
}

pub(super) fn cannot_choose(op: Op, ir: &Ir, ty: Type) -> Error {
    let ty = ty.display(ir);
    op.error(
        ir,
        format!("chooses a '{ty}' at run time, which only a strided view of a buffer can be"),
    )
}
