//! Programs that read and write a buffer through a chain of views.

use tessir::dialect::memref::{CollapseShape, ExpandShape, MemRefType, Strides};
use tessir::dialect::views::{Reassociation, static_product, static_sum};
use tessir::{Context, DYNAMIC, Type};

use super::Program;

/// A buffer, with the sizes and strides that it has when the program runs.
#[derive(Clone)]
struct Buffer {
    name: String,
    ty: Type,
    sizes: Vec<i64>,
    strides: Vec<i64>,
}

fn packed(sizes: &[i64], unit: i64) -> Vec<i64> {
    (1..=sizes.len()).map(|next| sizes[next..].iter().product::<i64>() * unit).collect()
}

/// The number that an item of a list such as `[4, %n]` gives a type.
fn typed(item: impl AsRef<str>) -> i64 {
    item.as_ref().parse().unwrap_or(DYNAMIC)
}

fn shape(items: &[String]) -> Vec<i64> {
    items.iter().map(typed).collect()
}

impl Program {
    pub(super) fn views(&mut self) {
        let cx = &Context::new();
        let sizes: Vec<i64> = (0..self.rng.u8(1..4)).map(|_| self.pick(&[1, 2, 4, 6])).collect();
        let items = self.list(&sizes);
        let ty = Type::memref(cx, &shape(&items), Type::INDEX, None, None).unwrap();
        let dynamic: Vec<_> = items.into_iter().filter(|it| it.starts_with('%')).collect();
        let name =
            self.define(format!("memref.alloc({}) : {}", dynamic.join(", "), ty.display(cx)));
        let whole = Buffer { name, ty, strides: packed(&sizes, 1), sizes };
        self.visit(cx, &whole, Vec::new(), false);
        let mut view = whole.clone();
        for _ in 0..self.rng.u8(2..8) {
            let make = self.pick(&[
                Self::subview,
                Self::expand,
                Self::collapse,
                Self::collapse,
                Self::expand,
                Self::cast,
                Self::transpose,
            ]);
            view = make(self, cx, &view).unwrap_or(view);
        }
        self.visit(cx, &view, Vec::new(), true);
        self.visit(cx, &whole, Vec::new(), true);
    }

    fn list(&mut self, numbers: &[i64]) -> Vec<String> {
        numbers.iter().map(|&it| self.mixed(it)).collect()
    }

    /// Observes each element if the buffer `is_set`, and then sets it to something new.
    fn visit(&mut self, cx: &Context, buffer: &Buffer, indices: Vec<String>, is_set: bool) {
        let (name, ty) = (&buffer.name, buffer.ty.display(cx));
        if indices.len() < buffer.sizes.len() {
            let dim = self.value(indices.len() as i64);
            let size = self.define(format!("memref.dim {name}, {dim} : {ty}"));
            self.observe(&size);
            let end = self.mixed(buffer.sizes[indices.len()]);
            return self.affine_for(&format!("0 to {end}"), &mut |this, variable| {
                this.visit(cx, buffer, [&indices[..], &[variable]].concat(), is_set)
            });
        }
        let (dialect, place) = (self.pick(&["memref", "memref", "affine"]), indices.join(", "));
        let old = if is_set {
            self.define(format!("{dialect}.load {name}[{place}] : {ty}"))
        } else {
            "%x".into()
        };
        self.observe(&old);
        let new = self.writer.define(format!("arith.index_cast {} : i64 to index", self.checksum));
        self.line(format_args!("{dialect}.store {new}, {name}[{place}] : {ty}"));
    }

    /// Defines `op` with the types `source` and `ty`, which `keyword` separates.
    fn view(
        &mut self,
        cx: &Context,
        op: String,
        source: &Buffer,
        keyword: &str,
        ty: Type,
    ) -> String {
        self.define(format!("memref.{op} : {} {keyword} {}", source.ty.display(cx), ty.display(cx)))
    }

    fn subview(&mut self, cx: &Context, source: &Buffer) -> Option<Buffer> {
        let parts = MemRefType::of(cx, source.ty)?;
        let outer = parts.strides(cx)?;
        let mut layout = Strides { offset: outer.offset, strides: Default::default() };
        let (mut lists, mut shape, mut sizes, mut strides) =
            (vec![vec![]; 3], vec![], vec![], vec![]);
        for (dim, &limit) in source.sizes.iter().enumerate() {
            let (offset, step) = (self.pick(&[0, 0, limit / 2]), self.pick(&[1, 1, 2]));
            let most = (limit - offset - 1) / step + 1;
            let size = self.pick(&[1, most, most, most]);
            let is_reversed = self.rng.u8(..8) == 0;
            let (offset, step) =
                if is_reversed { (offset + (size - 1) * step, -step) } else { (offset, step) };
            let items = self.list(&[offset, size, step]);
            layout.offset =
                static_sum(layout.offset, static_product(typed(&items[0]), outer.strides[dim]));
            if items[1] != "1" || self.rng.bool() {
                layout.strides.push(static_product(typed(&items[2]), outer.strides[dim]));
                shape.push(typed(&items[1]));
                sizes.push(size);
                strides.push(source.strides[dim] * step);
            }
            lists.iter_mut().zip(items).for_each(|(list, item)| list.push(item));
        }
        let lists: String = lists.iter().map(|it| format!("[{}]", it.join(", "))).collect();
        let ty = parts.with(cx, &shape, Some(&layout));
        let name = self.view(cx, format!("subview {}{lists}", source.name), source, "to", ty);
        Some(Buffer { name, ty, sizes, strides })
    }

