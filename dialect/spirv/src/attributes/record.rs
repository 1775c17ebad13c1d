//! Attributes that are written `<name = value, ...>`, each read and written from a table of fields.

use smallvec::SmallVec;
use tessir_engine::text::{Parser, Printer};
use tessir_engine::{Attr, Context, Enum, Param, Result, Type};

use crate::{LinkageType, LoadCacheControl, Scope, StorageClass, StoreCacheControl};

/// A Rust value that is kept as one parameter.
pub(super) trait Stored: Sized {
    fn store(self) -> Param;
    fn load(param: Param) -> Option<Self>;
}

macro_rules! stored {
    ($($($ty:ty),+: $store:expr, $load:expr;)*) => {$($(
        impl Stored for $ty {
            fn store(self) -> Param {
                let store: fn(Self) -> Param = $store;
                store(self)
            }

            fn load(param: Param) -> Option<Self> {
                let load: fn(Param) -> Option<Self> = $load;
                load(param)
            }
        }
    )+)*};
}

stored! {
    Type: Param::Type, Param::as_type;
    Attr: Param::Attr, Param::as_attr;
    bool: |it| Param::Int(it.into()), |param| Some(param.as_int()? != 0);
    i32, u32: |it| Param::Int(it.into()), |param| param.as_int()?.try_into().ok();
    LinkageType, LoadCacheControl, Scope, StorageClass, StoreCacheControl:
        |it| it.bits().store(), |param| Self::from_bits(u32::load(param)?);
}

impl<T: Stored> Stored for Option<T> {
    fn store(self) -> Param {
        self.map_or(Param::Absent, T::store)
    }

    fn load(param: Param) -> Option<Self> {
        Some(T::load(param))
    }
}

