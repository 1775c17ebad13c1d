//! The ops that compute elements.

use super::program::{Dim, Program, SMALL, TAME, Tensor, count, list};

/// The loops, the indices of the two inputs and of the init, and the name of a named contraction.
const CONTRACTIONS: [(usize, [&[usize]; 3], &str); 6] = [
    (3, [&[0, 2], &[2, 1], &[0, 1]], "matmul"),
    (3, [&[0, 2], &[2, 1], &[0, 1]], "matmul"),
    (4, [&[0, 1, 3], &[0, 3, 2], &[0, 1, 2]], "batch_matmul"),
    (2, [&[0, 1], &[1], &[0]], "matvec"),
    (2, [&[1], &[1, 0], &[0]], "vecmat"),
    (1, [&[0], &[0], &[]], "dot"),
];

/// The name of a convolution or a pooling, and the dimensions of its operands. A capital letter is
/// an image's size under a window.
const WINDOWS: [(&str, [&str; 3]); 6] = [
    ("conv_2d_nhwc_hwcf", ["nHWc", "yxcf", "nhwf"]),
    ("conv_2d_nchw_fchw", ["ncHW", "fcyx", "nfhw"]),
    ("conv_1d_nwc_wcf", ["nWc", "xcf", "nwf"]),
    ("depthwise_conv_2d_nhwc_hwc", ["nHWc", "yxc", "nhwc"]),
    ("pooling_nhwc_sum", ["nHWc", "yx", "nhwc"]),
    ("pooling_nhwc_max", ["nHWc", "yx", "nhwc"]),
];

/// An operand of a generic op, and the results of its map.
type Access = (Tensor, String);

fn select(dims: &[Dim], loops: &[usize]) -> Vec<Dim> {
    loops.iter().map(|&it| dims[it]).collect()
}

fn counters(loops: impl IntoIterator<Item = usize>) -> String {
    list(loops.into_iter().map(|it| format!("d{it}")))
}

impl Program {
    /// `add`, `sub`, `mul`, `max` or `min` of two values of the type `ty`.
    fn binary(&mut self, kind: &str, [a, b]: [&str; 2], ty: &str) -> String {
        let suffix = match (kind.starts_with("m") && kind != "mul", self.is_float()) {
            (true, true) => "imumf",
            (true, false) => "si",
            (false, true) => "f",
            (false, false) => "i",
        };
        format!("arith.{kind}{suffix} {a}, {b} : {ty}")
    }

    fn combine(&mut self, kind: &str, a: &str, b: &str) -> String {
        let op = self.binary(kind, [a, b], self.element);
        self.define(op)
    }

    /// An element that has the value of the `i32` `integer`.
    fn converted(&mut self, integer: String) -> String {
        if self.is_float() {
            self.define(format!("arith.sitofp {integer} : i32 to f32"))
        } else {
            integer
        }
    }

    /// An element of at most [`SMALL`] that depends on all of `integer`.
    fn residue(&mut self, integer: &str) -> String {
        let divisor = self.define("arith.constant 7 : i32");
        let residue = self.define(format!("arith.remsi {integer}, {divisor} : i32"));
        self.converted(residue)
    }

    fn pattern(&mut self, indices: &[String]) -> String {
        let mut sum = self.define("arith.constant 5 : i32");
        for index in indices {
            let narrow = self.define(format!("arith.index_cast {index} : index to i32"));
            let doubled = self.define(format!("arith.addi {sum}, {sum} : i32"));
            sum = self.define(format!("arith.addi {doubled}, {narrow} : i32"));
        }
        self.residue(&sum)
    }

    /// A block that yields a small element for its indices.
    pub fn index_block(&mut self, rank: usize, uniform: Option<String>) {
        let indices: Vec<_> = (0..rank).map(|_| self.name()).collect();
        self.line(format_args!("^bb0({}):", list(indices.iter().map(|it| format!("{it}: index")))));
        let (value, element) = (uniform.unwrap_or_else(|| self.pattern(&indices)), self.element);
        self.line(format_args!("tensor.yield {value} : {element}"));
    }

    pub fn generated(&mut self, dims: &[Dim]) -> Tensor {
        let (sizes, result, ty) =
            (self.dynamic_sizes(dims), self.fresh(dims, SMALL), self.ty(dims));
        self.line(format_args!("{} = tensor.generate {sizes} {{", result.name));
        self.index_block(dims.len(), None);
        self.line(format_args!("}} : {ty}"));
        self.enter(std::slice::from_ref(&result));
        result
    }

