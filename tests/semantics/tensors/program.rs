//! The generator's state, and how it comes by a tensor.
//!
//! A program has `@main(%zero, tensors..) -> tensors`, with elements of `i32` or `f32`. It reads no
//! element that it has not written. Its floats are integers that never grow large enough to round,
//! so a sum is the same in any order.

use crate::evaluator::{Elements, Scalar};
use crate::writer::{Writer, writes_with};

/// No element of a [tame](Program::tame) tensor of floats is larger.
pub const TAME: i64 = 60;
/// No element of an input or a constant is larger.
pub const SMALL: i64 = 9;

/// How large the tensors of a program are.
#[derive(Clone, Copy)]
pub struct Scale {
    pub sizes: &'static [i64],
    /// The most elements that a tensor has, or up to some times that if it is padded or joined.
    pub elements: i64,
}

/// A dimension's size, and whether its type hides that.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Dim {
    pub size: i64,
    pub is_dynamic: bool,
}

#[derive(Clone, Debug)]
pub struct Tensor {
    pub name: String,
    pub dims: Vec<Dim>,
    /// No element of a tensor of floats has a larger magnitude.
    pub bound: i64,
}

pub fn sizes(dims: &[Dim]) -> Vec<i64> {
    dims.iter().map(|it| it.size).collect()
}

pub fn count(dims: &[Dim]) -> i64 {
    dims.iter().map(|it| it.size).product()
}

pub fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|it| it.to_string()).collect::<Vec<_>>().join(", ")
}

/// A program's text, and the tensors to call it with.
pub struct Generated {
    pub text: String,
    pub element: Scalar,
    pub inputs: Vec<Elements>,
}

pub struct Program {
    pub writer: Writer,
    pub element: &'static str,
    pub scale: Scale,
    /// How many of ten new dimensions are dynamic.
    pub dynamism: u8,
    /// The tensors that dominate the end of the text, and those that nothing has used yet.
    pub scope: Vec<Tensor>,
    pub unused: Vec<String>,
    /// The variables of the loops around, each with its greatest value.
    pub counters: Vec<(String, i64)>,
    pub depth: u32,
    /// The arguments of `@main`, which can get more, unless another function is being written.
    pub arguments: Option<Vec<Tensor>>,
    pub functions: String,
}

writes_with!(Program);

pub fn generate(seed: u64, scale: Scale) -> Generated {
    let mut writer = Writer::new(seed);
    let (element, dynamism) = (writer.pick(&["i32", "f32"]), writer.pick(&[0, 0, 3, 10]));
    let (scope, unused, counters, functions) = Default::default();
    let arguments = Some(Vec::new());
    let mut g = Program {
        writer,
        element,
        scale,
        dynamism,
        scope,
        unused,
        counters,
        depth: 0,
        arguments,
        functions,
    };
    for _ in 0..g.rng.usize(4..14) {
        g.step();
    }
    // An old value that is returned must have survived every update of it.
    let old = g.any(|_| true);
    let unused = g.scope.iter().filter(|it| g.unused.contains(&it.name));
    let results: Vec<_> = unused.cloned().chain([old]).collect();
    let (arguments, element) = (g.arguments.take().unwrap(), Scalar::named(element, 64));
    g.finish_function("@main", &arguments, &results);
    let input = |tensor: &Tensor| {
        let number = |_| match g.rng.i64(-SMALL..=SMALL) {
            number if element.is_float() => Some(element.round(number as f64)),
            number => Some(element.wrap(number.into())),
        };
        Elements {
            sizes: sizes(&tensor.dims),
            data: (0..count(&tensor.dims)).map(number).collect(),
        }
    };
    let inputs = arguments.iter().map(input).collect();
    Generated { text: g.functions, element, inputs }
}

impl Program {
    pub fn step(&mut self) -> Tensor {
        let nests = self.depth < 2;
        match self.rng.u8(..40) {
            0..=7 => {
                let dims = self.any(|_| true).dims;
                self.elementwise(&dims)
            }
            8..=10 => {
                let tensor = self.any(|_| true);
                self.update(&tensor)
            }
            11 | 12 => self.broadcast(),
            13 | 14 => self.transpose(),
            15..=17 => self.reduce(),
            18..=20 => self.contraction(),
            21 | 22 => self.window(),
            23 => self.gather(),
            24 | 25 => self.expand(),
            26 | 27 => self.collapse(),
            28 => self.pad(),
            29 => self.concat(),
            30..=32 => {
                let tensor = self.any(|_| true);
                self.extract_slice(&tensor).0
            }
            33 | 34 if nests => self.for_loop(),
            35 if nests => self.while_loop(),
            36 | 37 if nests => self.conditional(),
            38 if nests => self.call(),
            39 if nests => self.forall(),
            _ => self.step(),
        }
    }

