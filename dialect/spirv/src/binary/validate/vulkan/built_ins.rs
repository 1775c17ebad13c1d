//! Vulkan's rules for built-ins: their types, and which stages read and write them.

use hashbrown::HashSet;

use super::built_in_table::{Form, Row, row_of};
use crate::BuiltIn::{self, *};
use crate::Capability::{self, ShaderViewportIndexLayerEXT};
use crate::ExecutionModel::{Fragment, MeshEXT, TessellationEvaluation, Vertex};
use crate::StorageClass::{Input, Output, UniformConstant};
use crate::availability::one_of;
use crate::binary::validate::decorations::{Applied, WHOLE};
use crate::binary::validate::entry_points::Entry;
use crate::binary::validate::index::Index;
use crate::binary::validate::shapes::Shape;
use crate::binary::words::Fault;
use crate::typing::Check;
use crate::{Decoration, ExecutionMode, opcode as op};

/// Whether compilers declare `built_in` for every vertex. Its type matters only where it is used.
fn is_of_vertex(built_in: BuiltIn) -> bool {
    matches!(built_in, Position | PointSize | ClipDistance | CullDistance)
}

impl Index<'_> {
    /// The rules that hold whether or not an entry point uses a built-in.
    pub fn check_built_ins(&self, faults: &mut Vec<Fault>) {
        for applied in self.decorations.all(Decoration::BuiltIn) {
            let is_group = self.source(applied.target).code() == op::DecorationGroup;
            if !is_group && !applied.built_in().is_some_and(is_of_vertex) {
                let inst = self.at(applied.offset as usize);
                faults.extend(inst.blame(self.check_built_in_type(applied)).err());
            }
        }
        for inst in &self.variables {
            faults.extend(inst.blame(self.check_built_in_storage(inst.word(1))).err());
        }
    }

    /// The decorations that make `variable`, or the members of its block, built-ins.
    fn built_ins_in(&self, variable: u32) -> impl Iterator<Item = (BuiltIn, &Applied)> {
        let block = self.without_arrays(self.pointee_of(variable).id);
        let all =
            [variable, block.id].map(|target| self.decorations.on(target, Decoration::BuiltIn));
        all.into_iter().flatten().filter_map(|applied| Some((applied.built_in()?, applied)))
    }

    /// A message about `built_in`, which breaks its rule `number`.
    #[cold]
    fn refuse(&self, built_in: BuiltIn, number: u32, why: String) -> Check {
        let message = format!("of built-in {built_in:?} {why}");
        let vuid = format!("{built_in:?}-{built_in:?}-{number:05}");
        Err(if number == 0 { message } else { self.cite(&vuid, message) })
    }

    fn check_built_in_type(&self, applied: &Applied) -> Check {
        let Some((built_in, row)) = applied.built_in().and_then(|it| Some((it, row_of(it)?)))
        else {
            return Ok(());
        };
        if row.readers.is_empty() && row.writers.is_empty() {
            return self.refuse(built_in, 0, "is not in Vulkan".into());
        }
        let ty = self.decorated_type(applied.target, applied.member);
        let is_arrayed = row.can_be_arrayed && applied.member == WHOLE;
        if !(self.has_form(ty, row.form)
            || is_arrayed && self.has_form(self.without_array(ty), row.form))
        {
            return self.refuse(built_in, row.vuids.form, format!("needs {}", row.form));
        }
        if matches!(built_in, TessLevelOuter | TessLevelInner) {
            require_by!(
                self,
                "TessLevelInner-10880",
                self.decorations.count(applied.target, Decoration::Patch, applied.member) > 0,
                "of built-in {built_in:?} needs Patch too"
            );
        }
        Ok(())
    }

    fn has_form(&self, ty: &Shape, form: Form) -> bool {
        let is_numbers = |scalar, count| {
            let code = if count == 1 { scalar } else { op::TypeVector };
            (ty.code, ty.scalar, ty.width, ty.count) == (code, scalar, 32, count)
        };
        match form {
            Form::Any => true,
            Form::Bool => ty.code == op::TypeBool,
            Form::Ints(count) => is_numbers(op::TypeInt, count),
            Form::Floats(count) => is_numbers(op::TypeFloat, count),
            Form::Array(length, &element) => {
                ty.code == op::TypeArray
                    && (length == 0 || self.array_length(ty) == Some(length))
                    && self.has_form(self.shape(ty.element), element)
            }
            Form::Transform => {
                (ty.code, ty.count) == (op::TypeMatrix, 4)
                    && self.has_form(self.shape(ty.element), Form::Floats(3))
            }
        }
    }

    fn check_built_in_storage(&self, variable: u32) -> Check {
        let storage = self.shape(variable).storage.unwrap_or_default();
        for (built_in, _) in self.built_ins_in(variable) {
            let (fits, number) = match (built_in, row_of(built_in)) {
                (SamplerHeapEXT, _) => (storage == UniformConstant, 11239),
                (ResourceHeapEXT, _) => (storage == UniformConstant, 11241),
                (_, Some(Row { readers, writers, vuids, .. })) => (
                    storage == Input && !readers.is_empty()
                        || storage == Output && !writers.is_empty(),
                    vuids.storage,
                ),
                (_, None) => continue,
            };
            if !fits {
                return self.refuse(
                    built_in,
                    number,
                    format!("cannot be in storage class {storage:?}"),
                );
            }
        }
        Ok(())
    }

    /// The rules for the built-ins in `variable`, which `entry` uses.
    pub(super) fn check_built_in_use(&self, entry: &Entry<'_>, variable: u32) -> Check {
        let is_input = self.shape(variable).storage == Some(Input);
        for (built_in, applied) in self.built_ins_in(variable) {
            let Some(Row { readers, writers, vuids, .. }) = row_of(built_in) else { continue };
            let (own, others, number, what) = match is_input {
                true => (readers, writers, vuids.input, "an input"),
                false => (writers, readers, vuids.output, "an output"),
            };
            if others.contains(&entry.model) && !own.contains(&entry.model) {
                return self.refuse(built_in, number, format!("cannot be {what} of {entry}"));
            }
            if let Err(why) = entry.need_model(own) {
                return self.refuse(built_in, vuids.model, why);
            }
            if is_of_vertex(built_in) {
                self.check_built_in_type(applied)?;
            }
            self.check_built_in_stage(entry, built_in)?;
            if entry.model == MeshEXT {
                self.check_mesh_output(entry, variable, built_in, applied)?;
            }
        }
        Ok(())
    }

    /// The modes and the capabilities that some built-ins need in some stages.
    fn check_built_in_stage(&self, entry: &Entry<'_>, built_in: BuiltIn) -> Check {
        use Capability::{Geometry, MeshShadingEXT, MeshShadingNV, Tessellation};
        let (capabilities, number): (&[_], _) = match (built_in, entry.model) {
            (FragDepth, _) => {
                return self.need_mode(entry, built_in, ExecutionMode::DepthReplacing, 4216);
            }
            (Layer, Vertex | TessellationEvaluation) => {
                (&[ShaderViewportIndexLayerEXT, Capability::ShaderLayer], 4273)
            }
            (ViewportIndex, Vertex | TessellationEvaluation) => {
                (&[ShaderViewportIndexLayerEXT, Capability::ShaderViewportIndex], 4405)
            }
            (PrimitiveId, Fragment) => {
                let capabilities = [Geometry, Tessellation, MeshShadingEXT, MeshShadingNV];
                let check = self.features.need_for("of built-in PrimitiveId", &capabilities);
                return check.map_err(|why| self.cite("PrimitiveId-Fragment-04333", why));
            }
            _ => return Ok(()),
        };
        if self.features.has_any(capabilities) {
            return Ok(());
        }
        self.refuse(
            built_in,
            number,
            format!("in {entry} needs capability {}", one_of(capabilities)),
        )
    }

    fn need_mode(
        &self,
        entry: &Entry<'_>,
        built_in: BuiltIn,
        mode: ExecutionMode,
        number: u32,
    ) -> Check {
        match self.mode(entry.function, mode) {
            Some(_) => Ok(()),
            None => self.refuse(
                built_in,
                number,
                format!("needs {entry} to have execution mode {mode:?}"),
            ),
        }
    }

    /// The rules for the built-ins that a mesh shader has one of for each primitive.
    fn check_mesh_output(
        &self,
        entry: &Entry<'_>,
        variable: u32,
        built_in: BuiltIn,
        applied: &Applied,
    ) -> Check {
        use ExecutionMode::{
            OutputLinesEXT, OutputPoints, OutputPrimitivesEXT, OutputTrianglesEXT,
        };
        let (mode, number, length_number) = match built_in {
            PrimitivePointIndicesEXT => (Some(OutputPoints), 7042, 7046),
            PrimitiveLineIndicesEXT => (Some(OutputLinesEXT), 7048, 7052),
            PrimitiveTriangleIndicesEXT => (Some(OutputTrianglesEXT), 7054, 7058),
            CullPrimitiveEXT => (None, 7038, 10589),
            PrimitiveId => (None, 7040, 0),
            Layer => (None, 7039, 10593),
            ViewportIndex => (None, 7060, 10602),
            PrimitiveShadingRateKHR => (None, 7059, 10599),
            _ => return Ok(()),
        };
        let is_per_primitive = self.decorations.has(variable, Decoration::PerPrimitiveEXT)
            || self.decorations.count(applied.target, Decoration::PerPrimitiveEXT, applied.member)
                > 0;
        match mode {
            Some(mode) => self.need_mode(entry, built_in, mode, number)?,
            None if is_per_primitive => {}
            None => {
                return self.refuse(built_in, number, format!("in {entry} needs PerPrimitiveEXT"));
            }
        }
        let primitives = self.mode(entry.function, OutputPrimitivesEXT).map(|mode| mode.word(2));
        match self.array_length(self.pointee_of(variable)).zip(primitives) {
            Some((length, primitives)) if length != primitives => {
                let why = format!("has {length} elements, but {entry} has {primitives} primitives");
                self.refuse(built_in, length_number, why)
            }
            _ => Ok(()),
        }
    }

    /// Requires that an entry point lists no built-in twice as an input, or twice as an output.
    pub(super) fn check_unique_built_ins(&self, entry: &Entry<'_>) -> Check {
        for (storage, vuid) in [(Input, "OpEntryPoint-09658"), (Output, "OpEntryPoint-09659")] {
            let mut seen = HashSet::new();
            for (built_in, _) in self.listed_in(entry, storage).flat_map(|it| self.built_ins_in(it))
            {
                require_by!(
                    self,
                    vuid,
                    seen.insert(built_in),
                    "lists the built-in {built_in:?} twice"
                );
            }
        }
        Ok(())
    }
}