    /// A generic op with a result for each of `inits`. `body` gets an element of each operand.
    fn generic(
        &mut self,
        is_parallel: &[bool],
        [inputs, inits]: [&[Access]; 2],
        bound: i64,
        body: impl FnOnce(&mut Self, &[String]) -> Vec<String>,
    ) -> Tensor {
        let (loops, element) = (counters(0..is_parallel.len()), self.element);
        let maps = list(
            inputs.iter().chain(inits).map(|it| format!("affine_map<({loops}) -> ({})>", it.1)),
        );
        let kinds =
            list(is_parallel.iter().map(|&it| if it { "\"parallel\"" } else { "\"reduction\"" }));
        let [ins, outs] =
            [inputs, inits].map(|all| all.iter().map(|it| it.0.clone()).collect::<Vec<_>>());
        let results: Vec<_> = outs.iter().map(|it| self.fresh(&it.dims, bound)).collect();
        let elements: Vec<_> = (0..ins.len() + outs.len()).map(|_| self.name()).collect();
        let ins = if ins.is_empty() { String::new() } else { format!("ins({})", self.typed(&ins)) };
        let (names, types, outs) =
            (list(results.iter().map(|it| &it.name)), self.types(&outs), self.typed(&outs));
        self.line(format_args!(
            "{names} = linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}} {ins} outs({outs}) {{\n^bb0({}):",
            list(elements.iter().map(|it| format!("{it}: {element}")))
        ));
        let yielded = body(self, &elements);
        let elements = list(yielded.iter().map(|_| element));
        self.line(format_args!("linalg.yield {} : {elements}\n}} -> ({types})", list(yielded)));
        self.enter(&results);
        results[0].clone()
    }

    /// `tensor`, or one that is made from it, with elements of at most [`TAME`].
    pub fn tame(&mut self, tensor: Tensor) -> Tensor {
        let tensor = self.used(tensor);
        if tensor.bound <= TAME {
            return tensor;
        }
        let (rank, init) = (tensor.dims.len(), self.empty(&tensor.dims));
        let operands = [tensor, init].map(|it| [(it, counters(0..rank))]);
        let tame =
            self.generic(&vec![true; rank], [&operands[0], &operands[1]], SMALL, |g, elements| {
                let integer = g.define(format!("arith.fptosi {} : f32 to i32", elements[0]));
                vec![g.residue(&integer)]
            });
        self.used(tame)
    }

    fn operand(&mut self, dims: &[Dim]) -> Tensor {
        let tensor = self.like(dims);
        self.tame(tensor)
    }

    /// An input for loops of these sizes, which may be transposed or broadcast.
    fn input(&mut self, dims: &[Dim]) -> Access {
        let mut loops = Vec::from_iter(0..dims.len());
        if self.rng.u8(..3) == 0 {
            self.rng.shuffle(&mut loops);
            loops.truncate(self.rng.usize(0..=dims.len() + 1));
        }
        let tensor = self.sized(&select(dims, &loops));
        (self.tame(tensor), counters(loops))
    }

    /// A tensor that has `dims`, with elements that are computed from others.
    pub fn elementwise(&mut self, dims: &[Dim]) -> Tensor {
        let (kind, ty) = (self.pick(&["add", "add", "sub", "mul", "max", "min"]), self.ty(dims));
        let bound = |a: &Tensor, b: &Tensor| {
            if kind == "mul" { a.bound * b.bound } else { a.bound + b.bound }
        };
        if self.rng.u8(..3) > 0 {
            return self.elementwise_generic(dims, kind);
        }
        let inputs = [self.operand(dims), self.operand(dims)];
        let [a, b] = &inputs;
        let op = match self.rng.u8(..4) {
            0 => self.binary(kind, [&a.name, &b.name], &ty),
            1 => {
                let compare = if self.is_float() { "cmpf olt" } else { "cmpi slt" };
                let mask = self.define(format!("arith.{compare}, {}, {} : {ty}", a.name, b.name));
                let bits = ty.replace(self.element, "i1");
                let op = format!("arith.select {mask}, {}, {} : {bits}, {ty}", b.name, a.name);
                return self.make(dims, TAME, op);
            }
            _ => {
                let init = self.destination(dims).name;
                format!("linalg.{kind} ins({}) outs({init} : {ty}) -> {ty}", self.typed(&inputs))
            }
        };
        self.make(dims, bound(a, b), op)
    }

