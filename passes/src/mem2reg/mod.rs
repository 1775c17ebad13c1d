//! `mem2reg`: turns local variables into SSA values.
//!
//! 1. One walk down the dominator trees gives each access and each block a *point* ([`timeline`]).
//!    What a definition dominates is then an interval of points.
//! 2. For each variable, a binary search among those intervals finds what each load reads
//!    ([`reaching`]). A block argument, or a value that an op carries through its regions, is made
//!    only if a load comes to it. That gives pruned SSA form without a liveness analysis, whose time
//!    would be the product of the variables and the blocks.
//! 3. All variables are rewritten together ([`rewrite`]), so each branch is changed once.

mod reaching;
mod rewrite;
mod timeline;

use tessir_engine::interfaces::{CarriesValues, Slot};
use tessir_engine::{
    Ir, Op, Pass, PassContext, PassDef, PassOption, PassOptions, Region, Result, Type,
};

use crate::body;
use crate::body::pointers::{
    Usage, address_of, expand_copy, find_uses, holders, resolve, root_of, stored_value,
};
use reaching::Definitions;
use timeline::Timeline;

/// Turns local variables into values.
pub static MEM2REG: PassDef = PassDef {
    title: "Mem2Reg",
    options: &[PassOption {
        name: "region-simplify",
        default: "true",
        summary: "Has no effect, as in MLIR",
    }],
    is_divisible: true,
    ..PassDef::new("mem2reg", "Turn local variables into values", create)
};

fn create(options: &PassOptions) -> Result<Box<dyn Pass>> {
    options.flag("region-simplify")?;
    Ok(Box::new(|root: Op, ir: &mut Ir, cx: &mut PassContext<'_>| {
        body::for_each(root, ir, cx, &promote_slots)
    }))
}

/// Through how many slots the pointer to a slot is followed.
const MAX_ROUNDS: usize = 32;

/// Runs [`MEM2REG`] on one region, such as the body of a function.
///
/// ```
/// use tessir_dialect::spirv;
/// use tessir_engine::{Context, Module};
///
/// let mut cx = Context::new();
/// cx.register(&spirv::DIALECT);
/// let text = br#"spirv.func @f(%x: i32) -> i32 "None" {
///   %p = spirv.Variable : !spirv.ptr<i32, Function>
///   spirv.Store "Function" %p, %x : i32
///   %y = spirv.Load "Function" %p : i32
///   spirv.ReturnValue %y : i32
/// }"#;
/// let mut module = Module::parse(&cx, text, &Default::default())?;
/// let body = module.all::<spirv::Func>()[0].body(&module);
/// tessir_passes::promote_slots(&mut module, body);
/// assert_eq!(body.ops(&module).count(), 1);
/// # Ok::<(), tessir_engine::Error>(())
/// ```
pub fn promote_slots(ir: &mut Ir, body: Region) {
    for _ in 0..MAX_ROUNDS {
        let mut variables = find_variables(ir, body);
        if variables.is_empty() {
            return;
        }
        let timeline = Timeline::new(ir, body, &variables);
        let definitions = Definitions::find(ir, &timeline, &mut variables);
        // A slot whose pointer was stored in one of these may no longer escape.
        let frees_slots = variables.iter().any(|it| it.is_promoted && it.holds_slot(ir));
        rewrite::rewrite(ir, &variables, &timeline, definitions);
        if !frees_slots {
            return;
        }
    }
}

/// A slot whose every use could be replaced.
struct Variable {
    op: Op,
    slot: &'static Slot,
    ty: Type,
    uses: Vec<(Op, Usage)>,
    /// False once it turns out to need an argument that some branch cannot pass.
    is_promoted: bool,
}

fn find_variables(ir: &mut Ir, body: Region) -> Vec<Variable> {
    if !body.is_ordered(ir) {
        return Vec::new();
    }
    let slots = body::ops(ir, body).filter_map(|op| Some((op, op.interface::<Slot>(ir)?)));
    let slots: Vec<_> = slots.collect();
    slots.into_iter().filter_map(|(op, slot)| Variable::new(ir, op, slot)).collect()
}

impl Variable {
    /// The variable that `op` makes, if it is one. Its copies become loads and stores.
    fn new(ir: &mut Ir, op: Op, slot: &'static Slot) -> Option<Self> {
        let ty = (slot.contents)(op, ir)?;
        let mut it = Self { op, slot, ty, uses: Vec::new(), is_promoted: true };
        if !find_uses(ir, op, &mut it.uses)
            || !it.uses.iter().all(|&(user, usage)| it.can_replace(ir, user, usage))
        {
            return None;
        }
        if it.uses.iter().any(|&(_, usage)| usage == Usage::Copy) {
            for &(user, usage) in &it.uses {
                // A copy from one part to another is listed twice.
                if usage == Usage::Copy && ir.contains(user) {
                    expand_copy(ir, user, slot.composites.as_ref()?);
                }
            }
            find_uses(ir, op, &mut it.uses);
        }
        Some(it)
    }

    fn can_replace(&self, ir: &Ir, user: Op, usage: Usage) -> bool {
        let mut holders = holders(user, ir, self.op.parent_region(ir));
        if matches!(usage, Usage::Store | Usage::Copy)
            && !holders.all(|it| it.interface::<CarriesValues>(ir).is_some())
        {
            return false;
        }
        let Some(composites) = &self.slot.composites else { return usage != Usage::Copy };
        let has_indices = user.operands(ir).len() > 1 + usize::from(usage == Usage::Store);
        (if has_indices { address_of(user, ir) } else { None })
            .filter(|address| address.len() > 1)
            .is_none_or(|address| (composites.can_select)(ir, self.ty, &resolve(address, ir).1))
    }

    /// Whether a pointer into a slot is stored in the variable.
    fn holds_slot(&self, ir: &Ir) -> bool {
        let stores = self.uses.iter().filter(|it| it.1 == Usage::Store);
        let mut sources =
            stores.filter_map(|it| root_of(stored_value(it.0, ir), ir).defining_op(ir));
        sources.any(|op| op.interface::<Slot>(ir).is_some())
    }
}
