//! The part of a pipeline that runs on the functions of a [`Stream`](crate::Stream).

use super::PassManager;
use super::pipeline::{ANY, Step};
use super::run::{Job, Scratch, groups, is_divisible, passes, suits};
use crate::ir::{Ir, Op};

/// The nested pipelines, each with its anchor, that a pass manager runs on the ops in one host.
pub(crate) struct FunctionSteps<'a> {
    manager: &'a PassManager,
    pipelines: Vec<(&'a str, &'a [Step])>,
}

impl<'a> FunctionSteps<'a> {
    /// Those for the ops directly in `host`, unless something needs to see several at once.
    pub fn of(manager: &'a PassManager, ir: &Ir, host: Op) -> Option<Self> {
        let mut path: Vec<Op> = std::iter::once(host).chain(host.ancestors(ir)).collect();
        path.pop();
        let mut found = Self { manager, pipelines: Vec::new() };
        found.add(ir, &manager.steps, &path)?;
        Self::may_exist(manager).then_some(found)
    }

    /// Whether nothing that `manager` does to the root needs all of it at once.
    pub fn may_exist(manager: &PassManager) -> bool {
        manager.instrumentations.is_empty()
            && !manager.keeps_module_whole
            && passes(&manager.steps).all(|pass| pass.def.is_divisible)
    }

    /// Follows `steps` down `path`, which goes from the host outwards.
    fn add(&mut self, ir: &Ir, steps: &'a [Step], path: &[Op]) -> Option<()> {
        for group in groups(steps) {
            let (anchor, steps) = match group {
                [Step::Nested(nested)] => (&*nested.anchor, &*nested.steps),
                _ => is_divisible(&group[0]).then_some((ANY, group))?,
            };
            passes(steps).all(|pass| !pass.def.reads_siblings).then_some(())?;
            match path.split_last() {
                None => self.pipelines.push((anchor, steps)),
                Some((&op, inner)) if suits(ir, op, anchor, steps) => self.add(ir, steps, inner)?,
                Some(_) => {}
            }
        }
        Some(())
    }

    /// Runs them on `ops`, and returns the uses of symbols in what changed. Gives up if a pass
    /// fails, has something to say, or wants to change the host.
    pub fn run(&self, ir: &mut Ir, scratch: &mut Scratch, ops: &[Op]) -> Option<Vec<Op>> {
        let mut users = Vec::new();
        scratch.start_arena();
        for &(anchor, steps) in &self.pipelines {
            let job = Job { manager: self.manager, anchor, steps, siblings: None, depth: 1 };
            for (_, mut output, ran) in job.run(ir, scratch, ops.iter().copied().enumerate()) {
                users.append(&mut output.symbol_users);
                (ran.is_ok() && output.is_empty()).then_some(())?;
            }
        }
        users.retain(|&user| ir.contains(user));
        Some(users)
    }
}
