//! Running functions: the ops of func, cf and scf.

use std::collections::HashMap;

use tessir::interfaces::Branch;
use tessir::{Module, Op, Region, Value};

use super::views::Layout;
use super::{Datum, Scalar, Undefined};

/// More ops than any generated program runs.
const FUEL: u32 = 20_000_000;

pub(super) type Outcome = Result<Vec<Datum>, Undefined>;

/// Runs the functions of a module in which none is recursive.
pub struct Machine<'a> {
    pub(super) ir: &'a Module,
    pub(super) values: HashMap<Value, Datum>,
    fuel: u32,
    /// The elements of buffers and vectors. The datum of such a value is its position here.
    pub(super) heap: Vec<Vec<Datum>>,
    /// The layout of each buffer that is more than its static shape says, by its position in the heap.
    pub(super) layouts: HashMap<usize, Layout>,
    /// Where the elements of each `memref.global` are in the heap, once it has been asked for.
    pub(super) globals: HashMap<Op, usize>,
    /// The counters of the structured op whose body is running.
    pub(super) counters: Vec<i64>,
    /// Which invocation of a kernel this is, if it runs as a device would.
    pub(super) invocation: Option<u32>,
}

impl<'a> Machine<'a> {
    pub fn new(ir: &'a Module) -> Self {
        Self {
            ir,
            values: HashMap::new(),
            fuel: FUEL,
            heap: Vec::new(),
            layouts: HashMap::new(),
            globals: HashMap::new(),
            counters: Vec::new(),
            invocation: None,
        }
    }

    pub fn call(&mut self, name: &[u8], arguments: Vec<Datum>) -> Outcome {
        self.region(self.symbol(name).region(self.ir, 0), arguments)
    }

    pub(super) fn symbol(&self, name: &[u8]) -> Op {
        let ir = self.ir;
        let is_named =
            |op: &Op| op.attr(ir, "sym_name").and_then(|it| it.as_bytes(ir)) == Some(name);
        ir.root().walk(ir).find(is_named).unwrap()
    }

    pub(super) fn index_width(&self) -> u32 {
        if self.invocation.is_some() { super::INDEX_WIDTH } else { 64 }
    }

    /// The operands of the terminator that leaves `region`.
    pub(super) fn region(&mut self, region: Region, mut arguments: Vec<Datum>) -> Outcome {
        let ir = self.ir;
        let Some(mut block) = region.entry(ir) else { return Ok(Vec::new()) };
        loop {
            self.values.extend(block.arguments(ir).zip(arguments));
            let terminator = block.terminator(ir).unwrap();
            for op in block.ops(ir).take_while(|&op| op != terminator) {
                let results = self.op(op)?;
                self.values.extend(op.results(ir).zip(results));
            }
            let operands = self.operands(terminator);
            let Some(branch) = terminator.interface::<Branch>(ir) else { return Ok(operands) };
            let taken = self.successor(terminator, &operands)?;
            arguments = branch.operands(terminator, ir, taken).map(|it| self.values[&it]).collect();
            block = terminator.successor(ir, taken);
        }
    }

    pub(super) fn operands(&mut self, op: Op) -> Vec<Datum> {
        self.fuel = self.fuel.checked_sub(1).expect("the program ends");
        op.operands(self.ir).map(|operand| self.values[&operand]).collect()
    }

    /// The position of the successor that a branch takes.
    fn successor(&self, op: Op, operands: &[Datum]) -> Result<usize, Undefined> {
        let ir = self.ir;
        Ok(match op.def(ir).name {
            "cf.br" => 0,
            "cf.cond_br" => usize::from(decided(operands[0])? == 0),
            "cf.switch" => {
                let flag = decided(operands[0])?;
                let cases = op.attr(ir, "case_values").and_then(|it| it.as_dense(ir)?.ints());
                let case = cases.into_iter().flatten().position(|it| it.to_u128() == Some(flag));
                case.map_or(0, |case| case + 1)
            }
            name => panic!("the evaluator does not know {name}"),
        })
    }

    fn op(&mut self, op: Op) -> Outcome {
        let (ir, operands) = (self.ir, self.operands(op));
        match op.def(ir).name {
            "func.call" => {
                let callee = op.attr(ir, "callee").unwrap().as_flat_symbol_ref(ir).unwrap();
                self.call(callee.as_bytes(ir).unwrap(), operands)
            }
            "scf.execute_region" => self.region(op.region(ir, 0), Vec::new()),
            "scf.if" => {
                self.region(op.region(ir, usize::from(decided(operands[0])? == 0)), Vec::new())
            }
            "scf.index_switch" => {
                let flag = decided(operands[0])? as i64;
                let cases = op.attr(ir, "cases").unwrap().as_dense_array(ir).unwrap();
                let case = cases.iter().position(|case| case == flag);
                self.region(op.region(ir, case.map_or(0, |case| case + 1)), Vec::new())
            }
            "arith.select" if op.result(ir, 0).ty(ir).is_memref(ir) => {
                Ok(vec![operands[if decided(operands[0])? == 0 { 2 } else { 1 }]])
            }
            "scf.for" => self.for_loop(op, &operands),
            "scf.while" => self.while_loop(op, operands),
            "scf.parallel" => self.parallel_loop(op.cast(ir).unwrap()),
            "scf.forall" => self.forall(op.cast(ir).unwrap()),
            name if name.starts_with("linalg.") => self.linalg_op(op),
            name if name.starts_with("tensor.") => self.tensor_op(op, &operands),
            name if name.starts_with("affine.") => self.affine_op(op, &operands),
            _ if self.needs_layouts(op) => self.view_op(op, &operands),
            name if name.starts_with("vector.") => self.vector_op(op, &operands),
            name if name.starts_with("memref.") || name.starts_with("gpu.") => {
                self.device_op(op, &operands)
            }
            _ => op.results(ir).map(|result| self.elementwise(result, &operands)).collect(),
        }
    }

    fn for_loop(&mut self, op: Op, operands: &[Datum]) -> Outcome {
        let ir = self.ir;
        let ty = Scalar::of(op.operand(ir, 0).ty(ir), ir, self.index_width());
        let is_unsigned = op.attr(ir, "unsignedCmp").is_some();
        let read = |it| decided(it).map(|it| if is_unsigned { it as i128 } else { ty.signed(it) });
        let (start, end, step) = (read(operands[0])?, read(operands[1])?, read(operands[2])?);
        let step = usize::try_from(step).ok().filter(|&step| step > 0).ok_or(Undefined)?;
        (start..end).step_by(step).try_fold(operands[3..].to_vec(), |mut carried, variable| {
            carried.insert(0, Some(ty.wrap(variable)));
            self.region(op.region(ir, 0), carried)
        })
    }

    fn while_loop(&mut self, op: Op, mut carried: Vec<Datum>) -> Outcome {
        loop {
            let mut passed = self.region(op.region(self.ir, 0), carried)?;
            if decided(passed.remove(0))? == 0 {
                return Ok(passed);
            }
            carried = self.region(op.region(self.ir, 1), passed)?;
        }
    }
}

/// Control flow cannot depend on poison.
pub(super) fn decided(datum: Datum) -> Result<u128, Undefined> {
    datum.ok_or(Undefined)
}
