//! The vector ops that read and write. They go out of bounds at both ends wherever they may.

use super::vectors::{Generator, MEMORY, Shape, TENSOR, list, shaped, ty};

/// The text of where a transfer is.
#[derive(Clone)]
struct Place {
    shape: Shape,
    indices: String,
    attrs: String,
    mask_shape: Shape,
}

impl Generator {
    fn memory(&self) -> String {
        shaped("memref", &MEMORY, self.element)
    }

    /// A place for a vector in a base of these sizes. One that is `tame` is in bounds if it fits.
    fn place(&mut self, shape: &[i64], sizes: &[i64], broadcasts: bool, is_tame: bool) -> Place {
        let mut free = if self.rng.bool() {
            Vec::from_iter(0..sizes.len())
        } else {
            self.permutation(sizes.len())
        };
        let mut dims = Vec::from_iter(
            shape.iter().map(|_| free.pop().filter(|_| !(broadcasts && self.chance(5)))),
        );
        dims.reverse();
        let mut starts: Shape = sizes.iter().map(|&it| self.rng.i64(0..it)).collect();
        let mut in_bounds = Vec::new();
        for (&dim, &length) in dims.iter().zip(shape) {
            let Some(dim) = dim else {
                in_bounds.push(self.rng.bool());
                continue;
            };
            let spare = sizes[dim] - length;
            starts[dim] = if is_tame {
                self.rng.i64(0..=spare.max(0))
            } else {
                self.rng.i64(-2..=sizes[dim])
            };
            in_bounds.push((0..=spare).contains(&starts[dim]) && (is_tame || self.rng.bool()));
        }
        // MLIR's loops trust an argument not to be negative.
        let index = |&start: &i64| match start {
            ..0 if self.rng.bool() => self.op(format!("arith.subi %i0, %i{} : index", -start)),
            ..0 => self.op(format!("arith.constant {start} : index")),
            _ => self.index(start),
        };
        let indices = list(starts.iter().map(index));
        let all = list((0..sizes.len()).map(|it| format!("d{it}")));
        let picked = list(dims.iter().map(|it| it.map_or("0".into(), |dim| format!("d{dim}"))));
        let attrs = format!(
            "{{in_bounds = [{}], permutation_map = affine_map<({all}) -> ({picked})>}}",
            list(in_bounds)
        );
        let along = |dim| Some(shape[dims.iter().position(|&it| it == Some(dim))?]);
        let mut mask_shape: Shape = (0..sizes.len()).filter_map(along).collect();
        mask_shape.resize(mask_shape.len().max(1), 1);
        Place { shape: shape.into(), indices, attrs, mask_shape }
    }

    /// A transfer that starts with `head`, with its own mask or one around it or both or neither.
    fn transfer(
        &mut self,
        head: String,
        place: &Place,
        types: String,
        result: Option<&str>,
        masks: u32,
    ) -> String {
        let own = if self.chance(masks) {
            format!(", {}", self.vector(&place.mask_shape, "i1"))
        } else {
            String::new()
        };
        let text = format!("{head}{own} {} : {types}", place.attrs);
        if !self.chance(masks + 2) {
            return text;
        }
        let mut operands = self.vector(&place.mask_shape, "i1");
        if head.contains("read") && self.chance(3) {
            operands = format!("{operands}, {}", self.vector(&place.shape, self.element));
        }
        let result = result.map_or(String::new(), |it| format!(" -> {it}"));
        format!("vector.mask {operands} {{ {text} }} : {}{result}", ty(&place.mask_shape, "i1"))
    }

    fn read_from(&mut self, base: &str, base_type: &str, place: &Place, masks: u32) -> String {
        let (padding, result) = (self.scalar(self.element), ty(&place.shape, self.element));
        let head = format!("vector.transfer_read {base}[{}], {padding}", place.indices);
        let text =
            self.transfer(head, place, format!("{base_type}, {result}"), Some(&result), masks);
        self.op(text)
    }

    pub(super) fn read(&mut self, shape: &[i64]) -> String {
        let is_tame = self.chance(3);
        let (place, memory) = (self.place(shape, &MEMORY, true, is_tame), self.memory());
        self.read_from("%m", &memory, &place, 2)
    }

