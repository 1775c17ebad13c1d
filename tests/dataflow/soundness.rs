//! Every value that a program computes is in its range.
//!
//! Random programs are run here with `Int`, which shares no code with `IntRange`. At four bits they
//! are run on all inputs, and at larger widths on the ends of the inputs' ranges and some others.

use std::fmt::Write;

use fastrand::Rng;
use tessir::Analysis;
use tessir::analysis::IntRanges;
use tessir::dialect::arith::IntPredicate::{self, *};
use tessir::number::Int;

use crate::{parse, seen};

/// What an op computes, or `None` for poison and undefined behaviour.
type Meaning = fn(&Int, &Int) -> Option<Int>;

fn exact((value, has_overflowed): (Int, bool)) -> Option<Int> {
    (!has_overflowed).then_some(value)
}

/// The name in `arith`, its flags, the name in `index`, and the meaning.
const BINARY: &[(&str, &str, &str, Meaning)] = &[
    ("addi", "", "add", |a, b| Some(a.wrapping_add(b))),
    ("subi", "", "sub", |a, b| Some(a.wrapping_sub(b))),
    ("muli", "", "mul", |a, b| Some(a.wrapping_mul(b))),
    ("shli", "", "shl", Int::shl),
    ("addi", "overflow<nsw>", "", |a, b| exact(a.overflowing_sadd(b))),
    ("addi", "overflow<nuw>", "", |a, b| exact(a.overflowing_uadd(b))),
    ("subi", "overflow<nsw>", "", |a, b| exact(a.overflowing_ssub(b))),
    ("subi", "overflow<nuw>", "", |a, b| exact(a.overflowing_usub(b))),
    ("muli", "overflow<nsw>", "", |a, b| exact(a.overflowing_smul(b))),
    ("muli", "overflow<nuw>", "", |a, b| exact(a.overflowing_umul(b))),
    ("shli", "overflow<nsw>", "", |a, b| a.shl(b).filter(|it| it.ashr(b).as_ref() == Some(a))),
    ("shli", "overflow<nuw>", "", |a, b| a.shl(b).filter(|it| it.lshr(b).as_ref() == Some(a))),
    ("divui", "", "divu", Int::udiv),
    ("divsi", "", "divs", Int::sdiv),
    ("ceildivui", "", "ceildivu", Int::ceil_udiv),
    ("ceildivsi", "", "ceildivs", Int::ceil_sdiv),
    ("floordivsi", "", "floordivs", Int::floor_sdiv),
    ("remui", "", "remu", Int::urem),
    ("remsi", "", "rems", Int::srem),
    ("shrui", "", "shru", Int::lshr),
    ("shrsi", "", "shrs", Int::ashr),
    ("andi", "", "and", |a, b| Some(a & b)),
    ("ori", "", "or", |a, b| Some(a | b)),
    ("xori", "", "xor", |a, b| Some(a ^ b)),
    ("minui", "", "minu", |a, b| Some(a.umin(b))),
    ("minsi", "", "mins", |a, b| Some(a.smin(b))),
    ("maxui", "", "maxu", |a, b| Some(a.umax(b))),
    ("maxsi", "", "maxs", |a, b| Some(a.smax(b))),
];

/// A function that is being written, and run on many inputs at once. Its values have one width, and
/// are integers or indices.
struct Program {
    rng: Rng,
    width: u32,
    ty: String,
    text: String,
    /// What `%v0` and so on are in each run.
    values: Vec<Vec<Option<Int>>>,
    /// For each `test.see`, all that it has seen.
    seen: Vec<Vec<Int>>,
}

impl Program {
    /// Two arguments that are clamped to random ranges.
    fn new(seed: u64, width: u32, is_index: bool) -> Self {
        let ty = if is_index { "index".into() } else { format!("i{width}") };
        let (rng, text) = (Rng::with_seed(seed), format!("func.func @f(%a: {ty}, %b: {ty}) {{\n"));
        let mut this = Self { rng, width, ty, text, values: Vec::new(), seen: Vec::new() };
        let [a, b] = ["a", "b"].map(|name| this.clamp(name));
        let pairs = || a.iter().flat_map(|a| b.iter().map(move |b| (a.clone(), b.clone())));
        this.define("%a_in", pairs().map(|pair| Some(pair.0)).collect());
        this.define("%b_in", pairs().map(|pair| Some(pair.1)).collect());
        this
    }