    fn elementwise_generic(&mut self, dims: &[Dim], first: &str) -> Tensor {
        let inputs: Vec<_> = (0..self.rng.usize(1..=3)).map(|_| self.input(dims)).collect();
        let (reads_init, has_index) =
            (self.rng.u8(..4) == 0, !dims.is_empty() && self.rng.u8(..4) == 0);
        let init = if reads_init { self.operand(dims) } else { self.destination(dims) };
        let mut inits = vec![(init, counters(0..dims.len()))];
        if self.rng.u8(..6) == 0 {
            let loops: Vec<_> = (0..dims.len()).rev().collect();
            inits.push((self.destination(&select(dims, &loops)), counters(loops)));
        }
        let (last, sum) =
            (self.scalar(), inputs.iter().chain(&inits[..1]).map(|it| it.0.bound).sum::<i64>());
        let bound = if first == "mul" { 2 * TAME * TAME } else { sum + TAME + SMALL };
        self.generic(&vec![true; dims.len()], [&inputs, &inits], bound, |g, elements| {
            let mut terms = elements[..inputs.len() + usize::from(reads_init)].to_vec();
            if has_index {
                let dim = g.rng.usize(..dims.len());
                let index = g.define(format!("linalg.index {dim} : index"));
                terms.push(g.pattern(&[index]));
            }
            if terms.len() == 1 {
                terms.push(last);
            }
            let mut value = g.combine(first, &terms[0], &terms[1]);
            let mut yielded = vec![value.clone(); inits.len()];
            for term in &terms[2..] {
                let kind = g.pick(&["add", "sub"]);
                value = g.combine(kind, term, &value);
            }
            yielded[0] = value;
            yielded
        })
    }

    /// Reads a tensor backwards, with a stride or at computed indices.
    pub fn gather(&mut self) -> Tensor {
        let source = self.any(|dims| !dims.is_empty());
        let (rank, bound, ty) = (source.dims.len(), source.bound, self.ty(&source.dims));
        let (dim, step) = (self.rng.usize(..rank), self.rng.i64(1..=2));
        let (last, mut dims) = (source.dims[dim].size - 1, source.dims.clone());
        dims[dim] = self.dim(last / step + 1);
        let inits = [(self.destination(&dims), counters(0..rank))];
        let index = |at| match at == dim {
            true if step == 1 => format!("{last} - d{at}"),
            true => format!("d{at} * {step}"),
            false => format!("d{at}"),
        };
        if self.rng.bool() {
            let inputs = [(source, list((0..rank).map(index)))];
            return self
                .generic(&vec![true; rank], [&inputs, &inits], bound, |_, it| vec![it[0].clone()]);
        }
        self.generic(&vec![true; rank], [&[], &inits], bound, |g, _| {
            let mut indices: Vec<_> =
                (0..rank).map(|at| g.define(format!("linalg.index {at} : index"))).collect();
            let last = g.value(last);
            indices[dim] = g.define(format!("arith.subi {last}, {} : index", indices[dim]));
            vec![g.define(format!("tensor.extract {}[{}] : {ty}", source.name, list(indices)))]
        })
    }

    /// A named op that only moves the elements of `input`.
    fn rearrange(&mut self, name: &str, input: Tensor, dims: &[Dim], attribute: String) -> Tensor {
        let (bound, init) = (input.bound, self.destination(dims));
        let op = format!(
            "linalg.{name} ins({}) outs({}) {attribute}",
            self.typed(&[input]),
            self.typed(&[init])
        );
        self.make(dims, bound, op)
    }

    pub fn transpose(&mut self) -> Tensor {
        let input = self.any(|dims| dims.len() > 1);
        let mut order = Vec::from_iter(0..input.dims.len());
        self.rng.shuffle(&mut order);
        let dims = select(&input.dims, &order);
        self.rearrange("transpose", input, &dims, format!("permutation = {order:?}"))
    }

