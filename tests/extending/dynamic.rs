//! A dialect whose names and behaviour are data.

use tessir::constraints::{ANY, I64, I64Attr, UnitAttr};
use tessir::*;

use crate::{assert_refused, parse, run};
use Arity::One;

struct Unit(String);
impl Interface for Unit {}

/// A context with a dialect that multiplies by `factor`.
fn context(name: &str, factor: i64) -> Context {
    let (number_name, scale_name) = (format!("{name}.number"), format!("{name}.scale"));
    let number = DynamicOp::new(&number_name)
        .result("result", One, I64)
        .attribute::<I64Attr>("value")
        .format("$value attr-dict")
        .traits([Trait::Pure, Trait::Constant]);
    let scale = DynamicOp::new(&scale_name)
        .operand("input", One, I64)
        .result("result", One, I64)
        .format("$input attr-dict")
        .traits([Trait::Pure])
        .interface(Unit(format!("x{factor}")))
        .fold(move |op, ir| {
            let input = ir.constant(op.operand(ir, 0))?.as_i64(ir)?;
            Some(Attr::int(ir, Type::I64, input * factor).into())
        });
    let keyword = format!("by_{factor}");
    let printed = format!(" {keyword} ");
    let alias = DynamicOp::new(format!("{name}.alias"))
        .operand("input", One, I64)
        .result("result", One, ANY)
        .infer(|_, _| Ok([Type::I64].into_iter().collect()))
        .parse(move |p, state| {
            if !p.eat_keyword(&keyword) {
                return Err(p.error_at(p.position(), format!("expected '{keyword}'")));
            }
            let operand = p.operand()?;
            state.operands.push(p.resolve(operand, Type::I64)?);
            state.result_types.push(Type::I64);
            Ok(())
        })
        .print(move |op, p| {
            p.write(&printed);
            p.operand(op.operand(p.ir(), 0));
        })
        .pattern(move |op, rw| {
            let mut state = OpState::named(rw, &scale_name, op.location(rw));
            state.operands.push(op.operand(rw, 0));
            state.infer_result_types(rw);
            let scale = rw.create(&state);
            rw.replace_with(op, scale);
            Some(())
        });
    let load = DynamicOp::new(format!("{name}.load"))
        .result("result", One, I64)
        .option::<UnitAttr>("volatile")
        .format("(`volatile` $volatile^)? attr-dict")
        .effects(|op, ir| {
            op.attr(ir, "volatile").map(|_| Effect::Write(None)).into_iter().collect()
        });
    let dialect = DynamicDialect::new(name)
        .op(number)
        .op(scale)
        .op(alias)
        .op(load)
        .ty(Parametric::new(format!("{name}.pair")))
        .ty(Parametric::new(format!("{name}.unit")))
        .attr(Parametric::new(format!("{name}.level")).syntax(
            move |p| {
                p.expect("<")?;
                let level: i64 = p.integer()?;
                p.expect(">").map(|()| vec![Param::Int(level * factor)])
            },
            move |params, p| p.write(format!("<{}>", params[0].as_int().unwrap() / factor)),
        ))
        .constant(move |builder, value, ty| {
            let mut state = OpState::named(builder, &number_name, builder.location);
            state.set_attr(builder, "value", value);
            state.result_types.push(ty);
            Some(builder.create(&state).result(builder, 0))
        });
    let mut cx = tessir::context();
    cx.try_register(dialect.build().unwrap()).unwrap();
    cx
}

fn function(body: &str) -> String {
    format!("func.func @f() -> i64 {{ {body} }}")
}

#[test]
fn hooks_carry_their_data() {
    for factor in [2, 5] {
        let cx = context("m", factor);
        let text =
            function(&format!("%0 = m.number 7 %1 = m.alias by_{factor} %0 return %1 : i64"));
        assert_eq!(run(&cx, "cse", &text), text);
        let folded = function(&format!("%0 = m.number {} return %0 : i64", 7 * factor));
        assert_eq!(run(&cx, "canonicalize", &text), folded);
        let unit = cx.op_def("m.scale").unwrap().interface::<Unit>().unwrap();
        assert_eq!(unit.0, format!("x{factor}"));
    }
}

#[test]
fn ops_are_verified_and_asked_for_their_effects() {
    let cx = context("m", 2);
    let text = function(
        "%0 = m.load %1 = m.load volatile %2 = m.load %3 = m.load volatile return %2 : i64",
    );
    let left = function("%0 = m.load volatile %1 = m.load %2 = m.load volatile return %1 : i64");
    assert_eq!(run(&cx, "cse", &text), left);
    let text = function(r#"%0 = m.load %1 = "m.alias"(%0) : (i64) -> i1 return %0 : i64"#);
    assert_refused(parse(&cx, &text), "inferred type(s) 'i64' are incompatible");
}

#[test]
fn types_and_attributes_survive_text_and_bytecode() {
    let cx = context("m", 2);
    let text = "func.func private @f(!m.pair<!m.unit, 3 : i8>) attributes {m.a = #m.level<4>}";
    assert_eq!(run(&cx, "cse", text), text);
    let module = parse(&cx, &format!("{text}\n%0 = m.load\n%1 = m.alias by_2 %0")).unwrap();
    let mut bytes = Vec::new();
    module.write_bytecode(&mut bytes, &Default::default()).unwrap();
    let copy = Module::from_bytecode(&cx.fresh(), &bytes, &Default::default()).unwrap();
    assert_eq!(copy.to_string(), module.to_string());
}
