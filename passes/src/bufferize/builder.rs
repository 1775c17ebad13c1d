//! Making buffers, copies and constants.

use std::ops::{Deref, DerefMut};

use hashbrown::HashMap;
use tessir_dialect::memref::{self, MemRefType};
use tessir_dialect::tensor::size_of;
use tessir_engine::analysis::SymbolTable;
use tessir_engine::{
    Attr, Builder, DYNAMIC, Error, InsertPoint, Ir, Op, OpKind, OpState, Result, Type, Value,
    Values,
};

use super::{Layout, Options, types};

/// What is kept from one op to the next in a symbol table.
pub(super) struct Caches {
    /// The op whose table new globals go in.
    table: Op,
    /// An allocation without operands for each type and memory space that has been asked for.
    allocations: HashMap<(Type, Option<Attr>), OpState>,
    constants: Option<Constants>,
}

struct Constants {
    symbols: SymbolTable,
    /// The name of the global for each value and type.
    names: HashMap<(Attr, Type), Attr>,
}

impl Caches {
    pub fn new(table: Op) -> Self {
        Self { table, allocations: HashMap::new(), constants: None }
    }
}

/// A [`Builder`] that also makes buffers as the [`Options`] say. Its errors are at its location.
pub struct BufferBuilder<'a> {
    builder: Builder<'a>,
    caches: &'a mut Caches,
    /// The options of this run.
    pub options: &'a Options,
}

impl<'a> BufferBuilder<'a> {
    pub(super) fn new(ir: &'a mut Ir, caches: &'a mut Caches, options: &'a Options) -> Self {
        Self { builder: Builder::new(ir, InsertPoint::Before(caches.table)), caches, options }
    }

    /// Goes to just before `op`, and takes its location.
    pub(super) fn go_before(&mut self, op: Op) {
        (self.point, self.location) = (InsertPoint::Before(op), op.location(self));
    }

    pub(super) fn error(&self, message: impl std::fmt::Display) -> Error {
        Error::new(self, self.location, message)
    }

    fn alignment(&self) -> Option<Attr> {
        let bytes = self.options.alignment as i64;
        (bytes != 0).then(|| Attr::int(self, Type::I64, bytes))
    }

    /// The memory space for a tensor of type `ty` that is in no other's buffer.
    pub fn memory_space(&self, ty: Type) -> Result<Option<Attr>> {
        types::memory_space(self, ty, self.options)
            .ok_or_else(|| self.error("could not infer memory space"))
    }

    /// The type of a buffer with the shape and the elements of `shaped`.
    pub fn buffer_type(&self, shaped: Type, layout: Layout, space: Option<Attr>) -> Result<Type> {
        types::buffer(self, shaped, layout, space).map_err(|message| self.error(message))
    }

    /// A new buffer for a tensor of type `ty`, which has these dynamic sizes.
    pub fn allocate(&mut self, ty: Type, sizes: &[Value]) -> Result<Value> {
        self.allocate_in(ty, sizes, self.memory_space(ty)?)
    }

    /// The same for any shaped type, in the memory space `space`.
    pub fn allocate_in(
        &mut self,
        shaped: Type,
        sizes: &[Value],
        space: Option<Attr>,
    ) -> Result<Value> {
        if let Some(state) = self.caches.allocations.get_mut(&(shaped, space)) {
            state.location = self.builder.location;
            state.operands.clear();
            state.operands.extend_from_slice(sizes);
            return Ok(self.builder.create(state).result(self, 0));
        }
        if shaped.shape(self).is_none() {
            return Err(self.error("copying of unranked tensors is not implemented"));
        }
        let (ty, alignment) =
            (self.buffer_type(shaped, Layout::Identity, space)?, self.alignment());
        let op = *memref::Alloc::build(self, ty, sizes, &[]);
        self.set_attr(op, "alignment", alignment);
        let state = OpState::of(self, op);
        self.caches.allocations.insert((shaped, space), state);
        Ok(op.result(self, 0))
    }

    /// The sizes of `buffer` that its type leaves open.
    pub fn dynamic_sizes(&mut self, buffer: Value) -> Values {
        let (ty, mut sizes) = (buffer.ty(self), Values::new());
        for dim in 0..ty.shape(self).map_or(0, <[_]>::len) {
            if MemRefType::expect(self, ty).shape[dim] == DYNAMIC {
                sizes.push(size_of(self, buffer, dim).to_value(self));
            }
        }
        sizes
    }

