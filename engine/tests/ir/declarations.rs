//! The keys of a declaration, the names that its builders take, and its dialect.

use tessir_engine::constraints::{self, *};
use tessir_engine::*;

use crate::toy::{self, Call, Constant, Func};
use crate::{context, flat};

static DIALECT: Dialect =
    Dialect { ops: &[OPS], dependencies: &[&toy::DIALECT], ..Dialect::named("any") };

define_ops! {
    const OPS;

    /// Has its keys in reverse.
    pub struct Reversed = "any.reversed" {
        verify: |op: Reversed, ir| op.require(ir, op.amount(ir) > 0, "needs an amount"),
        traits: [Pure, SameOperandsAndResultType],
        format: "$input `by` $amount (`of` $owner^)? attr-dict `:` type($result)",
        options: { owner: FlatSymbolRefAttr },
        attributes: { amount: constraints::I32Attr },
        inferred_results: { result: INTEGER },
        operands: { input: INTEGER }
    }

    /// Has keys after those that are in order.
    pub struct Late {
        results: { result: ANY },
        traits: [Pure],
        patterns: [],
        operands: { left: Variadic<ANY>, right: Variadic<ANY> },
    } for {
        /// Has a key of its own.
        Member = "any.member" { opcode: 7 },
    }

    /// Has no key.
    pub struct Bare = "any.bare" {}
}

fn module_with(dialect: &'static Dialect) -> Module {
    let mut cx = Context::new();
    cx.options.print_op_on_diagnostic = false;
    cx.register(dialect);
    Module::new(&cx)
}

#[test]
fn keys_come_in_any_order() {
    let mut module = module_with(&DIALECT);
    let b = &mut module.builder();
    let one = Constant::build(b, Attr::int(b, Type::I32, 1)).result(b);
    let reversed = Reversed::build(b, one, 3).set_owner(b, "me");
    let member = Member::build(b, Type::I1, &[one], &[one, one]);
    assert!(reversed.has(b, Flags::NO_EFFECTS) && member.has(b, Flags::NO_EFFECTS));
    assert_eq!((member.right(b).len(), Member::def().opcode), (2, Some(7)));
    Bare::build(b);
    module.verify().unwrap();
    assert!(flat(&module).contains("any.reversed %k by 3 of @me : i32"));
    reversed.set_amount(&mut module, 0);
    assert!(module.verify().unwrap_err().to_string().contains("needs an amount"));
}

#[test]
fn a_name_is_text_or_an_attribute() {
    let mut module = Module::new(&context());
    let b = &mut module.builder();
    let function = Func::build(b, "a");
    Func::build(b, format!("b{}", 1));
    Call::build(b, "b1");
    Call::build(b, function.sym_name(b));
    Call::build(b, Attr::nested_symbol_ref(b, "x", ["y", "z"]));
    let callees =
        module.all::<Call>().into_iter().map(|it| it.callee(&module).display(&module).to_string());
    assert!(callees.eq(["@b1", "@a", "@x::@y::@z"]));

    let root = builtin::ModuleOp::wrap(module.root()).set_sym_name(&mut module, "root");
    assert_eq!(root.symbol_name(&module), Some(Attr::string(&module, "root")));
    assert_eq!(root.set_sym_name(&mut module, None).sym_name(&module), None);
}

#[test]
fn an_op_of_a_dialect_that_is_not_registered_is_invalid() {
    // The verifier must not take its word from another context.
    for _ in 0..3 {
        for (dialect, is_valid) in [(&DIALECT, true), (&toy::DIALECT, false)] {
            let mut module = module_with(dialect);
            (0..5).for_each(|_| _ = Bare::build(&mut module.builder()));
            let expected = "'any.bare' op was built in a context that lacks the dialect 'any'";
            let result = module.verify().map_err(|error| error.to_string().contains(expected));
            assert_eq!(result, if is_valid { Ok(()) } else { Err(true) });
        }
    }
}
