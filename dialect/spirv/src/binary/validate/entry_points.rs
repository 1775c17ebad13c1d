//! Entry points: their signatures, their execution modes and what they reach.

use hashbrown::{HashMap, HashSet};

use super::functions::Summary;
use super::index::Index;
use super::reach::{Reach, Use};
use super::{Check, one_of, require};
use crate::ExecutionMode::{self, *};
use crate::ExecutionModel::{self, *};
use crate::binary::words::{Fault, HEADER_WORDS, Instruction, split_string};
use crate::grammar::{self, Kind};
use crate::{BuiltIn, Capability, Decoration, StorageClass, Version, opcode as op};

const COMPUTING: &[ExecutionModel] = &[GLCompute, Kernel, TaskNV, MeshNV, TaskEXT, MeshEXT];
const DERIVING: &[ExecutionModel] = &[Fragment, GLCompute, TaskNV, MeshNV, TaskEXT, MeshEXT];

/// The execution models that have an instruction, unless all do.
pub(super) fn models_of(code: u32, version: Version) -> Option<&'static [ExecutionModel]> {
    Some(match code {
        op::Kill | op::TerminateInvocation | op::DemoteToHelperInvocation => &[Fragment],
        op::EmitVertex..=op::EndStreamPrimitive => &[Geometry],
        op::EmitMeshTasksEXT => &[TaskEXT],
        op::SetMeshOutputsEXT => &[MeshEXT],
        op::ControlBarrier if version < Version::V1_3 => {
            &[TessellationControl, GLCompute, Kernel, TaskNV, MeshNV]
        }
        op::DPdx..=op::FwidthCoarse
        | op::ImageQueryLod
        | op::ImageSampleImplicitLod
        | op::ImageSampleDrefImplicitLod
        | op::ImageSampleProjImplicitLod
        | op::ImageSampleProjDrefImplicitLod => DERIVING,
        _ => return None,
    })
}

/// The execution models that have a mode, unless all do.
fn models_with(mode: ExecutionMode) -> Option<&'static [ExecutionModel]> {
    Some(match mode {
        Invocations
        | InputPoints
        | InputLines
        | InputLinesAdjacency
        | InputTrianglesAdjacency
        | OutputLineStrip
        | OutputTriangleStrip => &[Geometry],
        OutputPoints => &[Geometry, MeshNV, MeshEXT],
        SpacingEqual
        | SpacingFractionalEven
        | SpacingFractionalOdd
        | VertexOrderCw
        | VertexOrderCcw
        | PointMode
        | Quads
        | Isolines => &[TessellationControl, TessellationEvaluation],
        Triangles => &[Geometry, TessellationControl, TessellationEvaluation],
        OutputVertices => &[Geometry, TessellationControl, TessellationEvaluation, MeshNV, MeshEXT],
        OutputLinesEXT | OutputTrianglesEXT | OutputPrimitivesEXT => &[MeshNV, MeshEXT],
        PixelCenterInteger
        | OriginUpperLeft
        | OriginLowerLeft
        | EarlyFragmentTests
        | DepthReplacing
        | DepthGreater
        | DepthLess
        | DepthUnchanged
        | EarlyAndLateFragmentTestsAMD
        | PixelInterlockOrderedEXT
        | PixelInterlockUnorderedEXT
        | SampleInterlockOrderedEXT
        | SampleInterlockUnorderedEXT
        | ShadingRateInterlockOrderedEXT
        | ShadingRateInterlockUnorderedEXT
        | StencilRefUnchangedFrontAMD
        | StencilRefGreaterFrontAMD
        | StencilRefLessFrontAMD
        | StencilRefUnchangedBackAMD
        | StencilRefGreaterBackAMD
        | StencilRefLessBackAMD
        | NonCoherentColorAttachmentReadEXT
        | NonCoherentDepthAttachmentReadEXT
        | NonCoherentStencilAttachmentReadEXT
        | PostDepthCoverage
        | StencilRefReplacingEXT
        | RequireFullQuadsKHR => &[Fragment],
        LocalSizeHint | LocalSizeHintId | VecTypeHint | ContractionOff => &[Kernel],
        LocalSize | LocalSizeId => COMPUTING,
        QuadDerivativesKHR => &[Fragment, GLCompute],
        _ => return None,
    })
}

