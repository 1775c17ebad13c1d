//! The functions of one symbol table: their order, their signatures, and what callers know of them.

use std::rc::Rc;

use hashbrown::{HashMap, HashSet};
use smallvec::SmallVec;
use tessir_dialect::bufferization::{ACCESS, BUFFER_LAYOUT, WRITABLE};
use tessir_dialect::func;
use tessir_engine::analysis::Cfg;
use tessir_engine::interfaces::FunctionLike;
use tessir_engine::{Attr, Ir, Op, Result, Type, Types};

use super::program::Origin;
use super::{Options, Relation, types};

/// What a function does with the buffers that it is given, by their positions.
#[derive(Default)]
pub(super) struct Summary {
    pub parameters: Vec<Parameter>,
    pub results: Vec<Returned>,
}

#[derive(Default)]
pub(super) struct Parameter {
    pub is_read: bool,
    pub is_written: bool,
    /// The results that can be in its buffer.
    pub returned_as: SmallVec<[(usize, Relation); 1]>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Returned {
    /// An earlier result that it can share a buffer with, and that stands for it in `returned_as`.
    pub like: Option<usize>,
    pub is_writable: bool,
}

impl Summary {
    /// What holds for any function with the header of `function`.
    pub fn assumed(ir: &Ir, function: FunctionLike) -> Self {
        let (inputs, outputs) = function.signature(ir);
        let first = outputs.iter().position(|ty| ty.is_tensor(ir));
        let parameter = |position| {
            let access =
                function.argument_attr(ir, position, ACCESS).and_then(|it| it.as_bytes(ir));
            let access = access.filter(|_| function.is_declaration(ir)).unwrap_or(b"read-write");
            Parameter {
                is_read: access.starts_with(b"read"),
                is_written: access.ends_with(b"write"),
                returned_as: first.map(|it| (it, Relation::Unknown)).into_iter().collect(),
            }
        };
        let result =
            |position| Returned { like: first.filter(|&it| it < position), is_writable: true };
        Self {
            parameters: (0..inputs.len()).map(parameter).collect(),
            results: (0..outputs.len()).map(result).collect(),
        }
    }
}

/// The functions whose boundaries are bufferized.
#[derive(Default)]
pub(super) struct Functions {
    by_name: HashMap<Attr, Op>,
    known: HashMap<Op, (FunctionLike, Rc<Summary>)>,
    /// Those that a caller has relied on. The set matters only for those that are not done yet.
    called: HashSet<Op>,
}

impl Functions {
    /// Finds the functions directly in `table`, and returns them with callees first.
    pub fn find(ir: &Ir, table: Op) -> (Self, Vec<Op>) {
        let mut this = Self::default();
        let all: Vec<Op> = table
            .regions(ir)
            .flat_map(|it| it.ops(ir))
            .filter(|it| it.is::<func::Func>(ir))
            .collect();
        for &op in &all {
            let function = op.cast(ir).expect("the op is a function");
            this.by_name.extend(op.symbol_name(ir).map(|name| (name, op)));
            this.known.insert(op, (function, Rc::new(Summary::assumed(ir, function))));
        }
        if all.len() < 2 {
            return (this, all);
        }
        let positions: HashMap<Op, usize> = all.iter().copied().zip(1..).collect();
        let callees = |node: usize| match node.checked_sub(1) {
            None => (1..=all.len()).collect::<Vec<_>>().into_iter(),
            Some(caller) => {
                let calls = all[caller].walk(ir).filter_map(|it| this.callee(ir, it.cast(ir)?));
                calls.map(|it| positions[&it]).collect::<Vec<_>>().into_iter()
            }
        };
        let order = Cfg::from_successors(0, callees)
            .postorder()
            .filter(|&it| it > 0)
            .map(|it| all[it - 1])
            .collect();
        (this, order)
    }

    pub fn get(&self, op: Op) -> Option<FunctionLike> {
        self.known.get(&op).map(|it| it.0)
    }

    pub fn callee(&self, ir: &Ir, call: func::Call) -> Option<Op> {
        self.by_name.get(&call.declared_attr(ir, 0)?.as_flat_symbol_ref(ir)?).copied()
    }

    /// What a caller can rely on. Until [`finish`](Self::finish), that is what is assumed.
    pub fn summary(&mut self, callee: Op) -> Rc<Summary> {
        self.called.insert(callee);
        self.known[&callee].1.clone()
    }

    /// Whether a caller has relied on `function`.
    pub fn is_called(&self, function: Op) -> bool {
        self.called.contains(&function)
    }

    pub fn finish(&mut self, function: Op, mut summary: Summary) {
        if let Some((_, known)) = self.known.get_mut(&function) {
            summary.parameters.resize_with(known.parameters.len(), Parameter::default);
            summary.results.resize(known.results.len(), Returned::default());
            *known = Rc::new(summary);
        }
    }
}

/// Gives `function` buffers for the tensors in its type. Its body stays as it is.
pub(super) fn convert_signature(ir: &mut Ir, function: FunctionLike, options: &Options) -> Result {
    let convert = |ty: Type, layout: Option<Attr>| {
        if !ty.is_tensor(ir) {
            return Ok(ty);
        }
        let space = types::memory_space(ir, ty, options).unwrap_or_default();
        let converted = match layout.zip(ty.shape(ir)) {
            Some((layout, shape)) => {
                Type::memref(ir, shape, ty.element_or_self(ir), Some(layout), space)
            }
            None => types::buffer(ir, ty, options.boundary_layout, space),
        };
        converted.map_err(|message| function.error(ir, message))
    };
    let (inputs, outputs) = function.signature(ir);
    let input = |(position, &ty)| convert(ty, function.argument_attr(ir, position, BUFFER_LAYOUT));
    let inputs = inputs.iter().enumerate().map(input).collect::<Result<Types>>()?;
    let outputs = outputs.iter().map(|&ty| convert(ty, None)).collect::<Result<Types>>()?;
    function.set_signature(ir, &inputs, &outputs);
    Ok(())
}

/// Removes the attributes that only a tensor can have from the arguments of `function`.
pub(super) fn remove_tensor_attrs(ir: &mut Ir, function: FunctionLike) {
    for position in 0..function.argument_types(ir).len() {
        for name in [BUFFER_LAYOUT, WRITABLE] {
            if function.argument_attr(ir, position, name).is_some() {
                function.set_argument_attr(ir, position, name, None);
            }
        }
    }
}

/// The origin of the tensor at `position` among the arguments of `function`.
pub(super) fn parameter(ir: &Ir, function: FunctionLike, position: usize) -> Origin {
    Origin::Parameter {
        is_writable: function.argument_attr(ir, position, WRITABLE) != Some(Attr::bool(false)),
        is_packed: types::is_packed(ir, function.argument_types(ir)[position]),
    }
}

pub(super) fn returns_packed(ir: &Ir, function: Op, position: usize) -> bool {
    function
        .cast(ir)
        .is_some_and(|it: FunctionLike| types::is_packed(ir, it.result_types(ir)[position]))
}
