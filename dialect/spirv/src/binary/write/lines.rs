//! Which locations become an `OpLine`, and which line holds where.

use hashbrown::HashSet;
use tessir_engine::{Attr, Context, Location, LocationKind};

use super::encoder::Section;

/// How many locations are looked at to find the line of one, which can share its parts.
const MAX_STEPS: usize = 64;

/// A file, a line and a column, or none.
pub(super) type Line = Option<(Attr, u32, u32)>;

/// A line holds up to the next one, or to the end of its basic block.
pub(super) struct Lines<'a> {
    /// The files whose locations are written, unless all are.
    files: Option<&'a HashSet<Attr>>,
    /// What holds outside functions, or among the variables that a function starts with.
    head: Line,
    /// What holds in [`Section::Blocks`], once anything is there.
    blocks: Option<Line>,
    /// What the first instruction there has taken to hold after the variables.
    assumed: Option<Line>,
}

impl<'a> Lines<'a> {
    pub fn new(files: Option<&'a HashSet<Attr>>) -> Self {
        Self { files, head: None, blocks: None, assumed: None }
    }

    /// The innermost line that `location` has in one of the files.
    pub fn find(&self, cx: &Context, location: Location) -> Line {
        let (mut next, mut pending) = (location, Vec::new());
        for _ in 0..MAX_STEPS {
            match next.kind(cx) {
                LocationKind::File { file, line, column }
                | LocationKind::Range { file, line, column, .. }
                    if self.files.is_none_or(|files| files.contains(&file)) =>
                {
                    return Some((file, line, column));
                }
                LocationKind::CallSite { callee, caller } => pending.extend([caller, callee]),
                LocationKind::Name { child, .. } => pending.push(child),
                LocationKind::Fused { parts, .. } => {
                    pending.extend(parts.iter().take(MAX_STEPS).rev())
                }
                _ => {}
            }
            next = pending.pop()?;
        }
        None
    }

    /// Makes `line` hold in `section`, and says whether that takes an instruction.
    pub fn change(&mut self, section: Section, line: Line) -> bool {
        let current = match section {
            Section::Blocks => self.blocks.get_or_insert_with(|| *self.assumed.insert(self.head)),
            _ => &mut self.head,
        };
        std::mem::replace(current, line) != line
    }

    pub fn start_block(&mut self) {
        self.blocks = Some(None);
    }

    /// Ends a function. Returns the line that must follow its variables, if another holds there.
    pub fn end_function(&mut self) -> Option<Line> {
        let Self { head, assumed, .. } = std::mem::replace(self, Self::new(self.files));
        assumed.filter(|&it| it != head)
    }
}