/// The groups of modes of which a shader can have only one, and whether it must have one.
fn choices_of(model: ExecutionModel) -> &'static [(&'static [ExecutionMode], bool)] {
    match model {
        Fragment => &[
            (&[OriginUpperLeft, OriginLowerLeft], true),
            (&[DepthGreater, DepthLess, DepthUnchanged], false),
        ],
        TessellationControl | TessellationEvaluation => &[
            (&[SpacingEqual, SpacingFractionalEven, SpacingFractionalOdd], false),
            (&[Triangles, Quads, Isolines], false),
            (&[VertexOrderCw, VertexOrderCcw], false),
        ],
        Geometry => &[
            (
                &[InputPoints, InputLines, InputLinesAdjacency, Triangles, InputTrianglesAdjacency],
                true,
            ),
            (&[OutputPoints, OutputLineStrip, OutputTriangleStrip], true),
        ],
        MeshEXT => &[
            (&[OutputPoints, OutputLinesEXT, OutputTrianglesEXT], true),
            (&[OutputPrimitivesEXT], true),
            (&[OutputVertices], true),
        ],
        _ => &[],
    }
}

/// What is declared about a function that is an entry point.
#[derive(Default)]
struct Declared {
    models: Vec<ExecutionModel>,
    modes: Vec<ExecutionMode>,
}

impl Index<'_> {
    /// Checks the entry points, given the summary of each function.
    pub fn check_entry_points(&self, summaries: &[Summary], faults: &mut Vec<Fault>) {
        let (mut entries, mut declared) = (Vec::new(), HashMap::<u32, Declared>::new());
        let mut report = |inst: Instruction<'_>, name, check: Check| {
            faults.extend(check.err().map(|message| inst.fault(format_args!("{name} {message}"))));
        };
        for inst in self.instructions(self.globals()) {
            match inst.code() {
                op::EntryPoint => {
                    entries.push(inst);
                    declared
                        .entry(inst.word(1))
                        .or_default()
                        .models
                        .extend(inst.case::<ExecutionModel>(0));
                }
                op::ExecutionMode if self.has_empty_workgroup(inst) => {
                    report(inst, "OpExecutionMode", Err("LocalSize cannot be zero".into()));
                }
                op::ExecutionMode | op::ExecutionModeId => {
                    report(
                        inst,
                        "OpExecutionMode",
                        check_mode(inst, declared.get_mut(&inst.word(0))),
                    );
                }
                _ => {}
            }
        }
        if self.features.has(Capability::GraphARM) {
            // The entry points of graphs come among the graphs.
            if !self.all_instructions().any(|inst| inst.code() == op::GraphEntryPointARM) {
                report(
                    self.at(0),
                    "a module with capability GraphARM",
                    Err("needs a graph entry point".into()),
                );
            }
        } else if entries.is_empty() {
            let check = self.features.need(&[Capability::Linkage]);
            report(self.at(0), "a module without an entry point", check);
        }

        let callees = summaries.iter().flat_map(|summary| &summary.callees);
        let called: HashSet<_> = callees.filter(|&callee| declared.contains_key(callee)).collect();
        if entries.is_empty() {
            return;
        }
        let (mut names, reach) = (HashSet::new(), Reach::new(self, summaries));
        for inst in entries {
            let (name, interface) = split_string(inst.words_from(2)).unwrap_or_default();
            let (model, function) = (inst.case(0).unwrap_or_default(), inst.word(1));
            let check = || {
                require!(names.insert((model, name)), "has the name and model of another");
                require!(!called.contains(&function), "needs a function that is never called");
                self.check_signature(model, function)?;
                self.check_choices(model, &declared[&function].modes)?;
                self.check_reach(model, function, interface, &declared[&function].modes, &reach)
            };
            report(inst, "OpEntryPoint", { check }());
        }
    }

    /// Whether `mode` is a `LocalSize` of zero that no `WorkgroupSize` constant overrides.
    fn has_empty_workgroup(&self, mode: Instruction<'_>) -> bool {
        mode.case(1) == Some(LocalSize)
            && mode.words_from(2).contains(&0)
            && !self.decorations.has_built_in(BuiltIn::WorkgroupSize)
    }

    fn check_signature(&self, model: ExecutionModel, function: u32) -> Check {
        let header = self.source(function);
        require!(header.code() == op::Function, "needs a function");
        require!(
            self.shape(header.word(0)).code == op::TypeVoid,
            "needs a function without a result"
        );
        let has_arguments = self.source(header.word(3)).operands.len() > 2;
        require!(
            model == Kernel || !has_arguments,
            "of model {model:?} needs a function without arguments"
        );
        let is_linked = self.decorations.has(function, Decoration::LinkageAttributes);
        require!(!is_linked, "needs a function without linkage attributes");
        Ok(())
    }

    fn check_choices(&self, model: ExecutionModel, modes: &[ExecutionMode]) -> Check {
        for &(choices, is_required) in choices_of(model) {
            let count = choices.iter().filter(|mode| modes.contains(mode)).count();
            require!(
                count > 0 || !is_required,
                "of model {model:?} needs execution mode {}",
                one_of(choices)
            );
            require!(count < 2, "can have only one of the execution modes {}", one_of(choices));
        }
        Ok(())
    }

    /// The rules about the variables and instructions that an entry point reaches.
    fn check_reach(
        &self,
        model: ExecutionModel,
        function: u32,
        interface: &[u32],
        modes: &[ExecutionMode],
        reach: &Reach,
    ) -> Check {
        let version = self.features.version;
        let mut listed = HashSet::new();
        for &variable in interface {
            let name = || self.name_of(variable);
            require!(
                self.must_be_listed(variable),
                "needs version v1.4 to list {}, which is not Input or Output",
                name()
            );
            require!(listed.insert(variable) || version < Version::V1_4, "lists {} twice", name());
        }

        for used in reach.uses_of(self, function) {
            match used {
                Use::Variable(variable) => {
                    require!(
                        listed.contains(&variable),
                        "needs {} in its interface",
                        self.name_of(variable)
                    );
                }
                Use::Restricted(code) => check_restricted(code, version, model, modes)?,
            }
        }
        Ok(())
    }

    /// Whether an entry point that uses `variable` has it in its interface.
    pub fn must_be_listed(&self, variable: u32) -> bool {
        self.features.version >= Version::V1_4
            || matches!(
                self.shape(variable).storage,
                Some(StorageClass::Input | StorageClass::Output)
            )
    }

    /// `@name` if an `OpName` gives one, or else `%id`.
    #[cold]
    fn name_of(&self, id: u32) -> String {
        let mut all = self.instructions(
            HEADER_WORDS..self.definition(id).offset().clamp(HEADER_WORDS, self.globals().end),
        );
        let inst = all.find(|inst| inst.code() == op::Name && inst.word(0) == id);
        match inst.and_then(|inst| split_string(&inst.operands[1..])) {
            Some((name, _)) => format!("@{}", String::from_utf8_lossy(&name)),
            None => format!("%{id}"),
        }
    }
}

