//! The builders of the dialects make what the text would.

use tessir::analysis::SymbolTable;
use tessir::dialect::arith::{self, Constant};
use tessir::dialect::{func, gpu, linalg, scf};
use tessir::{Builder, Context, Error, Module, Op, Result, Type, Value};

fn parse(text: &str) -> Module {
    Module::parse(&tessir::context(), text.as_bytes(), &Default::default()).unwrap()
}

/// Requires that `build`, in a function with this signature, makes the ops in `text`.
#[track_caller]
fn assert_builds(arguments: &str, text: &str, build: impl FnOnce(&mut Builder, &[Value])) {
    let mut module = parse(&format!("func.func @f({arguments}) {{ return }}"));
    let (function, exit) = (module.all::<func::Func>()[0], module.all::<func::Return>()[0]);
    let values = function.body(&module).arguments(&module).to_vec();
    build(&mut Builder::before(&mut module, *exit), &values);
    module.verify().unwrap();
    let expected = parse(&format!("func.func @f({arguments}) {{ {text}\n return }}"));
    assert_eq!(module.to_string(), expected.to_string());
}

#[test]
fn constants() {
    let text =
        "%0 = arith.constant -1 : i8  %1 = arith.constant 7 : index  %2 = arith.constant true
        %3 = arith.constant 0.1 : f16  %4 = arith.constant dense<2> : vector<3xindex>
        %5 = arith.constant dense<0.5> : tensor<2x2xf64>  %6 = arith.constant -1 : i128";
    assert_builds("", text, |b, _| {
        Constant::int(b, Type::I8, 255);
        Constant::index(b, 7);
        Constant::bool(b, true);
        Constant::float(b, Type::F16, 0.1);
        Constant::int(b, Type::vector(b, &[3], Type::INDEX).unwrap(), 2);
        Constant::float(b, Type::tensor(b, &[2, 2], Type::F64).unwrap(), 0.5);
        Constant::int(b, Type::integer(b, 128), -1);
    });
}

#[test]
#[should_panic(expected = "an integer constant cannot have the type 'f32'")]
fn an_integer_is_no_float() {
    Constant::int(&mut parse("").builder(), Type::F32, 1);
}

#[test]
#[should_panic(expected = "a float constant cannot have the type 'i32'")]
fn a_float_is_no_integer() {
    Constant::float(&mut parse("").builder(), Type::I32, 1.0);
}

#[test]
fn counted_loops() {
    let text = "scf.for %i = %n to %n step %n : i16 {
        %r = scf.for %j = %i to %n step %n iter_args(%a = %x) -> f32 : i16 { scf.yield %a : f32 }
    }
    scf.parallel (%i, %j) = (%k, %k) to (%k, %k) step (%k, %k) { %s = arith.addi %i, %j : index }";
    assert_builds("%n: i16, %x: f32, %k: index", text, |b, args| {
        let [n, x, k] = args[..] else { panic!() };
        scf::For::define(b, [n; 3], &[], |b, i, _| {
            scf::For::define(b, [i, n, n], &[x], |b, _, a| _ = scf::Yield::build(b, a));
        });
        scf::Parallel::define(b, &[[k; 3]; 2], &[], |b, at| {
            _ = arith::AddI::build(b, at[0], at[1])
        });
    });
}

#[test]
fn conditionals_and_while_loops() {
    let text = "%r = scf.if %c -> f32 { scf.yield %x : f32 } else { scf.yield %y : f32 }
    scf.if %c { %k = arith.constant 1 : index }
    %w:2 = scf.while (%a = %c) : (i1) -> (f32, i1) { scf.condition(%a) %x, %a : f32, i1 }
    do { ^bb0(%f: f32, %b: i1): scf.yield %b : i1 }";
    assert_builds("%c: i1, %x: f32, %y: f32", text, |b, args| {
        let [c, x, y] = args[..] else { panic!() };
        let give = |value| move |b: &mut Builder| _ = scf::Yield::build(b, &[value]);
        scf::If::define(b, c, &[Type::F32], give(x), give(y));
        scf::If::when(b, c, |b| _ = Constant::index(b, 1));
        scf::While::define(
            b,
            &[c],
            &[Type::F32, Type::I1],
            |b, a| _ = scf::Condition::build(b, a[0], &[x, a[0]]),
            |b, passed| _ = scf::Yield::build(b, &passed[1..]),
        );
    });
}

#[test]
fn a_failure_ends_the_building() {
    let mut module = parse("");
    let b = &mut module.builder();
    let condition = Constant::bool(b, true);
    let fail = |_: &mut Builder| Err(Error::unlocated("no"));
    let result =
        scf::If::define(b, condition, &[], fail, |_| panic!("the first region has failed"));
    assert_eq!(result.unwrap_err().diagnostics()[0].message, "no");
}

#[test]
fn a_generic_op_gets_elements() {
    let text = "linalg.generic {
      indexing_maps = [affine_map<(i) -> ()>, affine_map<(i) -> (i)>], iterator_types = [\"parallel\"]
    } ins(%x : f32) outs(%m : memref<4xf32>) { ^bb0(%a: f32, %b: f32): linalg.yield %a : f32 }";
    assert_builds("%x: f32, %m: memref<4xf32>", text, |b, args| {
        let maps = [linalg::projection(b, 1, []), linalg::identity(b, 1)];
        let loops = [linalg::IteratorType::Parallel];
        linalg::Generic::define(b, &args[..1], &args[1..], &maps, &loops, |b, elements| {
            linalg::Yield::build(b, &elements[..1]);
        });
    });
}

