//! Printing from a test program.

use tessir_engine::constraints::*;
use tessir_engine::text::{Fields, OpParser, OpPrinter};
use tessir_engine::{
    Directive, Enum, EnumStorage, Ir, Op, OpView, Result, attr_constraints, define_enum, define_ops,
};

define_enum! {
    /// What a [`Print`] writes last.
    pub enum Punctuation {
        Nothing = 0 as "no_punctuation",
        Newline = 1 as "newline",
        Comma = 2 as "comma",
        Open = 3 as "open",
        Close = 4 as "close",
    }
    name: "::mlir::vector::PrintPunctuation",
    summary: "Punctuation for separating vectors or vector elements",
    storage: EnumStorage::Named("vector.punctuation"),
    attr_class: Some("Vector_PrintPunctuation"),
}

/// A number or a vector. MLIR's message has no words for this set.
const PRINTABLE: TypeConstraint =
    TypeConstraint::new("", |ty, cx| ty.is_vector(cx) || ty.width(cx).is_some());

attr_constraints! {
    /// A string, which may have a type.
    pub struct LiteralAttr(tessir_engine::Attr) {
        summary: "An Attribute containing a string",
        read: |cx, attr| attr.as_bytes(cx).map(|_| attr),
    }
}

define_ops! {
    pub(super) const OPS;

    /// Writes a value or a string, and then punctuation, to standard output.
    pub struct Print = "vector.print" {
        operands: { source: Optional<PRINTABLE> },
        options: {
            punctuation: EnumAttr<Punctuation> = Punctuation::Newline,
            string_literal as "stringLiteral": LiteralAttr -> tessir_engine::Attr,
        },
        format: "($source^ `:` type($source))? `` custom<Clauses>($stringLiteral, $punctuation) attr-dict",
        traits: [
            Writes(""),
            Holds("`source` or `punctuation` are not set when printing strings", string_is_alone),
        ],
        directives: [Directive { name: "Clauses", parse: parse_clauses, print: print_clauses }],
    }
}

fn string_is_alone(op: Op, ir: &Ir) -> bool {
    let op = Print::wrap(op);
    op.string_literal(ir).is_none()
        || op.source(ir).is_none() && op.punctuation(ir) == Punctuation::Newline
}

/// Reads `str "text"` and `punctuation <kind>`, each at most once and in any order.
fn parse_clauses(p: &mut OpParser<'_>, fields: &mut Fields) -> Result {
    let mut clauses = [
        ("str", "stringLiteral", LiteralAttr::SYNTAX, false),
        ("punctuation", "punctuation", AttrSyntax::Enum(Punctuation::DEF), false),
    ];
    while let Some((keyword, name, syntax, is_read)) =
        clauses.iter_mut().find(|it| p.eat_keyword(it.0))
    {
        if std::mem::replace(is_read, true) {
            let message = format!(
                "`{keyword}` clause can appear at most once in the expansion of the oilist directive"
            );
            return Err(p.op_error(p.name_position(), message));
        }
        let attr = p.attr_spelled(*syntax, name)?;
        fields.state.set_attr(p.context(), name, attr);
    }
    Ok(())
}

fn print_clauses(op: Op, p: &mut OpPrinter<'_>) {
    let (op, ir) = (Print::wrap(op), p.ir());
    if let Some(text) = op.string_literal(ir) {
        p.write(" str ");
        p.attr(text);
    }
    if op.punctuation(ir) != Punctuation::Newline {
        p.write(" punctuation ");
        p.enum_body(Punctuation::DEF, op.punctuation(ir).bits());
    }
}
