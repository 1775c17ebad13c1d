//! Structs, arrays and matrices as values.

use smallvec::{SmallVec, smallvec};
use tessir_dialect::spirv::opcode::*;
use tessir_dialect::spirv::types::{ArrayType, CompositeType, StructType};
use tessir_dialect::spirv::{self, i32s};
use tessir_engine::{Attr, Op, OpView, Value, Values};

use super::Simplifier;

/// How many inserts are looked through, so that many extracts from a long chain stay linear.
const MOST_STEPS: usize = 64;
/// The most parts of a composite whose inserts become a construct.
const MOST_PARTS: u64 = 16;

/// The indices that lead to a part of a composite.
type Path = SmallVec<[i32; 4]>;

impl Simplifier<'_> {
    /// The indices of an extract or an insert.
    fn path(&self, op: Op) -> Path {
        op.declared_attr(self, 0).map_or_else(Path::new, |it| i32s(self, it).collect())
    }

    /// The parts that the construct `op` lists, if it lists each.
    fn parts(&self, op: Op) -> Option<Values> {
        let count = CompositeType::of(self, op.result(self, 0).ty(self))?.count()?;
        (count == op.operands(self).len() as u64).then(|| op.operands(self).to_vec())
    }

    /// A part is taken from where it was put in.
    pub(super) fn extract(&mut self, op: Op) -> Option<Value> {
        let (original, ty) = (spirv::CompositeExtract::wrap(op).composite(self), self.ty());
        let (mut whole, mut path) = (original, self.path(op));
        if let (true, &[index]) = (whole.ty(self).is_vector(self), &path[..])
            && let Some(lane) = self.extract_lane(whole, index)
        {
            return Some(lane);
        }
        for _ in 0..MOST_STEPS {
            if path.is_empty() {
                return (whole.ty(self) == ty).then_some(whole);
            }
            let Some(next) = self.look_into(whole, &mut path) else { break };
            whole = next;
        }
        if self.is_undefined(whole) {
            return Some(self.undefined(ty));
        }
        let is_new = whole != original && !path.is_empty();
        is_new.then(|| self.emit_indexed::<spirv::CompositeExtract>(ty, &[whole], &path))
    }

    /// An operand of the op that makes `whole` which has the part at `path`. That becomes the path in it.
    fn look_into(&self, whole: Value, path: &mut Path) -> Option<Value> {
        let is_vector = whole.ty(self).is_vector(self);
        match self.source(whole)? {
            (CompositeExtract, op) if !is_vector || self.has_one_user(whole) => {
                path.insert_from_slice(0, &self.path(op));
                Some(op.operand(self, 0))
            }
            _ if is_vector => None,
            (CompositeConstruct, op) => {
                let count = CompositeType::of(self, whole.ty(self))?.count()?;
                let parts = Some(op.operands(self)).filter(|it| it.len() as u64 == count)?;
                let part = parts.get(path[0] as usize)?;
                path.remove(0);
                Some(part)
            }
            (CompositeInsert, op) => {
                let (op, inserted) = (spirv::CompositeInsert::wrap(op), self.path(op));
                if path.starts_with(&inserted) {
                    path.drain(..inserted.len());
                    return Some(op.object(self));
                }
                (!inserted.starts_with(path)).then(|| op.composite(self))
            }
            // The two types differ only in the layout of their structs and arrays.
            (CopyLogical, op) => {
                let is_leaf = ArrayType::of(self, self.ty()).is_none()
                    && StructType::of(self, self.ty()).is_none();
                is_leaf.then(|| op.operand(self, 0))
            }
            _ => None,
        }
    }

    /// A construct of constants is one, and a construct of all the parts of a composite is that.
    pub(super) fn construct(&mut self, op: Op) -> Option<Value> {
        let (parts, ty) = (self.parts(op)?, self.ty());
        // A tensor is not spelled as a list.
        if ty.element_count(self).is_none()
            && let Some(constants) =
                parts.iter().map(|it| it.constant(self)).collect::<Option<Vec<_>>>()
        {
            return Some(self.constant(ty, Attr::array(self, &constants)));
        }
        let origin = |part: Value| {
            let (_, op) = self.source(part).filter(|it| it.0 == CompositeExtract)?;
            let mut path = self.path(op);
            Some((op.operand(self, 0), path.pop()?, path))
        };
        let (whole, _, path) = origin(*parts.first()?)?;
        let is_in_place = |(&part, index)| {
            origin(part).is_some_and(|it| (it.0, it.1) == (whole, index) && it.2 == path)
        };
        let step = |ty, &index: &i32| CompositeType::of(self, ty)?.element(index as u64);
        if !parts.iter().zip(0..).all(is_in_place)
            || path.iter().try_fold(whole.ty(self), step) != Some(ty)
        {
            return None;
        }
        Some(if path.is_empty() {
            whole
        } else {
            self.emit_indexed::<spirv::CompositeExtract>(ty, &[whole], &path)
        })
    }

    pub(super) fn insert(&mut self, op: Op) -> Option<Value> {
        let (insert, path) = (spirv::CompositeInsert::wrap(op), self.path(op));
        let (object, composite) = (insert.object(self), insert.composite(self));
        let is_there = |(opcode, inner): (u32, Op)| {
            opcode == CompositeExtract
                && inner.operand(self, 0) == composite
                && self.path(inner) == path
        };
        if self.is_undefined(object) || self.source(object).is_some_and(is_there) {
            return Some(composite);
        }
        if let Some((CompositeInsert, inner)) = self.source(composite)
            && self.path(inner).starts_with(&path)
        {
            self.set_operand(op, 1, spirv::CompositeInsert::wrap(inner).composite(self));
        }
        self.inserts_as_construct(op)
    }

    /// A chain of inserts that leaves nothing of the composite that it starts with is a construct.
    fn inserts_as_construct(&mut self, op: Op) -> Option<Value> {
        let (ty, mut whole) = (self.ty(), op.result(self, 0));
        let count = CompositeType::of(self, ty)?.count().filter(|&it| it <= MOST_PARTS)?;
        let mut parts: SmallVec<[Option<Value>; 4]> = smallvec![None; count as usize];
        for _ in 0..count {
            let Some((CompositeInsert, insert)) = self.source(whole) else { break };
            let [index] = self.path(insert)[..] else { break };
            let insert = spirv::CompositeInsert::wrap(insert);
            parts.get_mut(index as usize)?.get_or_insert(insert.object(self));
            whole = insert.composite(self);
        }
        if whole == op.result(self, 0) {
            return None;
        }
        let earlier = self
            .source(whole)
            .filter(|it| it.0 == CompositeConstruct)
            .and_then(|it| self.parts(it.1));
        let part = |(index, part): (usize, &Option<Value>)| {
            part.or_else(|| Some(earlier.as_ref()?[index]))
        };
        let parts: Values = parts.iter().enumerate().map(part).collect::<Option<_>>()?;
        Some(self.emit::<spirv::CompositeConstruct>(ty, &parts))
    }
}
