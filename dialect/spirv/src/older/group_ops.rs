//! The older syntaxes of group and non-uniform ops.

use tessir_engine::constraints::AttrSyntax;
use tessir_engine::text::{Fields, OlderSyntax, OpParser, OpPrinter};
use tessir_engine::{Directive, Op, OpDef, OpView, Result, Type};

use crate::{NonUniformFloatReduction, NonUniformIntegerReduction, NonUniformLogicalReduction};

/// `spv.GroupNonUniformElect Workgroup : i1`, which is also read with quotes.
pub(super) const BARE: OlderSyntax = OlderSyntax {
    covers: |def| ["spirv.Group", "spirv.KHR.Group"].iter().any(|it| def.name.starts_with(it)),
    fits: |_, _| true,
    attributes: Directive {
        name: "Bare",
        parse: parse_cases,
        print: |op, p| print_cases(op, p, ""),
    },
    rest: None,
};

/// `spirv.GroupNonUniformIAdd "Workgroup" "Reduce" %x : i32 -> i32`
pub(super) const QUOTED: OlderSyntax = OlderSyntax {
    covers: is_reduction,
    attributes: Directive {
        name: "Quoted",
        parse: parse_cases,
        print: |op, p| print_cases(op, p, "\""),
    },
    ..BARE
};

/// `spirv.GroupNonUniformIAdd "Workgroup" "ClusteredReduce" %x cluster_size(%n) : i32`
pub(super) const QUOTED_WITH_ONE_TYPE: OlderSyntax = OlderSyntax {
    fits: |op, ir| op.operands(ir).types().skip(1).all(|size| size == Type::I32),
    rest: Some(Directive {
        name: "OneType",
        parse: parse_with_one_type,
        print: print_with_one_type,
    }),
    ..QUOTED
};

fn is_reduction(def: &OpDef) -> bool {
    <NonUniformFloatReduction>::matches(def)
        || <NonUniformIntegerReduction>::matches(def)
        || <NonUniformLogicalReduction>::matches(def)
}

/// Reads the scope, and the group operation if the op has one.
fn parse_cases(p: &mut OpParser<'_>, fields: &mut Fields) -> Result {
    for (slot, spec) in fields.state.def.attributes.iter().enumerate() {
        let AttrSyntax::Enum(def) = spec.syntax else { unreachable!("both are enums") };
        let (cx, at) = (p.context(), p.position());
        let attr = if p.at("\"") || p.peek_keyword().is_some_and(|it| def.value_of(it).is_some()) {
            let word = p.keyword_or_string()?;
            let (name, text) = (spec.name, word.escape_ascii());
            let invalid =
                || p.op_error(at, format!("invalid {name} attribute specification: \"{text}\""));
            def.attr(cx, def.value_of(&word).ok_or_else(invalid)?)
        } else {
            p.attr_spelled(spec.syntax, spec.name)?
        };
        fields.state.set_declared_attr(cx, slot, Some(attr));
    }
    Ok(())
}

fn print_cases(op: Op, p: &mut OpPrinter<'_>, quote: &str) {
    let ir = p.ir();
    let cases = op.def(ir).attributes.iter().enumerate().filter_map(|(slot, spec)| {
        let AttrSyntax::Enum(def) = spec.syntax else { return None };
        Some([quote, def.keyword_of(def.value(ir, op.declared_attr(ir, slot)?)?)?, quote].concat())
    });
    p.write(cases.collect::<Vec<_>>().join(" "));
}

fn parse_with_one_type(p: &mut OpParser<'_>, fields: &mut Fields) -> Result {
    fields.set_operands("value", &[p.operand()?]);
    if p.eat_keyword("cluster_size") {
        p.expect("(")?;
        fields.set_operands("cluster_size", &[p.operand()?]);
        fields.set_types("cluster_size", &[Type::I32]);
        p.expect(")")?;
    }
    p.optional_attr_dict(&mut fields.state)?;
    let ty = p.colon_type()?;
    fields.set_types("value", &[ty]);
    fields.set_types("result", &[ty]);
    if p.at(",") || p.at("->") { Err(p.error("expected just one type")) } else { Ok(()) }
}

fn print_with_one_type(op: Op, p: &mut OpPrinter<'_>) {
    let ir = p.ir();
    let value = op.operand(ir, 0);
    p.operand(value);
    if let Some(size) = op.operands(ir).get(1) {
        p.write(" cluster_size(");
        p.operand(size);
        p.write(")");
    }
    p.attr_dict(op, &["execution_scope", "group_operation"]);
    p.write(" : ");
    p.ty(value.ty(ir));
}
