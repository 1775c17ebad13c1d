//! Random kernels, which also have floats, vectors and buffers.
//!
//! `@main` takes a buffer of each type, with a row for each invocation. It computes with what is in
//! its rows, and leaves its last values there.

use super::{Generator, PREDICATES, Ty, is_integer};
use crate::evaluator::{INDEX_WIDTH, Scalar};

/// How many rows a buffer has.
pub const INVOCATIONS: usize = 32;

/// How long a row is. It is odd, so that rows of narrow elements share words.
pub const COLUMNS: usize = 13;

const INTEGER_OPS: &str = "arith.addi arith.subi arith.muli arith.andi arith.ori arith.xori \
                           arith.maxsi arith.maxui arith.minsi arith.minui math.ipowi";
const FLOAT_OPS: &str = "arith.addf arith.subf arith.mulf arith.divf arith.maximumf arith.minimumf \
                         arith.maxnumf arith.minnumf math.copysign";
const UNARY_FLOAT_OPS: &str =
    "arith.negf math.absf math.floor math.ceil math.trunc math.round math.roundeven";
const FLOAT_PREDICATES: &str = "oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno";

/// The functions of a kernel, for a `gpu.module`.
pub struct Kernel {
    /// It has views, and its buffers can have dynamic layouts.
    pub text: String,
    /// It computes the same without either.
    pub twin: String,
}

/// The kernel with this seed.
pub fn kernel(seed: u64, types: &[Ty]) -> Kernel {
    let mut g =
        Generator { state: seed, types: types.into(), is_kernel: true, ..Default::default() };
    g.callees();
    (g.scope, g.has_buffers) = (Vec::new(), true);
    let buffers: Vec<_> = types.iter().map(|ty| format!("%{ty}s: {}", buffer(ty))).collect();
    g.line(format!(
        "gpu.func @main({}) kernel attributes {{spirv.entry_point_abi = \
         #spirv.entry_point_abi<workgroup_size = [{}, 1, 1]>}} {{\n%row = gpu.global_id x",
        buffers.join(", "),
        INVOCATIONS / 2,
    ));
    let count = g.constant("index", INVOCATIONS as i64);
    g.line(format!("%nought = arith.divui %row, {count} : index"));
    for (ty, column) in types.iter().flat_map(|&ty| [(ty, 0), (ty, 1), (ty, 2)]) {
        let column = g.constant("index", column);
        g.define(ty, format!("memref.load {}", element(ty, &column)));
    }
    for _ in 0..8 {
        g.statements(true);
        (0..3).for_each(|_| g.device_statement());
    }
    for &ty in types {
        let values: Vec<_> = g.scope.iter().rev().filter(|it| it.1 == ty).cloned().collect();
        // The first columns keep what was stored on the way.
        for ((value, _), column) in values.into_iter().zip((3..COLUMNS as i64).rev()) {
            let column = g.constant("index", column);
            g.line(format!("memref.store {value}, {}", element(ty, &column)));
        }
    }
    g.line("gpu.return\n}");
    for &ty in types {
        let (rows, columns, layout) = match g.below(6) {
            0 => ("?".into(), COLUMNS.to_string(), ""),
            1 => ("?".into(), "?".into(), ""),
            2 => (INVOCATIONS.to_string(), "?".into(), ", strided<[?, 1], offset: ?>"),
            _ => continue,
        };
        g.text = g.text.replace(&buffer(ty), &format!("memref<{rows}x{columns}x{ty}{layout}>"));
    }
    Kernel { text: g.text, twin: g.twin }
}

pub(super) fn buffer(ty: Ty) -> String {
    format!("memref<{INVOCATIONS}x{COLUMNS}x{ty}>")
}

pub(super) fn element(ty: Ty, column: &str) -> String {
    format!("%{ty}s[%row, {column}] : {}", buffer(ty))
}

fn width(ty: Ty) -> u32 {
    Scalar::named(ty, INDEX_WIDTH).width
}

/// A vector of this many elements, or a scalar if there are none.
#[derive(Clone, Copy)]
struct Shaped(usize, Ty);

impl std::fmt::Display for Shaped {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Self(0, ty) => f.write_str(ty),
            Self(count, ty) => write!(f, "vector<{count}x{ty}>"),
        }
    }
}

/// Operands and results of any shape. Only scalars are in scope.
impl Generator {
    fn temporary(&mut self, op: String) -> String {
        let name = self.fresh("%t");
        self.line(format!("{name} = {op}"));
        name
    }

    fn operand(&mut self, ty: Shaped) -> String {
        if ty.0 == 0 {
            return self.pick(ty.1);
        }
        let elements = self.picks(&vec![ty.1; ty.0]);
        self.temporary(format!("vector.from_elements {elements} : {ty}"))
    }

