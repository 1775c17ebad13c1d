//! Reading types: as MLIR's own where those can hold them, and otherwise in the regular form.

use tessir_engine::{Attr, DYNAMIC, Enum, Signedness, Type};

use super::declarations::{Declarations, Declared, Form, unknown};
use super::index::Read;
use super::sizes::Size;
use crate::binary::annotations::{self, StructNames};
use crate::binary::words::Instruction;
use crate::instructions::{GrammarType, Slots};
use crate::types::*;
use crate::{BuiltIn, Decoration, FPEncoding, opcode};

/// The highest rank of a tensor of unknown shape that is read as MLIR's type.
const MAX_RANK: u32 = 64;

/// `name` as a bare identifier, which is all that MLIR reads as the name of a struct.
fn identifier(name: &[u8]) -> Vec<u8> {
    let start = name.first().filter(|it| !it.is_ascii_alphabetic() && **it != b'_').map(|_| b'_');
    let plain = |&byte: &u8| {
        if byte.is_ascii_alphanumeric() || b"$.".contains(&byte) { byte } else { b'_' }
    };
    start.into_iter().chain(name.iter().map(plain)).collect()
}

impl Declarations<'_> {
    pub(super) fn declare_type(&mut self, position: usize, size: Size) -> Read<Type> {
        let (instruction, early) = (self.all[position].instruction, self.all[position].declared);
        size.check(instruction)?;
        let early = if let Declared::Type(ty) = early { Some(ty) } else { None };
        match u32::from(instruction.opcode) {
            opcode::TypeStruct => self.declare_struct(instruction, early),
            _ => early.map_or_else(|| self.plain_type(instruction), Ok),
        }
    }

    /// Declares a pointer, and the struct that it points to, ahead of their instructions.
    pub(super) fn declare_forward_pointer(&mut self, forward: Instruction<'_>) -> Read {
        let ([id], _) = forward.split()?;
        let defined_by = |id, opcode| {
            self.position(id).filter(|&it| u32::from(self.all[it].instruction.opcode) == opcode)
        };
        let Some(pointer) = defined_by(id, opcode::TypePointer) else {
            return defined_by(id, opcode::TypeUntypedPointerKHR)
                .map_or(Err(unknown(forward, "pointer type", id)), |it| self.declare_early(it));
        };
        let ([_, _, pointee], _) = self.all[pointer].instruction.split()?;
        if let Some(target) = defined_by(pointee, opcode::TypeStruct)
            .filter(|&it| matches!(self.all[it].declared, Declared::Nothing))
        {
            self.all[target].declared = Declared::Type(self.identify(pointee, None));
        }
        self.declare_early(pointer)
    }

    fn declare_early(&mut self, position: usize) -> Read {
        self.all[position].declared =
            Declared::Type(self.plain_type(self.all[position].instruction)?);
        Ok(())
    }

    fn plain_type(&self, instruction: Instruction<'_>) -> Read<Type> {
        let (grammar, ([id], rest)) = (instruction.grammar()?, instruction.split()?);
        let own = match self.decorations(id)?[..] {
            [] => self.own_type(grammar.opcode, rest.operands, None),
            [(None, Decoration::ArrayStride, stride)]
                if matches!(grammar.opcode, opcode::TypeArray | opcode::TypeRuntimeArray) =>
            {
                let stride = stride.as_i64(self.cx).map(|it| it as u32).filter(|&it| it != 0);
                stride.and_then(|_| self.own_type(grammar.opcode, rest.operands, stride))
            }
            // Some compilers give every pointer a stride, which would keep MLIR's ops from it.
            [(None, Decoration::ArrayStride, _)]
                if grammar.opcode == opcode::TypePointer
                    && !self.index.has_pointer_arithmetic
                    && !self.parts.contains(&id) =>
            {
                self.own_type(grammar.opcode, rest.operands, None)
            }
            _ => None,
        };
        if let Some(ty) = own {
            return Ok(ty);
        }
        let (arguments, decorations) =
            (self.arguments(rest, Slots::of(grammar))?, self.decoration_attrs(id)?);
        GrammarType::checked(self.cx, grammar, &arguments, &decorations)
            .map(GrammarType::ty)
            .map_err(|message| instruction.fault(message))
    }

    /// MLIR's type for an instruction with these operands, if it has one.
    fn own_type(&self, opcode: u32, operands: &[u32], stride: Option<u32>) -> Option<Type> {
        let cx = self.cx;
        let any = |id| if let Declared::Type(ty) = self.declared(id) { Some(ty) } else { None };
        let part = |id| any(id).filter(|&ty| is_spirv_type(ty, cx));
        let scalar = |id| any(id).filter(|&ty| is_scalar(ty, cx));
        let parts = |ids: &[u32]| ids.iter().map(|&id| part(id)).collect::<Option<Vec<_>>>();
        let positive = |id| self.word(id).filter(|&it| it > 0);
        Some(match (opcode, operands) {
            (opcode::TypeVoid, []) => Type::NONE,
            (opcode::TypeBool, []) => Type::I1,
            (opcode::TypeInt, &[width @ (8 | 16 | 32 | 64), 0]) => Type::integer(cx, width),
            (opcode::TypeInt, &[width @ (8 | 16 | 32 | 64), 1]) => {
                Type::integer_with(cx, width, Signedness::Signed)
            }
            (opcode::TypeFloat, [16]) => Type::F16,
            (opcode::TypeFloat, [32]) => Type::F32,
            (opcode::TypeFloat, [64]) => Type::F64,
            (opcode::TypeFloat, &[16, encoding]) if encoding == FPEncoding::BFloat16KHR.bits() => {
                Type::BF16
            }
            (opcode::TypeVector, &[element, count @ (2..=4 | 8 | 16)]) => {
                let pointer = || any(element).filter(|&ty| PointerType::is(ty, cx));
                Type::vector(cx, &[count.into()], scalar(element).or_else(pointer)?).ok()?
            }
            (opcode::TypeMatrix, &[column, count @ 2..=4]) => {
                let is_column = |&ty: &Type| matches!(as_vector(ty, cx), Some((2..=4, element)) if is_any_float(element, cx));
                MatrixType::new(cx, any(column).filter(is_column)?, count).ty()
            }
            (opcode::TypeArray, &[element, count]) => {
                ArrayType::new(cx, part(element)?, positive(count)?, stride).ty()
            }
            (opcode::TypeRuntimeArray, &[element]) => {
                RuntimeArrayType::new(cx, part(element)?, stride).ty()
            }
            (opcode::TypePointer, &[class, pointee]) => {
                PointerType::new(cx, part(pointee)?, Enum::from_bits(class)?).ty()
            }
            (opcode::TypeFunction, [result, inputs @ ..]) => Type::function(
                cx,
                &parts(inputs)?,
                Some(any(*result)?).filter(|&ty| ty != Type::NONE).as_slice(),
            ),
            (opcode::TypeGraphARM, [inputs, types @ ..]) => {
                let (inputs, outputs) = types.split_at_checked(*inputs as usize)?;
                Type::function(cx, &parts(inputs)?, &parts(outputs)?)
            }
            (opcode::TypeImage, &[element, dim, depth, arrayed, sampling, sampler_use, format]) => {
                let properties = ImageProperties {
                    element: scalar(element)?,
                    dim: Enum::from_bits(dim)?,
                    depth: Enum::from_bits(depth)?,
                    arrayed: Enum::from_bits(arrayed)?,
                    sampling: Enum::from_bits(sampling)?,
                    sampler_use: Enum::from_bits(sampler_use)?,
                    format: Enum::from_bits(format)?,
                };
                ImageType::new(cx, properties).ty()
            }
            (opcode::TypeSampledImage, &[image]) => SampledImageType::new(
                cx,
                ImageType::of(cx, any(image)?).filter(|it| it.can_be_sampled())?,
            )
            .ty(),
            (opcode::TypeCooperativeMatrixKHR, &[element, scope, rows, columns, usage]) => {
                let (scope, usage) =
                    (Enum::from_bits(self.word(scope)?)?, Enum::from_bits(self.word(usage)?)?);
                CooperativeMatrixType::new(
                    cx,
                    scalar(element)?,
                    positive(rows)?,
                    positive(columns)?,
                    scope,
                    usage,
                )
                .ty()
            }
            (opcode::TypeTensorARM, &[element]) => {
                TensorArmType::new(cx, None, scalar(element)?).ty()
            }
            (opcode::TypeTensorARM, &[element, rank]) => {
                let shape = vec![DYNAMIC; positive(rank).filter(|&it| it <= MAX_RANK)? as usize];
                TensorArmType::new(cx, Some(&shape), scalar(element)?).ty()
            }
            (opcode::TypeTensorARM, &[element, _, shape]) => {
                let Form::Constant(shape) = self.form(shape)? else { return None };
                let sizes =
                    shape.as_array(cx)?.iter().map(|size| size.as_i64(cx).filter(|&it| it > 0));
                TensorArmType::new(cx, Some(&sizes.collect::<Option<Vec<_>>>()?), scalar(element)?)
                    .ty()
            }
            _ => return None,
        })
    }

    /// A struct is literal unless it has names, a pointer has declared it `early`, or an earlier
    /// id has the same shape.
    fn declare_struct(&mut self, instruction: Instruction<'_>, early: Option<Type>) -> Read<Type> {
        let (cx, ([id], members)) = (self.cx, instruction.split()?);
        let mut body = self.struct_body(id, members)?;
        body.decorations.sort_by_key(|it| it.decoration.bits());
        let has_names = self.name(id).is_some() || !self.member_names(id).is_empty();
        let ty = match early {
            Some(ty) => ty,
            None if !has_names && self.structs.insert(StructType::literal(cx, &body).ty()) => {
                return Ok(StructType::literal(cx, &body).ty());
            }
            None => self.identify(id, Some(&body)),
        };
        let defined = StructType::of(cx, ty).and_then(|it| it.define(cx, &body));
        defined
            .map(StructType::ty)
            .ok_or_else(|| instruction.fault("struct is also defined with a different body"))
    }

    fn struct_body(&self, id: u32, members: Instruction<'_>) -> Read<StructBody> {
        let cx = self.cx;
        let types = members.operands.iter().map(|&member| self.ty(members, member));
        let mut body = StructBody { members: types.collect::<Read<_>>()?, ..StructBody::default() };
        let is_open = |ty: &Type| {
            StructType::of(cx, *ty).is_some_and(|it| it.name().is_some() && ty.body(cx).is_none())
        };
        if body.members.iter().any(is_open) {
            return Err(members.fault("struct has a member that is declared later"));
        }
        let mut decorations = self.decorations(id)?;
        // MLIR cannot parse a decoration after no members, and a buffer implies this one.
        if body.members.is_empty() && self.buffers.contains(&id) {
            decorations.retain(|it| it.1 != Decoration::Block);
        }
        let offset = |&(member, decoration, value): &(Option<u32>, Decoration, Attr)| {
            member
                .filter(|_| decoration == Decoration::Offset)
                .and(value.as_i64(cx))
                .map(|it| it as u32)
        };
        let has_offsets = decorations.iter().filter_map(offset).count() == body.members.len();
        for entry @ (member, decoration, value) in decorations {
            if let Some(member) = member.filter(|&it| it as usize >= body.members.len()) {
                return Err(members.fault(format!("struct has no member {member} to decorate")));
            }
            // Text has these values without their types, and so reads a number as an `i64`.
            let built_in = || {
                BuiltIn::DEF
                    .value_of(value.as_bytes(cx).filter(|_| decoration == Decoration::BuiltIn)?)
            };
            let number = value.as_i64(cx).map(|it| it as u32).or_else(built_in);
            let number = number.map(|it| Attr::int(cx, Type::I64, it.into()));
            if value.as_dense(cx).is_some() {
                return Err(members.fault("struct has a decoration with a composite constant"));
            }
            let value = Some(number.unwrap_or(value)).filter(|&it| it != Attr::UNIT);
            match offset(&entry).filter(|_| has_offsets) {
                Some(offset) => body.offsets.push(offset),
                None => body.decorations.push(StructDecoration { member, decoration, value }),
            }
        }
        Ok(body)
    }

    /// The names of the members of struct `id`, up to the last that has one.
    fn member_names(&self, id: u32) -> Vec<&[u8]> {
        let count = self.find(id).map_or(0, |it| it.instruction.operands.len() - 1);
        let mut names = Vec::new();
        for (member, name) in self.index.notes(id).into_iter().flat_map(|it| &it.member_names) {
            if (*member as usize) < count && !name.is_empty() {
                names.resize(names.len().max(*member as usize + 1), &[][..]);
                names[*member as usize] = name;
            }
        }
        names
    }

    /// An identified struct for `id`. Identifiers are the context's, so it is one that no other
    /// id has, and that has no body but `body`.
    fn identify(&mut self, id: u32, body: Option<&StructBody>) -> Type {
        let (cx, name) = (self.cx, self.name(id));
        let mut candidate =
            name.map_or_else(|| annotations::made_up("struct", id).into_bytes(), identifier);
        let body = body.map(|body| StructType::literal(cx, body).ty());
        let ty = loop {
            let ty = StructType::identified(cx, &candidate).ty();
            if ty.body(cx).is_none_or(|known| Some(known) == body) && self.structs.insert(ty) {
                break ty;
            }
            candidate.extend(format!("_{id}").bytes());
        };
        let names = StructNames { name: name.unwrap_or_default(), members: self.member_names(id) };
        let entry = names.entry(cx, &candidate);
        self.struct_names.extend(entry);
        ty
    }
}
