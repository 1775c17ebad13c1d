//! The rules of structured control flow, for the verifier, the validator and the passes.
//!
//! One walk in structured order places each block in the innermost construct that holds it. An edge
//! must then stay in its construct, or leave it in one of the ways that SPIR-V has.

use super::{Construct, Exit, Graph};

/// The deepest that a shader's constructs can nest.
pub(super) const MAX_DEPTH: usize = 1023;

const ENTERED_FROM_OUTSIDE: &str = "a merge block can be reached only through its header";
const LEFT_BEFORE_LATCH: &str =
    "a continue construct can be left only from the block with its back edge";

/// How much is asked of a graph.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Rules {
    /// The constructs that it declares are sound.
    Declared,
    /// Also, each choice and each cycle is in one.
    Shader,
}

/// A rule that a block breaks.
pub(crate) struct Violation {
    pub block: usize,
    /// Whether the construct that the block heads is at fault, and not its terminator.
    pub is_in_header: bool,
    pub message: &'static str,
}

/// The construct that each block of a graph is in. Its buffers are reused for the next graph.
#[derive(Default)]
pub(crate) struct Nesting {
    blocks: Vec<Placement>,
    scopes: Vec<Scope>,
}

#[derive(Clone, Copy, Default)]
struct Placement {
    /// A header is in the scope around its construct.
    scope: Option<usize>,
    is_merge: bool,
    /// Whether a header or a branch with several targets has named it.
    is_named: bool,
    /// For a loop's header, the block that branches back to it.
    latch: Option<usize>,
}

/// The function, a selection, the body of a loop or its continue construct.
#[derive(Clone, Copy, Default)]
struct Scope {
    // The blocks by which control can leave.
    merge: Option<usize>,
    switch_merge: Option<usize>,
    loop_merge: Option<usize>,
    loop_continue: Option<usize>,
    /// The header of the innermost loop whose continue construct this is in.
    continues: Option<usize>,
    depth: usize,
}

impl Nesting {
    /// Places the blocks of `graph`, which is sorted.
    pub fn analyse(&mut self, graph: &Graph, rules: Rules) -> Result<(), Violation> {
        self.blocks.clear();
        self.blocks.resize(graph.len(), Placement::default());
        self.scopes.clear();
        self.scopes.push(Scope::default());
        let in_header = |block, message| Violation { block, is_in_header: true, message };
        self.blocks[0].scope = Some(0);
        for &block in graph.order() {
            let Some(mut scope) = self.blocks[block].scope else {
                let message = "a block must come after one that leads to it";
                return Err(Violation { block, is_in_header: false, message });
            };
            if let Some(construct) = graph.construct(block) {
                let opened = self.open(graph, block, construct, rules);
                scope = opened.map_err(|it| in_header(block, it))?;
                if rules == Rules::Shader && self.scopes[scope].depth > MAX_DEPTH {
                    return Err(in_header(block, "control flow can nest at most 1023 deep"));
                }
            }
            let in_terminator = |message| Violation { block, is_in_header: false, message };
            self.leave(graph, block, scope, rules).map_err(in_terminator)?;
        }
        let lacks_latch = |&&it: &&usize| graph.heads_loop(it) && self.blocks[it].latch.is_none();
        match graph.order().iter().find(lacks_latch) {
            Some(&header) => Err(in_header(header, "a loop needs exactly one back edge")),
            None => Ok(()),
        }
    }

    /// Whether `block` is in any construct, other than as its header.
    pub fn is_nested(&self, block: usize) -> bool {
        self.blocks[block].scope.is_some_and(|scope| scope != 0)
    }

    /// The outermost merge block that a break from `block` can go to.
    pub fn break_target(&self, block: usize) -> Option<usize> {
        let scope = self.scopes[self.blocks[block].scope?];
        scope.loop_merge.or(scope.switch_merge)
    }

    /// How many constructs `block` is in, other than as a header.
    pub fn depth(&self, block: usize) -> usize {
        self.blocks[block].scope.map_or(0, |scope| self.scopes[scope].depth)
    }

    /// Whether a break from `block` would leave a switch.
    pub fn is_in_switch(&self, block: usize) -> bool {
        self.blocks[block].scope.is_some_and(|scope| self.scopes[scope].switch_merge.is_some())
    }

