//! A misused handle panics at the caller's line, with its one cause.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use tessir_engine::*;

use crate::toy::{Add, Constant, Func, Pack, Scope};
use crate::{context, large_text, parse};

thread_local! {
    /// The file and the message of this thread's last panic.
    static LAST: RefCell<String> = const { RefCell::new(String::new()) };
}

fn panic_in(misuse: impl FnOnce()) -> String {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            let (at, message) = (info.location().unwrap(), info.payload_as_str());
            LAST.set(format!("{}: {}", at.file(), message.unwrap_or_default()));
            usual(info);
        }));
    });
    assert!(panic::catch_unwind(AssertUnwindSafe(misuse)).is_err());
    LAST.take()
}

macro_rules! assert_panics {
    ($message:literal: $($misuse:expr),+ $(,)?) => {$(
        let expected = format!("{}: {}", file!(), $message);
        assert_eq!(panic_in(|| _ = $misuse), expected, "{}", stringify!($misuse));
    )+};
}

const TEXT: &str = "toy.func @f {
  %a = toy.constant 1 : i32
  toy.scope loud { %b = toy.add %a, %a : i32 }
  toy.return
}";

/// Uses the handles around the sum of `$from` in `$ir`, which has the op `$then`.
macro_rules! assert_all_panic {
    ($ir:ident, $from:ident, $op:literal, $value:literal, $block:literal, $region:literal, $then:expr) => {
        let add = $from.all::<Add>()[0];
        let (op, value) = (*add, add.result(&$from));
        let (block, region) = (op.block(&$from).unwrap(), op.parent_region(&$from).unwrap());
        let (ir, live) = (&mut *$ir, $then);
        let at = InsertPoint::Before(live);
        assert_panics!($op:
            op.name(ir), op.cast::<Add>(ir), op.location(ir), op.operands(ir), op.results(ir),
            op.attr(ir, "x"), op.parent(ir), op.next(ir), op.ancestors(ir), op.walk(ir),
            op.display(ir), op.symbol_name(ir), op.is_used(ir), op.captured_values(ir),
            add.lhs(ir), add.speed(ir), OpState::of(ir, op), Builder::before(ir, op),
            ir.erase_op(op), ir.erase_ops(&[op]), ir.move_op(op, at), ir.set_attr(op, "x", Attr::UNIT),
            ir.clone_op(op, at, &mut Mapping::default()), ir.set_location(op, Location::UNKNOWN),
            Constant::build(&mut Builder::new(ir, InsertPoint::After(op)), Attr::TRUE),
        );
        assert_panics!($value:
            value.ty(ir), value.defining_op(ir), value.uses(ir), value.constant(ir), value.block(ir),
            ir.set_operands(live, &[value]), ir.replace_uses(value, live.result(ir, 0)),
            Add::build(&mut Builder::new(ir, at), value, value),
            Pack::build(&mut Builder::new(ir, at), &[], value, &[]),
        );
        assert_panics!($block:
            block.ops(ir), block.arguments(ir), block.parent(ir), block.terminator(ir),
            ir.erase_block(block), ir.add_argument(block, Type::I1, Location::UNKNOWN),
        );
        assert_panics!($region: region.blocks(ir), region.entry(ir), ir.append_block(region));
    };
}

#[test]
fn an_erased_handle_says_so() {
    let mut module = parse(TEXT);
    let (before, scope) = (module.clone(), module.all::<Scope>()[0]);
    let live = *module.all::<Constant>()[0];
    module.erase_op(scope);
    assert_all_panic!(
        module,
        before,
        "this op was erased",
        "this value was erased",
        "this block was erased",
        "this region was erased",
        live
    );
}

#[test]
fn a_foreign_handle_says_so() {
    let (mut module, other) = (parse(TEXT), parse(TEXT));
    let live = *module.all::<Constant>()[0];
    assert_all_panic!(
        module,
        other,
        "this op belongs to another module",
        "this value belongs to another module",
        "this block belongs to another module",
        "this region belongs to another module",
        live
    );
}

#[test]
fn the_cause_outlasts_the_reuse_of_a_slot() {
    let mut module = Module::new(&context());
    let b = &mut module.builder();
    let mut erased = Vec::new();
    for _ in 0..5000 {
        erased.push(Constant::build(b, Attr::TRUE));
        b.erase(erased[erased.len() - 1]);
    }
    assert_panics!("this op was erased": erased[0].name(b), erased[4999].name(b));
    Constant::build(b, Attr::TRUE);
    assert_panics!("this op was erased": erased[0].name(b), erased[4999].name(b));
}

#[test]
fn the_cause_is_known_in_a_large_module() {
    let (mut module, other) = (parse(&large_text(2000)), parse(&large_text(2000)));
    let (functions, foreign) = (module.all::<Func>(), other.all::<Func>()[1999]);
    assert_panics!("this op belongs to another module": foreign.name(&module));
    // Code that goes from one function to another far away.
    let last = module.all::<Constant>().pop().unwrap();
    let moved = *Constant::build(&mut Builder::before(&mut module, *last), Attr::TRUE);
    let entry = functions[0].body(&module).entry(&module).unwrap();
    module.move_op(moved, InsertPoint::Start(entry));
    module.erase_ops(&[moved, *functions[0], *functions[1000]]);
    assert_panics!("this op was erased":
        moved.name(&module), functions[0].name(&module), functions[1000].name(&module),
    );
}

#[test]
fn a_missing_part_is_named() {
    let mut module = parse(TEXT);
    let (op, constant) = (*module.all::<Add>()[0], module.all::<Constant>()[0]);
    assert_panics!("this op has no operand #2": op.operand(&module, 2));
    assert_panics!("this op has no result #1": op.result(&module, 1));
    assert_panics!("this op has no region #0": op.region(&module, 0));
    assert_panics!("this op has no successor #0": op.successor(&module, 0));
    assert_panics!("this block has no argument #0": module.body().argument(&module, 0));
    assert_panics!("an erased value is still used": module.erase_op(constant));
}

#[test]
fn a_foreign_type_or_attribute_panics_at_the_caller() {
    let (mut module, other) = (parse(TEXT), context());
    let (ty, attr) = (Type::tuple(&other, &[]), Attr::string(&other, "stray"));
    let constant = module.all::<Constant>()[0];
    let value = constant.result(&module);
    assert_panics!("this type belongs to another context, or was swept":
        ty.kind(&module), module.set_type(value, ty), Pack::build(&mut module.builder(), &[ty], value, &[]),
    );
    assert_panics!("this attribute belongs to another context, or was swept":
        attr.kind(&module), constant.set_value(&mut module, attr),
    );
}