    fn expand(&mut self, cx: &Context, source: &Buffer) -> Option<Buffer> {
        let (mut items, mut counts, mut sizes, mut strides) = (vec![], vec![], vec![], vec![]);
        for (dim, &size) in source.sizes.iter().enumerate() {
            let half = if size % 2 == 0 { 2 } else { 1 };
            let choices = [
                vec![size],
                vec![size],
                vec![half, size / half],
                vec![size / half, half],
                vec![size, 1],
            ];
            let group = if source.sizes.len() > 3 { vec![size] } else { self.pick(&choices) };
            let mut own: Vec<_> = group.iter().map(i64::to_string).collect();
            if source.ty.shape(cx)?[dim] == DYNAMIC {
                let at = self.rng.usize(..group.len());
                own = self.list(&group);
                own[at] = self.value(group[at]);
            }
            items.extend(own);
            counts.push(group.len());
            strides.extend(packed(&group, source.strides[dim]));
            sizes.extend(group);
        }
        let groups = Reassociation::from_sizes(counts);
        let ty = ExpandShape::infer_type(cx, source.ty, &groups, &shape(&items))?;
        let op = format!(
            "expand_shape {} {} output_shape [{}]",
            source.name,
            groups.to_attr(cx).display(cx),
            items.join(", ")
        );
        Some(Buffer { name: self.view(cx, op, source, "into", ty), ty, sizes, strides })
    }

    fn collapse(&mut self, cx: &Context, source: &Buffer) -> Option<Buffer> {
        let (mut counts, mut sizes, mut strides) = (Vec::<usize>::new(), Vec::<i64>::new(), vec![]);
        for (&size, &stride) in source.sizes.iter().zip(&source.strides) {
            let fits =
                |last: usize| size == 1 || sizes[last] == 1 || strides[last] == size * stride;
            match sizes.len().checked_sub(1).filter(|&last| fits(last) && self.rng.u8(..3) > 0) {
                Some(last) => {
                    (counts[last], sizes[last]) = (counts[last] + 1, sizes[last] * size);
                    strides[last] = if size == 1 { strides[last] } else { stride };
                }
                None => {
                    counts.push(1);
                    sizes.push(size);
                    strides.push(stride);
                }
            }
        }
        let groups = Reassociation::from_sizes(counts);
        let ty = CollapseShape::infer_type(cx, source.ty, &groups)?;
        let op = format!("collapse_shape {} {}", source.name, groups.to_attr(cx).display(cx));
        Some(Buffer { name: self.view(cx, op, source, "into", ty), ty, sizes, strides })
    }

    /// Forgets or recalls some sizes, and may forget the layout.
    fn cast(&mut self, cx: &Context, source: &Buffer) -> Option<Buffer> {
        let parts = MemRefType::of(cx, source.ty)?;
        let shape: Vec<_> = source.sizes.iter().map(|&it| self.pick(&[it, DYNAMIC])).collect();
        let unknown = Strides { offset: DYNAMIC, strides: shape.iter().map(|_| DYNAMIC).collect() };
        let ty = match self.rng.u8(..3) {
            0 => parts.with(cx, &shape, Some(&unknown)),
            _ => MemRefType { shape: &shape, ..parts }.ty(cx),
        };
        let name = self.view(cx, format!("cast {}", source.name), source, "to", ty);
        Some(Buffer { name, ty, ..source.clone() })
    }

    fn transpose(&mut self, cx: &Context, source: &Buffer) -> Option<Buffer> {
        let (parts, mut order) =
            (MemRefType::of(cx, source.ty)?, Vec::from_iter(0..source.sizes.len()));
        let dims = |order: &[usize]| {
            order.iter().map(|it| format!("d{it}")).collect::<Vec<_>>().join(", ")
        };
        let (from, outer) = (dims(&order), parts.strides(cx)?);
        self.rng.shuffle(&mut order);
        let permuted = |all: &[i64]| order.iter().map(|&dim| all[dim]).collect::<Vec<_>>();
        let layout = Strides { offset: outer.offset, strides: permuted(&outer.strides).into() };
        let ty = parts.with(cx, &permuted(parts.shape), Some(&layout));
        let op = format!("transpose {} ({from}) -> ({})", source.name, dims(&order));
        let name = self.view(cx, op, source, "to", ty);
        Some(Buffer {
            name,
            ty,
            sizes: permuted(&source.sizes),
            strides: permuted(&source.strides),
        })
    }
}
