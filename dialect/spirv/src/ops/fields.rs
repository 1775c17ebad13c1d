//! The kinds of attribute that several ops declare, and how their hand-written syntax spells them.

use tessir_engine::constraints::{AttrConstraint, AttrSyntax};
use tessir_engine::constraints::{FlatSymbolRefAttr, I32Attr, SymbolRefAttr, array_of};
use tessir_engine::text::{OpParser, OpPrinter, Position};
use tessir_engine::{Attr, Context, Enum, Error, OpState, Outline, Result, Type, attr_constraints};

use crate::types::PointerType;

attr_constraints! {
    /// `[1 : i32, 2 : i32]`. See [`i32_list`] and [`i32s`].
    pub struct I32ArrayAttr(Attr) {
        summary: "32-bit integer array attribute",
        read: |cx, attr| array_of::<I32Attr>(cx, attr).map(|_| attr),
    }

    /// `[@a, @b]`
    pub struct SymbolRefArrayAttr(&'c [Attr]) {
        summary: "symbol ref array attribute",
        read: array_of::<SymbolRefAttr>,
        make: Attr::array,
    }

    /// The bytes that an address is a multiple of.
    pub struct AlignmentAttr(u32) {
        summary: "32-bit signless integer attribute whose value is positive and whose value is a \
                  power of two > 0",
        syntax: AttrSyntax::OfType(Type::I32),
        read: |cx, attr| u32::try_from(I32Attr::read(cx, attr)?).ok().filter(|n| n.is_power_of_two()),
        make: |cx, value| Attr::int(cx, Type::I32, value.into()),
    }
}

/// The [`I32ArrayAttr`] of `values`.
pub fn i32_list(cx: &Context, values: impl IntoIterator<Item = i32>) -> Attr {
    let values = values.into_iter().map(|value| Attr::int(cx, Type::I32, value.into()));
    Attr::array(cx, &values.collect::<smallvec::SmallVec<[Attr; 8]>>())
}

/// The numbers in an [`I32ArrayAttr`].
pub fn i32s(cx: &Context, list: Attr) -> impl ExactSizeIterator<Item = i32> + Clone {
    let elements = list.as_array(cx).unwrap_or_default().iter();
    elements.map(|element| element.as_i64(cx).unwrap_or_default() as i32)
}

/// The value of the enum attribute `name`, if the op has it.
pub(super) fn case<E: Enum>(op: Outline<'_>, name: &str) -> Option<E> {
    E::from_attr(&op, op.attr(name)?)
}

/// The type of the op's one result.
pub(super) fn result_type(op: Outline<'_>) -> Type {
    op.result_types().next().expect("the op has a result")
}

/// The type of the operand or result `name`, which is declared as a pointer.
pub(super) fn pointer_named(op: Outline<'_>, name: &str) -> PointerType {
    PointerType::of(&op, op.ty(name)).expect("the constraints hold")
}

/// Whether the op has only declared attributes. Syntax without a dictionary fits only then.
pub(super) fn has_no_dictionary(op: Outline<'_>) -> bool {
    op.discardable_attrs().is_empty()
}

/// Reads a value of an enum as a string: `"Inline|Pure"`. Messages call it `name`.
pub(super) fn parse_quoted<E: Enum>(p: &mut OpParser<'_>, name: &str) -> Result<E> {
    let at = p.position();
    let Some(text) = p.optional_string()? else {
        p.attr()?;
        return Err(p.op_error(at, format_args!("expected {name} attribute specified as string")));
    };
    let member = |bits, word: &[u8]| Some(bits | E::DEF.value_of(word.trim_ascii())?);
    let bits = match E::DEF.separator {
        Some(_) => text.split(|&byte| byte == b'|').try_fold(0, member),
        None => E::DEF.value_of(&text),
    };
    bits.and_then(E::from_bits).ok_or_else(|| {
        invalid_case(p, at, name, Attr::string(p.context(), &text).display(p.context()))
    })
}

