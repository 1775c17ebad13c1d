//! Valid IR in which the API has changed one op: the verifier must answer, and not panic.

use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};

use fastrand::Rng;
use tessir::{Attr, Module, Op, Type};

use crate::exercise::parse;
use crate::mutation::{setting, sources};

/// How many changes are tried, unless `MUTANTS` says otherwise. `SEED` chooses others.
const MUTANTS: u64 = 4000;

#[test]
fn any_attribute_on_any_op_is_refused_or_valid() {
    let (mut rng, mutants) = (Rng::with_seed(setting("SEED", 0)), setting("MUTANTS", MUTANTS));
    let texts = sources();
    let pieces = texts.iter().flat_map(|text| text.split("// -----"));
    let mut modules: Vec<Module> = pieces.filter_map(|it| parse(it.as_bytes()).ok()).collect();
    let attrs: Vec<Vec<Attr>> = modules.iter().map(replacements).collect();

    // An op is chosen by its kind and that of its parent, so that the rare ones get their turn.
    let mut by_kind = BTreeMap::<_, Vec<(usize, Op)>>::new();
    for (number, module) in modules.iter().enumerate() {
        for op in module.root().walk(module) {
            let kinds = (op.def(module).name, op.parent(module).map(|it| it.def(module).name));
            by_kind.entry(kinds).or_default().push((number, op));
        }
    }
    let by_kind: Vec<_> = by_kind.into_values().collect();

    let (mut refused, mut faults) = (0, BTreeMap::new());
    for _ in 0..mutants {
        let alike = &by_kind[rng.usize(..by_kind.len())];
        let (number, op) = alike[rng.usize(..alike.len())];
        let module = &mut modules[number];
        let (def, operands) = (op.def(module), op.operands(module).to_vec());
        let declared = (0..def.slot_count()).map(|slot| def.slot_name(slot).to_string());
        let others = op.discardable_attrs(module).iter().map(|it| it.name_bytes(module));
        let names: Vec<_> =
            declared.chain(others.map(|it| String::from_utf8_lossy(it).into())).collect();

        // An op without attributes loses operands, which accessors rely on just as much.
        let old = rng
            .choice(&names)
            .filter(|_| rng.u8(..8) > 0)
            .map(|name| (name, op.attr(module, name)));
        match old {
            Some((name, _)) => {
                let new = rng.choice(&attrs[number]).copied().filter(|_| rng.u8(..4) > 0);
                module.set_attr(op, name, new)
            }
            None => module.set_operands(op, &operands[..rng.usize(..operands.len().max(1))]),
        }
        match panic::catch_unwind(AssertUnwindSafe(|| module.verify())) {
            Ok(verified) => refused += u64::from(verified.is_err()),
            Err(_) => _ = faults.insert((def.name, old.map(|it| it.0.clone())), number),
        }
        match old {
            Some((name, attr)) => module.set_attr(op, name, attr),
            None => module.set_operands(op, &operands),
        }
    }
    assert!(faults.is_empty(), "the verifier panics after a change to: {:#?}", faults.keys());
    assert!(refused > mutants / 2, "only {refused} changes were refused");
}

/// Attributes of many kinds, some of which no text gives, and all those in `module`.
fn replacements(module: &Module) -> Vec<Attr> {
    let (name, number) = (Attr::string(module, "f"), Attr::int(module, Type::I32, -1));
    let reference = Attr::symbol_ref(module, name);
    let mut attrs = vec![
        Attr::UNIT,
        Attr::TRUE,
        Attr::EMPTY_DICTIONARY,
        Attr::from_type(module, Type::F32),
        Attr::from_type(module, Type::function(module, &[], &[])),
        Attr::array(module, &[]),
        Attr::array(module, &[reference, number]),
        Attr::i32_array(module, &[9, 0, -1]),
        Attr::symbol_ref(module, reference),
        Attr::symbol_ref(module, number),
        name,
        number,
        reference,
    ];
    let common = attrs.len();
    for op in module.root().walk(module) {
        let own = (0..op.def(module).slot_count()).filter_map(|slot| op.stored_attr(module, slot));
        for attr in own.chain(op.discardable_attrs(module).iter().map(|it| it.value)) {
            if !attrs.contains(&attr) {
                attrs.extend([attr, attrs[attrs.len() % common]]);
            }
        }
    }
    attrs
}
