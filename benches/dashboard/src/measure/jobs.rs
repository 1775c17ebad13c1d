//! The tables of jobs.

use std::path::{Path, PathBuf};

use tessir_workloads::{
    ARITH, ATTRIBUTES, CALLS, KERNELS, MANY_BLOCKS, ONE_FUNCTION, SPIRV, Shape, TINY_FUNCTIONS,
};

use super::check::Check;
use super::tools::Tool;
use crate::record::Group;

/// Something that Tessir and a peer both do, from file to file.
#[derive(Clone)]
pub struct Job {
    pub name: String,
    pub workload: Workload,
    pub input: Format,
    /// A validator has none.
    pub output: Option<Format>,
    pub tessir: Invocation,
    pub peer: Invocation,
    pub check: Check,
    /// Whether the instructions in the shaders that it writes are a figure too.
    pub has_size: bool,
}

#[derive(Clone)]
pub enum Workload {
    Generated(&'static Shape),
    SmallFile,
    SmallFiles,
    /// A user's file, with the name that they gave it.
    File(String, PathBuf),
    /// A module from `scripts/make-inputs.py`.
    Real(&'static str, PathBuf),
    /// A folder of binaries from that script.
    Shaders(&'static str, PathBuf),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Format {
    Text,
    Bytecode,
    Spirv,
}

/// A command without its input and output.
#[derive(Clone)]
pub struct Invocation {
    pub tool: Tool,
    pub flags: Vec<String>,
}

impl Job {
    /// What filters and failures call it.
    pub fn id(&self) -> String {
        format!("{}/{}", self.name, self.workload.name())
    }
}

impl Workload {
    pub fn name(&self) -> &str {
        match self {
            Workload::Generated(shape) => shape.name,
            Workload::SmallFile => "small-file",
            Workload::SmallFiles => "small-files",
            Workload::File(name, _) => name,
            Workload::Real(name, _) | Workload::Shaders(name, _) => name,
        }
    }

    /// Where it is, unless it is generated.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Workload::File(_, path) | Workload::Real(_, path) | Workload::Shaders(_, path) => {
                Some(path)
            }
            Workload::Generated(_) | Workload::SmallFile | Workload::SmallFiles => None,
        }
    }

    pub fn group(&self) -> Group {
        match self {
            Workload::Generated(_) | Workload::SmallFile | Workload::SmallFiles => Group::Generated,
            Workload::File(..) => Group::Custom,
            Workload::Real(..) => Group::Real,
            Workload::Shaders(..) => Group::Shaders,
        }
    }
}

impl Invocation {
    pub fn new(tool: Tool, flags: &str) -> Self {
        Self { tool, flags: flags.split_whitespace().map(String::from).collect() }
    }
}

/// A job on each of several workloads. Unless it says otherwise, both `opt` tools take the same
/// flags, and read and write text.
struct Row {
    job: Job,
    workloads: Vec<Workload>,
}

