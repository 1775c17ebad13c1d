//! A dialect that uses every feature of op declarations.

use tessir_engine::analysis::SymbolTable;
use tessir_engine::constraints::*;
use tessir_engine::interfaces::{Branch, Forwarding, FunctionLike};
use tessir_engine::text::{Namer, OperandNames};
use tessir_engine::*;

pub static DIALECT: Dialect = Dialect {
    ops: &[OPS],
    enums: &[Speed::DEF],
    constant: |builder, value, _| Some(Constant::build(builder, value).result(builder)),
    ..Dialect::named("toy")
};

define_enum! {
    /// How to go.
    pub enum Speed { Slow = 0 as "slow", Fast = 1 as "fast" }
    name: "Speed",
    summary: "a speed",
    storage: EnumStorage::Named("toy.speed"),
}

define_ops! {
    const OPS;

    /// A function.
    pub struct Func = "toy.func" {
        attributes: { sym_name: SymbolNameAttr },
        regions: { body: ANY_REGION },
        format: "$sym_name attr-dict-with-keyword $body",
        traits: [Isolated, Symbol],
    }

    /// A function with a signature. Its arguments' and results' attributes are discardable.
    pub struct TypedFunc = "toy.typed_func" {
        attributes: { sym_name: SymbolNameAttr, function_type: FunctionTypeAttr },
        regions: { body: ANY_REGION },
        traits: [Isolated, Function],
        parse: FunctionLike::parse,
        print: FunctionLike::print,
    }

    /// Refers to a function.
    pub struct Call = "toy.call" {
        attributes: { callee: SymbolRefAttr },
        format: "$callee attr-dict",
        traits: [],
        verify_symbol_uses: verify_callee,
    }

    /// Ends a function.
    pub struct Return = "toy.return" {
        operands: { values: Variadic<ANY> },
        format: "attr-dict ($values^ `:` type($values))?",
        traits: [Pure, ReturnLike, HasParent(&["toy.func"])],
    }

    /// A constant.
    pub struct Constant = "toy.constant" {
        inferred_results: { result: ANY },
        attributes: { value: TypedAttr },
        format: "attr-dict $value",
        traits: [Pure, Constant, SameTypes(&["value", "result"])],
        result_names: |op: Constant, namer: &mut Namer| namer.name(op.result(namer.ir()), "k"),
    }

    /// Arithmetic.
    pub struct Binary {
        operands: { lhs: INTEGER, rhs: INTEGER },
        inferred_results: { result: INTEGER },
        options: { speed: EnumAttr<Speed> = Speed::Slow },
        format: "$lhs `,` $rhs (`go` `` $speed^)? attr-dict `:` type($result)",
        traits: [Pure, SameOperandsAndResultType],
    } for {
        /// Addition.
        Add = "toy.add" { traits: [Commutative], fold: fold_add },
        /// Subtraction.
        Sub = "toy.sub" { patterns: [subtract_constant] },
        /// The larger operand.
        Max = "toy.max" { traits: [Idempotent] },
    }

    /// A two-way branch.
    pub struct Fork = "toy.fork" {
        operands: { condition: I1, left: Variadic<ANY>, right: Variadic<ANY> },
        successors: { then: Block, otherwise: Block },
        format: "$condition `,` $then (`(` $left^ `:` type($left) `)`)? `,` \
                 $otherwise (`(` $right^ `:` type($right) `)`)? attr-dict",
        traits: [Pure, Terminator, SizedOperandGroups],
        interfaces: [Branch { forwarding: Forwarding::Groups(&["left", "right"]), taken: |_, _| None }],
    }

    /// Runs its region.
    pub struct Scope = "toy.scope" {
        options: { quiet: UnitAttr = false, sizes: DenseI64ArrayAttr },
        regions: { body: ONE_BLOCK },
        format: "(`quiet` $quiet^):(`loud`)? ($sizes^)? $body attr-dict",
        traits: [RecursiveEffects, ImplicitTerminator("toy.end")],
    }

    /// Ends a scope.
    pub struct End = "toy.end" {
        format: "attr-dict",
        traits: [Pure, Terminator],
    }

    /// Has a hand-written list and a whole signature.
    pub struct Pack = "toy.pack" {
        operands: { head: ANY, tail: Variadic<ANY> },
        results: { packed: Variadic<ANY> },
        format: "$head custom<Bars>($tail) attr-dict `:` functional-type(operands, results)",
        traits: [],
        directives: [BARS],
    }
}

/// `| %a | %b`
const BARS: Directive = Directive {
    name: "Bars",
    parse: |p, fields| {
        let mut names = OperandNames::new();
        while p.eat("|") {
            names.push(p.operand()?);
        }
        fields.set_operands("tail", &names);
        Ok(())
    },
    print: |op, p| {
        for value in Pack::wrap(op).tail(p.ir()) {
            p.write("|");
            p.operand(value);
        }
    },
};

fn verify_callee(op: Call, ir: &Ir, symbols: &SymbolTable) -> Result {
    symbols.resolve(ir, op.callee(ir)).map(|_| ()).ok_or_else(|| op.error(ir, "calls nothing"))
}

/// `x + 0 = x`, and the sum of two constants.
fn fold_add(op: Add, ir: &Folder) -> Option<Folded> {
    let rhs = ir.constant(op.rhs(ir))?.as_i64(ir)?;
    if rhs == 0 {
        return Some(op.lhs(ir).into());
    }
    let lhs = ir.constant(op.lhs(ir))?.as_i64(ir)?;
    Some(Attr::int(ir, op.result(ir).ty(ir), lhs.wrapping_add(rhs)).into())
}

/// `x - c = x + -c`
fn subtract_constant(op: Sub, rw: &mut Rewriter) -> Option<()> {
    let negated = op.rhs(rw).constant(rw)?.as_i64(rw)?.wrapping_neg();
    let negated = Constant::build(rw, Attr::int(rw, op.result(rw).ty(rw), negated));
    let sum = Add::build(rw, op.lhs(rw), negated.result(rw));
    rw.replace_with(op, sum);
    Some(())
}