    /// A vector that no pass knows anything about.
    pub(super) fn unknown(&mut self, shape: &[i64]) -> String {
        let (element, count) = (self.element, shape.iter().product::<i64>());
        let total: i64 = MEMORY.iter().product();
        let offsets = self.dense(shape, &mut |g| g.rng.i64(0..total).to_string());
        if shape.is_empty() || count == 1 {
            let scalar = self.op(format!("memref.load %m[%i1, %i2, %i3] : {}", self.memory()));
            let vector =
                self.op(format!("vector.broadcast {scalar} : {element} to {}", ty(shape, element)));
            return self.add(&vector, &vector, &ty(shape, element), element);
        }
        let [ints, bools, result] = ["i16", "i1", element].map(|it| ty(shape, it));
        let offsets = self.op(format!("arith.constant dense<{offsets}> : {ints}"));
        let mask = self.op(format!("arith.constant dense<true> : {bools}"));
        let rest = self.op(format!("ub.poison : {result}"));
        let types = format!("{}, {ints}, {bools}, {result} into {result}", self.memory());
        self.op(format!("vector.gather %m[%i0, %i0, %i0] [{offsets}], {mask}, {rest} : {types}"))
    }

    /// The name of an op that takes a mask and a vector, from `names`, and the rest of its text.
    fn masked_access(&mut self, shape: &[i64], names: [&'static str; 3]) -> Option<String> {
        let (spare, kind) = (MEMORY.len().checked_sub(shape.len())?, self.rng.usize(..3));
        let lengths = [&[1; 3][..spare], shape].concat();
        if lengths.iter().zip(MEMORY).any(|(&it, size)| it > size) || kind == 1 && shape.len() > 1 {
            return None;
        }
        let starts: Shape =
            lengths.iter().zip(MEMORY).map(|(it, size)| self.rng.i64(0..=size - it)).collect();
        let (mut place, mut types) = (format!("%m[{}]", self.indices(&starts)), self.memory());
        if kind == 2 {
            let (mut next, counts_up) = (-1, shape.len() == 1 && self.rng.bool());
            let offsets = self.dense(shape, &mut |g| {
                next =
                    if counts_up { next + 1 } else { g.rng.i64(-starts[2]..MEMORY[2] - starts[2]) };
                next.to_string()
            });
            let offsets = self.op(format!("arith.constant dense<{offsets}> : {}", ty(shape, "i8")));
            (place, types) =
                (format!("{place} [{offsets}]"), format!("{types}, {}", ty(shape, "i8")));
        }
        let operands = list(["i1", self.element].map(|it| self.vector(shape, it)));
        let own = list(["i1", self.element].map(|it| ty(shape, it)));
        Some(format!("vector.{} {place}, {operands} : {types}, {own}", names[kind]))
    }

    pub(super) fn masked_load(&mut self, shape: &[i64]) -> Option<String> {
        let text = self.masked_access(shape, ["maskedload", "expandload", "gather"])?;
        Some(self.op(format!("{text} into {}", ty(shape, self.element))))
    }

    pub(super) fn write(&mut self) {
        let (shape, is_tame) = (self.shape(0..=3), self.chance(3));
        let is_masked = !shape.is_empty() && self.chance(3);
        let names = ["maskedstore", "compressstore", "scatter"];
        let text = if is_masked { self.masked_access(&shape, names) } else { None };
        let text = text.unwrap_or_else(|| {
            let (value, place) =
                (self.vector(&shape, self.element), self.place(&shape, &MEMORY, false, is_tame));
            let head = format!("vector.transfer_write {value}, %m[{}]", place.indices);
            self.transfer(
                head,
                &place,
                format!("{}, {}", ty(&shape, self.element), self.memory()),
                None,
                2,
            )
        });
        self.line(text);
    }

    /// Some writes to the tensor and then a read, among few places. Sets `shape` to that of the read.
    pub(super) fn through_tensor(&mut self, shape: &mut Shape) -> String {
        let (mut tensor, whole) = ("%t".to_owned(), shaped("tensor", &TENSOR, self.element));
        let (own, is_tame) = (self.shape(1..=2), !self.chance(4));
        let places = [0; 2].map(|_| self.place(&own, &TENSOR, false, is_tame));
        for _ in 0..self.rng.u32(1..4) {
            let place = &places[self.rng.usize(..2)];
            let value = if self.chance(4) {
                self.read_from(&tensor, &whole, place, 6)
            } else {
                self.vector(&own, self.element)
            };
            let head = format!("vector.transfer_write {value}, {tensor}[{}]", place.indices);
            let text = self.transfer(
                head,
                place,
                format!("{}, {whole}", ty(&own, self.element)),
                Some(&whole),
                6,
            );
            tensor = self.op(text);
        }
        let place = match self.rng.u32(0..4) {
            0 => Place {
                shape: TENSOR.into(),
                indices: "%i0, %i0".into(),
                attrs: String::new(),
                mask_shape: TENSOR.into(),
            },
            // The same elements, with a broadcast after them.
            1 => Place {
                shape: [&own[..], &[2]].concat(),
                attrs: places[0].attrs.replace("],", ", true],").replace(")>}", ", 0)>}"),
                ..places[0].clone()
            },
            _ => places[0].clone(),
        };
        shape.clone_from(&place.shape);
        self.read_from(&tensor, &whole, &place, 6)
    }
}