fn row(name: &str, shapes: &[&'static Shape], flags: &str, check: Check) -> Row {
    let job = Job {
        name: name.into(),
        workload: Workload::SmallFile,
        input: Format::Text,
        output: Some(Format::Text),
        tessir: Invocation::new(Tool::TessirOpt, flags),
        peer: Invocation::new(Tool::MlirOpt, flags),
        check,
        has_size: false,
    };
    Row { job, workloads: shapes.iter().copied().map(Workload::Generated).collect() }
}

/// The job of one pass, which must give MLIR's ops.
fn pass(name: &str, shape: &'static Shape) -> Row {
    row(name, &[shape], &format!("--{name}"), Check::SAME_OPS)
}

impl Row {
    fn formats(mut self, input: Format, output: Format) -> Self {
        (self.job.input, self.job.output) = (input, Some(output));
        self
    }

    fn translated(mut self) -> Self {
        (self.job.tessir.tool, self.job.peer.tool) = (Tool::TessirTranslate, Tool::MlirTranslate);
        self
    }

    fn against(mut self, tool: Tool, flags: &str) -> Self {
        self.job.peer = Invocation::new(tool, flags);
        self
    }

    fn on(self, workloads: &[&Workload]) -> Self {
        Self { workloads: workloads.iter().copied().cloned().collect(), ..self }
    }

    fn jobs(self) -> impl Iterator<Item = Job> {
        self.workloads.into_iter().map(move |workload| Job { workload, ..self.job.clone() })
    }
}

/// Nested, because MLIR runs only nested pipelines in parallel.
const OPTIMIZE: &str = "--pass-pipeline=builtin.module(\
    func.func(canonicalize,cse),spirv.module(spirv.func(canonicalize,cse)))";
const MLIR_LOWER: &str = "--pass-pipeline=builtin.module(\
    convert-gpu-to-spirv,spirv.module(spirv-lower-abi-attrs,canonicalize,cse,spirv-update-vce))";
const BUFFERIZE: &str = "--one-shot-bufferize=bufferize-function-boundaries";
const VULKAN: &str = "--target-env vulkan1.4";
const SPIRV_OPT_OPTIMIZE: &str =
    "--simplify-instructions --redundancy-elimination --eliminate-dead-code-aggressive";
/// Not loads and stores, because MLIR passes the results of loops through variables.
const SAME_KERNELS: Check = Check::Counts {
    what: "kernels, loops and arithmetic",
    names: &[
        "spirv.EntryPoint",
        "spirv.mlir.loop",
        "spirv.AccessChain",
        "spirv.FAdd",
        "spirv.FMul",
    ],
};
const SAME_EFFECTS: Check =
    Check::Counts { what: "functions and stores", names: &["spirv.func", "spirv.Store"] };

/// The jobs on the modules that `scripts/make-inputs.py` has written to `folder`.
pub fn real(folder: &Path) -> Vec<Job> {
    use Format::{Bytecode, Text};
    let module = |name, file| Workload::Real(name, folder.join(file));
    let stablehlo = &module("stablehlo", "stablehlo.mlir");
    let linalg = &module("linalg", "linalg.mlir");
    let loops = &module("loops", "loops.mlir");
    let kernels = &module("iree-kernels", "kernels.mlir");
    let row = |name, workloads: &[&Workload], flags, check| {
        row(name, &[], &format!("--allow-unregistered-dialect {flags}"), check).on(workloads)
    };
    let rows = [
        row("print", &[stablehlo, linalg, loops, kernels], "", Check::Text),
        row("generic form", &[kernels], "--mlir-print-op-generic", Check::Text),
        row("debug info", &[stablehlo], "--mlir-print-debuginfo", Check::Text),
        row("bytecode out", &[stablehlo], "--emit-bytecode", Check::Text).formats(Text, Bytecode),
        row("bytecode in", &[stablehlo], "", Check::Text).formats(Bytecode, Text),
        row("canonicalize + cse", &[linalg, loops, kernels], OPTIMIZE, Check::SAME_OPS),
        // MLIR also makes casts that cancel.
        row("bufferize", &[linalg], BUFFERIZE, Check::Ops(0.05)),
    ];
    rows.into_iter().flat_map(Row::jobs).collect()
}

/// The jobs on its shaders. Each optimizer validates once: `spirv-opt` its input, and Tessir its
/// output.
pub fn shaders(folder: &Path) -> Vec<Job> {
    let [toys, llama] =
        ["shadertoy", "llama.cpp"].map(|name| Workload::Shaders(name, folder.join(name)));
    let rewrite = |name, level| {
        row(name, &[], &format!("{level} --emit-spirv"), Check::EntryPoints)
            .formats(Format::Spirv, Format::Spirv)
            .against(Tool::SpirvOpt, level)
    };
    let mut validate = row("validate", &[], "", Check::Accepted).against(Tool::SpirvVal, VULKAN);
    validate.job.tessir = Invocation::new(Tool::TessirSpirv, &format!("val {VULKAN}"));
    (validate.job.input, validate.job.output) = (Format::Spirv, None);
    let mut optimize = rewrite("optimize -O", "-O");
    optimize.job.has_size = true;
    let rows = [optimize, rewrite("copy", ""), validate];
    rows.into_iter().flat_map(|row| row.on(&[&toys, &llama]).jobs()).collect()
}

#[rustfmt::skip]
pub fn generated() -> Vec<Job> {
    use Check::Text as SameText;
    use Format::{Bytecode, Spirv, Text};
    let code = [&SPIRV, &ARITH, &ONE_FUNCTION, &TINY_FUNCTIONS, &MANY_BLOCKS];
    let every = [code.as_slice(), &[&ATTRIBUTES]].concat();
    let rows = [
        row("print", &every, "--allow-unregistered-dialect", SameText),
        row("generic form", &[&ARITH], "--mlir-print-op-generic", SameText),
        row("debug info", &[&ARITH], "--mlir-print-debuginfo", SameText),
        row("canonicalize + cse", &code, OPTIMIZE, Check::SAME_OPS),
        pass("convert-scf-to-cf", &ARITH),
        pass("inline", &CALLS),
        pass("loop-invariant-code-motion", &ARITH),
        pass("reconcile-unrealized-casts", &CALLS),
        pass("sccp", &CALLS),
        pass("strip-debuginfo", &ARITH),
        pass("symbol-dce", &CALLS),
        pass("symbol-privatize", &CALLS),
        row("SPIR-V out", &[&SPIRV], "--no-implicit-module --serialize-spirv", Check::SAME_OPS)
            .formats(Text, Spirv).translated(),
        row("SPIR-V in", &[&SPIRV], "--deserialize-spirv", Check::SAME_OPS)
            .formats(Spirv, Text).translated(),
        row("bytecode out", &[&ARITH], "--emit-bytecode", SameText).formats(Text, Bytecode),
        row("bytecode in", &[&ARITH], "", SameText).formats(Bytecode, Text),
        row("bytecode in and out", &[&SPIRV], "--emit-bytecode", SameText).formats(Bytecode, Bytecode),
        row("lower to SPIR-V", &[&KERNELS], "--lower-to-spirv", SAME_KERNELS)
            .against(Tool::MlirOpt, MLIR_LOWER),
        row("batch", &[], OPTIMIZE, Check::SAME_OPS).on(&[&Workload::SmallFiles]),
        row("one small file", &[], OPTIMIZE, Check::SAME_OPS).on(&[&Workload::SmallFile]),
        // Each selection comes back from the dialect with one more branch.
        row("copy a binary", &[&SPIRV], "--emit-spirv", Check::Ops(0.05))
            .formats(Spirv, Spirv).against(Tool::SpirvOpt, ""),
        row("optimize a binary", &[&SPIRV], "--canonicalize --cse --emit-spirv", SAME_EFFECTS)
            .formats(Spirv, Spirv).against(Tool::SpirvOpt, SPIRV_OPT_OPTIMIZE),
    ];
    rows.into_iter().flat_map(Row::jobs).collect()
}

/// The jobs that also run at several thread counts and sizes.
pub fn swept() -> Vec<Job> {
    let shapes = [&SPIRV, &ARITH, &ONE_FUNCTION];
    row("canonicalize + cse", &shapes, OPTIMIZE, Check::SAME_OPS).jobs().collect()
}
