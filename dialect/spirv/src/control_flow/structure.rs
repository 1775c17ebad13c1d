//! What a pass needs to know about the constructs of a function.

use tessir_engine::{Block, Ir, Region};

use super::{BlockGraph, Nesting, Rules};

/// The order and the nesting of the blocks of a [flat](super) function. It is a snapshot, and its
/// buffers are reused for the next function.
///
/// ```
/// use tessir_dialect_spirv::{self as spirv, control_flow::Structure};
/// use tessir_engine::{Context, Module};
///
/// let mut cx = Context::new();
/// cx.register(&spirv::DIALECT);
/// let text = br#"spirv.func @f() "None" { spirv.Branch ^end  ^dead: spirv.Return  ^end: spirv.Return }"#;
/// let module = Module::parse(&cx, text, &Default::default())?;
/// let mut structure = Structure::default();
/// structure.read(&module, module.all::<spirv::Func>()[0].body(&module));
/// assert!(structure.is_sound());
/// assert_eq!(structure.order().count(), 2);
/// # Ok::<(), tessir_engine::Error>(())
/// ```
#[derive(Default)]
pub struct Structure {
    graph: BlockGraph,
    nesting: Nesting,
    is_sound: bool,
}

impl Structure {
    /// Makes this the structure of `body`, which has a block.
    pub fn read(&mut self, ir: &Ir, body: Region) {
        self.graph.read(ir, body);
        self.is_sound = self.graph.graph.len() == self.graph.blocks.len()
            && self.nesting.analyse(&self.graph.graph, Rules::Shader).is_ok();
    }

    /// Whether the function follows the rules for shaders. If not, no block is in a construct.
    pub fn is_sound(&self) -> bool {
        self.is_sound
    }

    /// The blocks that the entry leads to, by branching or by declaring them. Each comes after its
    /// dominators, and the blocks of a construct are between its header and its merge block.
    pub fn order(&self) -> impl DoubleEndedIterator<Item = Block> {
        self.graph.graph.order().iter().filter_map(|&number| self.graph.blocks.get(number).copied())
    }

    /// How many constructs `block` is in, other than as a header.
    pub fn depth(&self, block: Block) -> usize {
        self.number(block).map_or(0, |number| self.nesting.depth(number))
    }

    /// Whether a break from `block` would leave a switch, and not a loop.
    pub fn is_in_switch(&self, block: Block) -> bool {
        self.number(block).is_some_and(|number| self.nesting.is_in_switch(number))
    }

    /// Whether `block` is in the continue construct of a loop, at any depth.
    pub fn is_in_continue_construct(&self, block: Block) -> bool {
        self.way_back(block).is_some()
    }

    /// If `block` is in a continue construct: where it can branch to, on the way to the loop's header.
    pub fn way_back(&self, block: Block) -> Option<Block> {
        let target = self.nesting.way_back(&self.graph.graph, self.number(block)?)?;
        Some(self.graph.blocks[target])
    }

    fn number(&self, block: Block) -> Option<usize> {
        let number = *self.graph.numbers.get(block)?;
        (self.is_sound && self.graph.blocks.get(number) == Some(&block)).then_some(number)
    }
}
