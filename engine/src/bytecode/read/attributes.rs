//! Decoding builtin attributes. Each is held to the rules that its text is.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::entries::Decoder;
use crate::attributes::packed::{Layout, Scalar};
use crate::attributes::{Attr, AttrKind, LocationKind, NamedAttr};
use crate::bytecode::format::AttrCode;
use crate::diagnostic::Result;
use crate::number::{Float, Int};
use crate::types::Type;

type List<T> = SmallVec<[T; 8]>;

impl<'a> Decoder<'a> {
    pub fn builtin_attr(&mut self) -> Result<Attr> {
        let (cx, code) = (self.file.cx, AttrCode::of(self.input.number()?));
        let location = |kind| Attr::new(cx, AttrKind::Location(kind));
        Ok(match self.expect(code, "the code of an attribute")? {
            AttrCode::Unit => Attr::UNIT,
            AttrCode::Integer => self.integer()?,
            AttrCode::Float => self.float()?,
            AttrCode::String => Attr::string(cx, self.string()?),
            AttrCode::TypedString => {
                let (text, ty) = (self.string()?, self.ty()?);
                Attr::new(cx, AttrKind::String(text, Some(ty).filter(|&ty| ty != Type::NONE)))
            }
            AttrCode::Type => Attr::from_type(cx, self.ty()?),
            AttrCode::Array => Attr::array(cx, &self.list::<[_; 8]>(Self::attr)?),
            AttrCode::Dictionary => Attr::dictionary(cx, &self.list::<[_; 8]>(Self::named)?),
            AttrCode::FlatSymbolRef => Attr::symbol_ref(cx, self.name()?),
            AttrCode::SymbolRef => self.nested_symbol_ref()?,
            AttrCode::DenseArray => Attr::new(cx, self.dense_array()?),
            AttrCode::Dense => {
                let (ty, layout, data) = self.dense()?;
                Attr::new(cx, layout.dense(ty, &data))
            }
            AttrCode::DenseStrings => self.dense_strings()?,
            AttrCode::Sparse => self.sparse()?,
            AttrCode::DenseResource => self.dense_resource()?,
            AttrCode::Distinct => Attr::distinct(cx, self.attr()?),
            AttrCode::UnknownLocation => location(LocationKind::Unknown),
            AttrCode::Position => {
                let (file, line, column) =
                    (self.name()?, self.input.narrow()?, self.input.narrow()?);
                location(LocationKind::File { file, line, column })
            }
            AttrCode::Range => location(self.range()?),
            AttrCode::Name => {
                location(LocationKind::Name { name: self.name()?, child: self.location()? })
            }
            AttrCode::CallSite => {
                let (callee, caller) = (self.location()?, self.location()?);
                location(LocationKind::CallSite { callee, caller })
            }
            AttrCode::Fused => self.fused(false)?,
            AttrCode::FusedWithMetadata => self.fused(true)?,
        })
    }

    fn named(&mut self) -> Result<NamedAttr> {
        let name = self.attr()?;
        let AttrKind::String(text, None) = name.kind(self.file.cx) else {
            return self.expect(None, "a string");
        };
        self.expect(text.first(), "a name that is not empty")?;
        Ok(NamedAttr { name, value: self.attr()? })
    }

    fn nested_symbol_ref(&mut self) -> Result<Attr> {
        let (cx, root) = (self.file.cx, self.name()?);
        let nested: List<_> = self.list(|this| {
            let name = this.attr()?.as_flat_symbol_ref(cx);
            this.expect(name, "a flat symbol reference")
        })?;
        Ok(Attr::new(cx, AttrKind::SymbolRef { root, nested: &nested }))
    }

    fn integer(&mut self) -> Result<Attr> {
        let (cx, ty) = (self.file.cx, self.ty()?);
        let width = self.expect(ty.width(cx).filter(|_| !ty.is_float(cx)), "an integer type")?;
        Ok(Attr::integer(cx, ty, &self.bits(width)?))
    }

    fn float(&mut self) -> Result<Attr> {
        let (cx, ty) = (self.file.cx, self.ty()?);
        let kind = self.expect(ty.as_float(cx), "a float type")?;
        let bits = self.bits(kind.width())?.to_u128().expect("no float is wider than 128 bits");
        Ok(Attr::float(cx, Float::from_bits(kind, bits)))
    }

    fn bits(&mut self, width: u32) -> Result<Int> {
        let word = |this: &mut Self| this.input.signed().map(i64::cast_unsigned);
        Ok(match width {
            ..=8 => Int::new(width, self.input.byte()?.into()),
            9..=64 => Int::new(width, word(self)?),
            _ => Int::from_words(width, &self.list::<[_; 8]>(word)?),
        })
    }

