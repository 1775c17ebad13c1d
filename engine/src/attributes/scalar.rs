//! Making and reading numbers, strings, symbol references, arrays and dictionaries.

use std::borrow::Cow;

use smallvec::SmallVec;

use crate::affine::{AffineMap, IntegerSet};
use crate::attributes::{Attr, AttrKind, Bits, NamedAttr};
use crate::context::Context;
use crate::number::{Float, FloatKind, Int};
use crate::types::Type;

#[inline(always)]
fn integer_width(cx: &Context, ty: Type) -> u32 {
    match ty {
        Type::I32 => 32,
        Type::I64 | Type::INDEX => 64,
        _ => any_integer_width(cx, ty),
    }
}

fn any_integer_width(cx: &Context, ty: Type) -> u32 {
    ty.width(cx).expect("an integer attribute has an integer or index type")
}

#[cold]
fn wide_integer(cx: &Context, ty: Type, words: &[u64]) -> Int {
    Int::from_words(integer_width(cx, ty), words)
}

fn any_float(cx: &Context, ty: Type, words: &[u64]) -> Option<Float> {
    let word = |at| words.get(at).map_or(0, |&word| u128::from(word));
    Some(Float::from_bits(ty.as_float(cx)?, word(1) << 64 | word(0)))
}

impl Attr {
    /// `true` or `false`.
    pub const fn bool(value: bool) -> Attr {
        if value { Self::TRUE } else { Self::FALSE }
    }

    /// The value of `true` or `false`.
    pub fn as_bool(self) -> Option<bool> {
        (self == Self::TRUE || self == Self::FALSE).then_some(self == Self::TRUE)
    }

    /// `value`, sign-extended or truncated to the integer or index type `ty`.
    pub fn int(cx: &Context, ty: Type, value: i64) -> Attr {
        Self::integer(cx, ty, &Int::signed(integer_width(cx, ty), value))
    }

    /// An integer attribute.
    ///
    /// # Panics
    ///
    /// Unless `ty` is an integer or index type as wide as `value`.
    pub fn integer(cx: &Context, ty: Type, value: &Int) -> Attr {
        assert_eq!(integer_width(cx, ty), value.width(), "an integer is as wide as its type");
        let bits = match value.words() {
            &[word] => Bits::Word(word),
            words => Bits::Words(words),
        };
        Attr::new(cx, AttrKind::Integer(ty, bits))
    }

    /// The value of an integer attribute.
    #[cfg_attr(feature = "inline-more", inline(always))]
    pub fn as_integer(self, cx: &Context) -> Option<Int> {
        match *self.kind(cx) {
            AttrKind::Integer(ty, Bits::Word(word)) => Some(Int::new(integer_width(cx, ty), word)),
            AttrKind::Integer(ty, Bits::Words(words)) => Some(wide_integer(cx, ty, words)),
            _ => None,
        }
    }

    /// The value of an integer attribute, read as signed, if it fits.
    pub fn as_i64(self, cx: &Context) -> Option<i64> {
        match *self.kind(cx) {
            AttrKind::Integer(Type::I32, Bits::Word(word)) => Some((word as i32).into()),
            _ => self.as_integer(cx)?.to_i64(),
        }
    }

    /// A float attribute of the type of `value`.
    pub fn float(cx: &Context, value: Float) -> Attr {
        let words = [value.bits() as u64, (value.bits() >> 64) as u64];
        let bits =
            if value.kind().width() > 64 { Bits::Words(&words) } else { Bits::Word(words[0]) };
        Attr::new(cx, AttrKind::Float(Type::float(value.kind()), bits))
    }

    /// The value of a float attribute.
    #[cfg_attr(feature = "inline-more", inline(always))]
    pub fn as_float(self, cx: &Context) -> Option<Float> {
        let from_word = |kind, word: u64| Some(Float::from_bits(kind, word.into()));
        match *self.kind(cx) {
            AttrKind::Float(Type::F32, Bits::Word(word)) => from_word(FloatKind::F32, word),
            AttrKind::Float(ty, ref bits) => any_float(cx, ty, bits.words()),
            _ => None,
        }
    }

    /// A string attribute.
    pub fn string(cx: &Context, text: impl AsRef<[u8]>) -> Attr {
        Attr::new(cx, AttrKind::String(text.as_ref(), None))
    }