    fn number(&mut self) -> Int {
        let magnitude = self.rng.u64(..) >> self.rng.u32(64 - self.width..64);
        let number = Int::new(self.width, magnitude);
        if self.rng.u8(..4) == 0 { !&number } else { number }
    }

    fn clamp(&mut self, name: &str) -> Vec<Int> {
        let (is_signed, mut ends) = (self.rng.bool(), [self.number(), self.number()]);
        let order = if is_signed { Int::scmp } else { Int::ucmp };
        ends.sort_by(order);
        let [low, high] = ends.each_ref().map(|it| it.to_i64().unwrap());
        let (sign, ty) = (if is_signed { 's' } else { 'u' }, self.ty.clone());
        self.line(format!("%{name}_low = arith.constant {low} : {ty}"));
        self.line(format!("%{name}_high = arith.constant {high} : {ty}"));
        self.line(format!("%{name}_up = arith.max{sign}i %{name}, %{name}_low : {ty}"));
        self.line(format!("%{name}_in = arith.min{sign}i %{name}_up, %{name}_high : {ty}"));
        let mut inputs: Vec<Int> = (0..16).map(|it| Int::signed(self.width, it - 8)).collect();
        if self.width > 4 {
            inputs.extend((0..8).map(|_| self.number()).chain(ends.clone()));
        }
        inputs.retain(|it| order(&ends[0], it).is_le() && order(it, &ends[1]).is_le());
        inputs
    }

    fn line(&mut self, line: String) {
        writeln!(self.text, "{line}").unwrap();
    }

    fn see(&mut self, name: &str, ty: &str, values: Vec<Int>) {
        self.line(format!("\"test.see\"({name}) : ({ty}) -> ()"));
        self.seen.push(values);
    }

    /// Makes `name` the next `%v`.
    fn define(&mut self, name: &str, values: Vec<Option<Int>>) {
        let (number, ty) = (self.values.len(), self.ty.clone());
        self.line(format!("%v{number} = scf.execute_region -> {ty} {{ scf.yield {name} : {ty} }}"));
        self.see(&format!("%v{number}"), &ty, values.iter().flatten().cloned().collect());
        self.values.push(values);
    }

    fn run(&self, a: usize, b: usize, f: impl Fn(&Int, &Int) -> Option<Int>) -> Vec<Option<Int>> {
        let operands = self.values[a].iter().zip(&self.values[b]);
        operands.map(|(a, b)| f(a.as_ref()?, b.as_ref()?)).collect()
    }

    fn add_op(&mut self) {
        let (n, ty, width) = (self.values.len(), self.ty.clone(), self.width);
        let (a, b, is_signed) = (self.rng.usize(..n), self.rng.usize(..n), self.rng.bool());
        let (is_index, sign) = (ty == "index", if is_signed { 's' } else { 'u' });
        let (name, flags, index_name, meaning) = self.rng.choice(BINARY).copied().unwrap();
        let values = match self.rng.u8(..12) {
            0 => {
                let all: [IntPredicate; 10] = [Eq, Ne, Slt, Sle, Sgt, Sge, Ult, Ule, Ugt, Uge];
                let predicate = self.rng.choice(all).unwrap();
                let keyword = format!("{predicate:?}").to_lowercase();
                self.line(match is_index {
                    true => format!("%c{n} = index.cmp {keyword}(%v{a}, %v{b})"),
                    false => format!("%c{n} = arith.cmpi {keyword}, %v{a}, %v{b} : {ty}"),
                });
                let truths = self.run(a, b, |a, b| Some(Int::from_bool(predicate.holds(a, b))));
                self.see(&format!("%c{n}"), "i1", truths.into_iter().flatten().collect());
                self.line(format!("%t{n} = arith.select %c{n}, %v{a}, %v{b} : {ty}"));
                self.run(a, b, |a, b| Some(if predicate.holds(a, b) { a } else { b }.clone()))
            }
            1 => {
                let narrow = self.rng.u32(1..width);
                let (down, up) = match (is_index, self.rng.bool(), is_signed) {
                    (false, ..) => ("arith.trunci", format!("arith.ext{sign}i")),
                    (true, true, _) => ("index.castu", format!("index.cast{sign}")),
                    (true, false, true) => ("arith.index_castui", "arith.index_cast".into()),
                    (true, false, false) => ("arith.index_cast", "arith.index_castui".into()),
                };
                self.line(format!("%c{n} = {down} %v{a} : {ty} to i{narrow}"));
                self.line(format!("%t{n} = {up} %c{n} : i{narrow} to {ty}"));
                self.run(a, a, |a, _| Some(a.trunc(narrow).resize(width, is_signed)))
            }
            2 if !is_index => {
                self.line(format!("%c{n}, %t{n} = arith.mul{sign}i_extended %v{a}, %v{b} : {ty}"));
                let lows = self.run(a, b, |a, b| Some(a.wrapping_mul(b)));
                self.see(&format!("%c{n}"), &ty, lows.into_iter().flatten().collect());
                self.run(a, b, |a, b| Some(if is_signed { a.smul_high(b) } else { a.umul_high(b) }))
            }
            3 if !is_index => {
                self.line(format!("%t{n}, %c{n} = arith.addui_extended %v{a}, %v{b} : {ty}, i1"));
                let carries = self.run(a, b, |a, b| Some(Int::from_bool(a.overflowing_uadd(b).1)));
                self.see(&format!("%c{n}"), "i1", carries.into_iter().flatten().collect());
                self.run(a, b, |a, b| Some(a.wrapping_add(b)))
            }
            4 if width <= 8 => self.add_loop(a, b, is_signed, (name, flags, meaning)),
            _ => {
                self.line(match is_index && !index_name.is_empty() {
                    true => format!("%t{n} = index.{index_name} %v{a}, %v{b}"),
                    false => format!("%t{n} = arith.{name} %v{a}, %v{b} {flags} : {ty}"),
                });
                self.run(a, b, meaning)
            }
        };
        self.define(&format!("%t{n}"), values);
    }