    /// A new buffer with the sizes and the memory space of `buffer`.
    pub fn allocate_like(&mut self, buffer: Value) -> Result<Value> {
        let (ty, sizes) = (buffer.ty(self), self.dynamic_sizes(buffer));
        self.allocate_in(ty, &sizes, memref::memory_space(self, ty))
    }

    /// Copies the elements of one buffer to another of the same sizes.
    pub fn copy(&mut self, from: Value, to: Value) {
        if from != to {
            memref::CopyOp::build(self, from, to);
        }
    }

    /// A new buffer with the elements of `buffer`, and the identity layout.
    pub fn duplicate(&mut self, buffer: Value) -> Result<Value> {
        let new = self.allocate_like(buffer)?;
        self.copy(buffer, new);
        Ok(new)
    }

    /// `buffer` with the type `ty`: itself, a cast, or a copy if it may have another layout.
    pub fn convert(&mut self, buffer: Value, ty: Type) -> Result<Value> {
        let own = buffer.ty(self);
        if own == ty {
            return Ok(buffer);
        }
        if types::always_casts(self, own, ty) {
            return Ok(memref::Cast::build(self, ty, buffer).dest(self));
        }
        let sizes = self.dynamic_sizes(buffer);
        let mut new = self.allocate_in(own, &sizes, memref::memory_space(self, ty))?;
        if !types::always_casts(self, new.ty(self), ty) && new.ty(self) != ty {
            if MemRefType::of(self, ty).is_none_or(|it| it.symbol_count(self) > 0) {
                return Err(self.error(format_args!(
                    "cannot allocate a buffer of type '{}'",
                    ty.display(self)
                )));
            }
            self.set_type(new, ty);
        }
        self.copy(buffer, new);
        if new.ty(self) != ty {
            new = memref::Cast::build(self, ty, new).dest(self);
        }
        Ok(new)
    }

    /// The buffer of a constant global that has `value`, the elements of a tensor of type `tensor`.
    /// Equal values share a global, which shares the attribute.
    pub fn constant(&mut self, tensor: Type, value: Attr) -> Result<Value> {
        let ty = self.buffer_type(tensor, Layout::Identity, self.memory_space(tensor)?)?;
        let (table, alignment) = (self.caches.table, self.alignment());
        let ir: &mut Ir = &mut self.builder;
        let constants =
            self.caches.constants.get_or_insert_with(|| Constants::of(ir, table, alignment));
        let name = *constants.names.entry((value, ty)).or_insert_with(|| {
            let (shape, element) =
                (tensor.shape(ir).unwrap_or_default(), tensor.element_or_self(ir));
            let sizes: Vec<_> = shape.iter().map(i64::to_string).collect();
            let name = format!("__constant_{}x{}", sizes.join("x"), element.display(ir));
            let mut state = OpState::new(memref::Global::def(), tessir_engine::Location::UNKNOWN);
            state.set_attr(ir, "sym_name", Attr::string(ir, name));
            state.set_attr(ir, "sym_visibility", Attr::string(ir, "private"));
            state.set_attr(ir, "type", Attr::from_type(ir, ty));
            state.set_attr(ir, "initial_value", value);
            state.set_attr(ir, "constant", Attr::UNIT);
            let body = table.region(ir, 0).entry(ir).expect("a symbol table has a block");
            let global = ir.create_op(&state, InsertPoint::Start(body));
            ir.set_attr(global, "alignment", alignment);
            constants.symbols.insert(ir, global)
        });
        let mut state = self.state(memref::GetGlobal::def());
        state.result_types.push(ty);
        state.set_attr(self, "name", Attr::symbol_ref(self, name));
        Ok(self.create(&state).result(self, 0))
    }
}

impl Constants {
    /// Starts with the constant globals in `table` that have this alignment.
    fn of(ir: &Ir, table: Op, alignment: Option<Attr>) -> Self {
        let entry = |op: Op| {
            let global = op.cast::<memref::Global>(ir).filter(|it| it.is_constant(ir))?;
            let key = (global.initial_value(ir)?, global.ty(ir));
            (op.attr(ir, "alignment") == alignment).then_some((key, op.symbol_name(ir)?))
        };
        let names = table.region(ir, 0).ops(ir).filter_map(entry).collect();
        Self { symbols: SymbolTable::new(ir, table), names }
    }
}

impl<'a> Deref for BufferBuilder<'a> {
    type Target = Builder<'a>;

    fn deref(&self) -> &Builder<'a> {
        &self.builder
    }
}

impl<'a> DerefMut for BufferBuilder<'a> {
    fn deref_mut(&mut self) -> &mut Builder<'a> {
        &mut self.builder
    }
}