    /// The bytes of a string attribute.
    pub fn as_bytes(self, cx: &Context) -> Option<&[u8]> {
        if let AttrKind::String(text, _) = *self.kind(cx) { Some(text) } else { None }
    }

    /// The text of a string attribute, with U+FFFD for bytes that are not UTF-8.
    pub fn as_text(self, cx: &Context) -> Option<Cow<'_, str>> {
        self.as_bytes(cx).map(String::from_utf8_lossy)
    }

    /// `affine_map<...>`
    pub fn affine_map(cx: &Context, map: AffineMap<'_>) -> Attr {
        Attr::new(cx, AttrKind::AffineMap(map))
    }

    /// The map, if this is an affine map.
    pub fn as_affine_map(self, cx: &Context) -> Option<AffineMap<'_>> {
        if let AttrKind::AffineMap(map) = *self.kind(cx) { Some(map) } else { None }
    }

    /// The set, if this is an integer set.
    pub fn as_integer_set(self, cx: &Context) -> Option<IntegerSet<'_>> {
        if let AttrKind::IntegerSet(set) = *self.kind(cx) { Some(set) } else { None }
    }

    /// A type as an attribute.
    pub fn from_type(cx: &Context, ty: Type) -> Attr {
        Attr::new(cx, AttrKind::Type(ty))
    }

    /// The type that a type attribute holds.
    pub fn as_type(self, cx: &Context) -> Option<Type> {
        if let AttrKind::Type(ty) = *self.kind(cx) { Some(ty) } else { None }
    }

    /// The string attribute that `@name` refers to. A nested reference has none.
    pub fn as_flat_symbol_ref(self, cx: &Context) -> Option<Attr> {
        if let AttrKind::SymbolRef { root, nested: [] } = *self.kind(cx) {
            Some(root)
        } else {
            None
        }
    }

    /// An array attribute.
    pub fn array(cx: &Context, elements: &[Attr]) -> Attr {
        Attr::new(cx, AttrKind::Array(elements))
    }

    /// The elements of an array attribute.
    pub fn as_array(self, cx: &Context) -> Option<&[Attr]> {
        if let AttrKind::Array(elements) = *self.kind(cx) { Some(elements) } else { None }
    }

    /// A dictionary of `entries` in any order. Of entries with one name, the last is kept.
    pub fn dictionary(cx: &Context, entries: &[NamedAttr]) -> Attr {
        // The first bytes mostly decide, with no call.
        let key = |entry: &NamedAttr| {
            let name = entry.name_bytes(cx);
            (name.first(), name)
        };
        if entries.iter().map(key).is_sorted_by(|a, b| a < b) {
            return Attr::new(cx, AttrKind::Dictionary(entries));
        }
        let mut sorted = SmallVec::<[_; 8]>::new();
        entries.iter().rev().for_each(|entry| sorted.push((key(entry), *entry)));
        sorted.sort_by_key(|(name, _)| *name);
        sorted.dedup_by_key(|(name, _)| *name);
        let sorted: SmallVec<[_; 8]> = sorted.into_iter().map(|(_, entry)| entry).collect();
        Attr::new(cx, AttrKind::Dictionary(&sorted))
    }

    /// The entries of a dictionary, sorted by name.
    pub fn as_dictionary(self, cx: &Context) -> Option<&[NamedAttr]> {
        if let AttrKind::Dictionary(entries) = *self.kind(cx) { Some(entries) } else { None }
    }

    /// The value under `name`, if this is a dictionary that has it.
    pub fn entry(self, cx: &Context, name: impl AsRef<[u8]>) -> Option<Attr> {
        let (entries, name) = (self.as_dictionary(cx)?, name.as_ref());
        // Names of different lengths are unequal at a glance, but not ordered.
        if entries.len() <= 4 {
            return entries.iter().find(|it| it.name_bytes(cx) == name).map(|it| it.value);
        }
        let found = entries.binary_search_by_key(&name, |entry| entry.name_bytes(cx));
        found.ok().map(|at| entries[at].value)
    }
}

impl NamedAttr {
    /// An entry with this name.
    pub fn new(cx: &Context, name: impl AsRef<[u8]>, value: Attr) -> Self {
        Self { name: Attr::string(cx, name), value }
    }

    /// The bytes of the name.
    pub fn name_bytes(self, cx: &Context) -> &[u8] {
        self.name.as_bytes(cx).expect("an attribute's name is a string")
    }
}
