//! What all function-like ops share.

use smallvec::SmallVec;

use super::symbols::{SymbolTable, Visibility};
use super::{Flags, OpDef};
use crate::attributes::{Attr, Location, NamedAttr, NamedAttrs};
use crate::context::Context;
use crate::diagnostic::Result;
use crate::ir::{Builder, Ir, Op, Region, Value};
use crate::types::{Type, Types};

/// The view of any op with [`Trait::Function`](crate::Trait::Function).
///
/// The op has the attributes `sym_name` and `function_type`, and can have `sym_visibility`,
/// `arg_attrs` and `res_attrs`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct FunctionLike(Op);

crate::__view!([] FunctionLike, |def| def.has(Flags::FUNCTION), |op| Self(op));

/// An attribute that a function's header spells.
#[derive(Clone, Copy)]
pub(crate) enum Header {
    Name,
    Visibility,
    Type,
    ArgumentAttrs,
    ResultAttrs,
}

/// For each [`Header`] attribute, its slot if the op declares it.
pub(crate) type HeaderSlots = [Option<usize>; Header::NAMES.len()];

impl Header {
    pub const NAMES: [&str; 5] =
        [SymbolTable::NAME, Visibility::ATTRIBUTE, "function_type", "arg_attrs", "res_attrs"];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    pub fn slot(self, def: &OpDef) -> Option<usize> {
        def.plan().header_slots[self as usize]
    }
}

impl Op {
    /// An attribute of a function or another symbol, found without comparing names.
    #[inline(always)]
    #[track_caller]
    pub(crate) fn header_attr(self, ir: &Ir, which: Header) -> Option<Attr> {
        let op = self.data(ir);
        match which.slot(op.def()) {
            Some(slot) => op.attr(slot),
            None => self.dictionary(ir)?.entry(ir, which.name()),
        }
    }
}

/// What `arg_attrs` or `res_attrs` is for these dictionaries: nothing, if all are empty.
pub(crate) fn attrs_array(cx: &Context, dictionaries: &[Attr]) -> Option<Attr> {
    let has_entries = dictionaries.iter().any(|&it| it != Attr::EMPTY_DICTIONARY);
    has_entries.then(|| Attr::array(cx, dictionaries))
}

/// Reading.
impl FunctionLike {
    /// The attributes that a function's header spells, which its attribute dictionary leaves out.
    pub const HEADER_ATTRS: [&str; 5] = Header::NAMES;

    pub(crate) fn header_slots(def: &OpDef) -> HeaderSlots {
        Header::NAMES.map(|name| def.attr_slot(name.as_bytes()))
    }

    /// The function's type.
    #[track_caller]
    pub fn function_type(self, ir: &Ir) -> Type {
        self.header_attr(ir, Header::Type)
            .and_then(|it| it.as_type(ir))
            .expect("a function has a type")
    }

    /// The types of the arguments and of the results.
    #[track_caller]
    pub fn signature(self, ir: &Ir) -> (&[Type], &[Type]) {
        self.function_type(ir).as_function(ir).expect("a function has a function type")
    }

    /// The types of the arguments.
    #[track_caller]
    pub fn argument_types(self, ir: &Ir) -> &[Type] {
        self.signature(ir).0
    }

    /// The types that the function returns.
    #[track_caller]
    pub fn result_types(self, ir: &Ir) -> &[Type] {
        self.signature(ir).1
    }

    /// The body, which is empty in a declaration.
    #[track_caller]
    pub fn body(self, ir: &Ir) -> Region {
        self.region(ir, 0)
    }

    /// Whether the function is defined elsewhere.
    #[track_caller]
    pub fn is_declaration(self, ir: &Ir) -> bool {
        self.body(ir).is_empty(ir)
    }

    /// The attributes of the argument at `position`, sorted by name.
    #[track_caller]
    pub fn argument_attrs(self, ir: &Ir, position: usize) -> &[NamedAttr] {
        entries(ir, self.dictionaries(ir, Header::ArgumentAttrs), position)
    }

    /// The attributes of the result at `position`, sorted by name.
    #[track_caller]
    pub fn result_attrs(self, ir: &Ir, position: usize) -> &[NamedAttr] {
        entries(ir, self.dictionaries(ir, Header::ResultAttrs), position)
    }