    /// Makes a function of the text so far.
    pub fn finish_function(&mut self, name: &str, arguments: &[Tensor], results: &[Tensor]) {
        let arguments: String =
            arguments.iter().map(|it| format!(", {}: {}", it.name, self.ty(&it.dims))).collect();
        let (types, exit) = (self.types(results), self.typed(results));
        let Writer { preamble, text, .. } = &self.writer;
        self.functions += &format!(
            "func.func {name}(%zero: index{arguments}) -> ({types}) {{\n{preamble}{text}return {exit}\n}}\n"
        );
    }

    pub fn is_float(&self) -> bool {
        self.element == "f32"
    }

    pub fn ty(&self, dims: &[Dim]) -> String {
        let size = |it: &Dim| if it.is_dynamic { "?x".into() } else { format!("{}x", it.size) };
        format!("tensor<{}{}>", dims.iter().map(size).collect::<String>(), self.element)
    }

    pub fn types(&self, tensors: &[Tensor]) -> String {
        list(tensors.iter().map(|it| self.ty(&it.dims)))
    }

    /// `%a, %b : type, type`
    pub fn typed(&self, tensors: &[Tensor]) -> String {
        format!("{} : {}", list(tensors.iter().map(|it| &it.name)), self.types(tensors))
    }

    /// A dimension of this size.
    pub fn dim(&mut self, size: i64) -> Dim {
        Dim { size, is_dynamic: self.rng.u8(..10) < self.dynamism }
    }

    /// A dimension that a tensor of `others` elements has room for.
    pub fn any_dim(&mut self, others: i64) -> Dim {
        let Scale { sizes, elements } = self.scale;
        let fitting: Vec<_> =
            sizes.iter().filter(|&&it| it == 1 || it * others <= elements).collect();
        let size = *self.pick(&fitting);
        self.dim(size)
    }

    pub fn any_dims(&mut self, rank: usize) -> Vec<Dim> {
        let mut dims = Vec::new();
        for _ in 0..rank {
            dims.push(self.any_dim(count(&dims)));
        }
        self.rng.shuffle(&mut dims);
        dims
    }

    /// A name for a tensor that is not yet in scope.
    pub fn fresh(&mut self, dims: &[Dim], bound: i64) -> Tensor {
        Tensor {
            name: self.name(),
            dims: dims.into(),
            bound: if self.is_float() { bound } else { 0 },
        }
    }

    pub fn enter(&mut self, tensors: &[Tensor]) {
        self.scope.extend_from_slice(tensors);
        self.unused.extend(tensors.iter().map(|it| it.name.clone()));
    }

    /// Writes an op, and puts its result in scope.
    pub fn make(&mut self, dims: &[Dim], bound: i64, op: String) -> Tensor {
        let tensor = self.fresh(dims, bound);
        self.line(format_args!("{} = {op}", tensor.name));
        self.enter(std::slice::from_ref(&tensor));
        tensor
    }

    pub fn used(&mut self, tensor: Tensor) -> Tensor {
        self.unused.retain(|it| *it != tensor.name);
        tensor
    }

    /// A tensor in scope, which is most often a recent one.
    pub fn existing(&mut self, fits: impl Fn(&[Dim]) -> bool) -> Option<Tensor> {
        let mut fitting: Vec<_> =
            self.scope.iter().rev().filter(|it| fits(&it.dims)).cloned().collect();
        fitting.truncate(self.pick(&[1, 1, 3, usize::MAX]));
        let tensor = self.rng.choice(fitting)?;
        Some(self.used(tensor))
    }

    /// A tensor whose dimensions fit, as some of a rank from 1 to 4 must.
    pub fn any(&mut self, fits: impl Fn(&[Dim]) -> bool) -> Tensor {
        let most = 2 * self.scale.elements;
        if let Some(tensor) = self.existing(|dims| count(dims) <= most && fits(dims)) {
            return tensor;
        }
        loop {
            let rank = self.pick(&[1, 2, 2, 3, 4]);
            let dims = self.any_dims(rank);
            if fits(&dims) {
                return self.source(&dims);
            }
        }
    }

    /// A tensor that has the sizes of `dims`, and any type.
    pub fn sized(&mut self, dims: &[Dim]) -> Tensor {
        let existing = self.existing(|it| sizes(it) == sizes(dims));
        existing.unwrap_or_else(|| self.source(dims))
    }

    /// A tensor that has just these dimensions.
    pub fn like(&mut self, dims: &[Dim]) -> Tensor {
        let tensor = self.sized(dims);
        self.cast(tensor, dims)
    }

    pub fn cast(&mut self, tensor: Tensor, dims: &[Dim]) -> Tensor {
        if tensor.dims == dims {
            return tensor;
        }
        let op = format!(
            "tensor.cast {} to {}",
            self.typed(std::slice::from_ref(&tensor)),
            self.ty(dims)
        );
        let cast = self.make(dims, tensor.bound, op);
        self.used(cast)
    }

    /// The operands that give the dynamic ones of `dims`.
    pub fn dynamic_sizes(&mut self, dims: &[Dim]) -> String {
        let sizes: Vec<_> =
            dims.iter().filter(|it| it.is_dynamic).map(|it| self.size_value(it.size)).collect();
        list(sizes)
    }

