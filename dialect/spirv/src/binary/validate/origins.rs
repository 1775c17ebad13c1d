//! The rules that depend on where a logical pointer comes from.
//!
//! Pointers flow through chains, choices, calls and the variables that hold them. What is known of
//! one only grows, and at most four times, so following the flow takes linear time. A module whose
//! pointers are all fixed never gets here.

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::index::Index;
use super::pointers::makes_variable_pointer;
use super::shapes::Holds;
use super::{Check, require};
use crate::Capability::VariablePointers;
use crate::StorageClass::{Function, Private, StorageBuffer};
use crate::binary::words::{Fault, Instruction};
use crate::opcode as op;

/// Something that a pointer flows through.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    /// A pointer. A function stands for those that it returns, and a variable for those it holds.
    Id(u32),
    /// What a function is given at this position.
    Argument(u32, usize),
}

/// The variables of storage buffers that a pointer can point into.
#[derive(Clone, Copy, PartialEq, Default)]
enum Buffers {
    #[default]
    None,
    One(u32),
    Several,
}

/// What is true of a pointer on some path to it.
#[derive(Clone, Copy, PartialEq, Default)]
struct Origin {
    is_variable: bool,
    is_in_matrix: bool,
    buffers: Buffers,
}

impl Origin {
    fn or(self, other: Self) -> Self {
        Self {
            is_variable: self.is_variable || other.is_variable,
            is_in_matrix: self.is_in_matrix || other.is_in_matrix,
            buffers: match (self.buffers, other.buffers) {
                (Buffers::None, only) | (only, Buffers::None) => only,
                (one, another) if one == another => one,
                _ => Buffers::Several,
            },
        }
    }
}

/// How the pointers of a module flow.
#[derive(Default)]
struct Graph {
    successors: HashMap<Node, SmallVec<[Node; 2]>>,
    /// Origins, and the nodes that they have reached but not yet passed.
    pending: Vec<(Node, Origin)>,
}

impl Graph {
    fn link(&mut self, from: Node, to: Node) {
        self.successors.entry(from).or_default().push(to);
    }

    fn solve(mut self) -> HashMap<Node, Origin> {
        let mut origins = HashMap::<Node, Origin>::new();
        while let Some((node, origin)) = self.pending.pop() {
            let known = origins.entry(node).or_default();
            if known.or(origin) != *known {
                *known = known.or(origin);
                let successors = self.successors.get(&node).into_iter().flatten();
                self.pending.extend(successors.map(|&next| (next, *known)));
            }
        }
        origins
    }
}

