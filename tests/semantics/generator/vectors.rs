//! Programs on vectors of any rank.
//!
//! A vector is made on demand, from operands of the shapes that a random op needs. So any op meets
//! any other, as rewrites need them to.

use std::fmt::{Display, Write};

use fastrand::Rng;

/// The shapes of the memref that is read and written, and of the tensor.
pub const MEMORY: [i64; 3] = [5, 6, 7];
pub const TENSOR: [i64; 2] = [4, 5];
/// The number of elements in the memref of results.
pub const OUTPUT: i64 = 1024;
/// The indices that `@main` takes after those three.
pub const INDICES: std::ops::Range<i64> = -2..8;

pub(super) type Shape = Vec<i64>;

pub(super) struct Generator {
    pub rng: Rng,
    text: String,
    values: usize,
    /// The type of the elements in memory.
    pub element: &'static str,
    /// How many more ops can lead to the value that is being made.
    depth: u32,
}

pub(super) fn shaped(kind: &str, shape: &[i64], element: &str) -> String {
    format!("{kind}<{}{element}>", shape.iter().map(|it| format!("{it}x")).collect::<String>())
}

pub(super) fn ty(shape: &[i64], element: &str) -> String {
    shaped("vector", shape, element)
}

/// The type of a part of a vector, which is a scalar if it has no dimensions.
pub(super) fn part_type(shape: &[i64], element: &str) -> String {
    if shape.is_empty() { element.into() } else { ty(shape, element) }
}

pub(super) fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|it| it.to_string()).collect::<Vec<_>>().join(", ")
}

/// The text of a function `@main`, and the type of its elements.
pub fn vector_program(seed: u64, has_tensors: bool) -> (String, &'static str) {
    let element = if seed % 4 == 3 { "f32" } else { "i32" };
    let mut g =
        Generator { rng: Rng::with_seed(seed), text: String::new(), values: 0, element, depth: 0 };
    let (output, mut used) = (shaped("memref", &[OUTPUT], element), 0);
    for _ in 0..8 {
        g.depth = g.rng.u32(1..4);
        let mut shape = g.shape(0..=3);
        let value = match g.rng.u32(0..8) {
            0 | 1 => {
                g.write();
                continue;
            }
            2 | 3 if has_tensors => g.through_tensor(&mut shape),
            _ => g.vector(&shape, element),
        };
        let (count, at) =
            (shape.iter().product::<i64>(), g.op(format!("arith.constant {used} : index")));
        let row = ty(&[count], element);
        // The addition keeps the cast from being merged with the op that is tested.
        let sum = g.add(&value, &value, &ty(&shape, element), element);
        let flat = g.op(format!("vector.shape_cast {sum} : {} to {row}", ty(&shape, element)));
        g.line(format!("vector.store {flat}, %out[{at}] : {output}, {row}"));
        used += count;
    }
    let (memory, tensor) = (shaped("memref", &MEMORY, element), shaped("tensor", &TENSOR, element));
    let indices = list(INDICES.map(|it| format!("%i{it}: index")));
    let header = format!("func.func @main(%m: {memory}, %t: {tensor}, %out: {output}, {indices})");
    (format!("{header} {{\n{}  return\n}}\n", g.text), element)
}

impl Generator {
    pub fn line(&mut self, text: String) {
        writeln!(self.text, "  {text}").unwrap();
    }

    fn name(&mut self) -> String {
        self.values += 1;
        format!("%v{}", self.values)
    }

    pub fn op(&mut self, text: String) -> String {
        let name = self.name();
        self.line(format!("{name} = {text}"));
        name
    }

    /// One of the `count` results of an op.
    pub fn result(&mut self, count: i64, which: i64, text: String) -> String {
        let name = self.name();
        self.line(format!("{name}:{count} = {text}"));
        format!("{name}#{which}")
    }

    pub fn chance(&mut self, one_in: u32) -> bool {
        self.rng.u32(0..one_in) == 0
    }

    pub fn shape(&mut self, ranks: std::ops::RangeInclusive<usize>) -> Shape {
        (0..self.rng.usize(ranks)).map(|_| self.rng.choice([1, 1, 2, 2, 3, 5]).unwrap()).collect()
    }

