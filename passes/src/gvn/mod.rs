//! `gvn`: global value numbering, with loads forwarded and dead stores removed.
//!
//! One walk goes down the dominator trees, with a table of the ops that dominate the current one. An
//! op that reads memory is in the table under the version of that memory ([`history`]), which only
//! a write that may overlap it changes ([`objects`]). A convergent op is there under an *epoch*, which
//! ends with its block or at a write to shared memory.

mod arguments;
mod history;
mod loops;
mod objects;

use tessir_engine::analysis::{KnownOps, KnownScope};
use tessir_engine::interfaces::{Access, CarriesValues};
use tessir_engine::{
    Block, Builder, Components, Flags, Ir, Op, PassContext, PassDef, Region, Value,
};

use crate::body::pointers::{address_of, replace_load};
use crate::body::walk::{DominanceWalk, Step};
use crate::body::{self, has_only_nested_effects};
use arguments::Arguments;
use history::{History, Version};
use loops::Loops;
use objects::{Object, Objects, Place, SHARED};

/// Replaces each value with an equal one that dominates it, also through memory.
pub static GVN: PassDef = PassDef {
    title: "GVN",
    is_divisible: true,
    ..PassDef::new("gvn", "Number values, forward loads and remove dead stores", |_| {
        Ok(Box::new(|root: Op, ir: &mut Ir, cx: &mut PassContext<'_>| {
            body::for_each(root, ir, cx, &number_values)
        }))
    })
};

/// Runs [`GVN`] on one region, such as the body of a function.
pub fn number_values(ir: &mut Ir, body: Region) {
    if !body.is_ordered(ir) {
        return;
    }
    let mut objects = Objects::default();
    let mut it = Numbering {
        history: History::new(ir, body, &mut objects),
        objects,
        known: KnownOps::default(),
        scopes: Vec::new(),
        arguments: Arguments::default(),
        loops: Loops::default(),
        loaded: Components::new(),
        epoch: 0,
    };
    let mut walk = DominanceWalk::new(ir, body);
    while let Some(step) = walk.step(ir) {
        match step {
            Step::Op(op) => it.visit(ir, op),
            Step::Enter(block) => it.enter(ir, block, &walk),
            Step::End => {}
            Step::Leave(_) => it.leave(),
            Step::Open(op) => it.open(ir, op),
            Step::Close(op) => it.close(ir, op),
        }
    }
    it.arguments.erase_replaced(ir);
}

struct Numbering {
    objects: Objects,
    history: History,
    known: KnownOps,
    scopes: Vec<KnownScope>,
    arguments: Arguments,
    loops: Loops,
    /// The version that each load which stays has read.
    loaded: Components<Op, Version>,
    epoch: u32,
}

impl Numbering {
    fn enter(&mut self, ir: &mut Ir, block: Block, walk: &DominanceWalk) {
        if (block.is_entry(ir) || !block.arguments(ir).is_empty())
            && let Some(tree) = block.parent(ir).and_then(|region| walk.tree(region))
        {
            if block.is_entry(ir) {
                self.history.find_joins(tree);
            } else {
                self.arguments.simplify(ir, block, tree);
            }
        }
        self.epoch += 1;
        self.scopes.push(self.known.scope());
        self.history.enter(block);
    }

    fn leave(&mut self) {
        self.known.truncate(self.scopes.pop().expect("a block has been entered"));
        self.history.leave();
    }

    /// Unless `op` runs at most one region once, a region may come after any of their writes.
    fn open(&mut self, ir: &Ir, op: Op) {
        let runs_once = op.interface::<CarriesValues>(ir).is_some_and(|it| it.inits.is_none());
        if !runs_once || !has_only_nested_effects(op, ir) {
            self.history.pass_holder(op);
        }
    }

    fn close(&mut self, ir: &Ir, op: Op) {
        if !has_only_nested_effects(op, ir) {
            self.history.read(Object::Unknown.marks());
        }
        self.epoch += 1;
        self.history.pass_holder(op);
    }

    fn visit(&mut self, ir: &mut Ir, op: Op) {
        if op.has(ir, Flags::NO_EFFECTS) {
            return self.deduplicate(ir, op, 0);
        }
        match (op.interface::<Access>(ir), address_of(op, ir)) {
            (Some(Access::Load { .. }), Some(address)) => {
                let place = self.objects.place(ir, address);
                self.load(ir, op, &place);
            }
            (Some(&Access::Store { value, .. }), Some(address)) => {
                let (place, value) = (self.objects.place(ir, address), op.operand(ir, value));
                self.store(ir, op, place, value);
            }
            _ => {
                let footprint = self.objects.footprint(ir, op);
                self.history.read(footprint.reads);
                self.history.write(footprint.writes);
                self.epoch += (footprint.writes >> SHARED & 1) as u32;
                if footprint.writes == 0 && !footprint.allocates {
                    self.deduplicate(ir, op, self.history.version(footprint.watches));
                }
            }
        }
    }

    fn load(&mut self, ir: &mut Ir, op: Op, place: &Place) {
        let (version, store) = self.history.find(place);
        let ty = op.result(ir, 0).ty(ir);
        if let Some(store) = store
            && store.value.ty(ir) == ty
            && !self.loops.is_left(ir, store.value, op)
        {
            return replace_load(ir, op, store.value);
        }
        if place.object == Object::Constant {
            return self.deduplicate(ir, op, version);
        }
        self.history.read(place.object.marks());
        self.loaded.insert(op, version);
        if let Some(earlier) = self.known.find_or_add(ir, op, version, KnownScope::default())
            && !self.loops.is_left(ir, earlier.result(ir, 0), op)
        {
            Builder::before(ir, op).replace_with(op, earlier);
        }
    }

    /// A store goes if the place has its value already, or if the next access in its block is another.
    fn store(&mut self, ir: &mut Ir, op: Op, place: Place, value: Value) {
        let (version, earlier) = self.history.find(&place);
        let load = value.defining_op(ir).filter(|&it| self.loaded.get(it) == Some(&version));
        let source = load.and_then(|it| address_of(it, ir)).map(|it| self.objects.place(ir, it));
        if earlier.is_some_and(|it| it.value == value) || source.as_ref() == Some(&place) {
            return ir.erase_op(op);
        }
        if let Some(earlier) = earlier
            && earlier.op.block(ir) == op.block(ir)
            && earlier.value.ty(ir) == value.ty(ir)
            && !self.history.is_read_since(place.object, version)
        {
            ir.erase_op(earlier.op);
        }
        self.epoch += (place.object.marks() >> SHARED & 1) as u32;
        self.history.store(op, place, value);
    }

    #[inline]
    fn deduplicate(&mut self, ir: &mut Ir, op: Op, version: Version) {
        if op.has(ir, Flags::TERMINATOR | Flags::SYMBOL) || op.region_count(ir) > 0 {
            return;
        }
        let key = if op.is_convergent(ir) { self.epoch } else { version };
        if let Some(existing) = self.known.find_or_add(ir, op, key, KnownScope::default()) {
            Builder::before(ir, op).replace_with(op, existing);
        }
    }
}