    fn uniform(&mut self, ty: Shaped, value: i64) -> String {
        let scalar = self.constant(ty.1, value);
        if ty.0 == 0 {
            scalar
        } else {
            self.temporary(format!("vector.broadcast {scalar} : {} to {ty}", ty.1))
        }
    }

    /// Makes an op whose results have these types, and brings their elements into scope.
    fn results(&mut self, types: &[Shaped], op: String) {
        let names: Vec<_> = types.iter().map(|_| self.fresh("%t")).collect();
        self.line(format!("{} = {op}", names.join(", ")));
        for (name, &ty) in names.into_iter().zip(types) {
            let mut elements = self.values(&vec![ty.1; ty.0]);
            match ty.0 {
                0 => elements.push((name, ty.1)),
                _ => self.line(format!(
                    "{} = vector.to_elements {name} : {ty}",
                    super::names(&elements)
                )),
            }
            self.scope.extend(elements);
        }
    }
}

/// Statements.
impl Generator {
    pub(super) fn device_statement(&mut self) {
        let ty = Shaped(self.choose(&[0, 0, 0, 0, 0, 0, 1, 2, 3, 4]), self.ty(|_| true));
        match self.below(11) {
            10 if self.has_buffers => self.view_statement(ty.1),
            0 | 1 => self.cast(ty),
            2 => self.vector_op(Shaped(ty.0.max(2), ty.1)),
            3 if self.has_buffers => self.access(ty),
            4 if self.below(3) == 0 => self.local_buffer(ty.1),
            _ if is_integer(ty.1) => self.integer_op(ty),
            _ => self.float_op(ty),
        }
    }

    fn integer_op(&mut self, ty: Shaped) {
        let (a, b, bools) = (self.operand(ty), self.operand(ty), Shaped(ty.0, "i1"));
        let (types, op) = match self.below(9) {
            0 | 1 => {
                let (zero, one) = (self.uniform(ty, 0), self.uniform(ty, 1));
                let is_zero = self.temporary(format!("arith.cmpi eq, {b}, {zero} : {ty}"));
                let b =
                    self.temporary(format!("arith.select {is_zero}, {one}, {b} : {bools}, {ty}"));
                // The one divisor of one bit is -1, by which half of all dividends overflow.
                let ops = "divui remui ceildivui divsi remsi ceildivsi floordivsi";
                let op = self.word(if ty.1 == "i1" { "divui remui ceildivui" } else { ops });
                (vec![ty], format!("arith.{op} {a}, {b}"))
            }
            2 => {
                let mask = self.uniform(ty, i64::from(width(ty.1)) - 1);
                let amount = self.temporary(format!("arith.andi {b}, {mask} : {ty}"));
                (vec![ty], format!("arith.{} {a}, {amount}", self.word("shli shrsi shrui")))
            }
            3 => (vec![bools], format!("arith.cmpi {}, {a}, {b}", self.word(PREDICATES))),
            4 => (vec![ty], format!("math.{} {a}", self.word("absi ctlz cttz ctpop"))),
            5 if self.below(3) == 0 => {
                let op = format!("arith.addui_extended {a}, {b} : {ty}, {bools}");
                return self.results(&[ty, bools], op);
            }
            5 => (vec![ty, ty], format!("arith.{}_extended {a}, {b}", self.word("mulsi mului"))),
            _ => (vec![ty], format!("{} {a}, {b}", self.word(INTEGER_OPS))),
        };
        self.results(&types, format!("{op} : {ty}"));
    }

    fn float_op(&mut self, ty: Shaped) {
        let (a, b, bools) = (self.operand(ty), self.operand(ty), Shaped(ty.0, "i1"));
        let (result, op) = match self.below(10) {
            0 => (bools, format!("arith.cmpf {}, {a}, {b}", self.word(FLOAT_PREDICATES))),
            1 => (bools, format!("math.{} {a}", self.word("isnan isinf isfinite isnormal"))),
            2 | 3 => (ty, format!("{} {a}", self.word(UNARY_FLOAT_OPS))),
            4 => (ty, format!("arith.select {}, {a}, {b}", self.condition())),
            _ => (ty, format!("{} {a}, {b}", self.word(FLOAT_OPS))),
        };
        self.results(&[result], format!("{op} : {ty}"));
    }

