//! Writing every small expression over some ops, and checking its canonical form on every input.
//!
//! Many expressions share a function, which keeps this quick. Each result is evaluated as a tree of
//! its own, so the undefined behaviour of one excuses no other.

use std::fmt::Write;

use tessir::{Ir, Module, Value};

use crate::evaluator::{Datum, Instruction, Scalar, Undefined};
use crate::{parse, run_passes};

/// An op at certain types. Its text has a `$` for each operand.
#[derive(Clone)]
pub struct Shape {
    pub text: String,
    pub operands: Vec<&'static str>,
    /// The type of each result.
    pub results: Vec<&'static str>,
}

/// Checks each op on all arguments, constants and poison.
pub fn check_single(shapes: &[Shape], index_widths: &[u32]) {
    for shape in shapes {
        let mut function = Function::default();
        let pools: Vec<_> = (shape.operands.iter())
            .map(|&ty| [function.leaves(ty), vec![format!("%poison_{ty}")]].concat())
            .collect();
        for operands in product(&pools) {
            function.returns(shape, &operands);
        }
        function.check(index_widths);
    }
}

/// Checks each `outer` op on the result of each `inner` op. Its other operands are arguments,
/// constants, that result again, or the same op of the other argument.
pub fn check_nested(inner: &[Shape], outer: &[Shape], index_widths: &[u32]) {
    for inner in inner {
        let (mut function, term_type) = (Function::default(), inner.results[0]);
        let pools: Vec<_> = inner.operands.iter().map(|ty| function.leaves(ty)).collect();
        // Up to the names of the arguments, these are all the expressions that have any.
        let starts_with_x = |operands: &Vec<String>| {
            operands.iter().find(|it| !it.starts_with("%c")).is_some_and(|it| it.starts_with("%x"))
        };
        for operands in product(&pools).into_iter().filter(starts_with_x) {
            let term = function.define(inner, &operands).swap_remove(0);
            let mut terms = vec![term.clone()];
            if let [only] = &operands[..] {
                terms.push(function.define(inner, &[only.replacen('x', "y", 1)]).swap_remove(0));
            }
            for outer in outer.iter().filter(|outer| outer.operands.contains(&term_type)) {
                let mut pool = |ty| {
                    [function.leaves(ty), if ty == term_type { terms.clone() } else { vec![] }]
                        .concat()
                };
                let pools: Vec<_> = outer.operands.iter().map(|&ty| pool(ty)).collect();
                for operands in product(&pools).iter().filter(|it| it.contains(&term)) {
                    function.returns(outer, operands);
                }
            }
        }
        function.check(index_widths);
    }
}

/// Every way to take one item from each pool.
fn product<T: Clone>(pools: &[Vec<T>]) -> Vec<Vec<T>> {
    pools.iter().fold(vec![Vec::new()], |heads, pool| {
        let longer =
            |head| pool.iter().map(move |item| [head, std::slice::from_ref(item)].concat());
        heads.iter().flat_map(|head| longer(&head[..])).collect()
    })
}

/// Every value of a narrow type, and those at the edges of any other.
pub fn samples(ty: Scalar) -> Vec<u128> {
    const FLOATS: [f64; 13] = [
        0.0,
        -0.0,
        1.0,
        -1.0,
        0.5,
        -0.5,
        -2.5,
        3.5,
        16777216.0,
        2147483648.0,
        f64::INFINITY,
        f64::NEG_INFINITY,
        f64::NAN,
    ];
    // The last two are ties or near ties when they are rounded to `f32`.
    const INTEGERS: [i128; 10] = [
        0,
        1,
        2,
        -1,
        1 << 31,
        (1 << 31) - 1,
        (1 << 32) + 1,
        1 << 63,
        (1 << 24) + 1,
        (1 << 60) + (1 << 36) + 1,
    ];
    match ty {
        Scalar { fraction: 1.., .. } => FLOATS.map(|it| ty.round(it)).to_vec(),
        Scalar { width: ..=4, .. } => (0..1 << ty.width).collect(),
        _ => INTEGERS.map(|it| ty.wrap(it)).to_vec(),
    }
}

/// The text of a function that returns many expressions.
#[derive(Default)]
struct Function {
    /// Each type that is in use, with its two arguments and its constants.
    leaves: Vec<(&'static str, Vec<String>)>,
    body: String,
    results: Vec<String>,
    result_types: Vec<&'static str>,
}

impl Function {
    fn leaves(&mut self, ty: &'static str) -> Vec<String> {
        if let Some((_, leaves)) = self.leaves.iter().find(|it| it.0 == ty) {
            return leaves.clone();
        }
        let scalar = Scalar::named(ty, 64);
        let mut leaves = vec![format!("%x_{ty}"), format!("%y_{ty}")];
        for (n, bits) in samples(scalar).into_iter().enumerate() {
            let literal = scalar.literal(bits);
            writeln!(self.body, "%c{n}_{ty} = arith.constant {literal} : {ty}").unwrap();
            leaves.push(format!("%c{n}_{ty}"));
        }
        writeln!(self.body, "%poison_{ty} = ub.poison : {ty}").unwrap();
        self.leaves.push((ty, leaves.clone()));
        leaves
    }

