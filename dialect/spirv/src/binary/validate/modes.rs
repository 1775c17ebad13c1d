//! Execution modes: which models have them, and which go together.

use tessir_engine::Enum;

use super::annotations::check_fast_math;
use super::entry_points::Entry;
use super::index::Index;
use super::{Check, one_of, require};
use crate::ExecutionMode::{self, *};
use crate::ExecutionModel::{self, *};
use crate::binary::words::Instruction;
use crate::grammar::Kind;
use crate::{BuiltIn, Decoration, FPFastMathMode, opcode as op};

const COMPUTING: &[ExecutionModel] = &[GLCompute, Kernel, TaskNV, MeshNV, TaskEXT, MeshEXT];

pub(super) const INTERLOCKS: &[ExecutionMode] = &[
    PixelInterlockOrderedEXT,
    PixelInterlockUnorderedEXT,
    SampleInterlockOrderedEXT,
    SampleInterlockUnorderedEXT,
    ShadingRateInterlockOrderedEXT,
    ShadingRateInterlockUnorderedEXT,
];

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
        | NonCoherentTileAttachmentReadQCOM
        | RequireFullQuadsKHR => &[Fragment],
        LocalSizeHint | LocalSizeHintId | VecTypeHint | ContractionOff => &[Kernel],
        LocalSize | LocalSizeId => COMPUTING,
        TileShadingRateQCOM => &[GLCompute],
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
            (INTERLOCKS, false),
            (
                &[StencilRefUnchangedFrontAMD, StencilRefGreaterFrontAMD, StencilRefLessFrontAMD],
                false,
            ),
            (&[StencilRefUnchangedBackAMD, StencilRefGreaterBackAMD, StencilRefLessBackAMD], false),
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

/// Whether a mode can be given once for each width or type, which is its first operand.
fn is_per_type(mode: ExecutionMode) -> bool {
    matches!(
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
    )
}

/// What tells the execution mode `inst` from another, and orders them.
pub(super) fn identity(inst: &Instruction<'_>) -> [u32; 3] {
    let operand = if inst.case(1).is_some_and(is_per_type) { inst.word(2) } else { 0 };
    [inst.word(0), inst.word(1), operand]
}

impl<'a> Index<'a> {
    /// The instruction that gives `function` this `mode`.
    pub fn mode(&self, function: u32, mode: ExecutionMode) -> Option<Instruction<'a>> {
        let key = (function, mode.bits());
        let found = self.modes.binary_search_by_key(&key, |inst| (inst.word(0), inst.word(1)));
        found.ok().map(|position| self.modes[position])
    }

    /// The constant that is the built-in `WorkgroupSize`. This is a search.
    pub fn workgroup_size_constant(&self) -> Option<u32> {
        let mut built_ins = self.decorations.all(Decoration::BuiltIn);
        built_ins.find(|it| it.built_in() == Some(BuiltIn::WorkgroupSize)).map(|it| it.target)
    }

    /// Checks a mode of a function that is an entry point of these `models`.
    pub fn check_mode(&self, inst: Instruction<'_>, models: &[ExecutionModel]) -> Check {
        let Some(mode) = inst.case::<ExecutionMode>(1) else { return Ok(()) };
        let check = || {
            require!(!models.is_empty(), "needs a function that is an entry point");
            if let Some(suited) = models_with(mode) {
                let suits = models.iter().all(|model| suited.contains(model));
                require!(suits, "needs execution model {}", one_of(suited));
            }
            let parameters = Kind::ExecutionMode.enumerant(mode.bits()).map(|it| it.parameters);
            let takes_ids = parameters.unwrap_or_default().iter().any(|it| it.kind == Kind::IdRef);
            if inst.code() == op::ExecutionMode {
                require!(!takes_ids, "takes ids, so needs OpExecutionModeId");
            } else {
                require!(takes_ids, "takes no ids, so needs OpExecutionMode");
            }
            self.check_mode_operands(inst, mode)
        };
        check().map_err(|message| format!("{mode:?} {message}"))
    }

    fn check_mode_operands(&self, inst: Instruction<'_>, mode: ExecutionMode) -> Check {
        match mode {
            SubgroupsPerWorkgroupId | LocalSizeId | LocalSizeHintId => {
                let is_integer =
                    |&id: &u32| self.is_constant(id) && self.shape(id).code == op::TypeInt;
                require!(inst.words_from(2).iter().all(is_integer), "needs constant integers");
            }
            FPFastMathDefault => {
                let ty = self.source(inst.word(2));
                require!(ty.code() == op::TypeFloat, "needs the type of a float");
                let bits =
                    self.constant(inst.word(3)).filter(|_| self.shape(inst.word(3)).is_int(32));
                let bits = bits.ok_or("needs a 32-bit constant that is not specialized")?;
                check_fast_math(bits)?;
                require!(bits & FPFastMathMode::FAST.bits() == 0, "cannot be Fast");
                for rival in [ContractionOff, SignedZeroInfNanPreserve] {
                    let is_alone = self.mode(inst.word(0), rival).is_none();
                    require!(is_alone, "cannot be together with {rival:?}");
                }
            }
            TileShadingRateQCOM => {
                let is_fit = inst.word(2).is_power_of_two() && inst.word(3).is_power_of_two();
                require!(is_fit, "needs a width and a height that are powers of two");
            }
            _ => {}
        }
        Ok(())
    }

    /// The rules for the modes that an entry point has together.
    pub fn check_modes_of(&self, entry: &Entry<'_>) -> Check {
        let model = entry.model;
        for &(choices, is_required) in choices_of(model) {
            let count =
                choices.iter().filter(|&&mode| self.mode(entry.function, mode).is_some()).count();
            require!(
                count > 0 || !is_required,
                "of model {model:?} needs execution mode {}",
                one_of(choices)
            );
            require!(count < 2, "can have only one of the execution modes {}", one_of(choices));
        }
        let size = self.workgroup_size(entry);
        require!(!size.contains(&Some(0)), "needs a workgroup: LocalSize cannot be zero");
        let [Some(x), Some(y), Some(z)] = size else { return Ok(()) };
        let has = |mode| self.mode(entry.function, mode).is_some();
        require_by!(
            self,
            "DerivativeGroupQuadsKHR-10151",
            !has(DerivativeGroupQuadsNV) || x % 2 == 0 && y % 2 == 0,
            "that derives in quads needs a workgroup whose width and height are even"
        );
        require_by!(
            self,
            "DerivativeGroupLinearKHR-10152",
            !has(DerivativeGroupLinearNV) || x.wrapping_mul(y).wrapping_mul(z) % 4 == 0,
            "that derives in rows needs a workgroup whose size is a multiple of four"
        );
        Ok(())
    }

    /// The size of a workgroup along each axis, if it is known before specialization.
    fn workgroup_size(&self, entry: &Entry<'_>) -> [Option<u32>; 3] {
        let by_ids = |inst: Instruction<'_>| [2, 3, 4].map(|at| self.constant(inst.word(at)));
        match (entry.workgroup_size, self.mode(entry.function, LocalSize)) {
            (Some(constant), _) => by_ids(self.source(constant)),
            (None, Some(mode)) => [2, 3, 4].map(|at| Some(mode.word(at))),
            (None, None) => self.mode(entry.function, LocalSizeId).map_or([None; 3], by_ids),
        }
    }
}
