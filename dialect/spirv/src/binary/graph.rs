//! A control flow graph with its merge information, and the order in which a binary lists it.

/// Where a selection or a loop ends, and where a loop continues.
#[derive(Clone, Copy)]
pub(super) struct Construct {
    pub merge: usize,
    pub continue_target: Option<usize>,
}

/// Blocks are numbered as they are added, and 0 is the entry.
#[derive(Default)]
pub(super) struct Graph {
    /// For each block, where its successors end in `targets`, and the construct that it heads.
    blocks: Vec<(usize, Option<Construct>)>,
    targets: Vec<usize>,
    // Scratch space of `structured_order`.
    is_seen: Vec<bool>,
    path: Vec<(usize, usize)>,
}

impl Graph {
    pub fn clear(&mut self) {
        self.blocks.clear();
        self.targets.clear();
    }

    pub fn len(&self) -> usize {
        self.blocks.len()
    }

    /// Adds a successor to the block that is added next.
    pub fn add_edge(&mut self, target: usize) {
        self.targets.push(target);
    }

    pub fn add_block(&mut self, heads: Option<Construct>) {
        self.blocks.push((self.targets.len(), heads));
    }

    pub fn successors(&self, block: usize) -> &[usize] {
        let start = block.checked_sub(1).map_or(0, |before| self.blocks[before].0);
        &self.targets[start..self.blocks[block].0]
    }

    pub fn construct(&self, header: usize) -> Option<Construct> {
        self.blocks[header].1
    }

    /// The merge block and the continue target that `block` declares.
    pub fn declared(&self, block: usize) -> impl Iterator<Item = usize> + use<> {
        self.construct(block)
            .into_iter()
            .flat_map(|it| [Some(it.merge), it.continue_target])
            .flatten()
    }

    /// Lists the blocks that the entry leads to, by branching or by declaring them. Each comes
    /// after its dominators, and a construct's blocks are all between its header and its merge
    /// block, with a loop's continue construct last.
    pub fn structured_order(&mut self, order: &mut Vec<usize>) {
        order.clear();
        self.is_seen.clear();
        self.is_seen.resize(self.len(), false);
        self.is_seen[0] = true;
        self.path.push((0, 0));
        // This is a reverse postorder, so what is to come last is visited first.
        while let Some((block, visited)) = self.path.pop() {
            let branches = self.successors(block).iter().rev().copied();
            let Some(next) = self.declared(block).chain(branches).nth(visited) else {
                order.push(block);
                continue;
            };
            self.path.push((block, visited + 1));
            if !std::mem::replace(&mut self.is_seen[next], true) {
                self.path.push((next, 0));
            }
        }
        order.reverse();
    }
}
