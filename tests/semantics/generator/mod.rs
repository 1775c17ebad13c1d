//! Random programs that end, with loops, branches, calls and mixed widths.
//!
//! Each has `@entry(i32, i8, index) -> i32`, which gives a checksum of its values, and a `@main`
//! that calls it. Most runs meet no poison and no undefined behaviour.

mod kernel;
mod memory;
mod vector_memory;
mod vector_reductions;
mod vectors;
mod views;

pub use kernel::{COLUMNS, INVOCATIONS, kernel};
pub use memory::program_with_buffers;
pub use vectors::{INDICES, MEMORY, OUTPUT, TENSOR, vector_program};

pub type Ty = &'static str;

const TYPES: [Ty; 7] = ["i32", "i32", "i32", "i8", "i64", "index", "i1"];
const OPS: &str = "addi addi subi subi muli andi ori xori xori maxsi maxui minsi minui";
const PREDICATES: &str = "eq ne slt sle sgt sge ult ule ugt uge";
const MAX_DEPTH: u32 = 3;

/// The text of the program with this seed.
pub fn program(seed: u64) -> String {
    let mut g = Generator { state: seed, types: TYPES.into(), ..Generator::default() };
    g.callees();
    g.function("@entry", &["i32", "i8", "index"], &["i32"], Generator::checksum);
    g.main();
    g.text
}

#[derive(Default)]
struct Generator {
    state: u64,
    /// The types that values can have.
    types: Vec<Ty>,
    /// Whether this is for a device, and so has floats and vectors too.
    is_kernel: bool,
    /// Whether the function has a buffer of each type.
    has_buffers: bool,
    /// The local buffers in scope.
    buffers: Vec<memory::Buffer>,
    text: String,
    /// For a kernel: the same with plain loads and stores in place of views.
    twin: String,
    names: u32,
    depth: u32,
    /// The values that dominate the end of the text.
    scope: Vec<(String, Ty)>,
    callees: Vec<(String, Vec<Ty>, Vec<Ty>)>,
}