impl Index<'_> {
    /// Gives the first fault, in a module whose instructions have each passed on their own.
    #[cold]
    pub fn check_origins(&self) -> Result<(), Fault> {
        let origins = self.pointer_flow().solve();
        let origin = |id| origins.get(&Node::Id(id)).copied().unwrap_or_default();
        self.all_instructions().try_for_each(|inst| inst.blame(self.check_origin(inst, origin)))
    }

    fn pointer_flow(&self) -> Graph {
        use Node::{Argument, Id};
        let is_pointer = |&id: &u32| self.shape(id).is_logical_pointer;
        let mut graph = Graph::default();
        // For each pointer into a variable that can hold pointers, the variable.
        let mut holders = HashMap::new();
        let (mut function, mut parameters) = (0, 0);
        for inst in self.all_instructions() {
            let result = inst.word(1);
            match inst.code() {
                op::Function => (function, parameters) = (result, 0),
                op::FunctionParameter => {
                    graph.link(Argument(function, parameters), Id(result));
                    parameters += 1;
                }
                op::FunctionCall => {
                    let arguments = inst.words_from(3).iter().enumerate();
                    for (position, &argument) in arguments.filter(|it| is_pointer(it.1)) {
                        graph.link(Id(argument), Argument(inst.word(2), position));
                    }
                }
                op::ReturnValue if is_pointer(&inst.word(0)) => {
                    graph.link(Id(inst.word(0)), Id(function));
                }
                op::Store if is_pointer(&inst.word(1)) => {
                    if let Some(&holder) = holders.get(&inst.word(0)) {
                        graph.link(Id(inst.word(1)), Id(holder));
                    }
                }
                _ => {}
            }
            if !self.gives_logical_pointer(inst) {
                continue;
            }
            for &source in sources(&inst).iter().filter(|it| is_pointer(it)) {
                graph.link(Id(source), Id(result));
            }
            graph.pending.push((Id(result), self.own_origin(inst)));
            if matches!(self.shape(result).storage, Some(Function | Private)) {
                let holder = match inst.code() {
                    op::Variable => Some(result),
                    _ => sources(&inst).first().and_then(|base| holders.get(base).copied()),
                };
                holders.extend(holder.map(|holder| (result, holder)));
            }
        }
        graph
    }

    fn gives_logical_pointer(&self, inst: Instruction<'_>) -> bool {
        inst.code() != op::Function
            && self.digest(inst).has_type
            && self.shape(inst.word(0)).is_logical_pointer
    }

    /// What `inst` makes true of the pointer that it gives, whatever its operands are.
    fn own_origin(&self, inst: Instruction<'_>) -> Origin {
        let is_buffer = matches!(inst.code(), op::Variable | op::UntypedVariableKHR)
            && self.shape(inst.word(0)).storage == Some(StorageBuffer);
        Origin {
            is_variable: makes_variable_pointer(inst.code()),
            is_in_matrix: self.enters_matrix(inst),
            buffers: if is_buffer { Buffers::One(inst.word(1)) } else { Buffers::None },
        }
    }

    fn enters_matrix(&self, inst: Instruction<'_>) -> bool {
        let indices = match inst.code() {
            op::AccessChain | op::InBoundsAccessChain => inst.words_from(3),
            op::PtrAccessChain => inst.words_from(4),
            _ => return false,
        };
        let mut part = self.shape(self.shape(inst.word(2)).element);
        indices.iter().any(|&index| {
            let whole = part;
            part = self.part_at(whole, index).unwrap_or(whole);
            whole.code == op::TypeMatrix
        })
    }

    fn check_origin(&self, inst: Instruction<'_>, origin: impl Fn(u32) -> Origin) -> Check {
        match inst.code() {
            op::Load | op::Store => {
                let pointer = inst.word(if inst.code() == op::Load { 2 } else { 0 });
                require!(
                    self.source(pointer).code() != op::Undef
                        || !self.shape(pointer).is_logical_pointer,
                    "through an undefined pointer needs a physical addressing model"
                );
            }
            op::ArrayLength => {
                require!(
                    !origin(inst.word(2)).is_variable,
                    "cannot take a pointer that is chosen at run time"
                );
            }
            _ => {}
        }
        if self.gives_logical_pointer(inst) {
            self.check_pointee(inst, origin(inst.word(1)))?;
        }
        Ok(())
    }

    /// The rules for what a variable pointer can point to.
    fn check_pointee(&self, inst: Instruction<'_>, origin: Origin) -> Check {
        let pointer = self.shape(inst.word(0));
        // The origin of a pointer into a thread's own memory is that of the pointers held there.
        if !origin.is_variable || matches!(pointer.storage, Some(Function | Private)) {
            return Ok(());
        }
        let pointee = self.shape(pointer.element);
        let what = "gives a pointer that is chosen at run time, which cannot point";
        require!(
            !(pointee.is_array() && self.shape(pointee.element).is_block),
            "{what} to an array of blocks"
        );
        require!(!pointee.holds.has(Holds::MATRIX), "{what} to a matrix or to what holds one");
        require!(!(origin.is_in_matrix && pointee.scalar == op::TypeFloat), "{what} into a matrix");
        if matches!(inst.code(), op::Select | op::Phi) && origin.buffers == Buffers::Several {
            self.features.need_for("of pointers into different buffers", &[VariablePointers])?;
        }
        Ok(())
    }
}

/// The ids that the pointer which `inst` gives can come from. Not all of them are pointers.
fn sources<'a>(inst: &'a Instruction<'_>) -> &'a [u32] {
    let operands = |range| inst.operands.get(range).unwrap_or_default();
    match inst.code() {
        op::Select | op::Phi => inst.words_from(2),
        op::AccessChain
        | op::InBoundsAccessChain
        | op::PtrAccessChain
        | op::CopyObject
        | op::Load
        | op::FunctionCall => operands(2..3),
        op::Variable
        | op::UntypedAccessChainKHR
        | op::UntypedInBoundsAccessChainKHR
        | op::UntypedPtrAccessChainKHR => operands(3..4),
        _ => &[],
    }
}
