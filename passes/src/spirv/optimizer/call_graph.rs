//! Which functions of a module can run, and where they are called.

use hashbrown::HashMap;
use tessir_dialect::spirv::instructions::GrammarOp;
use tessir_dialect::spirv::{Func, FunctionCall, Module, debug_info, opcode};
use tessir_engine::analysis::StrongComponents;
use tessir_engine::interfaces::Export;
use tessir_engine::{Attr, Ir, Op};

/// A snapshot of the functions of a module.
pub(super) struct CallGraph {
    pub nodes: Vec<Node>,
    /// The functions that can run, each after those that it calls.
    pub order: Vec<usize>,
    /// How many ops those have.
    pub op_count: usize,
    numbers: HashMap<Attr, usize>,
}

/// One function.
pub(super) struct Node {
    pub function: Func,
    /// The calls of it in functions that can run.
    pub calls: Vec<FunctionCall>,
    pub is_entry_point: bool,
    /// Whether anything but a call needs it, so that it must stay as it is declared.
    pub is_root: bool,
    pub is_recursive: bool,
    pub can_run: bool,
    callees: Vec<usize>,
}

impl CallGraph {
    /// Scans `module`.
    pub fn new(ir: &Ir, module: Module) -> Self {
        let node = |function| Node {
            function,
            calls: Vec::new(),
            is_entry_point: false,
            is_root: false,
            is_recursive: false,
            can_run: false,
            callees: Vec::new(),
        };
        let nodes: Vec<Node> = super::functions(ir, module).map(node).collect();
        let numbers = nodes.iter().map(|it| it.function.sym_name(ir)).zip(0..).collect();
        let mut graph = Self { nodes, order: Vec::new(), op_count: 0, numbers };

        let (mut pending, is_library) = (Vec::new(), is_library(ir, module));
        for op in module.body(ir).ops(ir) {
            match op.cast::<Func>(ir) {
                Some(function) if is_library || is_exported(op, ir) => {
                    graph.add_root(function.sym_name(ir), &mut pending);
                }
                Some(_) => {}
                None => graph.add_references(ir, op, &mut pending),
            }
        }
        while let Some(number) = pending.pop() {
            if !std::mem::replace(&mut graph.nodes[number].can_run, true) {
                graph.scan(ir, number, &mut pending);
            }
        }
        graph.sort();
        graph
    }

    /// The function that `call` calls.
    pub fn callee(&self, ir: &Ir, call: FunctionCall) -> Option<usize> {
        self.numbers.get(&call.callee(ir)).copied()
    }

    fn add_root(&mut self, name: Attr, pending: &mut Vec<usize>) -> Option<&mut Node> {
        let number = *self.numbers.get(&name)?;
        pending.push(number);
        self.nodes[number].is_root = true;
        Some(&mut self.nodes[number])
    }

    /// Notes the functions that `op`, which is no call, refers to. Debug information does not count.
    fn add_references(&mut self, ir: &Ir, op: Op, pending: &mut Vec<usize>) {
        if debug_info::number(op, ir).is_some() {
            return;
        }
        op.for_each_symbol_ref(ir, |reference| {
            if let Some(node) =
                reference.as_flat_symbol_ref(ir).and_then(|it| self.add_root(it, pending))
            {
                node.is_entry_point |= is_entry_point(op, ir);
            }
        });
    }

    fn scan(&mut self, ir: &Ir, number: usize, pending: &mut Vec<usize>) {
        for op in self.nodes[number].function.walk(ir) {
            self.op_count += 1;
            if let Some(call) = op.cast::<FunctionCall>(ir)
                && let Some(callee) = self.callee(ir, call)
            {
                self.nodes[callee].calls.push(call);
                self.nodes[number].callees.push(callee);
                pending.push(callee);
            } else if GrammarOp::of(ir, op).is_some() {
                self.add_references(ir, op, pending);
            }
        }
    }

    fn sort(&mut self) {
        let components =
            StrongComponents::new(self.nodes.len(), |it| self.nodes[it].callees.iter().copied());
        for component in components.iter() {
            for &number in component {
                let node = &mut self.nodes[number];
                node.is_recursive = component.len() > 1 || node.callees.contains(&number);
                if node.can_run {
                    self.order.push(number);
                }
            }
        }
    }
}

/// Whether `op` makes a function an entry point.
pub(super) fn is_entry_point(op: Op, ir: &Ir) -> bool {
    op.def(ir).opcode == Some(opcode::EntryPoint)
}

/// Whether `module` has no entry point yet, so that any of its functions may be needed.
pub(super) fn is_library(ir: &Ir, module: Module) -> bool {
    !module.body(ir).ops(ir).any(|op| is_entry_point(op, ir))
}

/// Whether the symbol `op` means something outside its module, or is to become an entry point.
pub(super) fn is_exported(op: Op, ir: &Ir) -> bool {
    op.interface::<Export>(ir).is_some_and(|it| (it.is_exported)(op, ir))
        || op.dictionary(ir).is_some_and(|it| it.entry(ir, "spirv.entry_point_abi").is_some())
}
