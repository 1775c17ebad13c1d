//! The ops that stand for something outside their function, and are no instructions of it.

use hashbrown::HashMap;
use hashbrown::hash_map::Entry;
use tessir_dialect::spirv::{
    AddressOf, Constant, ConstantCompositeReplicateEXT, ReferenceOf, SpecConstantOperation, Undef,
    debug_info,
};
use tessir_engine::{
    Attr, Block, Builder, InsertPoint, Ir, Op, OpDef, OpKind, Type, Value, Values,
};

/// Whether `op` gives a constant, an undefined value, or something that the module declares.
pub(super) fn is_declaration(op: Op, ir: &Ir) -> bool {
    let def = op.def(ir);
    def == Constant::def()
        || def == AddressOf::def()
        || def == ReferenceOf::def()
        || def == Undef::def()
        || def == SpecConstantOperation::def()
        || def == ConstantCompositeReplicateEXT::def()
        || debug_info::number(op, ir) == Some(debug_info::INLINED_AT)
}

/// What tells declarations without operands apart.
type Key = (&'static OpDef, Option<Attr>, Type);

/// One of each declaration of a function, at the start of its first block.
#[derive(Default)]
pub(super) struct Pool {
    /// Where the next one goes.
    end: Option<InsertPoint>,
    simple: HashMap<Key, Value>,
    operations: HashMap<(Key, Values), Value>,
    all: Vec<Op>,
}

impl Pool {
    /// Starts on the function whose first block is `entry`.
    pub fn begin(&mut self, entry: Block) {
        // Clearing costs a table's capacity, which one huge function must not make all others pay.
        self.simple.shrink_to(1024);
        self.operations.shrink_to(1024);
        self.end = Some(InsertPoint::Start(entry));
    }

    /// Takes in the declaration `op`, whose operands are in the pool. It is erased if an equal one is.
    pub fn add(&mut self, ir: &mut Ir, op: Op) {
        let value = op.result(ir, 0);
        let key = |op: Op| (op.def(ir), first_attr(op, ir), value.ty(ir));
        let known = if let Some(operation) = op.cast::<SpecConstantOperation>(ir) {
            let wrapped = operation.wrapped(ir);
            *self.operations.entry((key(wrapped), wrapped.operands(ir).to_vec())).or_insert(value)
        } else if op.operands(ir).is_empty() && op.dictionary(ir).is_none() {
            *self.simple.entry(key(op)).or_insert(value)
        } else {
            value
        };
        if known != value {
            return ir.replace_op(op, &[known]);
        }
        let end = self.end();
        if end.next_op(ir) != Some(op) {
            ir.move_op(op, end);
        }
        self.append(op);
    }

    /// The constant of type `ty` that `value` spells.
    pub fn constant(&mut self, ir: &mut Ir, ty: Type, value: Attr) -> Value {
        self.find_or_make(ir, (Constant::def(), Some(value), ty), |b| {
            *Constant::build(b, ty, value)
        })
    }

    /// The undefined value of type `ty`.
    pub fn undefined(&mut self, ir: &mut Ir, ty: Type) -> Value {
        self.find_or_make(ir, (Undef::def(), None, ty), |b| *Undef::build(b, ty))
    }

    /// Erases the declarations that are not used, and forgets the others.
    pub fn finish(&mut self, ir: &mut Ir) {
        for op in self.all.drain(..).rev() {
            if !op.is_used(ir) {
                ir.erase_op(op);
            }
        }
        self.simple.clear();
        self.operations.clear();
    }

    fn find_or_make(
        &mut self,
        ir: &mut Ir,
        key: Key,
        make: impl FnOnce(&mut Builder<'_>) -> Op,
    ) -> Value {
        let end = self.end();
        let op = match self.simple.entry(key) {
            Entry::Occupied(known) => return *known.get(),
            Entry::Vacant(slot) => {
                let op = make(&mut Builder::new(ir, end));
                slot.insert(op.result(ir, 0));
                op
            }
        };
        self.append(op);
        op.result(ir, 0)
    }

    fn end(&self) -> InsertPoint {
        self.end.expect("the pool has begun")
    }

    fn append(&mut self, op: Op) {
        self.end = Some(InsertPoint::After(op));
        self.all.push(op);
    }
}

fn first_attr(op: Op, ir: &Ir) -> Option<Attr> {
    if op.def(ir).attributes.is_empty() { None } else { op.stored_attr(ir, 0) }
}
