//! The options of `one-shot-bufferize`.

use tessir_engine::{Error, PassOption, PassOptions, Result};

/// The layout of a buffer whose origin does not decide it.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Layout {
    /// Packed in row-major order. A buffer that is not gets copied.
    Identity,
    /// Any offset and strides.
    FullyDynamic,
    /// For the result of a function, that of the buffer that is returned. Otherwise fully dynamic.
    Inferred,
}

/// The memory space of a buffer that neither names one nor is a copy.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum MemorySpaces {
    /// The default space.
    Default,
    /// None: such a buffer is an error.
    MustInfer,
    /// The encoding of its tensor.
    FromEncoding,
}

/// How to [`bufferize`](super::bufferize). The defaults are the pass's.
#[derive(Clone, Debug)]
pub struct Options {
    /// Whether functions take and return buffers afterwards.
    pub function_boundaries: bool,
    /// The layout of those buffers.
    pub boundary_layout: Layout,
    /// The layout of the buffer of a tensor whose op stays as it is.
    pub unknown_layout: Layout,
    /// Whether a loop can pass on a tensor that is not a changed copy of the one that it got.
    pub allow_return_allocs_from_loops: bool,
    /// Whether an op that cannot be bufferized stays as it is, and is no error.
    pub allow_unknown_ops: bool,
    /// Whether each write goes to a copy.
    pub copy_before_write: bool,
    /// The names of functions in which each write goes to a copy.
    pub copying_functions: Vec<String>,
    /// The dialects to bufferize, or none for all.
    pub dialects: Vec<String>,
    /// Where new buffers go.
    pub memory_spaces: MemorySpaces,
    /// The alignment of new buffers in bytes, which is a power of two, or 0 for none.
    pub alignment: u64,
    /// Whether to only note on each op which operands it would use in place.
    pub analysis_only: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            function_boundaries: false,
            boundary_layout: Layout::Inferred,
            unknown_layout: Layout::FullyDynamic,
            allow_return_allocs_from_loops: false,
            allow_unknown_ops: false,
            copy_before_write: false,
            copying_functions: Vec::new(),
            dialects: Vec::new(),
            memory_spaces: MemorySpaces::Default,
            alignment: 64,
            analysis_only: false,
        }
    }
}

pub(super) const fn flag(name: &'static str, summary: &'static str) -> PassOption {
    PassOption { name, default: "false", summary }
}

pub(super) const DECLARED: &[PassOption] = &[
    flag("allow-return-allocs-from-loops", "Let a loop pass on other buffers than it was given"),
    flag("allow-unknown-ops", "Leave the ops that cannot be bufferized on tensors"),
    PassOption {
        name: "analysis-heuristic",
        default: "bottom-up",
        summary: "Has no effect: bottom-up, top-down or bottom-up-from-terminators",
    },
    PassOption {
        name: "buffer-alignment",
        default: "64",
        summary: "The alignment of new buffers in bytes, or 0 for none",
    },
    flag("bufferize-function-boundaries", "Make functions take and return buffers"),
    PassOption {
        name: "check-parallel-regions",
        default: "true",
        summary: "Has no effect: threads never share a buffer that each overwrites",
    },
    flag("copy-before-write", "Make each write go to a copy"),
    PassOption { name: "dialect-filter", default: "", summary: "Bufferize only these dialects" },
    PassOption {
        name: "function-boundary-type-conversion",
        default: "infer-layout-map",
        summary: "The layouts in signatures: infer-layout-map, identity-layout-map or \
            fully-dynamic-layout-map",
    },
    flag("must-infer-memory-space", "Fail on a buffer whose memory space nothing gives"),
    PassOption {
        name: "no-analysis-func-filter",
        default: "",
        summary: "Make each write in these functions go to a copy",
    },
    flag("test-analysis-only", "Only note which operands would be used in place"),
    PassOption {
        name: "unknown-type-conversion",
        default: "fully-dynamic-layout-map",
        summary: "The layout for a tensor that stays: identity-layout-map or \
            fully-dynamic-layout-map",
    },
    flag("use-encoding-for-memory-space", "Take a tensor's encoding as its memory space"),
];

const LAYOUTS: &[(&str, Layout)] = &[
    ("infer-layout-map", Layout::Inferred),
    ("identity-layout-map", Layout::Identity),
    ("fully-dynamic-layout-map", Layout::FullyDynamic),
];

/// The orders in which MLIR can decide about operands.
const HEURISTICS: &[(&str, ())] =
    &[("bottom-up", ()), ("top-down", ()), ("bottom-up-from-terminators", ())];

impl Options {
    pub(super) fn parse(given: &PassOptions) -> Result<Self> {
        given.choice("analysis-heuristic", HEURISTICS)?;
        given.flag("check-parallel-regions")?;
        let names = |name| given.list(name).into_iter().map(String::from).collect();
        let must_infer = given.flag("must-infer-memory-space")?;
        let memory_spaces = match (must_infer, given.flag("use-encoding-for-memory-space")?) {
            (false, false) => MemorySpaces::Default,
            (true, false) => MemorySpaces::MustInfer,
            (false, true) => MemorySpaces::FromEncoding,
            (true, true) => {
                return Err(Error::unlocated(
                    "only one of 'must-infer-memory-space' and 'use-encoding-for-memory-space' \
                     are allowed in one-shot-bufferize",
                ));
            }
        };
        let alignment: u32 = given.get("buffer-alignment")?;
        if alignment != 0 && !alignment.is_power_of_two() {
            return Err(Error::unlocated("'buffer-alignment' must be 0 or a power of two"));
        }
        Ok(Self {
            function_boundaries: given.flag("bufferize-function-boundaries")?,
            boundary_layout: given.choice("function-boundary-type-conversion", LAYOUTS)?,
            unknown_layout: given.choice("unknown-type-conversion", &LAYOUTS[1..])?,
            allow_return_allocs_from_loops: given.flag("allow-return-allocs-from-loops")?,
            allow_unknown_ops: given.flag("allow-unknown-ops")?,
            copy_before_write: given.flag("copy-before-write")?,
            copying_functions: names("no-analysis-func-filter"),
            dialects: names("dialect-filter"),
            memory_spaces,
            alignment: alignment.into(),
            analysis_only: given.flag("test-analysis-only")?,
        })
    }

    /// Whether the ops of `dialect` are to be bufferized.
    pub(super) fn includes(&self, dialect: &str) -> bool {
        (self.function_boundaries || dialect != "func")
            && (self.dialects.is_empty() || self.dialects.iter().any(|it| it == dialect))
    }
}
