//! Programs of nested affine loops and conditionals, which observe each index that they compute.

use super::Program;

/// The values that a map can take here.
#[derive(Clone)]
struct Inputs {
    dims: Vec<String>,
    symbols: Vec<String>,
}

impl Program {
    pub(super) fn loops(&mut self) {
        let symbols = vec!["%x".into(), "%y".into(), self.value(-4), self.value(12)];
        self.statements(Inputs { dims: symbols.clone(), symbols }, 3);
    }

    /// An expression in `d0`, `d1`, `s0` and the positive `s1`.
    fn expression(&mut self, depth: u32) -> String {
        if depth == 0 || self.rng.u8(..5) == 0 {
            return self.pick(&["d0", "d0", "d1", "s0", "s1", "3", "-8"]).into();
        }
        let (lhs, divisor) =
            (self.expression(depth - 1), self.pick(&["1", "2", "3", "4", "8", "s1"]));
        match self.pick(&["+", "+", "-", "*", "mod", "floordiv", "ceildiv"]) {
            op @ ("+" | "-") => format!("({lhs} {op} {})", self.expression(depth - 1)),
            op => format!("({lhs} {op} {divisor})"),
        }
    }

    fn operands(&mut self, inputs: &Inputs) -> String {
        // The latest values are the likeliest, so that maps have something to be composed with.
        let (latest, other) = (inputs.dims.last().unwrap(), self.pick(&inputs.dims));
        let (symbol, divisor) = (self.pick(&inputs.symbols), self.rng.i64(1..5));
        format!("({latest}, {other})[{symbol}, {}]", self.value(divisor))
    }

    fn map(&mut self, inputs: &Inputs, results: &str) -> String {
        format!("affine_map<(d0, d1)[s0, s1] -> ({results})>{}", self.operands(inputs))
    }

    fn statements(&mut self, mut inputs: Inputs, depth: u32) {
        for _ in 0..self.rng.u8(2..6) {
            let (a, b) = (self.expression(3), self.expression(2));
            match self.rng.u8(..if depth == 0 { 6 } else { 12 }) {
                0..=2 => {
                    let map = self.map(&inputs, &a);
                    inputs.dims.push(self.define(format!("affine.apply {map}")));
                }
                3 => self.extrema(&inputs, &a, &b),
                4 | 5 => self.split_and_join(&mut inputs),
                6..=8 => self.counted_loop(&inputs, &a, &b, depth),
                9 => self.conditional(&inputs, &a, &b, depth),
                10 => self.parallel_loop(&inputs, depth),
                _ => self.empty_loop(),
            }
            self.observe(inputs.dims.last().unwrap());
        }
    }

    fn extrema(&mut self, inputs: &Inputs, a: &str, b: &str) {
        let (inner, outer) = (self.pick(&["min", "max"]), self.pick(&["min", "max"]));
        let map = self.map(inputs, &format!("{a}, {b}, d1, {a}"));
        let first = self.define(format!("affine.{inner} {map}"));
        let second =
            self.define(format!("affine.{outer} affine_map<(d0) -> (5, d0, d0 * 2)>({first})"));
        self.observe(&second);
    }

    fn bounds(&mut self, inputs: &Inputs, a: &str, b: &str) -> String {
        let (start, end, step) = (self.rng.i64(-3..4), self.rng.i64(0..7), self.rng.i64(1..5));
        let lower = match self.rng.u8(..4) {
            0 => format!("max {}", self.map(inputs, &format!("{a} mod 4, {start}, -1"))),
            1 => self.map(inputs, &format!("({a} mod 2) * {step}")),
            _ => start.to_string(),
        };
        let upper = match self.rng.u8(..4) {
            0 => format!("min {}", self.map(inputs, &format!("{b}, d0 + 2, {end}"))),
            1 => self.value(end),
            _ => end.to_string(),
        };
        format!("{lower} to {upper} step {step}")
    }

    fn counted_loop(&mut self, inputs: &Inputs, a: &str, b: &str, depth: u32) {
        let bounds = self.bounds(inputs, a, b);
        self.affine_for(&bounds, &mut |this, variable| {
            let dims = [&inputs.dims[inputs.dims.len() - 1..], &[variable]].concat();
            this.statements(Inputs { dims, ..inputs.clone() }, depth - 1)
        });
    }

