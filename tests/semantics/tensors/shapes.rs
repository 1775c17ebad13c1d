//! The ops that reshape tensors, and that take them apart and put them together.

use super::program::{Dim, Program, TAME, Tensor, count, list};

impl Program {
    /// A size in a list: a number, or a value if it is dynamic.
    pub fn size(&mut self, dim: Dim) -> String {
        if dim.is_dynamic { self.size_value(dim.size) } else { dim.size.to_string() }
    }

    /// The groups that merge `dim` and the next one of a tensor of this rank.
    fn groups(rank: usize, dim: usize) -> String {
        let group = |at| if at == dim { format!("[{at}, {}]", at + 1) } else { format!("[{at}]") };
        list((0..rank).filter(|&at| at != dim + 1).map(group))
    }

    pub fn expand(&mut self) -> Tensor {
        let source = self.any(|dims| (1..4).contains(&dims.len()));
        let (at, mut dims) = (self.rng.usize(..source.dims.len()), source.dims.clone());
        let Dim { size, is_dynamic } = dims[at];
        let outer =
            self.rng.choice((1..=size).filter(|it| size % it == 0).collect::<Vec<_>>()).unwrap();
        let flags = if is_dynamic {
            self.pick(&[[true, true], [true, false], [false, true]])
        } else {
            [false; 2]
        };
        let halves = [outer, size / outer].into_iter().zip(flags);
        dims.splice(at..=at, halves.map(|(size, is_dynamic)| Dim { size, is_dynamic }));
        let (groups, sizes) =
            (Self::groups(dims.len(), at), list(dims.iter().map(|&it| self.size(it))));
        let (from, to) = (self.ty(&source.dims), self.ty(&dims));
        let op = format!(
            "tensor.expand_shape {} [{groups}] output_shape [{sizes}] : {from} into {to}",
            source.name
        );
        self.make(&dims, source.bound, op)
    }

    pub fn collapse(&mut self) -> Tensor {
        let source = self.any(|dims| dims.len() > 1);
        let (at, mut dims) = (self.rng.usize(1..source.dims.len()) - 1, source.dims.clone());
        let (groups, inner) = (Self::groups(dims.len(), at), dims.remove(at + 1));
        dims[at].size *= inner.size;
        dims[at].is_dynamic |= inner.is_dynamic;
        let (from, to) = (self.ty(&source.dims), self.ty(&dims));
        let op = format!("tensor.collapse_shape {} [{groups}] : {from} into {to}", source.name);
        self.make(&dims, source.bound, op)
    }

    pub fn pad(&mut self) -> Tensor {
        let source = self.any(|dims| !dims.is_empty());
        let (mut dims, mut amounts) = (source.dims.clone(), [Vec::new(), Vec::new()]);
        for at in 0..dims.len() {
            for side in &mut amounts {
                let size = if count(&dims) > 2 * self.scale.elements {
                    0
                } else {
                    self.pick(&[0, 0, 1, 2])
                };
                let amount = self.dim(size);
                dims[at].size += size;
                dims[at].is_dynamic |= amount.is_dynamic;
                side.push(self.size(amount));
            }
        }
        let (uniform, [low, high]) =
            ((self.rng.u8(..4) > 0).then(|| self.scalar()), amounts.map(list));
        let (result, from, to) =
            (self.fresh(&dims, source.bound.max(TAME)), self.ty(&source.dims), self.ty(&dims));
        self.line(format_args!(
            "{} = tensor.pad {} low[{low}] high[{high}] {{",
            result.name, source.name
        ));
        self.index_block(dims.len(), uniform);
        self.line(format_args!("}} : {from} to {to}"));
        self.enter(std::slice::from_ref(&result));
        result
    }

    pub fn concat(&mut self) -> Tensor {
        let first = self.any(|dims| !dims.is_empty());
        let (at, mut dims) = (self.rng.usize(..first.dims.len()), first.dims.clone());
        let mut parts = vec![first];
        for _ in 0..self.rng.usize(1..=2) {
            let mut own = parts[0].dims.clone();
            own[at].size = self.pick(&[1, 2, own[at].size]);
            dims[at].size += own[at].size;
            parts.push(self.like(&own));
        }
        let (names, bound) =
            (list(parts.iter().map(|it| &it.name)), parts.iter().map(|it| it.bound).max().unwrap());
        let op = format!(
            "tensor.concat dim({at}) {names} : ({}) -> {}",
            self.types(&parts),
            self.ty(&dims)
        );
        self.make(&dims, bound, op)
    }

    /// A box in a tensor: its text, and its dimensions, which may lack some of size 1.
    fn slice(&mut self, whole: &[Dim]) -> (String, Vec<Dim>) {
        let (mut lists, mut dims) = ([Vec::new(), Vec::new(), Vec::new()], Vec::new());
        let drops_units = self.rng.u8(..3) == 0;
        for &Dim { size: limit, .. } in whole {
            let stride = self.pick(&[1, 1, 1, 2]);
            let most = (limit - 1) / stride + 1;
            let size = if self.rng.u8(..3) == 0 { most } else { self.rng.i64(1..=most) };
            let (dim, room) = (self.dim(size), limit - 1 - (size - 1) * stride);
            lists[0].push(if self.rng.bool() {
                self.index(room)
            } else {
                self.rng.i64(0..=room).to_string()
            });
            lists[1].push(self.size(dim));
            lists[2].push(self.mixed(stride));
            if !(drops_units && size == 1 && !dim.is_dynamic) {
                dims.push(dim);
            }
        }
        (lists.map(|it| format!("[{}]", list(it))).join(" "), dims)
    }

    /// Also gives the text of the box.
    pub fn extract_slice(&mut self, whole: &Tensor) -> (Tensor, String) {
        let (slice, dims) = self.slice(&whole.dims);
        let (from, to) = (self.ty(&whole.dims), self.ty(&dims));
        let op = format!("tensor.extract_slice {}{slice} : {from} to {to}", whole.name);
        (self.make(&dims, whole.bound, op), slice)
    }

    fn insert_slice(&mut self, part: Tensor, whole: &Tensor, slice: &str) -> Tensor {
        let (part, to) = (self.used(part), self.ty(&whole.dims));
        let op = format!(
            "tensor.insert_slice {} into {}{slice} : {} into {to}",
            part.name,
            whole.name,
            self.ty(&part.dims)
        );
        self.make(&whole.dims, whole.bound.max(part.bound), op)
    }

    /// A tensor of the same type, which could take the place of `old` in memory.
    pub fn update(&mut self, old: &Tensor) -> Tensor {
        let (dims, ty) = (&old.dims, self.ty(&old.dims));
        self.used(old.clone());
        match self.rng.u8(..9) {
            0 | 1 => {
                let (value, position) = (self.scalar(), self.position(dims));
                let op = format!("tensor.insert {value} into {}[{position}] : {ty}", old.name);
                self.make(dims, old.bound.max(TAME), op)
            }
            2 | 3 => {
                let (slice, dims) = self.slice(dims);
                let part = self.like(&dims);
                self.insert_slice(part, old, &slice)
            }
            4..=6 => {
                let (part, slice) = self.extract_slice(old);
                let part =
                    if self.rng.u8(..4) == 0 { self.fill(&part) } else { self.update(&part) };
                self.insert_slice(part, old, &slice)
            }
            7 => {
                let input = self.like(dims);
                let op = format!(
                    "linalg.copy ins({} : {ty}) outs({} : {ty}) -> {ty}",
                    input.name, old.name
                );
                self.make(dims, input.bound, op)
            }
            _ => self.elementwise(dims),
        }
    }
}