    /// A loop from `%v{a}` to `%v{b}`, which combines what it carries with its variable.
    fn add_loop(
        &mut self,
        a: usize,
        b: usize,
        is_signed: bool,
        (name, flags, meaning): (&str, &str, Meaning),
    ) -> Vec<Option<Int>> {
        let (n, ty, step) = (self.values.len(), self.ty.clone(), self.rng.usize(1..4));
        let number = |it: &Int| it.resize(64, is_signed).to_i64().unwrap();
        let trips = |a: &Int, b: &Int| {
            let width = a.width();
            (number(a)..number(b)).step_by(step).map(move |it| Int::signed(width, it))
        };
        let runs = self.values[a].iter().zip(&self.values[b]);
        let variables = runs.filter_map(|(a, b)| Some(trips(a.as_ref()?, b.as_ref()?)));
        let variables = variables.flatten().collect();
        self.line(format!("%c{n} = arith.constant {step} : {ty}"));
        self.line(format!(
            "%t{n} = scf.for {} %i = %v{a} to %v{b} step %c{n} iter_args(%x = %v{a}) -> {ty} : {ty} {{",
            if is_signed { "" } else { "unsigned" }
        ));
        self.see("%i", &ty, variables);
        self.line(format!("%y = arith.{name} %x, %i {flags} : {ty}\nscf.yield %y : {ty} }}"));
        self.run(a, b, |a, b| trips(a, b).try_fold(a.clone(), |x, i| meaning(&x, &i)))
    }
}

fn check<const WIDTH: u32>(is_index: bool, programs: u64) {
    let (mut bounded, mut total) = (0, 0);
    for seed in 0..programs {
        let mut program = Program::new(seed, WIDTH, is_index);
        (0..8).for_each(|_| program.add_op());
        let text = program.text + "return }";
        let ir = parse(&text);
        let ranges = IntRanges::<WIDTH>::new(&ir, ir.root());
        assert_eq!(seen(&ir).len(), program.seen.len());
        for (at, ((value, _), numbers)) in seen(&ir).into_iter().zip(program.seen).enumerate() {
            let range = ranges.get(&ir, value).unwrap();
            let missed = numbers.iter().find(|number| !range.contains(number));
            assert!(missed.is_none(), "sight {at}: {missed:?} is not in {range:?}\n{text}");
            bounded += usize::from(range != tessir::number::IntRange::full(range.width()));
            total += 1;
        }
    }
    assert!(2 * bounded > total, "only {bounded} of {total} ranges say anything");
}

#[test]
fn on_all_inputs_of_four_bits() {
    check::<4>(false, 1500);
    check::<4>(true, 500);
}

#[test]
fn on_some_inputs_of_larger_widths() {
    check::<8>(false, 200);
    check::<32>(true, 200);
    check::<64>(false, 400);
}
