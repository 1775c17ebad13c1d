//! The values that regions take from outside.

use hashbrown::HashSet;

use crate::ir::{Ir, Op, Region, Value};

impl Op {
    /// The values from outside that the op's regions use, each once, in the order of their first
    /// uses. The operands of a nested op count after those of the ops in it.
    ///
    /// ```
    /// use tessir_engine::{Context, Module};
    ///
    /// let mut cx = Context::new();
    /// cx.options.allow_unregistered_dialects = true;
    /// let text = br#"%n = "my.size"() : () -> i32
    ///     "my.loop"() ({ ^body(%i: i32): "my.use"(%i, %n, %n) : (i32, i32, i32) -> () }) : () -> ()"#;
    /// let ir = Module::parse(&cx, text, &Default::default())?;
    /// let ops: Vec<_> = ir.body().ops(&ir).collect();
    /// assert_eq!(ops[1].captured_values(&ir), [ops[0].result(&ir, 0)]);
    /// # Ok::<(), tessir_engine::Error>(())
    /// ```
    #[track_caller]
    pub fn captured_values(self, ir: &Ir) -> Vec<Value> {
        captured(ir, self.regions(ir))
    }
}

impl Region {
    /// Like [`Op::captured_values`], for one region.
    #[track_caller]
    pub fn captured_values(self, ir: &Ir) -> Vec<Value> {
        self.entry(ir).map_or_else(Vec::new, |_| captured(ir, [self].into_iter()))
    }
}

fn captured(ir: &Ir, regions: impl Iterator<Item = Region> + Clone) -> Vec<Value> {
    let mut ops = Vec::new();
    for op in regions.clone().flat_map(|region| region.ops(ir)) {
        ops.extend(op.post_order(ir));
        ops.push(op);
    }
    let all = regions.chain(ops.iter().flat_map(|op| op.regions(ir)));
    let arguments = all.flat_map(|region| region.blocks(ir)).flat_map(|block| block.arguments(ir));
    let mut seen: HashSet<Value> =
        arguments.chain(ops.iter().flat_map(|op| op.results(ir))).collect();
    ops.iter().flat_map(|op| op.operands(ir)).filter(|&value| seen.insert(value)).collect()
}
