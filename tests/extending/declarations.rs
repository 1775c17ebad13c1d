//! A declaration keeps all of its op through text, or is refused.

use tessir::constraints::*;
use tessir::interfaces::CallLike;
use tessir::*;

use crate::{assert_refused, parse, run};
use Arity::{One, Optional, Variadic};

static LISTS: Dialect = Dialect {
    ops: &[OPS],
    verify_op_attr: |op, ir, _| match op.cast::<Count>(ir) {
        Some(count) => op.require(ir, count.limit(ir) > 0, "cannot be marked"),
        None => Ok(()),
    },
    ..Dialect::named("lists")
};

define_ops! {
    const OPS;

    /// Has two lists, and does not say how to tell them apart.
    pub struct Join = "lists.join" {
        operands: { left: Variadic<ANY>, right: Variadic<ANY> },
        format: "`(` $left `)` `(` $right `)` attr-dict `:` type(operands)",
        traits: [],
    }

    /// Has two lists of one length.
    pub struct Zip = "lists.zip" {
        operands: { left: Variadic<I32>, right: Variadic<I32> },
        format: "`(` $left `)` `(` $right `)` attr-dict",
        traits: [SameVariadicOperandSize],
    }

    /// Has checks that rely on its declaration, and on that of the op that it follows.
    pub struct Count = "lists.count" {
        operands: { previous: Optional<I32> },
        results: { result: I32 },
        attributes: { limit: I32Attr },
        regions: { body: ONE_BLOCK },
        traits: [NoTerminator],
        verify: |op: Count, ir: &Ir| {
            let previous = op.previous(ir).and_then(|it| it.defined_by::<Count>(ir));
            let limit = previous.filter(|it| it.fits_declaration(ir)).map(|it| it.limit(ir));
            op.require(ir, limit.is_none_or(|it| it < op.limit(ir)), "must count further")
        },
    }

    /// Calls whatever it is given.
    pub struct Call = "lists.call" {
        options: { callee: AnyAttr },
        format: "($callee^)? attr-dict",
        traits: [],
        interfaces: [CallLike::DIRECT],
    }
}

fn context() -> Context {
    let mut cx = tessir::context();
    cx.register(&LISTS);
    cx
}

fn function(op: &str) -> String {
    format!("func.func @f(%arg0: i32, %arg1: f32) {{ {op} return }}")
}

#[test]
fn the_sizes_of_operand_groups_are_stored() {
    let text = function("lists.join(%arg0) (%arg1, %arg0, %arg1) : i32, f32, i32, f32");
    assert_eq!(run(&context(), "cse", &text), text);
    let module = parse(&context(), &text).unwrap();
    let join = module.all::<Join>()[0];
    assert_eq!([join.left(&module).len(), join.right(&module).len()], [1, 3]);
}

#[test]
fn groups_of_one_size_are_held_to_it() {
    parse(&context(), &function("lists.zip(%arg0) (%arg0)")).unwrap();
    for op in ["lists.zip(%arg0, %arg0) ()", r#""lists.zip"(%arg0) : (i32) -> ()"#] {
        assert_refused(parse(&context(), &function(op)), "groups to have one size");
    }
}