    /// The numbers below `count`, in some order.
    pub fn permutation(&mut self, count: usize) -> Vec<usize> {
        let mut order = Vec::from_iter(0..count);
        self.rng.shuffle(&mut order);
        order
    }

    /// A constant or an argument that is `number`.
    pub fn index(&mut self, number: i64) -> String {
        match INDICES.contains(&number) && self.rng.bool() {
            true => format!("%i{number}"),
            false => self.op(format!("arith.constant {number} : index")),
        }
    }

    pub fn indices(&mut self, numbers: &[i64]) -> String {
        list(numbers.iter().map(|&it| self.index(it)))
    }

    /// A place in the first dimensions of a vector.
    fn position(&mut self, sizes: &[i64]) -> String {
        let is_static = !self.chance(4);
        list(sizes.iter().map(|&size| match self.rng.i64(0..size) {
            at if is_static || self.rng.bool() => at.to_string(),
            at => self.index(at),
        }))
    }

    pub fn add(&mut self, x: &str, y: &str, ty: &str, element: &str) -> String {
        let name = if element == "f32" { "addf" } else { "addi" };
        self.op(format!("arith.{name} {x}, {y} : {ty}"))
    }

    fn literal(&mut self, element: &str) -> String {
        match element {
            "i1" => self.rng.u8(0..2).to_string(),
            "f32" => format!("{}.5", self.rng.i8(-4..5)),
            _ => self.rng.i8(..).to_string(),
        }
    }

    /// What `make` gives, with one op less to go.
    fn deeper(&mut self, make: impl FnOnce(&mut Self) -> String) -> String {
        self.depth -= 1;
        let value = make(self);
        self.depth += 1;
        value
    }

    pub fn part(&mut self, shape: &[i64], element: &str) -> String {
        if shape.is_empty() { self.scalar(element) } else { self.vector(shape, element) }
    }

    pub fn scalar(&mut self, element: &str) -> String {
        if self.depth == 0 || self.chance(4) {
            let literal = self.literal(element);
            return self.op(format!("arith.constant {literal} : {element}"));
        }
        self.deeper(|g| match g.rng.u32(0..6) {
            0 if element == g.element => g.reduction(),
            1 if element == g.element => g.multi_reduction(&[]),
            2 => {
                let shape = g.shape(0..=2);
                let (count, source) = (shape.iter().product(), g.vector(&shape, element));
                let which = g.rng.i64(0..count);
                g.result(
                    count,
                    which,
                    format!("vector.to_elements {source} : {}", ty(&shape, element)),
                )
            }
            _ => g.extract(&[], element),
        })
    }

    pub fn vector(&mut self, shape: &[i64], element: &str) -> String {
        if self.depth == 0 || shape.len() > 4 || shape.iter().product::<i64>() > 200 {
            return self.leaf(shape, element);
        }
        self.deeper(|g| {
            loop {
                let is_computed = element == g.element && g.chance(3);
                if let Some(value) =
                    if is_computed { g.computed(shape) } else { g.moved(shape, element) }
                {
                    return value;
                }
            }
        })
    }

    fn leaf(&mut self, shape: &[i64], element: &str) -> String {
        let result = ty(shape, element);
        match self.rng.u32(0..8) {
            0 => {
                let literal = self.literal(element);
                self.op(format!("arith.constant dense<{literal}> : {result}"))
            }
            1 => {
                let literal = self.dense(shape, &mut |g| g.literal(element));
                self.op(format!("arith.constant dense<{literal}> : {result}"))
            }
            2 | 3 if element == "i1" && !shape.is_empty() => {
                let is_empty = self.chance(8);
                let sizes =
                    list(shape.iter().map(|&it| if is_empty { 0 } else { self.rng.i64(1..=it) }));
                self.op(format!("vector.constant_mask [{sizes}] : {result}"))
            }
            4..=6 if element == "i1" => {
                let extents = if shape.is_empty() { &[1] } else { shape };
                let sizes: Shape = extents
                    .iter()
                    .map(|&it| (it + 1 - self.rng.i64(0..4)).max(self.rng.i64(-1..4)))
                    .collect();
                let sizes = self.indices(&sizes);
                self.op(format!("vector.create_mask {sizes} : {result}"))
            }
            _ if element == self.element => self.unknown(shape),
            _ if element == "i1" => {
                let (x, y, own) =
                    (self.unknown(shape), self.unknown(shape), ty(shape, self.element));
                let name = if self.element == "f32" { "cmpf ole" } else { "cmpi sle" };
                self.op(format!("arith.{name}, {x}, {y} : {own}"))
            }
            _ => {
                let wide = self.unknown(shape);
                self.op(format!("arith.trunci {wide} : {} to {result}", ty(shape, self.element)))
            }
        }
    }