    fn cast(&mut self, from: Shaped) {
        // An index is cast only to and from integers.
        let fits = |to: Ty| match (from.1, to) {
            ("index", other) | (other, "index") => is_integer(other) && other != "index",
            _ => to != from.1,
        };
        let (to, mut value) = (Shaped(from.0, self.ty(fits)), self.operand(from));
        let (is_wider, is_as_wide) = (width(to.1) > width(from.1), width(to.1) == width(from.1));
        let op = match (is_integer(from.1), is_integer(to.1)) {
            _ if from.1 == "index" || to.1 == "index" => self.word("index_cast index_castui"),
            (true, true) => self.word(if is_wider { "extsi extui" } else { "trunci" }),
            (false, false) if !is_as_wide => self.word(if is_wider { "extf" } else { "truncf" }),
            (a, b) if is_as_wide && (a == b || self.below(2) == 0) => "bitcast",
            (true, _) => self.word("sitofp uitofp"),
            (false, _) => {
                let op = self.word("fptosi fptoui");
                // What is out of range would be poison.
                let limit = (1 << (width(to.1) - 1).min(40)) / 2;
                for (op, bound) in
                    [("minnumf", limit), ("maxnumf", if op == "fptosi" { -limit } else { 0 })]
                {
                    let bound =
                        self.uniform(from, if from.1 == "f16" { bound % (1 << 15) } else { bound });
                    value = self.temporary(format!("arith.{op} {value}, {bound} : {from}"));
                }
                op
            }
        };
        self.results(&[to], format!("arith.{op} {value} : {from} to {to}"));
    }

    fn vector_op(&mut self, ty: Shaped) {
        let (count, scalar, a) = (ty.0, Shaped(0, ty.1), self.operand(ty));
        let part = Shaped(1 + self.below(count), ty.1);
        let (b, x, offset) = (self.operand(part), self.pick(ty.1), self.below(count - part.0 + 1));
        let at = if count == 4 { self.small("index") } else { offset.to_string() };
        let slice = format!("offsets = [{offset}], strides = [1]");
        let (types, op) = match self.below(9) {
            0 => (vec![scalar], format!("extract {a}[{at}] : {scalar} from {ty}")),
            1 => (vec![ty], format!("insert {x}, {a}[{at}] : {scalar} into {ty}")),
            2 => {
                let mask: Vec<_> =
                    (0..=self.below(4)).map(|_| self.below(count + part.0)).collect();
                (
                    vec![Shaped(mask.len(), ty.1)],
                    format!("shuffle {a}, {b} {mask:?} : {ty}, {part}"),
                )
            }
            3 => (
                vec![part],
                format!(
                    "extract_strided_slice {a} {{{slice}, sizes = [{}]}} : {ty} to {part}",
                    part.0
                ),
            ),
            4 => {
                (vec![ty], format!("insert_strided_slice {b}, {a} {{{slice}}} : {part} into {ty}"))
            }
            5 if part.0 <= 2 => {
                let (other, both) = (self.operand(part), Shaped(2 * part.0, ty.1));
                (vec![both], format!("interleave {b}, {other} : {part} -> {both}"))
            }
            5 if count == 4 => {
                let half = Shaped(2, ty.1);
                (vec![half, half], format!("deinterleave {a} : {ty} -> {half}"))
            }
            6 if ty.1 != "index" => {
                let bits = count * width(ty.1) as usize;
                let fits = |to: Ty| (1..=4).any(|count| count * width(to) as usize == bits);
                let to = self.ty(|to| to != "index" && fits(to));
                let to = Shaped(bits / width(to) as usize, to);
                (vec![to], format!("bitcast {a} : {ty} to {to}"))
            }
            6 => (vec![ty], format!("step : {ty}")),
            _ => {
                let kind = self.word(match is_integer(ty.1) {
                    true => "add mul minui minsi maxui maxsi and or xor",
                    false => "add mul minnumf maxnumf minimumf maximumf",
                });
                let acc = self.choose(&[String::new(), format!(", {x}")]);
                (vec![scalar], format!("reduction <{kind}>, {a}{acc} : {ty} into {scalar}"))
            }
        };
        self.results(&types, format!("vector.{op}"));
    }

    fn access(&mut self, ty: Shaped) {
        let (column, value) = (self.small("index"), self.operand(ty));
        let (dialect, place) = match ty.0 {
            0 => ("memref", element(ty.1, &column)),
            _ => ("vector", format!("{}, {ty}", element(ty.1, &column))),
        };
        match self.below(2) {
            0 => self.results(&[ty], format!("{dialect}.load {place}")),
            _ => self.line(format!("{dialect}.store {value}, {place}")),
        }
    }

    /// Fills a buffer of the invocation's own, changes one element, and reads another.
    fn local_buffer(&mut self, ty: Ty) {
        let memref = format!("memref<4x{ty}, #gpu.address_space<private>>");
        let buffer = self.temporary(format!("memref.alloca() : {memref}"));
        let mut indices = [0, 1, 2, 3].map(|it| self.constant("index", it)).to_vec();
        indices.push(self.small("index"));
        for index in indices {
            let value = self.pick(ty);
            self.line(format!("memref.store {value}, {buffer}[{index}] : {memref}"));
        }
        let index = self.small("index");
        self.define(ty, format!("memref.load {buffer}[{index}] : {memref}"));
    }
}
