//! The ops with which geometry, task and mesh shaders emit their output.

use tessir_engine::{Outline, Result, define_ops};

use super::fields::pointer_named;
use crate::constraints::*;
use crate::instructions::INSTRUCTION;
use crate::{StorageClass, opcode};

define_ops! {
    pub(super) const OPS;

    /// A step in the output of a geometry shader.
    pub struct PrimitiveOutput {
        format: "attr-dict",
        traits: [INSTRUCTION],
    } for {
        /// Adds the output variables to the current primitive as a vertex.
        EmitVertex = "spirv.EmitVertex" { opcode: opcode::EmitVertex },
        /// Finishes the current primitive and starts another.
        EndPrimitive = "spirv.EndPrimitive" { opcode: opcode::EndPrimitive },
    }

    /// Ends a task shader, and launches a grid of mesh shader workgroups.
    pub struct EmitMeshTasksEXT = "spirv.EXT.EmitMeshTasks" {
        operands: {
            group_count_x: UNSIGNED32,
            group_count_y: UNSIGNED32,
            group_count_z: UNSIGNED32,
            payload: Optional<POINTER>,
        },
        format: "operands attr-dict `:` type(operands)",
        traits: [INSTRUCTION, Convergent, Terminator],
        opcode: opcode::EmitMeshTasksEXT,
        verify_outline: verify_emit_mesh_tasks,
    }

    /// Sets how many vertices and primitives a mesh shader's workgroup emits.
    pub struct SetMeshOutputsEXT = "spirv.EXT.SetMeshOutputs" {
        operands: { vertex_count: UNSIGNED32, primitive_count: UNSIGNED32 },
        format: "operands attr-dict `:` type(operands)",
        traits: [INSTRUCTION, Convergent],
        opcode: opcode::SetMeshOutputsEXT,
    }
}

fn verify_emit_mesh_tasks(op: Outline<'_>) -> Result {
    let class = op.types("payload").next().map(|_| pointer_named(op, "payload").storage_class());
    let message = "payload must be a variable with a storage class of TaskPayloadWorkgroupEXT";
    op.require(matches!(class, None | Some(StorageClass::TaskPayloadWorkgroupEXT)), message)
}
