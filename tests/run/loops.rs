//! Seeded nests of parallel loops give on lavapipe what they give one iteration at a time.

use std::fmt::Write;

use fastrand::Rng;
use tessir::run::Array;

use crate::call;

/// Leaves no parallel loop, so that all runs on the host.
const SEQUENTIAL: &str = "convert-scf-to-cf";

/// Writes `@main`, which adds to each cell of a table what the indices of that cell come to.
struct Generator {
    random: Rng,
    text: String,
    names: usize,
}

impl Generator {
    fn emit(&mut self, op: impl AsRef<str>) -> String {
        self.names += 1;
        writeln!(self.text, "%v{} = {}", self.names, op.as_ref()).unwrap();
        format!("%v{}", self.names)
    }

    /// A constant, which the kernel may learn of only at run time.
    fn index(&mut self, number: i64) -> String {
        let constant = self.emit(format!("arith.constant {number} : index"));
        if self.random.u8(..4) > 0 {
            constant
        } else {
            self.emit(format!("arith.addi {constant}, %zero : index"))
        }
    }

    /// The bounds of a loop that stays in `0..size`.
    fn bounds(&mut self, size: i64) -> [String; 3] {
        let (lower, step) = (self.random.i64(0..3), self.random.choice([1, 1, 2, 3]).unwrap());
        let upper = self.random.choice([size, size, size - 1, size / 2, lower, 0]).unwrap();
        [lower, upper, step].map(|it| self.index(it))
    }

    /// Opens a loop without results.
    fn open(&mut self, variable: &str, size: i64) {
        let [lower, upper, step] = self.bounds(size);
        let kind = self.random.choice(["parallel", "forall"]).unwrap();
        writeln!(self.text, "scf.{kind} ({variable}) = ({lower}) to ({upper}) step ({step}) {{")
            .unwrap();
    }

    /// Reduces a row of the table, from an initial value that is not neutral.
    fn reduce(&mut self, row: &str, columns: i64) -> String {
        let ([lower, upper, step], op) =
            (self.bounds(columns), self.random.choice(["addi", "maxsi", "xori"]).unwrap());
        self.emit(format!(
            "scf.parallel (%k) = ({lower}) to ({upper}) step ({step}) init (%seven) -> i32 {{
              %x = memref.load %m[{row}, %k] : memref<?x?xi32>
              scf.reduce(%x : i32) {{
              ^bb0(%a: i32, %b: i32):
                %c = arith.{op} %a, %b : i32
                scf.reduce.return %c : i32
              }}
            }}"
        ))
    }

    fn update_row(&mut self, addend: &str, columns: i64) {
        self.open("%j", columns);
        let (old, place) = (
            self.emit("memref.load %m[%i, %j] : memref<?x?xi32>"),
            self.emit("arith.muli %i, %j : index"),
        );
        let place = self.emit(format!("arith.index_cast {place} : index to i32"));
        let sum = self.emit(format!("arith.addi {old}, {place} : i32"));
        let sum = self.emit(format!("arith.addi {sum}, {addend} : i32"));
        writeln!(self.text, "memref.store {sum}, %m[%i, %j] : memref<?x?xi32>\n}}").unwrap();
    }

    fn program(mut self, rows: i64, columns: i64) -> String {
        self.open("%i", rows);
        let mut addend = "%seven".to_string();
        for _ in 0..self.random.u8(1..4) {
            match self.random.u8(..4) {
                0 => addend = self.reduce("%i", columns),
                1 => {
                    let old = self.emit("memref.load %m[%i, %zero] : memref<?x?xi32>");
                    addend = self.emit(format!("arith.addi {old}, {addend} : i32"));
                    writeln!(self.text, "memref.store {addend}, %m[%i, %zero] : memref<?x?xi32>")
                        .unwrap();
                }
                _ => {}
            }
            self.update_row(&addend, columns);
        }
        self.text += "}\n";
        let total = self.reduce("%zero", columns);
        format!(
            "func.func @main(%m: memref<?x?xi32>, %zero: index) -> (memref<?x?xi32>, i32) {{
              %seven = arith.constant 7 : i32
              {}
              return %m, {total} : memref<?x?xi32>, i32
            }}",
            self.text
        )
    }
}

/// The program for a seed, and its arguments.
fn generate(seed: u64) -> (String, [Array; 2]) {
    let mut random = Rng::with_seed(seed);
    let (rows, columns) = (random.i64(1..8), random.choice([1, 5, 32, 45, 128, 300]).unwrap());
    let cells: Vec<i32> = (0..rows * columns).map(|_| random.i32(-1000..1000)).collect();
    let table = Array::from_slice(&[rows as usize, columns as usize], &cells).unwrap();
    let text = Generator { random, text: String::new(), names: 0 }.program(rows, columns);
    (text, [table, Array::from_slice(&[], &[0_i64]).unwrap()])
}

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("PROGRAMS").map_or(24, |it| it.parse().unwrap())
}

#[test]
#[ignore = "needs lavapipe"]
fn offloading_keeps_results() {
    for seed in seeds() {
        let (text, arguments) = generate(seed);
        assert!(
            call(&text, "", &arguments) == call(&text, SEQUENTIAL, &arguments),
            "seed {seed}\n{text}"
        );
    }
}

#[test]
fn tiling_keeps_results() {
    for seed in seeds() {
        let (text, arguments) = generate(seed);
        let tiling =
            format!("parallel-loop-tile-sizes={} no-min-max-bounds={}", 2 + seed % 5, seed % 2);
        let passes =
            format!("scf-forall-to-parallel, scf-parallel-loop-tiling{{{tiling}}}, {SEQUENTIAL}");
        assert!(
            call(&text, &passes, &arguments) == call(&text, SEQUENTIAL, &arguments),
            "seed {seed}\n{text}"
        );
    }
}
