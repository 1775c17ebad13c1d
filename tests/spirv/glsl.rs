//! Random compute shaders with nested loops, switches, breaks and early returns, over local arrays and
//! structs, which calls get by value and through pointers.
//!
//! Each reads and writes a word for each invocation. All of its loops end, and it computes with
//! unsigned integers only, so it has one right result.

use std::fmt::Write;

use fastrand::Rng;

const HEAD: &str = "#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 16) in;
layout(set = 0, binding = 0) buffer In { uint inputs[]; };
layout(set = 0, binding = 1) buffer Out { uint outputs[]; };
layout(constant_id = 0) const uint SPECIAL = 3u;
struct Pair { uint first; uvec3 rest; };
struct Box { Pair pair; uint list[3]; };
const uint DIGITS[4] = uint[](3u, 1u, 4u, 1u);
uint trace = 1u, fixed_one = 1u, unread, history[2] = uint[](7u, 8u);
void swap(inout uint x, inout uint y) { uint old = x; x = y; y = old; }
void split(uint x, out uint low, out uvec2 high) { low = x & 15u; high = uvec2(x >> 4u, x >> 8u); }
void rotate(inout uint list[3]) { list = uint[](list[1], list[2], list[0] + 1u); }
uint pick(uint list[4], uint at) { return list[at & 3u]; }
Pair mixed(Pair pair, uint x) { if (x % 3u == 0u) return pair; pair.rest.y ^= x; return pair; }
";

/// The variables that each function has.
const VARIABLES: [&str; 14] = [
    "a",
    "b",
    "c",
    "v.x",
    "v.y",
    "table[1]",
    "trace",
    "history[1]",
    "pair.first",
    "pair.rest.z",
    "box.pair.first",
    "box.pair.rest.x",
    "box.list[0]",
    "box.list[2]",
];

/// Statements on whole vectors, arrays and structs. Each `#` is an expression.
const AGGREGATE_STATEMENTS: [&str; 16] = [
    "box.pair = pair;",
    "pair = mixed(box.pair, #);",
    "box = Box(Pair(#, pair.rest.zxy), box.list);",
    "pair.rest = uvec3(v.yx, #);",
    "pair.rest.zx = v + uvec2(#);",
    "v = uvec2(pair.rest.y, box.pair.rest.z) * 3u;",
    "c = #; v[c & 1u] = a;",
    "c = #; table[c & 3u] = b;",
    "c = #; history[c & 1u] += a;",
    "table = DIGITS;",
    "rotate(box.list);",
    "swap(a, pair.first);",
    "swap(box.list[1], v.y);",
    "split(#, c, v);",
    "unread = #;",
    "{ uint copy[4] = table; table[0] = #; c += copy[a & 3u] + pick(copy, b); }",
];

/// What a statement is in.
#[derive(Clone, Copy, Default)]
struct Around {
    depth: u32,
    can_break: bool,
    can_continue: bool,
}

struct Writer {
    rng: Rng,
    text: String,
    /// For each earlier function, whether it has a result.
    functions: Vec<bool>,
    has_result: bool,
    /// How many more calls the function may have, since each multiplies the work.
    calls: u32,
    loops: u32,
}

/// The source of the shader with this seed.
pub fn shader(seed: u64) -> String {
    let mut it = Writer {
        rng: Rng::with_seed(seed),
        text: HEAD.into(),
        functions: Vec::new(),
        has_result: false,
        calls: 0,
        loops: 0,
    };
    for _ in 0..it.rng.u32(2..5) {
        it.function();
    }
    it.line("void main() {");
    it.line("uint a = inputs[gl_GlobalInvocationID.x], b = a >> 2u, sum = 0u;");
    for (number, has_result) in it.functions.clone().into_iter().enumerate() {
        it.line(format!("{}f{number}(a, b);", if has_result { "sum += " } else { "" }));
    }
    it.line("outputs[gl_GlobalInvocationID.x] += sum * 7u + b * 3u + trace;\n}");
    it.text
}

impl Writer {
    fn line(&mut self, line: impl std::fmt::Display) {
        writeln!(self.text, "{line}").unwrap();
    }

    fn function(&mut self) {
        (self.has_result, self.calls) = (self.rng.u8(..4) > 0, 3);
        let result = if self.has_result { "uint" } else { "void" };
        self.line(format!("{result} f{}(uint a, inout uint b) {{", self.functions.len()));
        self.line("uint c = a ^ b; uvec2 v = uvec2(a, 5u); uint table[4] = uint[](1u, a, b, 9u);");
        self.line("Pair pair = Pair(b, uvec3(a, 2u, c)); Box box = Box(pair, uint[](4u, c, 6u));");
        self.statements(Around::default());
        self.line(
            "trace += pair.rest.x + pair.rest.y + box.pair.rest.y + box.list[1] + history[0];",
        );
        self.leave();
        self.line("}");
        self.functions.push(self.has_result);
    }

    fn leave(&mut self) {
        let value = if self.has_result { self.expression(2) } else { String::new() };
        self.line(format!("return {value};"));
    }

