//! GPU kernels that read two buffers and write a third, each in a `gpu.module` of its own.

use crate::writer::Writer;

pub const TARGET: &str = "spirv.target_env = #spirv.target_env<\
    #spirv.vce<v1.3, [Shader], [SPV_KHR_storage_buffer_storage_class]>, #spirv.resource_limits<>>";
const BUFFER: &str = "memref<4096xf32>";

pub fn kernels(writer: &mut Writer) {
    writer.op(format_args!("module attributes {{gpu.container_module, {TARGET}}} {{"));
    writer.fill(|writer, number| {
        let size = writer.pick(&[32, 64, 128]);
        let abi = format!("#spirv.entry_point_abi<workgroup_size = [{size}, 1, 1]>");
        writer.op(format_args!("gpu.module @module{number} {{"));
        writer.op(format_args!(
            "gpu.func @kernel{number}(%x: {BUFFER}, %y: {BUFFER}, %out: {BUFFER}) kernel \
             attributes {{spirv.entry_point_abi = {abi}}} {{"
        ));
        writer.op("%group = gpu.block_id x");
        writer.op("%thread = gpu.thread_id x");
        writer.op(format_args!("%size = arith.constant {size} : index"));
        writer.op("%base = arith.muli %group, %size : index");
        writer.op("%i = arith.addi %base, %thread : index");
        let first = writer.define(format_args!("memref.load %x[%i] : {BUFFER}"));
        writer.scope.push(first);
        writer.repeat(30, statement);
        writer.op(format!("memref.store {}, %out[%i] : {BUFFER}", writer.newest()));
        writer.op("gpu.return");
        writer.line("}");
        writer.line("}");
    });
    writer.line("}");
}

fn statement(writer: &mut Writer) {
    let operand = match writer.number(0..10) {
        0..4 => writer.recent(),
        4..6 => {
            let value = writer.number(2..100);
            writer.define(format_args!("arith.constant {value}.5 : f32"))
        }
        6..9 => {
            let offset = writer.number(1..64);
            let offset = writer.define(format_args!("arith.constant {offset} : index"));
            let index = writer.define(format_args!("arith.addi %i, {offset} : index"));
            writer.define(format_args!("memref.load %y[{index}] : {BUFFER}"))
        }
        _ => {
            let (index, sum, initial) = (writer.fresh(), writer.fresh(), writer.recent());
            let result = writer.define(format_args!(
                "scf.for {index} = %thread to %i step %size iter_args({sum} = {initial}) -> f32 {{"
            ));
            let term = writer.define(format_args!("memref.load %x[{index}] : {BUFFER}"));
            let next = writer.define(format_args!("arith.addf {sum}, {term} : f32"));
            writer.op(format_args!("scf.yield {next} : f32"));
            writer.line("}");
            result
        }
    };
    let (kind, newest) = (writer.pick(&["addf", "mulf"]), writer.newest());
    let value = writer.define(format_args!("arith.{kind} {newest}, {operand} : f32"));
    writer.scope.push(value);
}
