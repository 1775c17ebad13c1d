//! From the syntax tree to IR: a kernel, and a host function that launches it.
//!
//! A variable is whichever SSA value was last assigned to it. A loop or an `if` carries the variables
//! that it assigns, and one that is first assigned in a block ends with that block.

use std::collections::{BTreeMap, BTreeSet};

use tessir::dialect::arith::{self, Constant, IntPredicate};
use tessir::dialect::{func, gpu, memref, scf};
use tessir::{Builder, Context, DYNAMIC, Error, Module, Result, Type, Value};

use crate::syntax::{Expression, Kind, Statement, Term};

const THREADS: i32 = 64;

pub fn module(cx: &Context, program: &[Statement]) -> Result<Module> {
    let numbers = Type::memref(cx, &[DYNAMIC], Type::I32, None, None)?;
    let mut module = Module::new(cx);
    let b = &mut module.builder();

    gpu::Module::define(b, "kernels", |b| {
        gpu::Func::kernel(b, "each", &[numbers], [THREADS, 1, 1], |b, args| {
            let id = gpu::GlobalId::build(b, gpu::Dimension::X).result(b);
            let count = length(b, args[0]);
            let is_inside = arith::CmpI::build(b, id, count, IntPredicate::Ult).result(b);
            scf::If::when(b, is_inside, |b| {
                let x = memref::Load::build(b, args[0], &[id]).result(b);
                let mut scope = Scope([("x", x)].into());
                scope.run(b, program)?;
                memref::Store::build(b, scope.0["x"], args[0], &[id]);
                Ok(())
            })?;
            gpu::Return::build(b, &[]);
            Ok(())
        })?;
        Ok(())
    })?;

    func::Func::define(b, "main", &[numbers], &[numbers], |b, args| {
        let [one, threads] = [1, THREADS].map(|n| Constant::index(b, n.into()));
        let count = length(b, args[0]);
        let groups = arith::CeilDivUI::build(b, count, threads).result(b);
        gpu::LaunchFunc::of(b, "kernels", "each", [groups, one, one], [threads, one, one], args);
        func::Return::build(b, args);
        Ok(())
    })?;
    Ok(module)
}

fn length(b: &mut Builder, buffer: Value) -> Value {
    let first = Constant::index(b, 0);
    memref::Dim::build(b, buffer, first).result(b)
}

/// The value of each variable.
#[derive(Clone)]
struct Scope<'a>(BTreeMap<&'a str, Value>);

impl<'a> Scope<'a> {
    fn run(&mut self, b: &mut Builder, block: &[Statement<'a>]) -> Result {
        block.iter().try_for_each(|statement| self.statement(b, statement))
    }

    fn statement(&mut self, b: &mut Builder, statement: &Statement<'a>) -> Result {
        b.location = statement.location;
        let mut assigned = BTreeSet::new();
        find_assigned(statement, &mut assigned);
        let names: Vec<_> = assigned.into_iter().filter(|name| self.0.contains_key(name)).collect();
        let (inits, types) = (self.values(&names), vec![Type::I32; names.len()]);
        // Runs a block, and yields the carried variables.
        let finish = |b: &mut Builder, mut scope: Self, block| -> Result {
            scope.run(b, block)?;
            scf::Yield::build(b, &scope.values(&names));
            Ok(())
        };

        let op = match &statement.kind {
            Kind::Assign(name, value) => {
                self.0.insert(name, self.evaluate(b, value)?);
                return Ok(());
            }
            Kind::If(condition, then, otherwise) => {
                let condition = self.test(b, condition)?;
                *scf::If::define(
                    b,
                    condition,
                    &types,
                    |b| finish(b, self.clone(), then),
                    |b| finish(b, self.clone(), otherwise),
                )?
            }
            Kind::While(condition, body) => *scf::While::define(
                b,
                &inits,
                &types,
                |b, carried| {
                    let condition = self.with(&names, carried).test(b, condition)?;
                    scf::Condition::build(b, condition, carried);
                    Ok(())
                },
                |b, carried| finish(b, self.with(&names, carried), body),
            )?,
            Kind::For(counter, [start, end], body) => {
                if self.0.contains_key(counter) {
                    return Err(Error::new(b, b.location, format!("'{counter}' is in use")));
                }
                let (start, end) = (self.evaluate(b, start)?, self.evaluate(b, end)?);
                let one = Constant::int(b, Type::I32, 1);
                *scf::For::define(b, [start, end, one], &inits, |b, i, carried| {
                    finish(b, self.with(&names, carried).with(&[counter], &[i]), body)
                })?
            }
        };
        self.0.extend(names.into_iter().zip(op.results(b)));
        Ok(())
    }

    fn values(&self, names: &[&str]) -> Vec<Value> {
        names.iter().map(|name| self.0[name]).collect()
    }

    fn with(&self, names: &[&'a str], values: &[Value]) -> Self {
        let mut scope = self.clone();
        scope.0.extend(names.iter().copied().zip(values.iter().copied()));
        scope
    }

    fn test(&self, b: &mut Builder, condition: &Expression) -> Result<Value> {
        let (value, zero) = (self.evaluate(b, condition)?, Constant::int(b, Type::I32, 0));
        Ok(arith::CmpI::build(b, value, zero, IntPredicate::Ne).result(b))
    }

    fn evaluate(&self, b: &mut Builder, expression: &Expression) -> Result<Value> {
        let mut stack = Vec::new();
        for &(location, term) in expression {
            let value = match term {
                Term::Number(number) => Constant::int(b, Type::I32, number.into()),
                Term::Variable(name) => *self.0.get(name).ok_or_else(|| {
                    Error::new(b, location, format!("'{name}' has no value here"))
                })?,
                Term::Operator(operator) => {
                    let operands = stack.split_off(stack.len() - 2);
                    apply(b, operator, operands[0], operands[1])
                }
            };
            stack.push(value);
        }
        Ok(stack[0])
    }
}

fn apply(b: &mut Builder, operator: &str, lhs: Value, rhs: Value) -> Value {
    let compare = |b: &mut Builder, predicate| {
        let holds = arith::CmpI::build(b, lhs, rhs, predicate).result(b);
        arith::ExtUI::build(b, Type::I32, holds).output(b)
    };
    match operator {
        "+" => arith::AddI::build(b, lhs, rhs).result(b),
        "-" => arith::SubI::build(b, lhs, rhs).result(b),
        "*" => arith::MulI::build(b, lhs, rhs).result(b),
        "/" => arith::DivSI::build(b, lhs, rhs).result(b),
        "%" => arith::RemSI::build(b, lhs, rhs).result(b),
        "<" => compare(b, IntPredicate::Slt),
        "==" => compare(b, IntPredicate::Eq),
        _ => unreachable!("the parser knows no other operator"),
    }
}

fn find_assigned<'a>(statement: &Statement<'a>, names: &mut BTreeSet<&'a str>) {
    let blocks = match &statement.kind {
        Kind::Assign(name, _) => {
            names.insert(name);
            return;
        }
        Kind::If(_, then, otherwise) => [&then[..], otherwise],
        Kind::While(_, body) | Kind::For(_, _, body) => [&body[..], &[]],
    };
    blocks.into_iter().flatten().for_each(|inner| find_assigned(inner, names));
}
