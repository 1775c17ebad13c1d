//! Building, changing, walking and copying IR.

use proptest::prelude::*;
use tessir_engine::*;

use crate::toy::{self, Add, Binary, Fork, Func, Return, Speed, Sub};
use crate::{all, context, flat, parse, seeded};

fn build_function(module: &mut Module, name: &str) -> Func {
    let builder = &mut module.builder();
    let function = Func::build(builder, Attr::string(builder, name));
    let entry = builder.append_block_with(function.body(builder), &[Type::I32]);
    builder.point = InsertPoint::End(entry);
    let x = entry.argument(builder, 0);
    let sum = Add::build(builder, x, x).set_speed(builder, Speed::Fast);
    Return::build(builder, &[sum.result(builder)]);
    function
}

#[test]
fn typed_builders_make_valid_ops() {
    let mut module = Module::new(&context());
    build_function(&mut module, "f");
    module.verify().unwrap();
    assert_eq!(
        flat(&module),
        "toy.func @f { ^bb0(%arg0: i32): %0 = toy.add %arg0, %arg0 go<fast> : i32 toy.return %0 : i32 }"
    );
    let sum = *all::<Add>(&module)[0];
    assert!(sum.is::<Binary>(&module) && !sum.is::<Sub>(&module));
    assert_eq!(
        sum.enclosing::<Func>(&module).map(|it| it.parent(&module)),
        Some(Some(module.root()))
    );
}

#[test]
fn functions_in_different_arenas_can_be_reordered_and_erased() {
    let mut module = Module::new(&context());
    let functions: Vec<_> =
        (0..200).map(|n| build_function(&mut module, &format!("f{n}"))).collect();
    module.move_op(functions[199], InsertPoint::Before(*functions[0]));
    functions[1..198].iter().for_each(|&function| module.erase_op(function));
    module.verify().unwrap();
    assert_eq!(all::<Func>(&module), [functions[199], functions[0], functions[198]]);
    assert_eq!(functions[0].previous(&module), Some(*functions[199]));
}

const LOOP: &str = r#"toy.func @f {
    ^entry(%c: i1, %x: i32):
      toy.fork %c, ^second, ^second
    ^first:
      toy.scope loud { "x.use"(%late) : (i32) -> () }
      toy.fork %c, ^second, ^exit(%late : i32)
    ^second:
      %late = toy.add %x, %x : i32
      toy.fork %c, ^first, ^first
    ^exit(%r: i32):
      toy.return %r : i32
    }"#;

#[test]
fn a_copy_in_another_module_has_its_own_values_and_blocks() {
    let source = parse(LOOP);
    let mut target = Module::new(&source);
    let end = InsertPoint::End(target.body());
    target.import_op(&source, *all::<Func>(&source)[0], end, &mut Mapping::default());
    let text = source.to_string();
    drop(source);
    target.verify().unwrap();
    assert_eq!(target.to_string(), text);
}

#[test]
fn walks_go_in_the_order_of_the_text() {
    let module = parse(LOOP);
    let names = |ops: Vec<Op>| {
        ops.iter().map(|op| op.name(&module).replace("toy.", "")).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(
        names(module.root().walk(&module).collect()),
        "func fork scope x.use end fork add fork return"
    );
    assert_eq!(
        names(module.root().post_order(&module)),
        "fork x.use end scope fork add fork return func"
    );
}

#[test]
fn a_group_of_operands_can_change_size() {
    let mut module = parse(LOOP);
    let fork = all::<Fork>(&module)[1];
    let (late, second) = (fork.right(&module).get(0).unwrap(), fork.then(&module));
    module.set_operand_group(fork, "left", &[late, late]);
    assert_eq!((fork.left(&module).len(), fork.right(&module).to_vec().to_vec()), (2, vec![late]));
    assert_eq!(late.uses(&module).count(), 4);
    assert_eq!(second.predecessors(&module).count(), 3);
}

#[test]
fn a_block_is_split_and_inlined_again() {
    let mut module = parse(LOOP);
    let (text, add) = (module.to_string(), all::<Add>(&module)[0]);
    let tail = module.split_block(InsertPoint::After(*add));
    assert_eq!(add.next(&module), None);
    module.inline_block(tail, InsertPoint::After(*add), &[]);
    assert_eq!(module.to_string(), text);
}

#[test]
fn attributes_are_set_by_name_whether_declared_or_not() {
    let mut module = parse(LOOP);
    let (add, fast) = (all::<Add>(&module)[0], Speed::Fast.to_attr(&module));
    module.set_attr(add, "speed", fast);
    module.set_attr(add, "note", Attr::UNIT);
    assert_eq!((add.speed(&module), add.discardable_attrs(&module).len()), (Speed::Fast, 1));
    module.set_attr(add, "speed", None);
    module.set_attr(add, "note", None);
    assert_eq!(add.attr(&module, "speed"), Some(Speed::Slow.to_attr(&module)));
    assert_eq!(add.dictionary(&module), None);
}

proptest! {
    #![proptest_config(seeded())]

    /// After any edits, order and use lists agree with a plain model.
    #[test]
    fn links_follow_edits(edits in prop::collection::vec((0..5_u8, any::<[usize; 3]>()), 1..200)) {
        let mut module = Module::new(&context());
        let mut order = vec![*toy::Constant::build(&mut module.builder(), Attr::TRUE)];
        for (edit, [a, b, c]) in edits {
            let (at, op, other) = (a % order.len(), order[a % order.len()], order[b % order.len()]);
            let (ours, theirs) = (op.result(&module, 0), other.result(&module, 0));
            match edit {
                0 => {
                    let builder = &mut Builder::before(&mut module, op);
                    order.insert(at, *toy::Pack::build(builder, &[Type::I1], ours, &vec![theirs; c % 9]));
                }
                1 => module.set_operands(op, &vec![theirs; c % 9]),
                2 => module.replace_uses(ours, theirs),
                3 if op != other => {
                    module.replace_op(op, &[theirs]);
                    order.remove(at);
                }
                _ => {
                    let end = InsertPoint::End(module.body());
                    module.move_op(op, end);
                    order[at..].rotate_left(1);
                }
            }
        }
        prop_assert_eq!(&module.body().ops(&module).collect::<Vec<_>>(), &order);
        for value in order.iter().map(|op| op.result(&module, 0)) {
            let expected = order.iter().flat_map(|op| op.operands(&module)).filter(|&it| it == value).count();
            prop_assert_eq!(value.uses(&module).count(), expected);
            prop_assert!(value.uses(&module).all(|at| at.op.operand(&module, at.position) == value));
        }
    }
}
