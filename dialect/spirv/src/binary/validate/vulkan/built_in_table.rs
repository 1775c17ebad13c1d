//! The type of each built-in in Vulkan, and the stages that read and write it.

use std::fmt;

use crate::BuiltIn::{self, *};
use crate::ExecutionModel::{self, *};
use crate::binary::validate::limits::{COMPUTE_LIKE, RAY_STAGES};
use Form::*;

type Models = &'static [ExecutionModel];

/// The type of a built-in. Its numbers have 32 bits.
#[derive(Clone, Copy)]
pub(super) enum Form {
    Any,
    Bool,
    /// A scalar if there is one component, and otherwise a vector.
    Ints(u32),
    Floats(u32),
    /// An array of this length, or of any if it is zero.
    Array(u32, &'static Form),
    /// Four columns of three floats.
    Transform,
}

const INT: Form = Ints(1);
const FLOAT: Form = Floats(1);

impl fmt::Display for Form {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Any => f.write_str("any type"),
            Bool => f.write_str("a boolean"),
            Ints(1) => f.write_str("a 32-bit integer"),
            Floats(1) => f.write_str("a 32-bit float"),
            Ints(count) => write!(f, "a vector of {count} 32-bit integers"),
            Floats(count) => write!(f, "a vector of {count} 32-bit floats"),
            Array(0, element) => write!(f, "an array, each element {element}"),
            Array(length, element) => write!(f, "an array of {length}, each element {element}"),
            Transform => f.write_str("a matrix of 4 columns of 3 32-bit floats"),
        }
    }
}

/// What Vulkan says of a built-in.
#[derive(Clone, Copy)]
pub(super) struct Row {
    pub form: Form,
    /// Whether a variable can be an array of that, with an element for each vertex or primitive.
    pub can_be_arrayed: bool,
    /// The stages that have it as an input, and as an output.
    pub readers: Models,
    pub writers: Models,
    pub vuids: Vuids,
}

/// The numbers of the rules for a built-in. Zero is none.
#[derive(Clone, Copy)]
pub(super) struct Vuids {
    pub model: u32,
    pub storage: u32,
    pub form: u32,
    /// Where a stage has it, but not as an input or not as an output.
    pub input: u32,
    pub output: u32,
}

/// A built-in whose rules for its stages, its storage class and its type are numbered from `first`.
const fn row(form: Form, readers: Models, writers: Models, first: u32) -> Row {
    let (storage, last) = if first == 0 { (0, 0) } else { (first + 1, first + 2) };
    let vuids = Vuids { model: first, storage, form: last, input: storage, output: storage };
    Row { form, can_be_arrayed: false, readers, writers, vuids }
}

const fn input(form: Form, readers: Models, first: u32) -> Row {
    row(form, readers, &[], first)
}

const fn output(form: Form, writers: Models, first: u32) -> Row {
    row(form, &[], writers, first)
}

impl Row {
    const fn arrayed(self) -> Self {
        Self { can_be_arrayed: true, ..self }
    }

    /// With these numbers for its storage class, as an input, as an output, and for its type.
    const fn numbered(self, [storage, input, output, form]: [u32; 4]) -> Self {
        Self { vuids: Vuids { storage, input, output, form, ..self.vuids }, ..self }
    }
}

#[rustfmt::skip]
const ALL: Models = &[
    Vertex, TessellationControl, TessellationEvaluation, Geometry, Fragment, GLCompute, TaskNV, MeshNV,
    TaskEXT, MeshEXT, RayGenerationKHR, IntersectionKHR, AnyHitKHR, ClosestHitKHR, MissKHR, CallableKHR,
];
const GRAPHICS: Models = &[
    Vertex,
    TessellationControl,
    TessellationEvaluation,
    Geometry,
    Fragment,
    TaskNV,
    MeshNV,
    TaskEXT,
    MeshEXT,
];
const VERTEX_READERS: Models = &[TessellationControl, TessellationEvaluation, Geometry];
const CLIP_READERS: Models = &[TessellationControl, TessellationEvaluation, Geometry, Fragment];
const VERTEX_WRITERS: Models =
    &[Vertex, TessellationControl, TessellationEvaluation, Geometry, MeshNV, MeshEXT];