#[test]
fn kernels_and_their_launches() -> Result {
    let mut module = parse("");
    let b = &mut module.builder();
    gpu::Module::define(b, "m", |b| {
        gpu::Func::define(b, "id", &[Type::I1], &[Type::I1], |b, x| _ = gpu::Return::build(b, x));
        gpu::Func::kernel(b, "k", &[Type::INDEX], [8, 4, 1], |b, _| _ = gpu::Return::build(b, &[]));
    });
    func::Func::define(b, "main", &[Type::INDEX], &[], |b, n| {
        gpu::LaunchFunc::of(b, "m", "k", [n[0]; 3], [n[0]; 3], n);
        func::Return::build(b, &[]);
        Ok(())
    })?;
    module.verify()?;
    let expected = parse(
        "module attributes {gpu.container_module} {
          gpu.module @m {
            gpu.func @id(%x: i1) -> i1 { gpu.return %x : i1 }
            gpu.func @k(%n: index) kernel attributes {known_block_size = array<i32: 8, 4, 1>} { gpu.return }
          }
          func.func @main(%n: index) {
            gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%n : index)
            return
          }
        }",
    );
    assert_eq!(module.to_string(), expected.to_string());
    Ok(())
}

const LOOP: &str = "func.func @f(%n: index, %x: f32) -> (f32, f32) {
  %one = arith.constant 1 : index
  %square = arith.mulf %x, %x : f32
  %sum = scf.for %i = %one to %n step %one iter_args(%a = %x) -> f32 {
    %next = arith.addf %a, %square : f32
    scf.yield %next : f32
  }
  return %sum, %square : f32, f32
}";

fn outline(ir: &mut Module, first: usize, last: usize) -> Result {
    let (ops, mut symbols) = (ir.all::<Op>(), SymbolTable::new(ir, ir.root()));
    func::Func::outline(ir, &mut symbols, "f", ops[first]..=ops[last])?;
    ir.verify()
}

#[test]
fn outlining_passes_what_crosses_the_cut() {
    let mut module = parse(LOOP);
    outline(&mut module, 2, 3).unwrap();
    let expected = parse(
        "func.func private @f_0(%x: f32, %one: index, %n: index) -> (f32, f32) {
          %square = arith.mulf %x, %x : f32
          %sum = scf.for %i = %one to %n step %one iter_args(%a = %x) -> f32 {
            %next = arith.addf %a, %square : f32
            scf.yield %next : f32
          }
          return %square, %sum : f32, f32
        }
        func.func @f(%n: index, %x: f32) -> (f32, f32) {
          %one = arith.constant 1 : index
          %r:2 = call @f_0(%x, %one, %n) : (f32, index, index) -> (f32, f32)
          return %r#1, %r#0 : f32, f32
        }",
    );
    assert_eq!(module.to_string(), expected.to_string());
}

#[test]
fn inlining_undoes_the_outlining_of_any_run() {
    let simplified = |mut module: Module| {
        tessir::passes::run(&mut module, "inline").map(|_| module.to_string()).unwrap()
    };
    for (first, last) in [(1, 1), (1, 2), (1, 3), (2, 2), (2, 3), (3, 3), (4, 4)] {
        let mut module = parse(LOOP);
        outline(&mut module, first, last).unwrap();
        assert_eq!(simplified(module), simplified(parse(LOOP)), "{first} to {last}");
    }
}

#[test]
fn a_refused_outlining_changes_nothing() {
    let mut module = parse(LOOP);
    for (first, last, reason) in
        [(3, 1, "does not follow"), (2, 4, "does not follow"), (4, 5, "it ends its block")]
    {
        assert!(outline(&mut module, first, last).unwrap_err().to_string().contains(reason));
    }
    let (root, mut symbols) = (module.root(), SymbolTable::default());
    let error = func::Func::outline(&mut module, &mut symbols, "g", root..=root).unwrap_err();
    assert!(error.to_string().contains("in no symbol table"));
    assert_eq!(module.to_string(), parse(LOOP).to_string());
}

/// A context with only the dialects that a file names has those that its canonical form needs.
#[test]
fn a_dialect_brings_those_that_its_patterns_make() {
    let all = tessir::context();
    let mut checked = 0;
    for file in walkdir::WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/files")) {
        let text = std::fs::read_to_string(file.unwrap().path()).unwrap_or_default();
        let is_wanted = text.lines().next().is_some_and(|line| line.contains("canonicalize"));
        for case in text.split("// -----").filter(|_| is_wanted) {
            let mut cx = Context::new();
            cx.options.allow_unregistered_dialects = true;
            let named = all.dialects().iter().filter(|it| case.contains(&format!("{}.", it.name)));
            named.for_each(|dialect| cx.register(dialect));
            let Ok(mut module) = Module::parse(&cx, case.as_bytes(), &Default::default()) else {
                continue;
            };
            if let Err(error) = tessir::passes::run(&mut module, "canonicalize") {
                assert!(!error.to_string().contains("lacks the dialect"), "{error}");
            }
            checked += 1;
        }
    }
    assert!(checked > 20);
}