    fn variable(&mut self) -> &'static str {
        VARIABLES[self.rng.usize(..VARIABLES.len())]
    }

    /// A call of an earlier function, which has a result if one `is_needed`.
    fn call(&mut self, is_needed: bool) -> Option<String> {
        let suitable = (0..self.functions.len()).filter(|&it| self.functions[it] || !is_needed);
        let callee = self.rng.choice(suitable.collect::<Vec<_>>())?;
        self.calls = self.calls.checked_sub(1)?;
        Some(format!("f{callee}({}, {})", self.expression(1), self.variable()))
    }

    fn expression(&mut self, depth: u32) -> String {
        match self.rng.u8(..if depth == 0 { 5 } else { 18 }) {
            0 => format!("{}u", self.rng.u8(..9)),
            1 => "(SPECIAL + 2u)".into(),
            2..=4 => self.variable().into(),
            5 => format!("table[{} & 3u]", self.expression(depth - 1)),
            6 => format!("({} ? {} : 4u)", self.condition(depth - 1), self.expression(depth - 1)),
            7 | 8 => self.call(true).unwrap_or_else(|| "outputs[gl_GlobalInvocationID.x]".into()),
            9 => format!("DIGITS[(c + {}) & 3u]", self.expression(depth - 1)),
            10 => format!("uint(int({}) - int(fixed_one))", self.expression(depth - 1)),
            11 => {
                let operator = ["<<", ">>", "/", "+", "*", "&"][self.rng.usize(..6)];
                let (value, [first, second]) =
                    (self.expression(depth - 1), [0; 2].map(|_| self.rng.u8(1..20)));
                format!("({value} {operator} {first}u {operator} {second}u)")
            }
            _ => {
                let operator = ["+", "-", "*", "^", "|"][self.rng.usize(..5)];
                format!(
                    "({} {operator} {})",
                    self.expression(depth - 1),
                    self.expression(depth - 1)
                )
            }
        }
    }

    fn condition(&mut self, depth: u32) -> String {
        match self.rng.u8(..10) {
            0 => self.rng.bool().to_string(),
            1 if depth > 0 => {
                format!("({} && {})", self.condition(depth - 1), self.condition(depth - 1))
            }
            2 if depth > 0 => format!("!{}", self.condition(depth - 1)),
            _ => format!("({} % 5u < {}u)", self.expression(depth), self.rng.u8(1..4)),
        }
    }

    fn statements(&mut self, around: Around) {
        for _ in 0..self.rng.u32(1..=if around.depth < 2 { 4 } else { 2 }) {
            self.statement(around);
        }
    }

    /// Statements that may end with a jump.
    fn arm(&mut self, around: Around) {
        self.statements(around);
        match self.rng.u8(..8) {
            0 | 1 => self.leave(),
            2 if around.can_break => self.line("break;"),
            3 if around.can_continue => self.line("continue;"),
            _ => {}
        }
    }

    fn statement(&mut self, around: Around) {
        let inner = Around { depth: around.depth + 1, ..around };
        match self.rng.u8(..if around.depth < 3 { 16 } else { 9 }) {
            0 | 1 => {
                let (target, value) = (self.variable(), self.expression(2));
                self.line(format!("{target} = {value};"));
            }
            2 => {
                let value = self.expression(1);
                self.line(format!("trace = trace * 31u + {value};"));
            }
            3 => {
                let call = self.call(false).unwrap_or_else(|| "c++".into());
                self.line(format!("{call};"));
            }
            4 => {
                let condition = self.condition(1);
                self.line(format!("if ({condition}) v = uvec2(1u, 2u); else v = uvec2(3u, 4u);"));
            }
            5 => {
                let value = self.expression(1);
                self.line(format!("outputs[gl_GlobalInvocationID.x] ^= {value};"));
            }
            6..=8 => {
                let statement = AGGREGATE_STATEMENTS[self.rng.usize(..AGGREGATE_STATEMENTS.len())];
                let value = self.expression(1);
                self.line(statement.replace('#', &value));
            }
            9..=11 => self.choice(inner),
            12 => self.switch(Around { can_break: true, ..inner }),
            _ => self.repetition(Around { can_break: true, can_continue: true, ..inner }),
        }
    }

    fn choice(&mut self, inner: Around) {
        let condition = self.condition(2);
        self.line(format!("if ({condition}) {{"));
        self.arm(inner);
        if self.rng.bool() {
            self.line("} else {");
            self.arm(inner);
        }
        self.line("}");
    }

    fn switch(&mut self, inner: Around) {
        let selector = self.expression(1);
        self.line(format!("switch ({selector} % 5u) {{"));
        let mut labels = ["case 0u:", "case 1u: case 3u:", "case 2u:", "default:"];
        self.rng.shuffle(&mut labels);
        for label in &labels[..self.rng.usize(1..=3)] {
            self.line(format!("{label} {{"));
            self.arm(inner);
            let end = if self.rng.u8(..3) > 0 { "} break;" } else { "}" };
            self.line(end);
        }
        self.line("}");
    }

    fn repetition(&mut self, inner: Around) {
        self.loops += 1;
        let (i, trips) = (format!("i{}", self.loops), self.rng.u8(1..4));
        let (start, end) = match self.rng.u8(..6) {
            4 => (format!("[[unroll]] for (; {i} < {trips}u; {i}++) {{"), format!("}} c += {i};")),
            5 => ("do {".into(), "} while (false);".into()),
            0 => ("do {".into(), format!("}} while (++{i} < {trips}u && {});", self.condition(1))),
            1 => {
                let value = if self.has_result { "c" } else { "" };
                let jump = if self.rng.bool() { "break".into() } else { format!("return {value}") };
                (format!("while (true) {{ if ({i}++ >= {trips}u) {jump};"), "}".into())
            }
            _ => {
                let (bound, step) =
                    (self.expression(1), self.call(false).unwrap_or_else(|| "c++".into()));
                (format!("for (; {i} <= ({bound} & 1u); {i}++, {step}) {{"), "}".into())
            }
        };
        self.line(format!("uint {i} = 0u; {start}"));
        self.arm(inner);
        self.line(end);
    }
}