    pub fn dense(&mut self, shape: &[i64], element: &mut dyn FnMut(&mut Self) -> String) -> String {
        let Some((&size, inner)) = shape.split_first() else { return element(self) };
        format!("[{}]", list((0..size).map(|_| self.dense(inner, element))))
    }

    fn extract(&mut self, shape: &[i64], element: &str) -> String {
        let outer = self.shape(usize::from(!shape.is_empty())..=2);
        let whole = [&outer[..], shape].concat();
        let (source, position) = (self.vector(&whole, element), self.position(&outer));
        let (part, whole) = (part_type(shape, element), ty(&whole, element));
        self.op(format!("vector.extract {source}[{position}] : {part} from {whole}"))
    }

    /// The result of an op that only moves elements, unless the one that is drawn cannot give the shape.
    fn moved(&mut self, shape: &[i64], element: &str) -> Option<String> {
        let (rank, count, result) =
            (shape.len(), shape.iter().product::<i64>(), ty(shape, element));
        let from = |g: &mut Self, shape: &[i64]| (g.vector(shape, element), ty(shape, element));
        let with_last = |last| [&shape[..rank - 1], &[last]].concat();
        let text = match self.rng.u32(0..18) {
            0 | 1 => {
                let (order, mut own) = (self.permutation(rank), shape.to_vec());
                order.iter().zip(shape).for_each(|(&dim, &size)| own[dim] = size);
                let (source, own) = from(self, &own);
                format!("vector.transpose {source}, [{}] : {own} to {result}", list(order))
            }
            2 | 3 => {
                let kept = &shape[self.rng.usize(0..=rank)..];
                let own: Shape =
                    kept.iter().map(|&it| if self.chance(3) { 1 } else { it }).collect();
                let (source, own) = match own.is_empty() && self.rng.bool() {
                    true => (self.scalar(element), element.into()),
                    false => from(self, &own),
                };
                format!("vector.broadcast {source} : {own} to {result}")
            }
            4 | 5 => {
                let mut own: Shape =
                    shape.iter().copied().filter(|&it| it > 1 || self.rng.bool()).collect();
                match self.rng.u32(0..4) {
                    0 => self.rng.shuffle(&mut own),
                    1 if own.len() > 1 => own[0] *= own.remove(1),
                    _ => own.insert(self.rng.usize(0..=own.len()), 1),
                }
                let (source, own) = from(self, &own);
                format!("vector.shape_cast {source} : {own} to {result}")
            }
            6 | 7 if rank > 0 => return Some(self.extract(shape, element)),
            8 | 9 => {
                let (outer, inner) = shape.split_at(self.rng.usize(rank.min(1)..=rank));
                let (mut dest, part) = (self.vector(shape, element), part_type(inner, element));
                for _ in 0..self.rng.u32(1..4) {
                    let (value, position) = (self.part(inner, element), self.position(outer));
                    dest = self.op(format!(
                        "vector.insert {value}, {dest} [{position}] : {part} into {result}"
                    ));
                }
                return Some(dest);
            }
            10 | 11 if rank > 0 => {
                let (depth, mut own) = (self.rng.usize(1..=rank), shape.to_vec());
                let mut offsets = Shape::new();
                for size in &mut own[..depth] {
                    let spare = self.rng.i64(0..3);
                    *size += spare;
                    offsets.push(self.rng.i64(0..=spare));
                }
                let (source, own) = from(self, &own);
                let [offsets, sizes, strides] =
                    [&offsets[..], &shape[..depth], &[1; 4][..depth]].map(list);
                let attrs =
                    format!("offsets = [{offsets}], sizes = [{sizes}], strides = [{strides}]");
                format!("vector.extract_strided_slice {source} {{{attrs}}} : {own} to {result}")
            }
            12 | 13 if rank > 0 => {
                let outer = self.rng.usize(0..rank).min(self.rng.usize(0..rank));
                let size = |dim| {
                    if dim < outer { 1 } else { self.rng.i64(1..=shape[dim] + 1).min(shape[dim]) }
                };
                let sizes: Shape = (0..rank).map(size).collect();
                let offsets = list((0..rank).map(|dim| self.rng.i64(0..=shape[dim] - sizes[dim])));
                let ((value, own), (dest, _)) = (from(self, &sizes[outer..]), from(self, shape));
                let attrs =
                    format!("offsets = [{offsets}], strides = [{}]", list(vec![1; rank - outer]));
                format!(
                    "vector.insert_strided_slice {value}, {dest} {{{attrs}}} : {own} into {result}"
                )
            }
            14 if rank > 0 => {
                let rows = [0, 1].map(|_| self.rng.i64(1..4));
                let [(x, first), (y, second)] =
                    rows.map(|it| from(self, &[&[it], &shape[1..]].concat()));
                let mask = list((0..shape[0]).map(|_| self.rng.i64(0..rows[0] + rows[1])));
                format!("vector.shuffle {x}, {y} [{mask}] : {first}, {second}")
            }
            15 if *shape.last()? % 2 == 0 => {
                let [(x, half), (y, _)] =
                    [0, 1].map(|_| from(self, &with_last(shape[rank - 1] / 2)));
                format!("vector.interleave {x}, {y} : {half} -> {result}")
            }
            16 if rank > 0 => {
                let ((source, own), which) =
                    (from(self, &with_last(shape[rank - 1] * 2)), self.rng.i64(0..2));
                return Some(self.result(
                    2,
                    which,
                    format!("vector.deinterleave {source} : {own} -> {result}"),
                ));
            }
            17 if count <= 6 => {
                format!(
                    "vector.from_elements {} : {result}",
                    list((0..count).map(|_| self.scalar(element)))
                )
            }
            _ => return None,
        };
        Some(self.op(text))
    }

