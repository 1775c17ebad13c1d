//! Declaring types.

use hashbrown::HashSet;
use tessir_engine::{Attr, Element, Enum, Result, Signedness, Type, TypeKind};

use super::annotations::{Target, declare_parameters, decorate, decorate_all};
use super::encoder::{Encoder, Need, Section, Words};
use super::globals::Globals;
use crate::binary::annotations::{StructNames, decoration_named};
use crate::instructions::{GrammarType, Slots};
use crate::opcode;
use crate::types::*;
use crate::{Decoration, FPEncoding, StorageClass};

/// The structs whose members are being declared, and the pointers that wait for them.
#[derive(Default)]
pub(super) struct OpenStructs {
    structs: HashSet<Type>,
    /// The id, storage class and pointee of each.
    forward_pointers: Vec<(u32, u32, Type)>,
}

impl Globals<'_> {
    pub(super) fn declare_type(&mut self, ty: Type) -> Result<u32> {
        let ir = self.ir();
        let (opcode, words): (u32, &[u32]) = match *ty.kind(ir) {
            TypeKind::None => (opcode::TypeVoid, &[]),
            TypeKind::Integer { width: 1, .. } => (opcode::TypeBool, &[]),
            TypeKind::Integer { width, signedness } => {
                (opcode::TypeInt, &[width, (signedness == Signedness::Signed).into()])
            }
            _ if ty == Type::BF16 => (opcode::TypeFloat, &[16, FPEncoding::BFloat16KHR.bits()]),
            _ if is_float(ty, ir) => (opcode::TypeFloat, &[ty.width(ir).unwrap_or_default()]),
            TypeKind::Vector { shape: &[length], scalable: [], element } => {
                (opcode::TypeVector, &[self.type_id(element)?, length as u32])
            }
            TypeKind::Function { inputs, results: results @ ([] | [_]) } => {
                let result = results.first().unwrap_or(&Type::NONE);
                (opcode::TypeFunction, &self.type_ids([result].into_iter().chain(inputs).copied())?)
            }
            _ => return self.declare_dialect_type(ty),
        };
        self.unique_type(opcode, words)
    }

    pub(super) fn declare_graph_type(&mut self, signature: Type) -> Result<u32> {
        let (inputs, outputs) = signature.as_function(self.ir()).unwrap_or_default();
        let mut words = self.type_ids(inputs.iter().chain(outputs).copied())?;
        words.insert(0, inputs.len() as u32);
        self.unique_type(opcode::TypeGraphARM, &words)
    }

    fn type_ids(&mut self, types: impl Iterator<Item = Type>) -> Result<Words> {
        types.map(|ty| self.type_id(ty)).collect()
    }

    fn unique_type(&mut self, opcode: u32, words: &[u32]) -> Result<u32> {
        Ok(self.unique(opcode, None, words, None)?.0)
    }

    fn declare_dialect_type(&mut self, ty: Type) -> Result<u32> {
        let ir = self.ir();
        if let Some(it) = PointerType::of(ir, ty) {
            self.declare_pointer(ty, it.storage_class().bits(), it.pointee(), None)
        } else if let Some(it) = StructType::of(ir, ty) {
            self.declare_struct(it)
        } else if let Some(it) = ArrayType::of(ir, ty) {
            let words = [self.type_id(it.element())?, self.id(Need::Integer(it.count()))?];
            self.declare_array(opcode::TypeArray, &words, it.stride())
        } else if let Some(it) = RuntimeArrayType::of(ir, ty) {
            let element = self.type_id(it.element())?;
            self.declare_array(opcode::TypeRuntimeArray, &[element], it.stride())
        } else if let Some(it) = MatrixType::of(ir, ty) {
            let column = self.type_id(it.column())?;
            self.unique_type(opcode::TypeMatrix, &[column, it.columns()])
        } else if let Some(it) = ImageType::of(ir, ty) {
            let element = self.type_id(it.element)?;
            let (depth, arrayed, sampling) =
                (it.depth.bits(), it.arrayed.bits(), it.sampling.bits());
            let words = [
                element,
                it.dim.bits(),
                depth,
                arrayed,
                sampling,
                it.sampler_use.bits(),
                it.format.bits(),
            ];
            self.unique_type(opcode::TypeImage, &words)
        } else if let Some(it) = SampledImageType::of(ir, ty) {
            let image = self.type_id(it.image().ty())?;
            self.unique_type(opcode::TypeSampledImage, &[image])
        } else if let Some(it) = CooperativeMatrixType::of(ir, ty) {
            let mut words = self.type_ids([it.element()].into_iter())?;
            for parameter in [it.scope().bits(), it.rows(), it.columns(), it.usage().bits()] {
                words.push(self.id(Need::Integer(parameter))?);
            }
            self.unique_type(opcode::TypeCooperativeMatrixKHR, &words)
        } else if let Some(it) = TensorArmType::of(ir, ty) {
            self.declare_tensor(it)
        } else if let Some(it) = GrammarType::of(ir, ty) {
            self.declare_grammar_type(it)
        } else {
            Err(self.error(format!("unhandled type in serialization: '{}'", ty.display(ir))))
        }
    }

    fn declare_array(&mut self, opcode: u32, words: &[u32], stride: Option<u32>) -> Result<u32> {
        let stride = stride.map(|stride| Attr::int(self.ir(), Type::I64, stride.into()));
        let (id, is_new) = self.unique(opcode, None, words, stride.map(Element::Attr))?;
        if let Some(stride) = stride.filter(|_| is_new) {
            decorate(self, id.into(), Decoration::ArrayStride, stride)?;
        }
        Ok(id)
    }

    fn declare_tensor(&mut self, tensor: TensorArmType<'_>) -> Result<u32> {
        let ir = self.ir();
        let mut words = self.type_ids([tensor.element()].into_iter())?;
        if let Some(shape) = tensor.shape() {
            words.push(self.id(Need::Integer(shape.len() as u32))?);
            if shape.iter().all(|&size| size > 0) {
                let sizes: Vec<_> =
                    shape.iter().map(|&size| Attr::int(ir, Type::I32, size)).collect();
                let array = ArrayType::new(ir, Type::I32, sizes.len() as u32, None).ty();
                words.push(self.id(Need::Constant(array, Attr::array(ir, &sizes)))?);
            }
        }
        self.unique_type(opcode::TypeTensorARM, &words)
    }

    fn declare_grammar_type(&mut self, it: GrammarType<'_>) -> Result<u32> {
        let (ir, instruction, mut words) = (self.ir(), it.instruction(), Words::new());
        if let (opcode::TypePointer, &[class, pointee]) = (instruction.opcode, it.arguments())
            && let Some((class, pointee)) = class.as_i64(ir).zip(pointee.as_type(ir))
        {
            return self.declare_pointer(it.ty(), class as u32, pointee, it.decorations());
        }
        self.push_arguments(
            &mut words,
            Slots::of(instruction),
            it.arguments().iter().copied(),
            std::iter::empty(),
        )?;
        self.decorated_type(instruction.opcode, &words, it.decorations())
    }

    fn decorated_type(
        &mut self,
        opcode: u32,
        words: &[u32],
        decorations: Option<Attr>,
    ) -> Result<u32> {
        let ir = self.ir();
        for attr in decorations.and_then(|it| it.as_dictionary(ir)).unwrap_or_default() {
            decoration_named(attr.name_bytes(ir))
                .map_or(Ok(()), |it| declare_parameters(self, it, attr.value))?;
        }
        let (id, is_new) = self.unique(opcode, None, words, decorations.map(Element::Attr))?;
        self.decorate_type(id, decorations.filter(|_| is_new))
    }

    fn decorate_type(&mut self, id: u32, decorations: Option<Attr>) -> Result<u32> {
        let attrs = decorations.and_then(|it| it.as_dictionary(self.ir()));
        decorate_all(self, id, attrs.unwrap_or_default(), false).map(|()| id)
    }

    fn declare_pointer(
        &mut self,
        ty: Type,
        class: u32,
        pointee: Type,
        decorations: Option<Attr>,
    ) -> Result<u32> {
        if self.must_be_forward(pointee) {
            let id = self.new_id();
            self.emit(Section::Globals, opcode::TypeForwardPointer, &[id, class])?;
            self.open.forward_pointers.push((id, class, pointee));
            return self.decorate_type(id, decorations);
        }
        let words = [class, self.type_id(pointee)?];
        // A struct that points to itself has declared this pointer by now.
        if let Some(id) = self.known(Need::Type(ty)) {
            return Ok(id);
        }
        let is_reference = class == StorageClass::PhysicalStorageBuffer.bits()
            && StructType::of(self.ir(), pointee).is_some();
        if !is_reference {
            return self.decorated_type(opcode::TypePointer, &words, decorations);
        }
        // Compilers declare these ahead. Of any other pointer, `spirv-val` takes the 8- and 16-bit
        // numbers in the struct for its own, and refuses to cast it.
        let id = self.new_id();
        self.emit(Section::Globals, opcode::TypeForwardPointer, &[id, class])?;
        self.emit(Section::Globals, opcode::TypePointer, &[id, class, words[1]])?;
        self.decorate_type(id, decorations)
    }

    /// Whether `pointee` is a struct that cannot be declared before the open ones are. A cycle
    /// through a pointer is no obstacle, since it is broken when that pointer is met.
    fn must_be_forward(&self, pointee: Type) -> bool {
        let ir = self.ir();
        if self.open.structs.is_empty() || StructType::of(ir, pointee).is_none() {
            return false;
        }
        let (mut pending, mut seen) = (vec![pointee], HashSet::new());
        while let Some(ty) = pending.pop() {
            if self.open.structs.contains(&ty) {
                return true;
            }
            if self.known(Need::Type(ty)).is_none() && seen.insert(ty) {
                pending.extend(StructType::of(ir, ty).into_iter().flat_map(StructType::members));
                pending.extend(CompositeType::of(ir, ty).and_then(CompositeType::uniform_element));
            }
        }
        false
    }

    fn declare_struct(&mut self, it: StructType<'_>) -> Result<u32> {
        let (ir, is_identified) = (self.ir(), it.name().is_some());
        if is_identified && !self.open.structs.insert(it.ty()) {
            return Err(self.error(format!("struct '{}' contains itself", it.ty().display(ir))));
        }
        let members = self.type_ids(it.members())?;
        self.open.structs.remove(&it.ty());
        it.decorations().try_for_each(|it| {
            it.value.map_or(Ok(()), |value| declare_parameters(self, it.decoration, value))
        })?;

        // Literal structs are one type if only the signedness of `i32` and `ui32` parts them.
        let layout = || {
            StructType::literal(
                ir,
                &StructBody { members: vec![Type::NONE; it.count()], ..it.body() },
            )
        };
        let identity = if is_identified { it } else { layout() };
        let (id, is_new) =
            self.unique(opcode::TypeStruct, None, &members, Some(identity.ty().into()))?;
        if is_new {
            self.annotate_struct(it, id)?;
        }
        self.remember(Need::Type(it.ty()), id);
        while self.open.structs.is_empty()
            && let Some((id, class, pointee)) = self.open.forward_pointers.pop()
        {
            let words = [id, class, self.type_id(pointee)?];
            self.emit(Section::Globals, opcode::TypePointer, &words)?;
        }
        Ok(id)
    }

    fn annotate_struct(&mut self, it: StructType<'_>, id: u32) -> Result {
        let ir = self.ir();
        if let Some(identifier) = it.name().filter(|_| self.settings().has_names) {
            let names = StructNames::read(ir, self.struct_names, identifier);
            self.name(id, names.name)?;
            for (member, name) in
                (0..it.count() as u32).zip(names.members).filter(|it| !it.1.is_empty())
            {
                let mut words = Words::from_slice(&[id, member]);
                self.push_string(&mut words, name)?;
                self.emit(Section::Names, opcode::MemberName, &words)?;
            }
        }
        for (member, offset) in
            (0..).map_while(|member| Some((member, it.offset(member as usize)?)))
        {
            self.emit(
                Section::Annotations,
                opcode::MemberDecorate,
                &[id, member, Decoration::Offset.bits(), offset],
            )?;
        }
        it.decorations().try_for_each(|StructDecoration { member, decoration, value }| {
            decorate(self, Target { id, member }, decoration, value.unwrap_or(Attr::UNIT))
        })
    }
}
