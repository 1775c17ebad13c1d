//! Decoding builtin types.

use super::entries::Decoder;
use crate::attributes::Attr;
use crate::bytecode::format::TypeCode;
use crate::diagnostic::Result;
use crate::number::FloatKind;
use crate::types::{Shape, Signedness, Type, Types};

impl Decoder<'_> {
    pub fn builtin_type(&mut self) -> Result<Type> {
        let (cx, start, code) = (self.file.cx, self.input, TypeCode::of(self.input.number()?));
        let code = self.expect(code, "the code of a type")?;
        let checked = match code {
            TypeCode::Integer => Ok(self.integer_type()?),
            TypeCode::Index => Ok(Type::INDEX),
            TypeCode::None => Ok(Type::NONE),
            TypeCode::BF16 => Ok(Type::BF16),
            TypeCode::F16 => Ok(Type::F16),
            TypeCode::F32 => Ok(Type::F32),
            TypeCode::F64 => Ok(Type::F64),
            TypeCode::F80 => Ok(Type::float(FloatKind::F80)),
            TypeCode::F128 => Ok(Type::float(FloatKind::F128)),
            TypeCode::Function => Ok(Type::function(cx, &self.types()?, &self.types()?)),
            TypeCode::Tuple => Ok(Type::tuple(cx, &self.types()?)),
            TypeCode::Complex => Type::complex(cx, self.ty()?),
            TypeCode::Vector => Type::vector(cx, &self.shape()?, self.ty()?),
            TypeCode::ScalableVector => {
                let scalable = self.list::<[_; 8]>(|this| Ok(this.input.byte()? != 0))?;
                Type::scalable_vector(cx, &self.shape()?, &scalable, self.ty()?)
            }
            TypeCode::Tensor | TypeCode::EncodedTensor => {
                let encoding = self.attr_if(code == TypeCode::EncodedTensor)?;
                Type::encoded_tensor(cx, &self.shape()?, self.ty()?, encoding)
            }
            TypeCode::UnrankedTensor => Type::unranked_tensor(cx, self.ty()?),
            TypeCode::MemRef | TypeCode::MemRefInSpace => {
                let space = self.attr_if(code == TypeCode::MemRefInSpace)?;
                Type::memref(cx, &self.shape()?, self.ty()?, Some(self.attr()?), space)
            }
            TypeCode::UnrankedMemRef | TypeCode::UnrankedMemRefInSpace => {
                let space = self.attr_if(code == TypeCode::UnrankedMemRefInSpace)?;
                Type::unranked_memref(cx, self.ty()?, space)
            }
        };
        checked.map_err(|message| start.error(message))
    }

    fn integer_type(&mut self) -> Result<Type> {
        let bits = self.input.narrow()?;
        let all = [Signedness::Signless, Signedness::Signed, Signedness::Unsigned];
        let signedness = self.expect(all.get(bits as usize % 4), "a signedness")?;
        let width = Some(bits / 4).filter(|&width| width <= Type::MAX_INTEGER_WIDTH);
        Ok(Type::integer_with(self.file.cx, self.expect(width, "a smaller width")?, *signedness))
    }

    fn types(&mut self) -> Result<Types> {
        self.list(Self::ty)
    }

    fn shape(&mut self) -> Result<Shape> {
        self.list(|this| this.input.signed())
    }

    fn attr_if(&mut self, is_there: bool) -> Result<Option<Attr>> {
        is_there.then(|| self.attr()).transpose()
    }
}
