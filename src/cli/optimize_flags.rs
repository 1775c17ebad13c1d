//! The flags of the shader optimizer, which more than one tool has.

use crate::passes::spirv::optimizer::{Freeze, Key, Level, Options, Setting, Specialization};

// What the shader optimizer does.
#[derive(clap::Args)]
#[command(next_help_heading = "Shader optimizer")]
pub(super) struct OptimizeFlags {
    /// Optimize SPIR-V for speed
    #[arg(short = 'O', overrides_with = "for_size")]
    for_speed: bool,
    /// Optimize SPIR-V for size
    #[arg(long = "Os", overrides_with = "for_speed")]
    for_size: bool,
    /// Make what an HLSL front end writes valid, as -O and -Os also do
    #[arg(long)]
    legalize_hlsl: bool,
    /// Remove the resources and push constants that nothing uses
    #[arg(long, overrides_with = "preserve_bindings")]
    remove_unused_bindings: bool,
    /// Keep them (default)
    #[arg(long, overrides_with = "remove_unused_bindings", hide = true)]
    preserve_bindings: bool,
    /// Leave all arithmetic on floats as it is
    #[arg(long)]
    exact_floats: bool,
    /// Remove names, lines, sources and debug instructions
    #[arg(long)]
    strip_debug: bool,
    /// Set specialization constants' defaults: 0=64,USE_FOG=true
    #[arg(long, value_name = "LIST", alias = "set-spec-const-default-value")]
    #[arg(value_parser = settings)]
    set_spec_const: Vec<Vec<Setting>>,
    /// Make specialization constants plain: all, or by id or name
    #[arg(long, value_name = "LIST", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "")]
    freeze_spec_const: Vec<String>,
    /// Compute the operations on those, as -O and -Os also do
    #[arg(long, alias = "fold-spec-const-op-composite")]
    fold_spec_const: bool,
}

impl OptimizeFlags {
    /// Whether any flag asks the optimizer to do something.
    pub fn is_on(&self) -> bool {
        let idle = Options { level: Level::None, ..Options::default() };
        Options { exact_floats: false, ..self.options() } != idle
    }

    /// The options that the flags stand for. Without a flag for a level, that is [`Level::None`].
    pub fn options(&self) -> Options {
        let level = match self {
            Self { for_speed: true, .. } => Level::Speed,
            Self { for_size: true, .. } => Level::Size,
            Self { legalize_hlsl: true, .. } => Level::Legalize,
            _ => Level::None,
        };
        let freeze = match &self.freeze_spec_const[..] {
            [] => Freeze::None,
            lists if lists.iter().any(String::is_empty) => Freeze::All,
            lists => Freeze::Only(lists.iter().flat_map(|it| items(it)).map(Key::from).collect()),
        };
        Options {
            level,
            preserve_bindings: !self.remove_unused_bindings,
            strip_debug: self.strip_debug,
            exact_floats: self.exact_floats,
            specialization: Specialization {
                set: self.set_spec_const.concat(),
                freeze,
                fold: self.fold_spec_const,
            },
        }
    }
}

/// The items of a list with commas or spaces between them.
fn items(list: &str) -> impl Iterator<Item = &str> {
    list.split([',', ' ']).filter(|item| !item.is_empty())
}

fn settings(list: &str) -> Result<Vec<Setting>, String> {
    items(list).map(str::parse).collect()
}
