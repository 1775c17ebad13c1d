//! Finding the symbols that ops refer to, also through types such as an array that one gives its length.

use hashbrown::HashSet;
use tessir_dialect::spirv::types::StructType;
use tessir_engine::{Attr, AttrKind, Element, Ir, Op, Type, TypeKind};

/// A search that looks into each type once.
#[derive(Default)]
pub(super) struct TypeReferences {
    seen: HashSet<Element>,
    pending: Vec<Element>,
}

impl TypeReferences {
    /// Visits the names of the symbols in the types that `op` defines values of or has as attributes,
    /// other than those that have been searched already.
    pub fn search(&mut self, ir: &Ir, op: Op, visit: &mut dyn FnMut(Attr)) {
        for result in op.results(ir) {
            self.add(ir, result.ty(ir));
        }
        for region in op.regions(ir) {
            for block in region.blocks(ir) {
                block.arguments(ir).types().for_each(|ty| self.add(ir, ty));
            }
        }
        for attr in (0..op.def(ir).attributes.len()).filter_map(|slot| op.stored_attr(ir, slot)) {
            let parts = attr.as_array(ir).unwrap_or(std::slice::from_ref(&attr));
            parts.iter().filter_map(|it| it.as_type(ir)).for_each(|ty| self.add(ir, ty));
        }
        while let Some(element) = self.pending.pop() {
            let mut enter = |child| {
                if self.seen.insert(child) {
                    self.pending.push(child);
                }
            };
            match element {
                Element::Type(ty) => {
                    ty.kind(ir).for_each_child(&mut enter);
                    // The members of a struct that has a name are no part of its key.
                    if let Some(structure) = StructType::of(ir, ty) {
                        structure.members().for_each(|it| enter(it.into()));
                        structure
                            .decorations()
                            .filter_map(|it| it.value)
                            .for_each(|it| enter(it.into()));
                    }
                }
                Element::Attr(attr) => match *attr.kind(ir) {
                    AttrKind::SymbolRef { root, .. } => visit(root),
                    ref kind => kind.for_each_child(enter),
                },
                Element::Location(_) => {}
            }
        }
    }

    fn add(&mut self, ir: &Ir, ty: Type) {
        if matches!(ty.kind(ir), TypeKind::Dialect(..) | TypeKind::Function { .. })
            && self.seen.insert(ty.into())
        {
            self.pending.push(ty.into());
        }
    }
}