    /// The attribute with this name of the argument at `position`.
    #[track_caller]
    pub fn argument_attr(self, ir: &Ir, position: usize, name: &str) -> Option<Attr> {
        self.dictionaries(ir, Header::ArgumentAttrs).get(position)?.entry(ir, name)
    }

    /// The attribute with this name of the result at `position`.
    #[track_caller]
    pub fn result_attr(self, ir: &Ir, position: usize, name: &str) -> Option<Attr> {
        self.dictionaries(ir, Header::ResultAttrs).get(position)?.entry(ir, name)
    }

    /// A dictionary for each argument or result, or none at all.
    pub(crate) fn dictionaries(self, ir: &Ir, which: Header) -> &[Attr] {
        self.header_attr(ir, which).and_then(|it| it.as_array(ir)).unwrap_or_default()
    }
}

pub(crate) fn entries<'a>(cx: &'a Context, dictionaries: &[Attr], at: usize) -> &'a [NamedAttr] {
    dictionaries.get(at).and_then(|it| it.as_dictionary(cx)).unwrap_or_default()
}

type Dictionaries = SmallVec<[Attr; 8]>;

/// Changing. None of these changes the function's callers or the ops that return from it.
impl FunctionLike {
    /// Sets the function's type, and drops the attributes of arguments and results beyond the new
    /// counts. The body stays as it is.
    #[track_caller]
    pub fn set_signature(self, ir: &mut Ir, arguments: &[Type], results: &[Type]) {
        let ty = Attr::from_type(ir, Type::function(ir, arguments, results));
        ir.set_attr(self, Header::Type.name(), ty);
        self.edit_dictionaries(ir, Header::ArgumentAttrs, arguments.len(), |_| {});
        self.edit_dictionaries(ir, Header::ResultAttrs, results.len(), |_| {});
    }

    /// Sets or removes the attribute with this name of the argument at `position`.
    #[track_caller]
    pub fn set_argument_attr(self, ir: &mut Ir, position: usize, name: &str, value: Option<Attr>) {
        let new = with_entry(ir, self.argument_attrs(ir, position), name, value);
        let count = self.argument_types(ir).len();
        self.edit_dictionaries(ir, Header::ArgumentAttrs, count, |all| all[position] = new);
    }

    /// Sets or removes the attribute with this name of the result at `position`.
    #[track_caller]
    pub fn set_result_attr(self, ir: &mut Ir, position: usize, name: &str, value: Option<Attr>) {
        let new = with_entry(ir, self.result_attrs(ir, position), name, value);
        let count = self.result_types(ir).len();
        self.edit_dictionaries(ir, Header::ResultAttrs, count, |all| all[position] = new);
    }