/// Choices and single ops.
impl Generator {
    fn below(&mut self, limit: usize) -> usize {
        self.state = self.state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.state >> 33) as usize % limit
    }

    fn choose<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    fn word(&mut self, words: &'static str) -> &'static str {
        self.choose(&words.split(' ').collect::<Vec<_>>())
    }

    fn types(&mut self) -> Vec<Ty> {
        (0..=self.below(3)).map(|_| self.ty(|_| true)).collect()
    }

    fn ty(&mut self, fits: impl Fn(Ty) -> bool) -> Ty {
        self.choose(&self.types.iter().copied().filter(|ty| fits(ty)).collect::<Vec<_>>())
    }

    fn line(&mut self, line: impl AsRef<str>) {
        self.text.extend([line.as_ref(), "\n"]);
        self.twin.extend([line.as_ref(), "\n"]);
    }

    fn fresh(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    /// Names for values of these types, which are not yet in scope.
    fn values(&mut self, types: &[Ty]) -> Vec<(String, Ty)> {
        types.iter().map(|&ty| (self.fresh("%v"), ty)).collect()
    }

    fn define(&mut self, ty: Ty, op: String) -> String {
        let name = self.fresh("%v");
        self.line(format!("{name} = {op}"));
        self.scope.push((name.clone(), ty));
        name
    }

    fn constant(&mut self, ty: Ty, value: i64) -> String {
        let (name, point) = (self.fresh("%c"), if is_integer(ty) { "" } else { ".0" });
        self.line(format!("{name} = arith.constant {value}{point} : {ty}"));
        name
    }

    fn random_constant(&mut self, ty: Ty) -> String {
        let value = self.choose(&[0, 1, 1, -1, 2, 3, 7, 127, -128]);
        // Lavapipe 22.3 can make -0 of a choice between the floats -1 and 0.
        let value = if value == -1 && !is_integer(ty) { -2 } else { value };
        self.constant(ty, if ty == "i1" { value & 1 } else { value })
    }

    /// A value in scope, most often a recent one, or else a constant.
    fn pick(&mut self, ty: Ty) -> String {
        let reach = self.choose(&[0, 2, 3, usize::MAX, usize::MAX]);
        let of_type = self.scope.iter().rev().filter(|it| it.1 == ty);
        let recent: Vec<_> = of_type.take(reach).map(|it| it.0.clone()).collect();
        if recent.is_empty() { self.random_constant(ty) } else { self.choose(&recent) }
    }

    fn picks(&mut self, types: &[Ty]) -> String {
        types.iter().map(|ty| self.pick(ty)).collect::<Vec<_>>().join(", ")
    }

    /// A value from zero to three.
    fn small(&mut self, ty: Ty) -> String {
        let (value, mask) = (self.pick(ty), self.constant(ty, 3));
        self.define(ty, format!("arith.andi {value}, {mask} : {ty}"))
    }

    fn condition(&mut self) -> String {
        if self.below(3) == 0 {
            return self.pick("i1");
        }
        let (ty, predicate) = (self.ty(is_integer), self.word(PREDICATES));
        let operands = self.picks(&[ty, ty]);
        self.define("i1", format!("arith.cmpi {predicate}, {operands} : {ty}"))
    }

    fn convert(&mut self, value: String, from: Ty, to: Ty) -> String {
        let op = match [from, to].map(|ty| ty[1..].parse::<u32>().ok()) {
            _ if from == to => return value,
            [Some(from), Some(to)] if from > to => "trunci",
            [Some(_), Some(_)] => self.word("extsi extui"),
            _ => self.word("index_cast index_castui"),
        };
        self.define(to, format!("arith.{op} {value} : {from} to {to}"))
    }

    fn arithmetic(&mut self) {
        let ty = self.ty(is_integer);
        let a = self.pick(ty);
        let op = match self.below(12) {
            0 | 1 if !self.is_kernel => {
                let to = self.ty(is_integer);
                self.convert(a, ty, to);
                return;
            }
            2 => format!("arith.select {}, {a}, {} : {ty}", self.condition(), self.pick(ty)),
            3 if ty != "i1" => {
                format!("arith.{} {a}, {} : {ty}", self.word("shli shrsi shrui"), self.small(ty))
            }
            4 if ty != "i1" => {
                let (op, divisor) =
                    (self.word("divsi divui remsi remui floordivsi"), self.below(5));
                format!("arith.{op} {a}, {} : {ty}", self.constant(ty, divisor as i64 + 1))
            }
            // This is safe only where it stands, so no pass may run it early.
            5 => {
                let (op, b, zero) = (self.word("divui remui"), self.pick(ty), self.constant(ty, 0));
                let is_safe = self.define("i1", format!("arith.cmpi ne, {b}, {zero} : {ty}"));
                format!(
                    "scf.if {is_safe} -> {ty} {{\n%q = arith.{op} {a}, {b} : {ty}\n\
                     scf.yield %q : {ty}\n}} else {{\nscf.yield {a} : {ty}\n}}"
                )
            }
            6..=8 if ty == "index" => {
                format!("index.{} {a}, {}", self.word("add sub mul maxs minu xor"), self.pick(ty))
            }
            _ => format!("arith.{} {a}, {} : {ty}", self.word(OPS), self.pick(ty)),
        };
        self.define(ty, op);
    }

    fn checksum(&mut self) -> String {
        let (mut sum, factor) = (self.constant("i32", 1), self.constant("i32", 31));
        for (value, ty) in self.scope.clone() {
            // What is left out gives the passes dead code.
            if self.below(3) > 0 {
                let term = self.convert(value, ty, "i32");
                let scaled = self.define("i32", format!("arith.muli {sum}, {factor} : i32"));
                sum = self.define("i32", format!("arith.addi {scaled}, {term} : i32"));
            }
        }
        sum
    }
}

/// Control flow.
impl Generator {
    fn main(&mut self) {
        self.line("func.func @main() -> i32 {");
        let arguments = ["i32", "i8", "index"].map(|ty| self.random_constant(ty)).join(", ");
        self.line(format!(
            "%r = call @entry({arguments}) : (i32, i8, index) -> i32\nreturn %r : i32\n}}"
        ));
    }

    fn callees(&mut self) {
        for callee in 0..self.below(3) {
            let (name, parameters, results) = (format!("f{callee}"), self.types(), self.types());
            self.function(&format!("private @{name}"), &parameters, &results, |g| {
                g.picks(&results)
            });
            self.callees.push((name, parameters, results));
        }
    }

    fn function(
        &mut self,
        name: &str,
        parameters: &[Ty],
        results: &[Ty],
        returned: impl FnOnce(&mut Self) -> String,
    ) {
        self.scope = self.values(parameters);
        let results = results.join(", ");
        self.line(format!("func.func {name}({}) -> ({results}) {{", declarations(&self.scope)));
        (0..3).for_each(|_| self.statements(true));
        let returned = returned(self);
        self.line(format!("return {returned} : {results}\n}}"));
    }

    fn statements(&mut self, can_branch: bool) {
        self.depth += 1;
        for _ in 0..self.below(4) {
            let kinds = if self.depth < MAX_DEPTH { 16 } else { 7 };
            match self.below(kinds) {
                7 if !self.callees.is_empty() => self.call(),
                8 => self.structured(Self::if_op),
                9 => self.structured(Self::for_op),
                10 => self.structured(Self::while_op),
                11 => self.structured(Self::switch_op),
                12 => self.structured(Self::execute_region_op),
                13 | 14 if can_branch => self.branches(),
                15 if can_branch => self.branching_loop(),
                2.. if !self.buffers.is_empty() => self.buffer_statement(),
                2.. if self.is_kernel => self.device_statement(),
                _ => self.arithmetic(),
            }
        }
        self.depth -= 1;
    }

    fn call(&mut self) {
        let (name, parameters, results) = self.choose(&self.callees.clone());
        let (arguments, results) = (self.picks(&parameters), self.values(&results));
        let (names, parameters, types) = (names(&results), parameters.join(", "), types(&results));
        self.line(format!(
            "{names} = func.call @{name}({arguments}) : ({parameters}) -> ({types})"
        ));
        self.scope.extend(results);
    }

    /// An op with regions, which `write` is given the names and types of the results of.
    fn structured(&mut self, write: fn(&mut Self, &str, &[Ty])) {
        let types = self.types();
        let results = self.values(&types);
        write(self, &names(&results), &types);
        self.scope.extend(results);
    }

    /// Statements that can use `arguments`, and then the line that `end` makes of a list of values.
    fn body(
        &mut self,
        arguments: &[(String, Ty)],
        can_branch: bool,
        passed: &[Ty],
        end: impl FnOnce(String, String) -> String,
    ) {
        let outer = self.scope.len();
        self.scope.extend_from_slice(arguments);
        self.statements(can_branch);
        let values = self.picks(passed);
        self.line(end(values, passed.join(", ")));
        self.scope.truncate(outer);
    }

    fn region(&mut self, head: String, arguments: &[(String, Ty)], yielded: &[Ty]) {
        self.line(head + " {");
        self.body(arguments, false, yielded, |values, types| {
            format!("scf.yield {values} : {types}}}")
        });
    }

    /// `%a = %x, %b = %y`, for arguments that start as values in scope.
    fn initialized(&mut self, arguments: &[(String, Ty)]) -> String {
        let pairs = arguments.iter().map(|(name, ty)| format!("{name} = {}", self.pick(ty)));
        pairs.collect::<Vec<_>>().join(", ")
    }

    fn if_op(&mut self, results: &str, types: &[Ty]) {
        let head = format!("{results} = scf.if {} -> ({})", self.condition(), types.join(", "));
        self.region(head, &[], types);
        self.region("else".into(), &[], types);
    }

    fn switch_op(&mut self, results: &str, types: &[Ty]) {
        let flag = self.small("index");
        self.line(format!("{results} = scf.index_switch {flag} -> {}", types.join(", ")));
        for head in ["case 0", "case 2", "default"] {
            self.region(head.into(), &[], types);
        }
    }

    fn execute_region_op(&mut self, results: &str, types: &[Ty]) {
        self.line(format!("{results} = scf.execute_region -> ({}) {{", types.join(", ")));
        self.body(&[], true, types, |values, types| format!("scf.yield {values} : {types}}}"));
    }

    fn for_op(&mut self, results: &str, types: &[Ty]) {
        let (ty, start, step) = (self.word("index i32 i8"), self.below(3), self.below(2));
        let (start, step) =
            (self.constant(ty, start as i64 - 1), self.constant(ty, step as i64 + 1));
        let (end, variable, mut arguments) = (self.small(ty), self.fresh("%i"), self.values(types));
        let (carried, list) = (self.initialized(&arguments), types.join(", "));
        let head = format!(
            "{results} = scf.for {variable} = {start} to {end} step {step} \
             iter_args({carried}) -> ({list}) : {ty}"
        );
        arguments.push((variable, ty));
        self.region(head, &arguments, types);
    }

    /// A loop that counts down, and whose two regions pass different types.
    fn while_op(&mut self, results: &str, types: &[Ty]) {
        let (carried_types, trips, n) = (self.types(), self.small("i32"), self.fresh("%n"));
        let (before, after) = (self.values(&carried_types), self.values(types));
        let (carried, zero, one) =
            (self.initialized(&before), self.constant("i32", 0), self.constant("i32", 1));
        self.line(format!(
            "{n}_last, {results} = scf.while ({n} = {trips}, {carried}) : (i32, {}) -> (i32, {}) {{\n\
             {n}_more = arith.cmpi sgt, {n}, {zero} : i32",
            carried_types.join(", "),
            types.join(", "),
        ));
        let before = [before, vec![(format!("{n}_more"), "i1"), (n.clone(), "i32")]].concat();
        self.body(&before, false, types, |values, types| {
            format!("scf.condition({n}_more) {n}, {values} : i32, {types}\n}} do {{")
        });
        self.line(format!("^bb0({n}: i32, {}):", declarations(&after)));
        self.body(&after, false, &carried_types, |values, types| {
            format!("{n}_next = arith.subi {n}, {one} : i32\nscf.yield {n}_next, {values} : i32, {types}}}")
        });
    }

    /// A branch to some of two blocks and the block where they meet.
    fn branches(&mut self) {
        let [left, right, join] = ["^left", "^right", "^join"].map(|it| self.fresh(it));
        let types = self.types();
        let list = types.join(", ");
        let [first, second] = [(); 2].map(|()| format!("({} : {list})", self.picks(&types)));
        let kind = self.below(3);
        let branch = match kind {
            0 => format!("cf.cond_br {}, {left}{first}, {right}", self.condition()),
            1 => format!("cf.cond_br {}, {left}{first}, {join}{second}", self.condition()),
            _ => format!(
                "cf.switch {} : i32, [default: {left}{first}, 0: {right}, 1: {join}{second}, 3: {right}]",
                self.small("i32")
            ),
        };
        self.line(branch);
        // MLIR cannot lower a block that nothing reaches.
        let arms = [(left, self.values(&types)), (right, Vec::new())];
        for (label, arguments) in arms.into_iter().take(if kind == 1 { 1 } else { 2 }) {
            self.line(format!("{label}({}):", declarations(&arguments)));
            self.body(&arguments, true, &types, |values, types| {
                format!("cf.br {join}({values} : {types})")
            });
        }
        let merged = self.values(&types);
        self.line(format!("{join}({}):", declarations(&merged)));
        self.scope.extend(merged);
    }

    fn branching_loop(&mut self) {
        let [head, body, exit, n] = ["^head", "^body", "^exit", "%n"].map(|it| self.fresh(it));
        let (types, trips) = (self.types(), self.small("i32"));
        let (start, carried) = (self.picks(&types), self.values(&types));
        let (zero, one) = (self.constant("i32", 0), self.constant("i32", 1));
        self.line(format!(
            "cf.br {head}({trips}, {start} : i32, {})\n{head}({n}: i32, {}):\n\
             {n}_more = arith.cmpi ne, {n}, {zero} : i32\ncf.cond_br {n}_more, {body}, {exit}\n\
             {body}:\n{n}_next = arith.subi {n}, {one} : i32",
            types.join(", "),
            declarations(&carried),
        ));
        self.scope.extend(carried);
        self.scope.push((format!("{n}_more"), "i1"));
        self.body(&[], true, &types, |values, types| {
            format!("cf.br {head}({n}_next, {values} : i32, {types})\n{exit}:")
        });
    }
}

fn is_integer(ty: Ty) -> bool {
    ty.starts_with('i')
}

fn list(values: &[(String, Ty)], item: impl Fn(&str, Ty) -> String) -> String {
    values.iter().map(|(name, ty)| item(name, ty)).collect::<Vec<_>>().join(", ")
}

fn names(values: &[(String, Ty)]) -> String {
    list(values, |name, _| name.into())
}

fn types(values: &[(String, Ty)]) -> String {
    list(values, |_, ty| ty.into())
}

fn declarations(values: &[(String, Ty)]) -> String {
    list(values, |name, ty| format!("{name}: {ty}"))
}