    /// An index that is `size`, and may be a size of a tensor.
    pub fn size_value(&mut self, size: i64) -> String {
        let has = |it: &Tensor| Some((it.clone(), it.dims.iter().position(|it| it.size == size)?));
        match self.scope.iter().rev().find_map(has).filter(|_| self.rng.bool()) {
            Some((tensor, dim)) => {
                let (dim, ty) =
                    (self.define(format!("arith.constant {dim} : index")), self.ty(&tensor.dims));
                self.define(format!("tensor.dim {}, {dim} : {ty}", tensor.name))
            }
            None => self.value(size),
        }
    }

    /// A `tensor.empty`, which is kept out of scope.
    pub fn empty(&mut self, dims: &[Dim]) -> Tensor {
        let op = format!("tensor.empty({}) : {}", self.dynamic_sizes(dims), self.ty(dims));
        Tensor { name: self.define(op), dims: dims.into(), bound: 0 }
    }

    /// A tensor to overwrite, which may be one that is still read.
    pub fn destination(&mut self, dims: &[Dim]) -> Tensor {
        let existing = self.scope.iter().rev().find(|it| it.dims == dims).cloned();
        existing.filter(|_| self.rng.u8(..3) == 0).unwrap_or_else(|| self.empty(dims))
    }

    pub fn literal(&mut self) -> String {
        format!("{}{}", self.rng.i64(-SMALL..=SMALL), if self.is_float() { ".0" } else { "" })
    }

    /// A constant, or an element of a tensor. It is at most [`TAME`].
    pub fn scalar(&mut self) -> String {
        let tame: Vec<_> = self.scope.iter().filter(|it| it.bound <= TAME).cloned().collect();
        let op = match self.rng.choice(tame).filter(|_| self.rng.u8(..3) == 0) {
            Some(tensor) => {
                let indices = self.position(&tensor.dims);
                format!("tensor.extract {}[{indices}] : {}", tensor.name, self.ty(&tensor.dims))
            }
            None => format!("arith.constant {} : {}", self.literal(), self.element),
        };
        self.define(op)
    }

    /// An index of at most `limit`, which may change with a loop.
    pub fn index(&mut self, limit: i64) -> String {
        let counters: Vec<_> = self.counters.iter().filter(|it| it.1 <= limit).cloned().collect();
        let number = self.rng.i64(0..=limit);
        self.rng.choice(counters).map_or_else(|| self.value(number), |it| it.0)
    }

    /// The indices of some element.
    pub fn position(&mut self, dims: &[Dim]) -> String {
        list(dims.iter().map(|it| self.index(it.size - 1)))
    }

    pub fn fill(&mut self, init: &Tensor) -> Tensor {
        let (value, ty, element) = (self.scalar(), self.ty(&init.dims), self.element);
        let op = format!("linalg.fill ins({value} : {element}) outs({} : {ty}) -> {ty}", init.name);
        self.make(&init.dims, TAME, op)
    }

    /// A new tensor that is made from no other.
    fn source(&mut self, dims: &[Dim]) -> Tensor {
        let fixed: Vec<_> = dims.iter().map(|&it| Dim { is_dynamic: false, ..it }).collect();
        let (ty, is_short) = (self.ty(dims), count(dims) <= 12);
        let tensor = match self.rng.u8(..16) {
            0 => {
                let init = self.empty(dims);
                self.fill(&init)
            }
            1 => {
                let (value, sizes) = (self.scalar(), self.dynamic_sizes(dims));
                let sizes = if sizes.is_empty() { sizes } else { format!("[{sizes}]") };
                self.make(dims, TAME, format!("tensor.splat {value}{sizes} : {ty}"))
            }
            2 => {
                let op = format!("arith.constant dense<{}> : {}", self.literal(), self.ty(&fixed));
                self.make(&fixed, SMALL, op)
            }
            3 if is_short => {
                let elements = list((0..count(dims)).map(|_| self.scalar()));
                self.make(
                    &fixed,
                    TAME,
                    format!("tensor.from_elements {elements} : {}", self.ty(&fixed)),
                )
            }
            4 => self.generated(dims),
            7.. if self.arguments.is_some() => {
                let argument = self.fresh(dims, SMALL);
                self.arguments.as_mut().unwrap().push(argument.clone());
                self.scope.push(argument.clone());
                argument
            }
            _ => {
                let op = format!("arith.constant dense<{}> : {}", self.rows(dims), self.ty(&fixed));
                self.make(&fixed, SMALL, op)
            }
        };
        let tensor = self.used(tensor);
        self.cast(tensor, dims)
    }

    fn rows(&mut self, dims: &[Dim]) -> String {
        match dims {
            [] => self.literal(),
            [first, rest @ ..] => format!("[{}]", list((0..first.size).map(|_| self.rows(rest)))),
        }
    }
}
