//! The vector ops that combine elements, masked or not.

use super::vectors::{Generator, Shape, list, part_type, ty};

impl Generator {
    fn kind(&mut self) -> &'static str {
        let kinds: &[_] = match self.element {
            "f32" => &["add", "add", "mul", "minnumf", "maxnumf", "minimumf", "maximumf"],
            _ => &["add", "add", "mul", "minui", "minsi", "maxui", "maxsi", "and", "or", "xor"],
        };
        kinds[self.rng.usize(..kinds.len())]
    }

    /// The op `text`, now and then in a mask of the shape `trips`.
    fn maybe_masked(&mut self, text: String, trips: &[i64], result: &str) -> String {
        if trips.is_empty() || self.rng.bool() {
            return self.op(text);
        }
        let mask = self.vector(trips, "i1");
        self.op(format!("vector.mask {mask} {{ {text} }} : {} -> {result}", ty(trips, "i1")))
    }

    pub(super) fn reduction(&mut self) -> String {
        let (element, shape, kind) = (self.element, self.shape(0..=1), self.kind());
        let mut operands = self.vector(&shape, element);
        // Whether a sum of floats starts from 0 shows in the sign of a zero.
        if element == "f32" || self.rng.bool() {
            operands = format!("{operands}, {}", self.scalar(element));
        }
        let text = format!(
            "vector.reduction <{kind}>, {operands} : {} into {element}",
            ty(&shape, element)
        );
        self.maybe_masked(text, &shape, element)
    }

    /// `shape` with these sizes among its own, and whether each dimension is one of those.
    fn mixed_in(&mut self, shape: &[i64], sizes: &[i64]) -> (Shape, Vec<bool>) {
        let mut dims = Vec::from_iter(shape.iter().map(|&it| (it, false)));
        for &size in sizes {
            dims.insert(self.rng.usize(0..=dims.len()), (size, true));
        }
        dims.into_iter().unzip()
    }

    pub(super) fn multi_reduction(&mut self, shape: &[i64]) -> String {
        let (element, kind, sizes) =
            (self.element, self.kind(), self.shape(usize::from(shape.is_empty())..=2));
        let (whole, is_reduced) = self.mixed_in(shape, &sizes);
        let (source, acc) = (self.vector(&whole, element), self.part(shape, element));
        let (dims, result) =
            (list((0..whole.len()).filter(|&it| is_reduced[it])), part_type(shape, element));
        let text = format!(
            "vector.multi_reduction <{kind}>, {source}, {acc} [{dims}] : {} to {result}",
            ty(&whole, element)
        );
        self.maybe_masked(text, &whole, &result)
    }

    pub(super) fn contraction(&mut self, shape: &[i64]) -> String {
        let (element, kind, sizes) = (self.element, self.kind(), self.shape(1..=2));
        let (trips, is_reduced) = self.mixed_in(shape, &sizes);
        // Each loop is in one factor or in both.
        let sides =
            Vec::from_iter(is_reduced.iter().map(|&it| if it { 2 } else { self.rng.usize(0..3) }));
        let factor = if element == "i32" && self.chance(3) { "i8" } else { element };
        let mut loops = vec![];
        let [(lhs, left), (rhs, right)] = [0, 1].map(|side| {
            let mut own = self.permutation(trips.len());
            own.retain(|&it| sides[it] != side);
            let shape: Shape = own.iter().map(|&it| trips[it]).collect();
            loops.push(own);
            (self.vector(&shape, factor), ty(&shape, factor))
        });
        loops.push((0..trips.len()).filter(|&it| !is_reduced[it]).collect());

        let named = |dims: &[usize]| list(dims.iter().map(|it| format!("d{it}")));
        let all = named(&Vec::from_iter(0..trips.len()));
        let maps = list(loops.iter().map(|it| format!("affine_map<({all}) -> ({})>", named(it))));
        let types =
            list(is_reduced.iter().map(|&it| if it { "\"reduction\"" } else { "\"parallel\"" }));
        let attrs = format!(
            "indexing_maps = [{maps}], iterator_types = [{types}], kind = #vector.kind<{kind}>"
        );
        let (result, addend) = (ty(shape, element), self.vector(shape, element));
        let adds_later = element == "i32" && self.chance(3);
        let acc = if adds_later {
            self.op(format!("arith.constant dense<0> : {result}"))
        } else {
            addend.clone()
        };
        let text = format!(
            "vector.contract {{{attrs}}} {lhs}, {rhs}, {acc} : {left}, {right} into {result}"
        );
        let product = self.maybe_masked(text, &trips, &result);
        if adds_later { self.add(&addend, &product, &result, element) } else { product }
    }

    pub(super) fn outer_product(&mut self, shape: &[i64]) -> String {
        let (element, kind, (left, right)) = (self.element, self.kind(), shape.split_at(1));
        let factors = list([left, right].map(|it| self.part(it, element)));
        let types = list([left, right].map(|it| part_type(it, element)));
        if self.chance(3) {
            return self.op(format!("vector.outerproduct {factors} : {types}"));
        }
        let acc = self.vector(shape, element);
        let text = format!(
            "vector.outerproduct {factors}, {acc} {{kind = #vector.kind<{kind}>}} : {types}"
        );
        self.maybe_masked(text, shape, &ty(shape, element))
    }

    pub(super) fn scan(&mut self, shape: &[i64]) -> String {
        let (element, kind, is_last) =
            (self.element, self.kind(), shape.is_empty() || self.rng.bool());
        let (mut whole, dim) =
            (shape.to_vec(), self.rng.usize(..shape.len() + usize::from(is_last)));
        if is_last {
            whole.insert(dim, self.rng.i64(1..4));
        }
        let others = [&whole[..dim], &whole[dim + 1..]].concat();
        let operands = list([&whole, &others].map(|it| self.vector(it, element)));
        let types = list([&whole, &others].map(|it| ty(it, element)));
        let attrs = format!("inclusive = {}, reduction_dim = {dim}", self.rng.bool());
        self.result(
            2,
            is_last.into(),
            format!("vector.scan <{kind}>, {operands} {{{attrs}}} : {types}"),
        )
    }
}
