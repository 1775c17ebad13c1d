//! `!spirv.struct`
//!
//! The parameters of a literal struct are the number of members, the number of offsets, and then
//! the members, the offsets and three for each decoration. An identified struct has only its name,
//! and a literal struct as its [body](Type::body).

use smallvec::SmallVec;
use tessir_engine::text::{Parser, Printer};
use tessir_engine::{Attr, Context, Enum, Param, Result, Type, TypeDef};

use super::{syntax, u32_in};
use crate::Decoration;
use crate::keywords::{case, enum_in, enum_param, print_case};

pub(super) static STRUCT: TypeDef = TypeDef::new("spirv.struct", parse, print);

const PARAMS_PER_DECORATION: usize = 3;

/// A decoration of a struct or of one of its members.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct StructDecoration {
    /// The member that it is on, or `None` for the struct itself.
    pub member: Option<u32>,
    /// Which decoration it is.
    pub decoration: Decoration,
    /// Its value, if it takes one.
    pub value: Option<Attr>,
}

/// The parts that a [`StructType`] is made from.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct StructBody {
    /// The type of each member.
    pub members: Vec<Type>,
    /// The offset in bytes of each member, or nothing if the struct has no layout.
    pub offsets: Vec<u32>,
    /// The decorations of the struct and its members, in any order.
    pub decorations: Vec<StructDecoration>,
}

/// `!spirv.struct<(f32 [0], i32 [4, NonWritable]), Block>`, or with a name
/// `!spirv.struct<list, (i32, !spirv.ptr<!spirv.struct<list>, Generic>)>`.
///
/// A struct with a name is *identified*: it is equal only to itself, and can refer to itself.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct StructType<'c> {
    pub(super) ty: Type,
    name: Option<Attr>,
    pub(super) members: &'c [Param],
    offsets: &'c [Param],
    decorations: &'c [Param],
}

impl<'c> StructType<'c> {
    /// The literal struct of `members`, with no layout and no decorations.
    pub fn new(cx: &'c Context, members: &[Type]) -> Self {
        Self::literal(cx, &StructBody { members: members.to_vec(), ..StructBody::default() })
    }

    /// The literal struct with this body.
    ///
    /// # Panics
    ///
    /// If only some members have an offset.
    pub fn literal(cx: &'c Context, body: &StructBody) -> Self {
        Self::ordered(cx, body, |it| it.decoration.bits())
    }

    /// The same, with the decorations of each member in the order of `key`.
    fn ordered(cx: &'c Context, body: &StructBody, key: fn(&StructDecoration) -> u32) -> Self {
        let (members, offsets) = (body.members.len(), body.offsets.len());
        assert!(offsets == 0 || offsets == members, "all members have an offset, or none");
        let mut decorations = body.decorations.clone();
        decorations.sort_by_key(|it| (it.member, key(it)));

        let mut params = SmallVec::<[Param; 16]>::new();
        params.extend([members, offsets].map(|count| Param::Int(count as i64)));
        params.extend(body.members.iter().copied().map(Param::Type));
        params.extend(body.offsets.iter().map(|&offset| Param::Int(offset.into())));
        params.extend(decorations.iter().flat_map(|it| {
            let member = it.member.map_or(Param::Absent, |member| Param::Int(member.into()));
            [member, enum_param(it.decoration), it.value.map_or(Param::Absent, Param::Attr)]
        }));
        Self::of(cx, STRUCT.get(cx, &params)).expect("a struct")
    }

    /// The struct with this name. It has no members until it is [defined](Self::define).
    pub fn identified(cx: &'c Context, name: impl AsRef<[u8]>) -> Self {
        Self::of(cx, STRUCT.get(cx, &[Param::Attr(Attr::string(cx, name))])).expect("a struct")
    }

    /// Gives an identified struct its body, and returns the view that shows it. Returns `None` if
    /// the struct is literal, or already has a different body.
    pub fn define(self, cx: &'c Context, body: &StructBody) -> Option<Self> {
        // As in MLIR, only a literal struct has its decorations sorted.
        self.name.filter(|_| self.ty.set_body(cx, Self::ordered(cx, body, |_| 0).ty))?;
        Self::of(cx, self.ty)
    }

    /// `ty`, if it is a struct.
    pub fn of(cx: &'c Context, ty: Type) -> Option<Self> {
        let mut params = STRUCT.params(cx, ty)?;
        let name = params[0].as_attr();
        if name.is_some() {
            const EMPTY: &[Param] = &[Param::Int(0), Param::Int(0)];
            params = ty.body(cx).map_or(Some(EMPTY), |body| STRUCT.params(cx, body))?;
        }
        let &[Param::Int(members), Param::Int(offsets), ref rest @ ..] = params else {
            return None;
        };
        let (members, rest) = rest.split_at(members as usize);
        let (offsets, decorations) = rest.split_at(offsets as usize);
        Some(Self { ty, name, members, offsets, decorations })
    }

    /// The name of an identified struct, as a string attribute.
    pub fn name(self) -> Option<Attr> {
        self.name
    }

    /// The number of members.
    pub fn count(self) -> usize {
        self.members.len()
    }

    /// The type of the member at `index`, if there is one.
    pub fn member(self, index: usize) -> Option<Type> {
        self.members.get(index)?.as_type()
    }