const LAYER_WRITERS: Models = &[Vertex, TessellationEvaluation, Geometry, MeshNV, MeshEXT];
const PRIMITIVE_READERS: Models = &[
    TessellationControl,
    TessellationEvaluation,
    Geometry,
    Fragment,
    IntersectionKHR,
    AnyHitKHR,
    ClosestHitKHR,
];
const HITS: Models = &[AnyHitKHR, ClosestHitKHR];
const OBJECTS: Models = &[IntersectionKHR, AnyHitKHR, ClosestHitKHR];
const RAYS: Models = &[IntersectionKHR, AnyHitKHR, ClosestHitKHR, MissKHR];

/// What Vulkan says of `built_in`, unless it leaves that to an extension that has no rules here.
#[rustfmt::skip]
pub(super) fn row_of(built_in: BuiltIn) -> Option<Row> {
    Some(match built_in {
        // Vertices
        Position => row(Floats(4), VERTEX_READERS, VERTEX_WRITERS, 4318).arrayed().numbered([4320, 4319, 4319, 4321]),
        PointSize => row(FLOAT, VERTEX_READERS, VERTEX_WRITERS, 4314).arrayed().numbered([4316, 4315, 4316, 4317]),
        ClipDistance => row(Array(0, &FLOAT), CLIP_READERS, VERTEX_WRITERS, 4187).arrayed().numbered([4190, 4188, 4189, 4191]),
        CullDistance => row(Array(0, &FLOAT), CLIP_READERS, VERTEX_WRITERS, 4196).arrayed().numbered([4199, 4197, 4198, 4200]),
        VertexIndex => input(INT, &[Vertex], 4398),
        InstanceIndex => input(INT, &[Vertex], 4263),
        BaseVertex => input(INT, &[Vertex], 4184),
        BaseInstance => input(INT, &[Vertex], 4181),
        DrawIndex => input(INT, &[Vertex, TaskNV, MeshNV, TaskEXT, MeshEXT], 4207),
        ViewIndex => input(INT, GRAPHICS, 4401),
        DeviceIndex => input(INT, ALL, 4204),

        // Primitives
        PrimitiveId => row(INT, PRIMITIVE_READERS, &[Geometry, MeshNV, MeshEXT], 4330).arrayed().numbered([4334, 4336, 4334, 4337]),
        Layer => row(INT, &[Fragment], LAYER_WRITERS, 4272).arrayed().numbered([4274, 4274, 4275, 4276]),
        ViewportIndex => row(INT, &[Fragment], LAYER_WRITERS, 4404).arrayed().numbered([4406, 4406, 4407, 4408]),
        PrimitiveShadingRateKHR => output(INT, &[Vertex, Geometry, MeshNV, MeshEXT], 4484).arrayed(),
        InvocationId => input(INT, &[TessellationControl, Geometry], 4257),
        PatchVertices => input(INT, &[TessellationControl, TessellationEvaluation], 4308),
        TessCoord => input(Floats(3), &[TessellationEvaluation], 4387),
        TessLevelOuter => row(Array(4, &FLOAT), &[TessellationEvaluation], &[TessellationControl], 4390).numbered([4391, 4391, 4392, 4393]),
        TessLevelInner => row(Array(2, &FLOAT), &[TessellationEvaluation], &[TessellationControl], 4394).numbered([4395, 4395, 4396, 4397]),
        CullPrimitiveEXT => output(Bool, &[MeshEXT], 7034).arrayed(),
        PrimitivePointIndicesEXT => output(Array(0, &INT), &[MeshEXT], 7041).numbered([7043, 7043, 7043, 7044]),
        PrimitiveLineIndicesEXT => output(Array(0, &Ints(2)), &[MeshEXT], 7047).numbered([7049, 7049, 7049, 7050]),
        PrimitiveTriangleIndicesEXT => output(Array(0, &Ints(3)), &[MeshEXT], 7053).numbered([7055, 7055, 7055, 7056]),

        // Fragments
        FragCoord => input(Floats(4), &[Fragment], 4210),
        FragDepth => output(FLOAT, &[Fragment], 4213),
        FrontFacing => input(Bool, &[Fragment], 4229),
        HelperInvocation => input(Bool, &[Fragment], 4239),
        PointCoord => input(Floats(2), &[Fragment], 4311),
        SampleId => input(INT, &[Fragment], 4354),
        SampleMask => row(Array(0, &INT), &[Fragment], &[Fragment], 4357),
        SamplePosition => input(Floats(2), &[Fragment], 4360),
        FragStencilRefEXT => output(INT, &[Fragment], 4223),
        FragSizeEXT => input(Ints(2), &[Fragment], 4220),
        FragInvocationCountEXT => input(INT, &[Fragment], 4217),
        FullyCoveredEXT => input(Bool, &[Fragment], 4232),
        ShadingRateKHR => input(INT, &[Fragment], 4490),
        BaryCoordKHR => input(Floats(3), &[Fragment], 4154),
        BaryCoordNoPerspKHR => input(Floats(3), &[Fragment], 4160),

        // Workgroups and subgroups
        GlobalInvocationId => input(Ints(3), COMPUTE_LIKE, 4236),
        LocalInvocationId => input(Ints(3), COMPUTE_LIKE, 4281),
        LocalInvocationIndex => input(INT, COMPUTE_LIKE, 4284),
        NumWorkgroups => input(Ints(3), COMPUTE_LIKE, 4296),
        WorkgroupId => input(Ints(3), COMPUTE_LIKE, 4422),
        WorkgroupSize => input(Ints(3), COMPUTE_LIKE, 4425),
        NumSubgroups => input(INT, COMPUTE_LIKE, 4293),
        SubgroupId => input(INT, COMPUTE_LIKE, 4367),
        SubgroupEqMask => input(Ints(4), ALL, 4369),
        SubgroupGeMask => input(Ints(4), ALL, 4371),
        SubgroupGtMask => input(Ints(4), ALL, 4373),
        SubgroupLeMask => input(Ints(4), ALL, 4375),
        SubgroupLtMask => input(Ints(4), ALL, 4377),
        SubgroupLocalInvocationId => input(INT, ALL, 4379),
        SubgroupSize => input(INT, ALL, 4381),
        CoreIDARM | CoreCountARM | CoreMaxIDARM | WarpIDARM | WarpMaxIDARM | WarpsPerSMNV | SMCountNV
        | WarpIDNV | SMIDNV => input(INT, ALL, 0),

        // Rays
        LaunchIdKHR => input(Ints(3), RAY_STAGES, 4266),
        LaunchSizeKHR => input(Ints(3), RAY_STAGES, 4269),
        WorldRayOriginKHR => input(Floats(3), RAYS, 4431),
        WorldRayDirectionKHR => input(Floats(3), RAYS, 4428),
        RayTminKHR => input(FLOAT, RAYS, 4351),
        RayTmaxKHR => input(FLOAT, RAYS, 4348),
        IncomingRayFlagsKHR => input(INT, RAYS, 4248),
        CullMaskKHR => input(INT, RAYS, 6735),
        ObjectRayOriginKHR => input(Floats(3), OBJECTS, 4302),
        ObjectRayDirectionKHR => input(Floats(3), OBJECTS, 4299),
        ObjectToWorldKHR => input(Transform, OBJECTS, 4305),
        WorldToObjectKHR => input(Transform, OBJECTS, 4434),
        InstanceId => input(INT, OBJECTS, 4254),
        InstanceCustomIndexKHR => input(INT, OBJECTS, 4251),
        RayGeometryIndexKHR => input(INT, OBJECTS, 4345),
        HitKindKHR => input(INT, HITS, 4242),
        HitTNV => input(FLOAT, HITS, 4245),
        HitTriangleVertexPositionsKHR => input(Array(3, &Floats(3)), HITS, 8747),

        // OpenGL has this one.
        VertexId => input(Any, &[], 0),
        _ => return None,
    })
}