    /// The result of any other op, unless the one that is drawn cannot give the shape.
    fn computed(&mut self, shape: &[i64]) -> Option<String> {
        let (element, result) = (self.element, ty(shape, self.element));
        Some(match self.rng.u32(0..12) {
            0..=2 if shape.len() < 4 => self.read(shape),
            3 if !shape.is_empty() => self.masked_load(shape)?,
            4 | 5 if !shape.is_empty() => self.multi_reduction(shape),
            6 if !shape.is_empty() => self.contraction(shape),
            7 if (1..=2).contains(&shape.len()) => self.outer_product(shape),
            8 => self.scan(shape),
            9 => {
                let [mask, x, y] = ["i1", element, element].map(|it| self.vector(shape, it));
                self.op(format!("arith.select {mask}, {x}, {y} : {}, {result}", ty(shape, "i1")))
            }
            10 if element == "i32" => {
                let (&last, outer) = shape.split_last()?;
                let bytes = [outer, &[last * 4]].concat();
                let source = self.vector(&bytes, "i8");
                self.op(format!("vector.bitcast {source} : {} to {result}", ty(&bytes, "i8")))
            }
            11 => {
                let (start, [sum, at, carried]) =
                    (self.vector(shape, element), [0; 3].map(|_| self.name()));
                self.line(format!("{sum} = scf.for {at} = %i0 to %i2 step %i1 iter_args({carried} = {start}) -> {result} {{"));
                let term = self.vector(shape, element);
                let next = self.add(&carried, &term, &result, element);
                self.line(format!("scf.yield {next} : {result} }}"));
                sum
            }
            _ => return None,
        })
    }
}