/// How the value of a field is spelled.
pub(super) struct Spelling {
    /// What messages say that the value is to be.
    class: &'static str,
    parse: fn(&mut Parser<'_>) -> Result<Param>,
    print: fn(Param, &mut Printer<'_>),
}

pub(super) const INT: Spelling =
    Spelling { class: "int", parse: |p| p.integer().map(i32::store), print: print_plain };
pub(super) const OPTIONAL_INT: Spelling = Spelling { class: "std::optional<int>", ..INT };
pub(super) const UINT32: Spelling =
    Spelling { class: "uint32_t", parse: |p| p.integer().map(u32::store), print: print_plain };
pub(super) const UNSIGNED: Spelling = Spelling { class: "unsigned", ..UINT32 };
pub(super) const BOOL: Spelling = Spelling {
    class: "bool",
    parse: |p| Ok((p.integer::<i64>()? != 0).store()),
    print: |param, p| p.bool(param != Param::Int(0)),
};
pub(super) const TYPE: Spelling =
    Spelling { class: "mlir::Type", parse: |p| p.ty().map(Param::Type), print: print_plain };
pub(super) const STRING: Spelling = Spelling {
    class: "StringAttr",
    parse: |p| parse_kind(p, |cx, attr| attr.as_bytes(cx).map(|_| Param::Attr(attr))),
    print: print_plain,
};
pub(super) const ARRAY: Spelling = Spelling {
    class: "ArrayAttr",
    parse: |p| parse_kind(p, |cx, attr| attr.as_array(cx).map(|_| Param::Attr(attr))),
    print: print_plain,
};
pub(super) const I32_LIST: Spelling = Spelling {
    class: "DenseI32ArrayAttr",
    parse: |p| p.dense_array_body(Type::I32).map(Param::Attr),
    print: |param, p| p.dense_array_body(Attr::load(param).expect("a dense array")),
};

impl Spelling {
    /// `Keyword`
    pub const fn keyword<E: Enum>(class: &'static str) -> Self {
        Self {
            class,
            parse: |p| p.enum_value(E::DEF).map(u32::store),
            print: |param, p| p.enum_value(E::DEF, u32::load(param).expect("a case")),
        }
    }

    /// `<Keyword>`, which can also be written as a whole attribute.
    pub const fn bracketed<E: Enum>(class: &'static str) -> Self {
        Self {
            class,
            parse: |p| {
                let at = p.position();
                let attr = if p.peek() == b'#' { p.attr()? } else { p.enum_body(E::DEF)? };
                let value = E::DEF.value(p.context(), attr);
                value.map(u32::store).ok_or_else(|| p.error_at(at, INVALID_KIND))
            },
            print: |param, p| p.enum_body(E::DEF, u32::load(param).expect("a case")),
        }
    }
}

pub(super) const INVALID_KIND: &str = "invalid kind of attribute specified";

/// Reads an attribute, which `read` must accept.
pub(super) fn parse_kind<T>(
    p: &mut Parser<'_>,
    read: fn(&Context, Attr) -> Option<T>,
) -> Result<T> {
    let (at, attr) = (p.position(), p.attr()?);
    read(p.context(), attr).ok_or_else(|| p.error_at(at, INVALID_KIND))
}

fn print_plain(param: Param, p: &mut Printer<'_>) {
    match param {
        Param::Type(ty) => p.ty(ty),
        Param::Attr(attr) => p.attr(attr),
        Param::Int(value) => p.number(value),
        Param::Absent => {}
    }
}

pub(super) struct Field {
    pub name: &'static str,
    pub spelling: Spelling,
    /// What the field is when it is left out. Either all fields of a record have this, or none.
    pub default: Option<fn(&Context) -> Param>,
}

impl Field {
    pub const fn required(name: &'static str, spelling: Spelling) -> Self {
        Self { name, spelling, default: None }
    }
}

/// Reads the fields in any order. `class` is what messages call the attribute.
pub(super) fn parse(p: &mut Parser<'_>, class: &str, fields: &[Field]) -> Result<Vec<Param>> {
    let mut given = SmallVec::<[Option<Param>; 16]>::from_elem(None, fields.len());
    p.expect("<")?;
    if fields[0].default.is_none() {
        for index in 0..fields.len() {
            if index > 0 {
                p.expect(",")?;
            }
            parse_field(p, class, fields, &mut given)?;
        }
    } else if p.peek_keyword().is_some() {
        p.comma_separated(|p| parse_field(p, class, fields, &mut given))?;
    }
    p.expect(">")?;
    let or_default = |(field, given): (&Field, Option<Param>)| {
        given.or_else(|| Some(field.default?(p.context())))
    };
    Ok(fields.iter().zip(given).filter_map(or_default).collect())
}

fn parse_field(
    p: &mut Parser<'_>,
    class: &str,
    fields: &[Field],
    given: &mut [Option<Param>],
) -> Result {
    let name = p.keyword().map_err(|error| p.also(error, "expected a parameter name in struct"))?;
    p.expect("=")?;
    let mut open = fields.iter().zip(given).filter(|(_, given)| given.is_none());
    let Some((field, given)) = open.find(|(field, _)| field.name.as_bytes() == name) else {
        let name = String::from_utf8_lossy(name);
        return Err(p.error(format_args!("duplicate or unknown struct parameter name: {name}")));
    };
    *given = Some((field.spelling.parse)(p).map_err(|error| {
        let (name, expected) = (field.name, field.spelling.class);
        p.also(
            error,
            format!("failed to parse {class} parameter '{name}' which is to be a `{expected}`"),
        )
    })?);
    Ok(())
}

/// Writes the fields that do not have their defaults.
pub(super) fn print(p: &mut Printer<'_>, fields: &[Field], params: &[Param]) {
    let cx = p.context();
    let is_shown =
        |(field, param): &(&Field, &Param)| field.default.map(|it| it(cx)) != Some(**param);
    p.write("<");
    p.comma_separated(fields.iter().zip(params).filter(is_shown), |p, (field, &param)| {
        p.write(field.name);
        p.write(" = ");
        (field.spelling.print)(param, p);
    });
    p.write(">");
}

/// Declares structs that are attributes. A field is `name: Type as SPELLING`, and then perhaps
/// `= |cx| default`.
macro_rules! records {
    ($(
        $(#[$meta:meta])*
        pub struct $record:ident = $name:literal as $class:literal {
            $($(#[$doc:meta])* $field:ident: $ty:ty as $spelling:ident $(= $default:expr)?,)+
        }
    )*) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, PartialEq, Eq, Debug)]
        pub struct $record {
            $($(#[$doc])* pub $field: $ty,)+
        }

        const _: () = {
            use tessir_engine::{Attr, AttrDef, Context};
            use $crate::attributes::record::{self, Field, Stored};

            static DEF: AttrDef = AttrDef {
                name: $name,
                parse: |p| Ok(DEF.get(p.context(), &record::parse(p, $class, $record::FIELDS)?)),
                print: |attr, p| {
                    let params = DEF.params(p.context(), attr).unwrap_or_default();
                    record::print(p, $record::FIELDS, params)
                },
            };

            impl $record {
                const FIELDS: &'static [Field] = &[$(Field {
                    $(default: Some(|cx| {
                        let default: fn(&Context) -> $ty = $default;
                        default(cx).store()
                    }),)?
                    ..Field::required(stringify!($field), $spelling)
                }),+];

                /// The attribute's declaration.
                pub const DEF: &'static AttrDef = &DEF;

                /// What `attr` holds, if it is of this kind.
                pub fn of(cx: &Context, attr: Attr) -> Option<Self> {
                    let &[$($field),+] = DEF.params(cx, attr)? else { return None };
                    Some(Self { $($field: Stored::load($field)?),+ })
                }

                /// The attribute that holds this.
                pub fn to_attr(self, cx: &Context) -> Attr {
                    DEF.get(cx, &[$(self.$field.store()),+])
                }
            }
        };
    )*};
}
pub(super) use records;