    fn empty_loop(&mut self) {
        let (start, end, [i, a, b]) =
            (self.rng.i64(0..3), self.rng.i64(0..5), [(); 3].map(|()| self.name()));
        let (end, results) = (self.mixed(end), self.name());
        let yielded = [(); 2].map(|()| self.pick(&[&i, &a, &b, "%y"])).join(", ");
        self.line(format_args!(
            "{results}:2 = affine.for {i} = {start} to {end} iter_args({a} = %x, {b} = %zero) -> (index, index) {{\n\
             affine.yield {yielded} : index, index\n}}"
        ));
        self.observe(&format!("{results}#0"));
        self.observe(&format!("{results}#1"));
    }

    fn conditional(&mut self, inputs: &Inputs, a: &str, b: &str, depth: u32) {
        let choices =
            [format!("{a} >= 0"), format!("{b} mod 2 == 0, {a} <= 9"), "s1 - 2 == 0".into()];
        let (set, operands, before) =
            (self.pick(&choices), self.operands(inputs), self.checksum.clone());
        let result = self.define(format!(
            "affine.if affine_set<(d0, d1)[s0, s1] : ({set})>{operands} -> i64 {{"
        ));
        self.statements(inputs.clone(), depth - 1);
        self.close(before);
        self.line("else {");
        self.close(result);
    }

    fn parallel_loop(&mut self, inputs: &Inputs, depth: u32) {
        let (i, j, outer) = (self.name(), self.name(), self.pick(&inputs.dims));
        let (outer, end) = (
            self.define(format!("affine.apply affine_map<(d0) -> (d0 mod 3)>({outer})")),
            self.value(2),
        );
        let result = self.define(format!(
            "affine.parallel ({i}, {j}) = (max({outer}, 1), 0) to (4, min(symbol({end}), {outer} + 1)) step (2, 1) \
             reduce (\"addi\") -> i64 {{"
        ));
        self.statements(Inputs { dims: vec![i, j], ..inputs.clone() }, depth - 1);
        self.close(result);
    }

    /// Splits `index`, and gives each part with its extent. The first has none, unless it is `bounded`.
    fn split(&mut self, index: &str, bounded: Option<i64>) -> Vec<(String, String)> {
        let mut sizes: Vec<i64> =
            (0..self.rng.u8(1..4)).map(|_| self.pick(&[1, 2, 2, 3, 4])).collect();
        let (count, name) = (sizes.len() + 1, self.name());
        if let Some(total) = bounded {
            sizes.insert(0, (total as u64).div_ceil(sizes.iter().product::<i64>() as u64) as i64);
        }
        let mut extents: Vec<_> = sizes.into_iter().map(|it| self.mixed(it)).collect();
        let (basis, types) = (extents.join(", "), vec!["index"; count].join(", "));
        self.line(format_args!(
            "{name}:{count} = affine.delinearize_index {index} into ({basis}) : {types}"
        ));
        if bounded.is_none() {
            extents.insert(0, String::new());
        }
        (0..count).map(|at| format!("{name}#{at}")).zip(extents).collect()
    }

    fn split_and_join(&mut self, inputs: &mut Inputs) {
        let (mut index, bounded) = (self.pick(&inputs.dims), self.rng.bool().then_some(24));
        if bounded.is_some() {
            index = self.define(format!("affine.apply affine_map<(d0) -> (d0 mod 24)>({index})"));
        }
        let mut parts = self.split(&index, bounded);
        let witness = self.pick(&parts).0;
        self.observe(&witness);
        let at = self.rng.usize(1..parts.len());
        match self.rng.u8(..6) {
            0 => _ = parts.remove(at),
            1 => _ = parts.remove(0),
            2 => parts.insert(at, (self.value(0), self.pick(&["1", "4"]).into())),
            3 => parts.push((self.value(1), "4".into())),
            _ => {}
        }
        let (indices, extents): (Vec<_>, Vec<_>) = parts.into_iter().unzip();
        let basis = extents[usize::from(extents[0].is_empty() || self.rng.bool())..].join(", ");
        let (keyword, indices) = (self.pick(&["", "disjoint"]), indices.join(", "));
        let joined = self
            .define(format!("affine.linearize_index {keyword} [{indices}] by ({basis}) : index"));
        for (part, _) in self.split(&joined, None) {
            self.observe(&part);
        }
        inputs.dims.push(joined);
    }
}