    /// If `block` is in a continue construct: the merge block of the innermost construct in that, or
    /// else the header of the loop.
    pub fn way_back(&self, graph: &Graph, block: usize) -> Option<usize> {
        let scope = self.scopes[self.blocks[block].scope?];
        let header = scope.continues?;
        if scope.merge == graph.construct(header).map(|it| it.merge) {
            Some(header)
        } else {
            scope.merge
        }
    }

    /// Makes the scope that `header` starts.
    fn open(
        &mut self,
        graph: &Graph,
        header: usize,
        Construct { merge, continue_target }: Construct,
        rules: Rules,
    ) -> Result<usize, &'static str> {
        let (outer, end) = (self.blocks[header].scope.unwrap_or_default(), &mut self.blocks[merge]);
        if std::mem::replace(&mut end.is_merge, true) {
            return Err("a block can be the merge block of only one header");
        }
        if graph.is_back_edge(header, merge) {
            return Err("a merge block must come after its header");
        }
        if rules == Rules::Shader && end.scope.is_some() {
            return Err(ENTERED_FROM_OUTSIDE);
        }
        end.is_named = true;
        end.scope.get_or_insert(outer);

        let outer = self.scopes[outer];
        let mut inner = Scope { merge: Some(merge), depth: outer.depth + 1, ..outer };
        if let Some(target) = continue_target {
            inner = Scope {
                switch_merge: None,
                loop_merge: Some(merge),
                loop_continue: Some(target),
                ..inner
            };
            self.blocks[target].is_named = true;
            if target != header {
                if rules == Rules::Shader && self.blocks[target].scope.is_some() {
                    return Err("a continue target can be reached only through its loop's header");
                }
                self.blocks[target].scope = Some(self.scopes.len());
                self.scopes.push(Scope { continues: Some(header), ..inner });
            } else if rules == Rules::Shader {
                inner.continues = Some(header);
            }
        } else if graph.exit(header) == Exit::Switch {
            inner.switch_merge = Some(merge);
        }
        self.scopes.push(inner);
        Ok(self.scopes.len() - 1)
    }

    /// Checks the edges from `block`, whose terminator is in `scope`.
    fn leave(
        &mut self,
        graph: &Graph,
        block: usize,
        scope: usize,
        rules: Rules,
    ) -> Result<(), &'static str> {
        let Scope { merge, switch_merge, loop_merge, loop_continue, continues, .. } =
            self.scopes[scope];
        let (exit, successors, mut new_targets) = (graph.exit(block), graph.successors(block), 0);
        if successors.is_empty() && continues.is_some() {
            return Err(LEFT_BEFORE_LATCH);
        }
        for &successor in successors {
            let target = &mut self.blocks[successor];
            if exit != Exit::Plain && !std::mem::replace(&mut target.is_named, true) {
                new_targets += 1;
            }
            if !graph.is_back_edge(block, successor) {
                let exits = [merge, switch_merge, loop_merge, loop_continue];
                if exits.contains(&Some(successor)) {
                    let is_loop_end = |header| graph.declared(header).next() == Some(successor);
                    let skips_latch = |header| is_loop_end(header) && !successors.contains(&header);
                    if rules == Rules::Shader && continues.is_some_and(skips_latch) {
                        return Err(LEFT_BEFORE_LATCH);
                    }
                } else if *target.scope.get_or_insert(scope) != scope {
                    return Err("a branch can leave a selection or a loop only by its merge \
                                block, a break or a continue");
                } else if rules == Rules::Shader && target.is_merge {
                    return Err(ENTERED_FROM_OUTSIDE);
                }
            } else if graph.heads_loop(successor) {
                if *target.latch.get_or_insert(block) != block {
                    return Err("a loop needs exactly one back edge");
                }
                if continues != Some(successor) && loop_continue != Some(successor) {
                    return Err("a back edge must come from its loop's continue construct");
                }
            } else if rules == Rules::Shader {
                return Err("a cycle in a shader needs a loop: use spirv.mlir.loop");
            }
        }
        let heads_selection = graph.construct(block).is_some() && !graph.heads_loop(block);
        if rules == Rules::Shader && !heads_selection && (new_targets > 1 || exit == Exit::Switch) {
            return Err("a choice in a shader needs a merge block: use spirv.mlir.selection");
        }
        Ok(())
    }
}