    pub fn broadcast(&mut self) -> Tensor {
        let input = self.any(|dims| dims.len() < 4);
        let (at, mut dims) = (self.rng.usize(..=input.dims.len()), input.dims.clone());
        dims.insert(at, self.any_dim(count(&dims)));
        self.rearrange("broadcast", input, &dims, format!("dimensions = [{at}]"))
    }

    /// What a reduction starts from.
    fn accumulator(&mut self, dims: &[Dim]) -> Tensor {
        if self.rng.u8(..3) == 0 {
            return self.operand(dims);
        }
        let init = self.destination(dims);
        let filled = self.fill(&init);
        self.used(filled)
    }

    pub fn reduce(&mut self) -> Tensor {
        let input = self.any(|dims| !dims.is_empty());
        let (input, kind) = (self.tame(input), self.pick(&["add", "add", "max"]));
        let (rank, bound) = (input.dims.len(), TAME * (count(&input.dims) + 1));
        let mut is_kept: Vec<_> = (0..rank).map(|_| self.rng.u8(..3) > 0).collect();
        is_kept[self.rng.usize(..rank)] = false;
        let (kept, reduced): (Vec<_>, Vec<_>) = (0..rank).partition(|&it| is_kept[it]);
        let (dims, element) = (select(&input.dims, &kept), self.element);
        let init = self.accumulator(&dims);
        if self.rng.bool() {
            let operands = [[(input, counters(0..rank))], [(init, counters(kept))]];
            return self.generic(&is_kept, [&operands[0], &operands[1]], bound, |g, elements| {
                vec![g.combine(kind, &elements[1], &elements[0])]
            });
        }
        let [a, b, c] = [(); 3].map(|()| self.name());
        let combined = self.binary(kind, [&a, &b], element);
        let op = format!(
            "linalg.reduce ins({}) outs({}) dimensions = {reduced:?} ({a}: {element}, {b}: {element}) {{\n\
             {c} = {combined}\nlinalg.yield {c} : {element}\n}}",
            self.typed(&[input]),
            self.typed(&[init])
        );
        self.make(&dims, bound, op)
    }

    /// A named op that sums products of the elements of operands with these dimensions.
    fn accumulate(&mut self, name: String, dims: [Vec<Dim>; 3]) -> Tensor {
        let inputs = [self.operand(&dims[0]), self.operand(&dims[1])];
        let bound = TAME + inputs[0].bound * inputs[1].bound.max(1) * count(&dims[1]);
        let (init, ty) = (self.accumulator(&dims[2]).name, self.ty(&dims[2]));
        let op = format!("linalg.{name} ins({}) outs({init} : {ty}) -> {ty}", self.typed(&inputs));
        self.make(&dims[2], bound, op)
    }

    pub fn contraction(&mut self) -> Tensor {
        let (loops, operands, name) = self.pick(&CONTRACTIONS);
        let left = self.any(|dims| dims.len() == operands[0].len());
        let others = left.dims.iter().map(|it| count(&left.dims) / it.size).max().unwrap();
        let mut dims = vec![self.any_dim(others); loops];
        for (&counter, &dim) in operands[0].iter().zip(&left.dims) {
            dims[counter] = dim;
        }
        self.accumulate(name.into(), operands.map(|it| select(&dims, it)))
    }

    pub fn window(&mut self) -> Tensor {
        let (name, operands) = self.pick(&WINDOWS);
        let [stride, dilation] = [(); 2].map(|()| self.pick(&[1, 1, 2]));
        let (kernel, [n, c, f, h, w]) =
            ([(); 2].map(|()| self.rng.i64(1..=3)), self.any_dims(5).try_into().unwrap());
        let [y, x] = kernel.map(|size| self.dim(size));
        let image = |result: Dim, kernel: Dim| Dim {
            size: (result.size - 1) * stride + (kernel.size - 1) * dilation + 1,
            ..result
        };
        let dims = [n, c, f, h, w, y, x, image(h, y), image(w, x)];
        let dims =
            operands.map(|it| it.chars().map(|it| dims["ncfhwyxHW".find(it).unwrap()]).collect());
        let ty = format!("tensor<{}xi64>", operands[0].len() - 2);
        self.accumulate(
            format!(
                "{name} {{strides = dense<{stride}> : {ty}, dilations = dense<{dilation}> : {ty}}}"
            ),
            dims,
        )
    }
}
