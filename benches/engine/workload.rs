//! A seeded generator of modules that look like a front end's output: mostly integer arithmetic,
//! with constants, repeats, dead code, branches and loops.

use std::fmt::Write;

use fastrand::Rng;

const OPS_PER_FUNCTION: usize = 200;

/// The text of a module of about `ops` ops. The same arguments give the same text.
pub fn module(ops: usize, seed: u64) -> String {
    let mut writer =
        Writer { rng: Rng::with_seed(seed), text: String::new(), scope: Vec::new(), ops: 0 };
    for number in 0..ops.div_ceil(OPS_PER_FUNCTION) {
        writer.function(number);
    }
    writer.text
}

struct Writer {
    rng: Rng,
    text: String,
    /// The `i32` values that can be used, oldest first.
    scope: Vec<String>,
    ops: usize,
}

impl Writer {
    fn function(&mut self, number: usize) {
        self.line(format!("func.func @f{number}(%a: i32, %b: i32) -> i32 {{"));
        (self.scope, self.ops) = (vec!["%a".into(), "%b".into()], 0);
        while self.ops < OPS_PER_FUNCTION {
            self.statement(0);
        }
        self.line(format!("return {} : i32\n}}", self.newest()));
    }

    fn statement(&mut self, depth: u32) {
        let (newest, recent) = (self.newest(), self.recent());
        let kind = ["addi", "subi", "muli", "xori", "ori", "maxsi"][self.rng.usize(..6)];
        let value = match self.rng.u32(..if depth < 2 { 100 } else { 94 }) {
            0..40 => self.define(format!("arith.{kind} {newest}, {recent} : i32")),
            40..75 => {
                let constant = self.constant();
                self.define(format!("arith.{kind} {newest}, {constant} : i32"))
            }
            75..82 => {
                let [first, again] =
                    [(); 2].map(|()| self.define(format!("arith.muli {newest}, {recent} : i32")));
                self.define(format!("arith.{kind} {first}, {again} : i32"))
            }
            82..88 => {
                let condition = self.define(format!("arith.cmpi slt, {newest}, {recent} : i32"));
                self.define(format!("arith.select {condition}, {recent}, {newest} : i32"))
            }
            88..94 => return drop(self.define(format!("arith.muli {recent}, {recent} : i32"))),
            94..97 => {
                let condition = self.define(format!("arith.cmpi ne, {newest}, {recent} : i32"));
                let result = self.define(format!("scf.if {condition} -> i32 {{"));
                self.region(depth, None, "} else {");
                self.region(depth, None, "}");
                result
            }
            _ => {
                let (step, id) = (self.define("arith.constant 1 : i32".into()), self.ops);
                let header =
                    format!("%i{id} = %a to %b step {step} iter_args(%carried{id} = {newest})");
                let result = self.define(format!("scf.for {header} -> i32 : i32 {{"));
                self.region(depth, Some(format!("%carried{id}")), "}");
                result
            }
        };
        self.scope.push(value);
    }

    fn region(&mut self, depth: u32, argument: Option<String>, ending: &str) {
        let outer = self.scope.len();
        self.scope.extend(argument);
        (0..self.rng.u32(1..6)).for_each(|_| self.statement(depth + 1));
        self.line(format!("scf.yield {} : i32\n{ending}", self.newest()));
        self.scope.truncate(outer);
    }

    fn constant(&mut self) -> String {
        let value = if self.rng.bool() { self.rng.i32(-1..4) } else { self.rng.i32(0..1000) };
        self.define(format!("arith.constant {value} : i32"))
    }

    fn newest(&self) -> String {
        self.scope[self.scope.len() - 1].clone()
    }

    fn recent(&mut self) -> String {
        self.scope[self.rng.usize(self.scope.len().saturating_sub(6)..self.scope.len())].clone()
    }

    fn define(&mut self, op: String) -> String {
        let name = format!("%{}", self.ops);
        self.line(format!("{name} = {op}"));
        name
    }

    fn line(&mut self, text: String) {
        self.ops += 1;
        writeln!(self.text, "{text}").expect("a string takes any text");
    }
}
