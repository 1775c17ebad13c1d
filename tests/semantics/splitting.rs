//! A conversion in which `i64` becomes two `i32`s, on generated programs.
//!
//! Only functions and control flow are converted. Materializations join the halves for each op that
//! computes, so a half in the wrong place changes the checksum.

use tessir::builtin::UnrealizedConversionCast as Cast;
use tessir::convert::{Conversion, Converted, Legality, retype};
use tessir::dialect::{arith, cf, func, scf};
use tessir::{Attr, Builder, Op, Type, Value, Values};

use crate::generator::program;
use crate::programs::outcomes;
use crate::{parse, print, seeds};

fn thirty_two(b: &mut Builder) -> Value {
    arith::Constant::build(b, Attr::int(b, Type::I64, 32)).result(b)
}

fn split(b: &mut Builder, whole: Value, _: &[Type]) -> Option<Values> {
    let shift = thirty_two(b);
    let high = arith::ShRUI::build(b, whole, shift).result(b);
    Some([whole, high].map(|it| arith::TruncI::build(b, Type::I32, it).output(b))[..].into())
}

fn join(b: &mut Builder, halves: &[Value], ty: Type) -> Option<Value> {
    let [low, high] = [halves[0], halves[1]].map(|it| arith::ExtUI::build(b, ty, it).output(b));
    let shift = thirty_two(b);
    let high = arith::ShLI::build(b, high, shift).result(b);
    Some(arith::OrI::build(b, low, high).result(b))
}

fn splitting() -> Conversion {
    let mut it = Conversion::default();
    let halves = [Type::I32; 2];
    it.types.add(move |ty, _, _| (ty == Type::I64).then(|| Converted::Several(halves[..].into())));
    it.types.add_parts_materialization(split).add_source_materialization(join);
    it.target.others(Legality::Legal).op::<Cast>(Legality::Illegal);
    for dialect in [&func::DIALECT, &cf::DIALECT, &scf::DIALECT] {
        it.target.dialect(dialect, Legality::IfTypesAreLegal);
    }
    it.patterns.add_general::<Op>(retype);
    it
}

#[test]
fn halves_compute_what_the_whole_does() {
    let (cx, mut conversion) = (tessir::context(), splitting());
    let mut converted = std::collections::BTreeSet::new();
    for seed in seeds(60) {
        let text = program(seed);
        let mut module = parse(&cx, &text);
        let (before, root) = (outcomes(&module), module.root());
        let is_wide = |op: &Op| !conversion.types.has_legal_types(&module, *op);
        converted.extend(root.walk(&module).filter(is_wide).map(|op| op.def(&module).name));

        let verified = conversion.full(&mut module, root).and_then(|()| module.verify());
        verified.unwrap_or_else(|error| panic!("seed {seed}: {error}\n{text}"));
        assert_eq!(outcomes(&module), before, "seed {seed}:\n{text}\n{}", print(&module));
    }
    for name in "func.func func.call cf.br cf.cond_br cf.switch scf.for scf.if scf.while".split(' ')
    {
        assert!(converted.contains(name), "no program has a '{name}' to convert");
    }
}