/// Writes a space and what [`parse_quoted`] reads.
pub(super) fn print_quoted<E: Enum>(p: &mut OpPrinter<'_>, value: E) {
    p.write(" ");
    print_in_quotes(p, value);
}

pub(super) fn print_in_quotes<E: Enum>(p: &mut OpPrinter<'_>, value: E) {
    p.write("\"");
    p.enum_value(E::DEF, value.bits());
    p.write("\"");
}

/// Reads a value of an enum as bare words: `Logical`, or `Unroll|DependencyInfinite`.
pub(super) fn parse_bare<E: Enum>(p: &mut OpParser<'_>, name: &str) -> Result<E> {
    let mut bits = 0;
    loop {
        let at = p.position();
        let word = p.optional_keyword().ok_or_else(|| p.op_error(at, "expected valid keyword"))?;
        let member = E::DEF.value_of(word);
        bits |= member.ok_or_else(|| invalid_case(p, at, name, word.escape_ascii()))?;
        if E::DEF.separator.is_none() || !p.eat("|") {
            return Ok(E::from_bits(bits).expect("a union of cases is a value"));
        }
    }
}

#[cold]
fn invalid_case(p: &OpParser<'_>, at: Position, name: &str, text: impl std::fmt::Display) -> Error {
    p.op_error(at, format_args!("invalid {name} attribute specification: {text}"))
}

/// Reads an attribute that satisfies `C`, as a format would spell it.
pub(super) fn parse_as<C: AttrConstraint>(p: &mut OpParser<'_>) -> Result<Attr> {
    let (at, attr) = (p.position(), p.attr_spelled(C::SYNTAX, "")?);
    let checked = C::read(p.context(), attr).map(|_| attr);
    checked.ok_or_else(|| p.op_error(at, "invalid kind of attribute specified"))
}

/// Reads `@a, @b` after each comma that is next.
pub(super) fn parse_more_symbols(p: &mut OpParser<'_>) -> Result<Attr> {
    let mut symbols = Vec::new();
    while p.eat(",") {
        symbols.push(parse_as::<FlatSymbolRefAttr>(p)?);
    }
    Ok(Attr::array(p.context(), &symbols))
}

/// Writes what [`parse_more_symbols`] reads.
pub(super) fn print_more_symbols(p: &mut OpPrinter<'_>, symbols: &[Attr]) {
    for &symbol in symbols {
        p.write(", ");
        p.attr(symbol);
    }
}

/// Reads `@name` as the symbol that the op defines.
pub(super) fn parse_defined_name(p: &mut OpParser<'_>, state: &mut OpState) -> Result {
    p.symbol_name().map(|name| state.set_attr(p.context(), "sym_name", name))
}

/// Writes a space and `@name`, from a string attribute.
pub(super) fn print_name(p: &mut OpPrinter<'_>, name: Attr) {
    let cx = p.context();
    p.write(" ");
    p.symbol_name(name.as_bytes(cx).unwrap_or_default());
}

/// Writes ` : type`.
pub(super) fn print_colon_type(p: &mut OpPrinter<'_>, ty: Type) {
    p.write(" : ");
    p.ty(ty);
}

/// Fails, in the words of a trait, unless a condition `holds`.
pub(super) fn verify_that(op: Outline<'_>, holds: bool, summary: impl std::fmt::Display) -> Result {
    op.require(holds, format_args!("failed to verify that {summary}"))
}

/// Succeeds if the types are equal. Otherwise `message` words the error from both, quoted.
pub(super) fn require_equal(
    op: Outline<'_>,
    (first, second): (Type, Type),
    message: impl FnOnce(&str, &str) -> String,
) -> Result {
    if first == second {
        return Ok(());
    }
    let [first, second] = [first, second].map(|ty| format!("'{}'", ty.display(&op)));
    Err(op.error(message(&first, &second)))
}