    fn define(&mut self, shape: &Shape, operands: &[String]) -> Vec<String> {
        let at = self.body.len();
        let results: Vec<_> = (0..shape.results.len()).map(|n| format!("%v{at}_{n}")).collect();
        let text = operands.iter().fold(shape.text.clone(), |text, it| text.replacen('$', it, 1));
        writeln!(self.body, "{} = {text}", results.join(", ")).unwrap();
        results
    }

    fn returns(&mut self, shape: &Shape, operands: &[String]) {
        let results = self.define(shape, operands);
        self.results.extend(results);
        self.result_types.extend(&shape.results);
    }

    fn check(self, index_widths: &[u32]) {
        assert!(!self.results.is_empty(), "no op takes the results of:\n{}", self.body);
        let arguments: Vec<_> =
            self.leaves.iter().map(|(ty, _)| format!("%x_{ty}: {ty}, %y_{ty}: {ty}")).collect();
        let (arguments, body) = (arguments.join(", "), self.body);
        let (results, types) = (self.results.join(", "), self.result_types.join(", "));
        let text = format!(
            "func.func @f({arguments}) -> ({types}) {{\n{body}return {results} : {types}\n}}"
        );
        let mut module = parse(&tessir::context(), &text);
        let before = Tree::of_results(&module, index_widths);
        run_passes(&mut module, "canonicalize{test-convergence}").unwrap();
        for (before, after) in before.iter().zip(Tree::of_results(&module, index_widths)) {
            if *before != after {
                check_refinement(before, &after);
            }
        }
    }
}

fn check_refinement(before: &Tree, after: &Tree) {
    let mut pools = Vec::new();
    before.add_inputs(&mut pools);
    let Tree::Op(root, _) = before else { unreachable!("an expression has an op") };
    for inputs in product(&pools) {
        let (expected, actual) = (before.evaluate(&inputs), after.evaluate(&inputs));
        assert!(
            root.output.refines(expected, actual),
            "{before:#?}\nbecame\n{after:#?}\nOn {inputs:?} it gives {actual:?}, not {expected:?}"
        );
    }
}

#[derive(PartialEq, Debug)]
enum Tree {
    Argument(usize, Scalar),
    Op(Instruction, Vec<Tree>),
}

impl Tree {
    /// What the module's function returns, for each width of an index in turn.
    fn of_results(module: &Module, index_widths: &[u32]) -> Vec<Self> {
        let body = module.body().first_op(module).unwrap().region(module, 0).entry(module).unwrap();
        let (arguments, results) =
            (&body.arguments(module).to_vec(), body.terminator(module).unwrap().operands(module));
        let trees = |width| results.clone().map(move |it| Self::of(it, module, arguments, width));
        index_widths.iter().copied().flat_map(trees).collect()
    }

    fn of(value: Value, ir: &Ir, arguments: &[Value], index_width: u32) -> Self {
        let Some(op) = value.defining_op(ir) else {
            let position = arguments.iter().position(|&it| it == value).unwrap();
            return Self::Argument(position, Scalar::of(value.ty(ir), ir, index_width));
        };
        let operands = op.operands(ir).map(|it| Self::of(it, ir, arguments, index_width)).collect();
        Self::Op(Instruction::of(value, ir, index_width), operands)
    }

    /// Makes the pool of each argument that is used all its samples and poison.
    fn add_inputs(&self, pools: &mut Vec<Vec<Datum>>) {
        match *self {
            Self::Argument(position, ty) => {
                pools.resize(pools.len().max(position + 1), vec![None]);
                pools[position] = samples(ty).into_iter().map(Some).chain([None]).collect();
            }
            Self::Op(_, ref operands) => operands.iter().for_each(|it| it.add_inputs(pools)),
        }
    }

    fn evaluate(&self, inputs: &[Datum]) -> Result<Datum, Undefined> {
        match self {
            Self::Argument(position, _) => Ok(inputs[*position]),
            Self::Op(instruction, operands) => {
                let mut data = [None; 3];
                for (datum, operand) in data.iter_mut().zip(operands) {
                    *datum = operand.evaluate(inputs)?;
                }
                instruction.run(&data[..operands.len()])
            }
        }
    }
}