    pub fn dense_array(&mut self) -> Result<AttrKind<'a>> {
        let (cx, element) = (self.file.cx, self.ty()?);
        let scalar = Scalar::of(cx, element).filter(|it| it.is_bool() || it.width % 8 == 0);
        let scalar = self.expect(scalar, "a type of whole bytes")?;
        let (count, data) = (self.input.number()?, self.input.sized()?.rest());
        let fits = count.checked_mul(scalar.size() as u64) == Some(data.len() as u64)
            && (scalar.width > 1 || data.iter().all(|&byte| u32::from(byte) <= scalar.width));
        self.expect(fits.then_some(()), "data that fits the array")?;
        Ok(AttrKind::DenseArray { element, data })
    }

    /// Reads a type of static shape, and counts its elements.
    fn static_type(&mut self) -> Result<(Type, u64)> {
        let ty = self.ty()?;
        Ok((ty, self.expect(ty.element_count(self.file.cx), "a type of static shape")?))
    }

    /// Reads the type, the layout and the data of dense numbers.
    pub fn dense(&mut self) -> Result<(Type, Layout, Cow<'a, [u8]>)> {
        let (cx, (ty, count), raw) =
            (self.file.cx, self.static_type()?, self.input.sized()?.rest());
        let dense = Layout::of(cx, ty.element_or_self(cx)).and_then(|layout| {
            // MLIR stores no bytes for numbers of no bits.
            let is_void = count > 0 && raw.is_empty() && layout.scalar.width == 0;
            Some((ty, layout, layout.decode_raw(if is_void { &[0] } else { raw }, count)?))
        });
        self.expect(dense, "numbers that fit their type")
    }

    fn dense_strings(&mut self) -> Result<Attr> {
        let (cx, (ty, count)) = (self.file.cx, self.static_type()?);
        let holds_strings = Layout::of(cx, ty.element_or_self(cx)).is_none();
        self.expect(holds_strings.then_some(()), "a type whose elements are not numbers")?;
        let count = if self.input.number()? != 0 { 1 } else { self.input.backed(count)? };
        let strings = (0..count).map(|_| Ok(Attr::string(cx, self.string()?)));
        Ok(Attr::dense(cx, ty, &strings.collect::<Result<List<_>>>()?))
    }

    fn sparse(&mut self) -> Result<Attr> {
        let (cx, start) = (self.file.cx, self.input);
        let ((ty, _), indices, values) = (self.static_type()?, self.attr()?, self.attr()?);
        let element = |attr: Attr| match *attr.kind(cx) {
            AttrKind::Dense { ty, .. } | AttrKind::DenseStrings { ty, .. } => {
                Some(ty.element_or_self(cx))
            }
            _ => None,
        };
        let fits =
            element(indices) == Some(Type::I64) && element(values) == Some(ty.element_or_self(cx));
        self.expect(fits.then_some(()), "dense indices and values")?;
        Attr::sparse(cx, ty, indices, values).map_err(|message| start.error(message))
    }

    fn dense_resource(&mut self) -> Result<Attr> {
        let (cx, ty) = (self.file.cx, self.ty()?);
        self.expect(ty.as_shaped(cx), "a shaped type")?;
        let key = *self.input.one_of(&self.file.resource_keys, "resource")?;
        let key = self.expect(key, "a resource of the builtin dialect")?;
        Ok(Attr::new(cx, AttrKind::DenseResource { ty, key }))
    }

    fn range(&mut self) -> Result<LocationKind<'static>> {
        let file = self.name()?;
        let [line, column, end_line, end_column] =
            match self.list::<[_; 4]>(|this| this.input.narrow())?[..] {
                [] => [0; 4],
                [line] => [line, 0, line, 0],
                [line, column] => [line, column, line, column],
                [line, column, end_column] => [line, column, line, end_column],
                ref all => self.expect(all.try_into().ok(), "at most four numbers")?,
            };
        Ok(match (line, column) == (end_line, end_column) {
            true => LocationKind::File { file, line, column },
            false => LocationKind::Range { file, line, column, end_line, end_column },
        })
    }

    fn fused(&mut self, has_metadata: bool) -> Result<Attr> {
        let parts: List<_> = self.list(Self::location)?;
        let metadata = has_metadata.then(|| self.attr()).transpose()?;
        let fused = LocationKind::Fused { parts: &parts, metadata };
        Ok(Attr::new(self.file.cx, AttrKind::Location(fused)))
    }
}