    /// Gives a declaration its entry block, and calls `fill` with a builder there and the arguments.
    pub fn build_body<R>(
        self,
        builder: &mut Builder<'_>,
        fill: impl FnOnce(&mut Builder<'_>, &[Value]) -> R,
    ) -> R {
        let types = Types::from_slice(self.argument_types(builder));
        builder.fill(self.body(builder), &types, fill)
    }

    /// Adds an argument at `position`, and returns its value unless the function is a declaration.
    #[track_caller]
    pub fn insert_argument(
        self,
        ir: &mut Ir,
        position: usize,
        ty: Type,
        location: Location,
    ) -> Option<Value> {
        let (mut arguments, results) = self.owned_signature(ir);
        self.edit_dictionaries(ir, Header::ArgumentAttrs, arguments.len(), |all| {
            all.insert(position, Attr::EMPTY_DICTIONARY)
        });
        arguments.insert(position, ty);
        self.set_signature(ir, &arguments, &results);
        let entry = self.body(ir).entry(ir)?;
        Some(ir.insert_argument(entry, position, ty, location))
    }

    /// Erases the arguments whose positions `erased` picks. They must be unused.
    #[track_caller]
    pub fn erase_arguments(self, ir: &mut Ir, erased: impl Fn(usize) -> bool) {
        let (mut arguments, results) = self.owned_signature(ir);
        self.edit_dictionaries(ir, Header::ArgumentAttrs, arguments.len(), |all| {
            erase_positions(all, &erased)
        });
        erase_positions(&mut arguments, &erased);
        self.set_signature(ir, &arguments, &results);
        if let Some(entry) = self.body(ir).entry(ir) {
            ir.erase_arguments(entry, erased);
        }
    }

    /// Erases the results whose positions `erased` picks.
    #[track_caller]
    pub fn erase_results(self, ir: &mut Ir, erased: impl Fn(usize) -> bool) {
        let (arguments, mut results) = self.owned_signature(ir);
        self.edit_dictionaries(ir, Header::ResultAttrs, results.len(), |all| {
            erase_positions(all, &erased)
        });
        erase_positions(&mut results, &erased);
        self.set_signature(ir, &arguments, &results);
    }

    fn owned_signature(self, ir: &Ir) -> (Types, Types) {
        (self.argument_types(ir).into(), self.result_types(ir).into())
    }

    /// Lets `edit` change a list of `count` dictionaries.
    fn edit_dictionaries(
        self,
        ir: &mut Ir,
        which: Header,
        count: usize,
        edit: impl FnOnce(&mut Dictionaries),
    ) {
        let mut all = Dictionaries::from_slice(self.dictionaries(ir, which));
        all.resize(count, Attr::EMPTY_DICTIONARY);
        edit(&mut all);
        ir.set_attr(self, which.name(), attrs_array(ir, &all));
    }
}

fn with_entry(cx: &Context, entries: &[NamedAttr], name: &str, value: Option<Attr>) -> Attr {
    let others = entries.iter().copied().filter(|it| it.name_bytes(cx) != name.as_bytes());
    let entries: NamedAttrs = others.chain(value.map(|it| NamedAttr::new(cx, name, it))).collect();
    Attr::dictionary(cx, &entries)
}

fn erase_positions<A: smallvec::Array>(items: &mut SmallVec<A>, erased: impl Fn(usize) -> bool) {
    let mut positions = 0..;
    items.retain(|_| !positions.next().is_some_and(&erased));
}

/// Verifying.
impl FunctionLike {
    /// What [`Trait::Function`](crate::Trait::Function) requires, besides being a symbol.
    pub(crate) fn check(self, ir: &Ir) -> Result {
        let ty = self.header_attr(ir, Header::Type).and_then(|it| it.as_type(ir)?.as_function(ir));
        let Some((arguments, results)) = ty else {
            return Err(self.error(ir, "requires 'function_type' attribute of function type"));
        };
        if self.header_attr(ir, Header::ArgumentAttrs).is_some() {
            self.check_attrs(ir, Header::ArgumentAttrs, arguments.len())?;
        }
        if self.header_attr(ir, Header::ResultAttrs).is_some() {
            self.check_attrs(ir, Header::ResultAttrs, results.len())?;
        }
        if self.has(ir, Flags::EXTRA_BODY_ARGUMENTS) {
            return Ok(());
        }
        self.check_entry_block(ir, arguments)
    }

    fn check_attrs(self, ir: &Ir, which: Header, expected: usize) -> Result {
        let is_result = matches!(which, Header::ResultAttrs);
        let (noun, all) =
            (if is_result { "result" } else { "argument" }, self.dictionaries(ir, which));
        if all.len() != expected {
            let message = format!(
                "expects {noun} attribute array to have the same number of elements as the number \
                 of function {noun}s, got {}, but expected {expected}",
                all.len()
            );
            return Err(self.error(ir, message));
        }
        for position in 0..expected {
            for &entry in entries(ir, all, position) {
                let name = entry.name_bytes(ir);
                if !name.contains(&b'.') {
                    return Err(self.error(ir, format!("{noun}s may only have dialect attributes")));
                }
                match ir.dialect_of(name) {
                    Some(it) if is_result => (it.verify_result_attr)(self.0, ir, position, entry)?,
                    Some(it) => (it.verify_argument_attr)(self.0, ir, position, entry)?,
                    None => {}
                }
            }
        }
        Ok(())
    }

    fn check_entry_block(self, ir: &Ir, expected: &[Type]) -> Result {
        let Some(entry) = self.body(ir).entry(ir) else { return Ok(()) };
        let (arguments, count) = (entry.arguments(ir), expected.len());
        if arguments.len() != count {
            let message =
                format!("entry block must have {count} arguments to match function signature");
            return Err(self.error(ir, message));
        }
        let Some(position) = arguments.types().zip(expected).position(|(a, &b)| a != b) else {
            return Ok(());
        };
        let [own, expected] =
            [entry.argument(ir, position).ty(ir), expected[position]].map(|ty| ty.display(ir));
        let message = format!(
            "type of entry block argument #{position}('{own}') must match the type of the \
             corresponding argument in function signature('{expected}')"
        );
        Err(self.error(ir, message))
    }
}