/// Checks that an entry point of this model and these modes can run the instruction `code`.
fn check_restricted(
    code: u32,
    version: Version,
    model: ExecutionModel,
    modes: &[ExecutionMode],
) -> Check {
    let models = models_of(code, version).unwrap_or_default();
    let name = grammar::instruction(code).map_or("", |entry| entry.name);
    require!(models.contains(&model), "reaches {name}, which needs model {}", one_of(models));
    let groups = [DerivativeGroupQuadsNV, DerivativeGroupLinearNV];
    require!(
        models != DERIVING || model == Fragment || groups.iter().any(|it| modes.contains(it)),
        "reaches {name}, which needs execution mode {}",
        one_of(&groups)
    );
    Ok(())
}

/// Checks a mode of the entry point that is `declared`, and adds it there.
fn check_mode(inst: Instruction<'_>, declared: Option<&mut Declared>) -> Check {
    let Some(mode) = inst.case::<ExecutionMode>(1) else { return Ok(()) };
    let declared =
        declared.ok_or_else(|| format!("{mode:?} needs a function that is an entry point"))?;
    let is_repeated = declared.modes.contains(&mode);
    if !is_repeated {
        declared.modes.push(mode);
    }
    let is_per_width = matches!(
        mode,
        DenormPreserve
            | DenormFlushToZero
            | SignedZeroInfNanPreserve
            | RoundingModeRTE
            | RoundingModeRTZ
            | FPFastMathDefault
            | RoundingModeRTPINTEL
            | RoundingModeRTNINTEL
            | FloatingPointModeALTINTEL
            | FloatingPointModeIEEEINTEL
    );
    require!(is_per_width || !is_repeated, "{mode:?} is given twice");
    if let Some(models) = models_with(mode) {
        let suits = declared.models.iter().all(|model| models.contains(model));
        require!(suits, "{mode:?} needs execution model {}", one_of(models));
    }
    let parameters =
        Kind::ExecutionMode.enumerant(inst.word(1)).map_or(&[][..], |it| it.parameters);
    let takes_ids = parameters.iter().any(|parameter| parameter.kind == Kind::IdRef);
    require!(
        !takes_ids || inst.code() == op::ExecutionModeId,
        "{mode:?} takes ids, so needs OpExecutionModeId"
    );

    Ok(())
}