#[test]
fn a_callee_that_is_no_symbol_calls_nothing_known() {
    for call in ["lists.call 1 : i32", r#"lists.call "f""#, "lists.call [@f] lists.call unit"] {
        assert_eq!(run(&context(), "inline,sccp,symbol-dce", &function(call)), function(call));
    }
    run(&context(), "inline,sccp,symbol-dce", &function(r#""lists.call"() : () -> ()"#));
}

#[test]
fn a_call_that_is_built_with_the_wrong_attribute_is_an_error() {
    let mut module = parse(&context(), "func.func @f() { call @f() : () -> () return }").unwrap();
    let call = module.all::<dialect::func::Call>()[0];
    let reference = call.attr(&module, "callee").unwrap();
    call.set_callee(&mut module, reference);
    assert_refused(module.verify(), "attribute 'callee' failed to satisfy constraint");
}

#[test]
fn hooks_do_not_read_an_op_that_breaks_its_declaration() {
    let count = |operand: &str, attrs| {
        let ty = if operand.is_empty() { "" } else { "i32" };
        format!(r#""lists.count"({operand}) ({{^bb0:}}) {{{attrs}}} : ({ty}) -> i32"#)
    };
    let later = format!("{}\n%0 = {}", count("%0", "limit = 1 : i32"), count("", ""));
    for (text, message) in [
        (count("", "lists.mark"), "requires attribute 'limit'"),
        (count("", "lists.mark, limit = 0 : i32"), "cannot be marked"),
        (later, "requires attribute 'limit'"),
    ] {
        assert_refused(parse(&context(), &text), message);
    }
}

#[test]
#[should_panic(expected = "`toy.lossy` has a format that omits the operand `rhs`")]
fn a_static_declaration_is_refused_when_it_is_registered() {
    define_ops! {
        const OPS;
        /// Forgets an operand.
        pub struct Lossy = "toy.lossy" { operands: { lhs: I32, rhs: I32 }, format: "$lhs attr-dict", traits: [] }
    }
    static TOY: Dialect = Dialect { ops: &[OPS], ..Dialect::named("toy") };
    Context::new().register(&TOY);
}

fn op() -> DynamicOp {
    DynamicOp::new("t.op")
}

#[test]
fn declarations_that_could_lose_ir_are_refused() {
    let two = |arity| op().operand("a", arity, I32).operand("b", arity, I32);
    let regions = || op().region("a", One, ANY_REGION).region("b", One, ANY_REGION);
    let fork = || op().successor("a", One).successor("b", One).traits([Trait::Terminator]);
    let options = || op().option::<I32Attr>("a").option::<I32Attr>("b");
    let typed = || op().result("a", One, ANY);
    for (op, message) in [
        (two(One).format("$a attr-dict"), "omits the operand `b`"),
        (two(One).format("$a $b"), "omits `attr-dict`"),
        (regions().format("$a attr-dict"), "omits the region `b`"),
        (fork().format("$b attr-dict"), "omits the successor `a`"),
        (typed().format("attr-dict"), "omits the type of `a`"),
        (two(One).format("$a $b $a attr-dict"), "spells the operand `a` twice"),
        (two(One).format("$a operands attr-dict"), "spells the operand `a` twice"),
        (op().format("attr-dict attr-dict"), "spells `attr-dict` twice"),
        (fork().format("$b $a attr-dict"), "spells the successor `b` before"),
        (regions().format("$b $a attr-dict"), "spells the region `b` before"),
        (regions().format("attr-dict $a $b"), "would read the region `a`"),
        (
            two(Optional).format("($a^ `and` $b)? attr-dict"),
            "operand `b` only in an optional group",
        ),
        (options().format("($a^):($b)? attr-dict"), "attribute `b`, which can be absent"),
        (options().format("($a^ attr-dict)?"), "`attr-dict` only in an optional group"),
        (options().format("($a^ $b^)? attr-dict"), "two `^`"),
        (options().format("(`x`)? attr-dict"), "without a `^`"),
        (two(Variadic).format("operands attr-dict"), "loses the sizes"),
        (two(Variadic).format("$a `,` $b attr-dict"), "where the operand `a` ends"),
        (two(Optional).format("$a $b attr-dict"), "where the operand `a` ends"),
        (op().format("$c attr-dict"), "names `c`"),
        (op().format("custom<C>() attr-dict"), "unknown directive `C`"),
        (op().format("attr-dict )"), "needs an element before \")\""),
        (op().result("a", Variadic, ANY).result("b", Optional, ANY), "to tell `a` from `b`"),
        (typed().infers_results(), "has inferred results"),
        (
            op().region("a", Variadic, ANY_REGION).region("b", One, ANY_REGION),
            "region `a`, which is not its last",
        ),
        (op().successor("a", One), "is no `Terminator`"),
        (two(One).option::<I32Attr>("b"), "two parts named `b`"),
        ((0..65).fold(op(), |op, n| op.option::<I32Attr>(format!("a{n}"))), "has 65 attributes"),
        (op().traits([Trait::SameTypes(&["a", "b"])]), "names `a`"),
        (op().traits([Trait::Pure, Trait::Writes("")]), "has effects"),
        (op().traits([Trait::Constant]), "to be a `Constant`"),
        (op().print(|_, _| {}), "has `print`, but no `parse`"),
    ] {
        let refusal = DynamicDialect::new("t").op(op).build();
        assert_refused(refusal.clone(), "`t.op` ");
        assert_refused(refusal, message);
    }
    assert_refused(DynamicDialect::new("u").op(op()).build(), "`t.op` is in the dialect `u`");
    let twice = DynamicDialect::new("t").op(op()).op(op()).build().unwrap();
    assert_refused(Context::new().try_register(twice), "`t.op` is the name of two ops");
}