    /// The type of each member.
    pub fn members(self) -> impl ExactSizeIterator<Item = Type> + DoubleEndedIterator + Clone + 'c {
        self.members.iter().map(|member| member.as_type().expect("a member is a type"))
    }

    /// Whether the members have offsets.
    pub fn has_offsets(self) -> bool {
        !self.offsets.is_empty()
    }

    /// The offset in bytes of the member at `index`, if the struct has a layout.
    pub fn offset(self, index: usize) -> Option<u32> {
        u32_in(*self.offsets.get(index)?)
    }

    /// The struct's own decorations, and then those of each member in turn.
    pub fn decorations(self) -> impl Iterator<Item = StructDecoration> + Clone + 'c {
        self.decorations.chunks_exact(PARAMS_PER_DECORATION).map(|params| StructDecoration {
            member: u32_in(params[0]),
            decoration: enum_in(params[1]).expect("a decoration"),
            value: params[2].as_attr(),
        })
    }

    /// Whether the struct itself has `decoration`.
    pub fn has_decoration(self, decoration: Decoration) -> bool {
        let mut own = self.decorations().take_while(|it| it.member.is_none());
        own.any(|it| it.decoration == decoration)
    }

    /// A copy of its parts, to make another struct from.
    pub fn body(self) -> StructBody {
        StructBody {
            members: self.members().collect(),
            offsets: self.offsets.iter().copied().filter_map(u32_in).collect(),
            decorations: self.decorations().collect(),
        }
    }
}

fn parse(parser: &mut Parser<'_>) -> Result<Type> {
    parser.expect("<")?;
    let (cx, at) = (parser.context(), parser.position());
    let Some(name) = parser.optional_keyword_or_string()? else {
        return Ok(StructType::literal(cx, &parse_body(parser)?).ty);
    };
    let it = StructType::identified(cx, &name);
    let is_open = parser.open_types().contains(&it.ty);
    if parser.eat(">") {
        let stray = "recursive struct reference not nested in struct definition";
        return if is_open { Ok(it.ty) } else { Err(parser.error_at(at, stray)) };
    }
    parser.expect(",")?;
    if is_open {
        return Err(parser.error_at(at, "identifier already used for an enclosing struct"));
    }
    let body = parser.inside_type(it.ty, parse_body)?;
    it.define(cx, &body).map(StructType::ty).ok_or_else(|| {
        let name = String::from_utf8_lossy(&name);
        parser.error_at(at, format!("struct '{name}' is also defined with a different body"))
    })
}

/// Reads from the `(` to the `>`.
fn parse_body(parser: &mut Parser<'_>) -> Result<StructBody> {
    let mut body = StructBody::default();
    parser.expect("(")?;
    if !parser.eat(")") {
        let start = parser.position();
        parser.comma_separated(|parser| parse_member(parser, &mut body))?;
        if !body.offsets.is_empty() && body.offsets.len() != body.members.len() {
            let message = "offset specification must be given for all members";
            return Err(parser.error_at(start, message));
        }
        parser.expect(")")?;
    }
    while parser.eat(",") {
        body.decorations.push(parse_decoration(parser, None)?);
    }
    parser.expect(">")?;
    Ok(body)
}

/// Reads `type`, or `type [offset, decorations]` where either part can be left out.
fn parse_member(parser: &mut Parser<'_>, body: &mut StructBody) -> Result {
    let member = Some(body.members.len() as u32);
    body.members.push(parser.ty()?);
    if !parser.eat("[") {
        return Ok(());
    }
    let offset = parser.optional_integer::<u32>()?;
    body.offsets.extend(offset);
    if parser.eat("]") {
        return Ok(());
    }
    if offset.is_some() {
        parser.expect(",")?;
    }
    parser.comma_separated(|parser| {
        body.decorations.push(parse_decoration(parser, member)?);
        Ok(())
    })?;
    parser.expect("]")
}

fn parse_decoration(parser: &mut Parser<'_>, member: Option<u32>) -> Result<StructDecoration> {
    let decoration = case(parser, syntax::unknown_attribute)?;
    let value = parser.eat("=").then(|| parser.attr()).transpose()?;
    Ok(StructDecoration { member, decoration, value: value.filter(|&value| value != Attr::UNIT) })
}

fn print(ty: Type, printer: &mut Printer<'_>) {
    let cx = printer.context();
    let it = StructType::of(cx, ty).expect("a struct");
    printer.write("<");
    match it.name.and_then(|name| name.as_bytes(cx)) {
        Some(name) if printer.open_types().contains(&ty) => printer.keyword_or_string(name),
        Some(name) => {
            printer.keyword_or_string(name);
            printer.write(", ");
            printer.inside_type(ty, |printer| print_body(it, printer));
        }
        None => print_body(it, printer),
    }
    printer.write(">");
}

fn print_body(it: StructType<'_>, printer: &mut Printer<'_>) {
    let mut of_members = it.decorations().skip_while(|it| it.member.is_none()).peekable();
    printer.write("(");
    printer.comma_separated(it.members().enumerate(), |printer, (index, member)| {
        printer.ty(member);
        let mut separator = " [";
        if let Some(offset) = it.offset(index) {
            printer.write(std::mem::replace(&mut separator, ", "));
            printer.number(offset);
        }
        while let Some(decoration) = of_members.next_if(|it| it.member == Some(index as u32)) {
            printer.write(std::mem::replace(&mut separator, ", "));
            print_decoration(decoration, printer);
        }
        if separator == ", " {
            printer.write("]");
        }
    });
    printer.write(")");
    for decoration in it.decorations().take_while(|it| it.member.is_none()) {
        printer.write(", ");
        print_decoration(decoration, printer);
    }
}

fn print_decoration(it: StructDecoration, printer: &mut Printer<'_>) {
    print_case(printer, it.decoration);
    if let Some(value) = it.value {
        printer.write("=");
        printer.attr_without_type(value);
    }
}
