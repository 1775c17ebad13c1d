//! Reading a command line in LLVM's spelling.
//!
//! LLVM's tools take one dash or two before any flag, and a value after any switch. Arguments are
//! respelled the usual way, and clap does the rest.

use std::ffi::OsString;

use clap::error::ErrorKind;
use clap::{Arg, ArgAction, Command, Parser};

use super::console::Console;

const HELP_HIDDEN: &str = "help-hidden";

/// A flag whose name comes from a registry, such as `--cse` or `--canonicalize=top-down=false`.
#[derive(PartialEq, Eq, Debug)]
pub(super) struct RegistryFlag {
    pub name: &'static str,
    /// What follows `=`, if anything does.
    pub options: String,
}

/// The flags that `F` declares, and those named in `registry` in the order they were given.
///
/// The first of `args` is the tool's name. Requests for help and the version come back as errors.
pub(super) fn parse<F: Parser>(
    args: impl IntoIterator<Item = OsString>,
    registry: &[&'static str],
) -> Result<(F, Vec<RegistryFlag>), clap::Error> {
    let help_hidden = Arg::new(HELP_HIDDEN).long(HELP_HIDDEN).action(ArgAction::Help);
    let help_hidden = help_hidden.help("Print help, with the rarer flags too").help_heading(None);
    let command = || F::command().args_override_self(true).arg(&help_hidden);
    let declared = command();
    let (args, registry_flags) = respell(&declared, args.into_iter(), registry);
    let mut matches = declared.try_get_matches_from(&args).map_err(|error| {
        if args.contains(&format!("--{HELP_HIDDEN}").into()) {
            let unhidden = command().mut_args(|arg| arg.hide(false));
            return unhidden.try_get_matches_from(&args).err().unwrap_or(error);
        }
        if error.kind() != ErrorKind::UnknownArgument {
            return error;
        }
        // Only a mistyped flag pays for telling clap all the names that it can suggest.
        let names = registry.iter().filter(|name| find(&command(), name).is_none());
        let flags = names.map(|&name| Arg::new(name).long(name).action(ArgAction::SetTrue));
        command().args(flags).try_get_matches_from(&args).err().unwrap_or(error)
    })?;
    Ok((F::from_arg_matches_mut(&mut matches)?, registry_flags))
}

/// Shows an error from [`parse`], and tells whether the tool has succeeded, as it has for `--help`.
pub(super) fn explain(error: &clap::Error, console: &Console) -> bool {
    let stream = if error.use_stderr() { &console.stderr } else { &console.stdout };
    stream.say(error.to_string());
    !error.use_stderr()
}

/// The value of a switch.
pub(super) fn boolean(text: &str) -> Result<bool, &'static str> {
    match text {
        "" | "1" | "true" | "True" | "TRUE" => Ok(true),
        "0" | "false" | "False" | "FALSE" => Ok(false),
        _ => Err("expected true, false, 1 or 0"),
    }
}

/// Spells `args` as clap expects them, and takes out those named in `registry`.
fn respell(
    command: &Command,
    mut args: impl Iterator<Item = OsString>,
    registry: &[&'static str],
) -> (Vec<OsString>, Vec<RegistryFlag>) {
    let mut respelled = Vec::from_iter(args.next());
    let mut registry_flags = Vec::new();
    while let Some(arg) = args.next() {
        if arg == "--" {
            respelled.extend([arg].into_iter().chain(args));
            break;
        }
        let Some((name, value)) = arg.to_str().and_then(split_flag) else {
            respelled.push(arg);
            continue;
        };
        // One letter, or one letter and a number as in `-j4`, is a short flag to clap.
        let is_short = name.chars().skip(1).all(|char| char.is_ascii_digit());
        let flag = OsString::from(format!("{}{name}", if is_short { "-" } else { "--" }));
        let mut value = value.map(OsString::from);
        match find(command, name) {
            Some(declared) if matches!(declared.get_action(), ArgAction::SetTrue) => {
                if let Some(Ok(on)) = value.as_ref().and_then(|value| value.to_str()).map(boolean) {
                    respelled.retain(|earlier| *earlier != flag);
                    respelled.extend(on.then_some(flag));
                    continue;
                }
            }
            // The next argument is the value even if it looks like a flag.
            Some(declared)
                if declared.get_action().takes_values() && !declared.is_require_equals_set() =>
            {
                value = value.or_else(|| args.next());
            }
            None if let Some(&name) = registry.iter().find(|&&known| known == name) => {
                let options = value.unwrap_or_default().to_string_lossy().into_owned();
                registry_flags.push(RegistryFlag { name, options });
                continue;
            }
            _ => {}
        }
        respelled.push(match value {
            Some(value) => [flag, value].join("=".as_ref()),
            None => flag,
        });
    }
    (respelled, registry_flags)
}

/// The name and value in `-name`, `--name`, `-name=value` or `--name=value`.
fn split_flag(arg: &str) -> Option<(&str, Option<&str>)> {
    let flag = arg.strip_prefix("--").or(arg.strip_prefix('-')).filter(|flag| !flag.is_empty())?;
    Some(flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value))))
}

/// The flag of `command` with this long or short name.
fn find<'a>(command: &'a Command, name: &str) -> Option<&'a Arg> {
    command.get_arguments().find(|arg| {
        arg.get_long() == Some(name)
            || arg.get_short().is_some_and(|short| name.chars().eq([short]))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Parser, PartialEq, Debug, Default)]
    struct Flags {
        input: Option<String>,
        #[arg(long)]
        switch: bool,
        #[arg(short, long)]
        output: Option<String>,
        #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "default")]
        optional: Option<String>,
    }

    fn read(line: &str) -> Result<(Flags, Vec<RegistryFlag>), clap::Error> {
        parse(["tool"].into_iter().chain(line.split(' ')).map(OsString::from), &["cse", "inline"])
    }

    fn flags(line: &str) -> Flags {
        read(line).unwrap().0
    }

    #[test]
    fn a_switch_takes_the_last_value_given() {
        for line in ["-switch", "--switch", "-switch=1", "--switch=false -switch=true"] {
            assert!(flags(line).switch, "{line}");
        }
        assert!(!flags("--switch -switch=0").switch);
        assert!(read("--switch=maybe").is_err());
    }

    #[test]
    fn a_required_value_may_be_separate_and_look_like_a_flag() {
        for line in ["-o -cse", "-o=-cse", "--o -cse", "-output -cse", "--output=-cse"] {
            let expected = Flags { output: Some("-cse".into()), ..Flags::default() };
            assert_eq!(read(line).unwrap(), (expected, vec![]), "{line}");
        }
        assert!(read("-o").is_err());
    }

    #[test]
    fn an_optional_value_needs_an_equals_sign() {
        let Flags { optional, input, .. } = flags("-optional file");
        assert_eq!((optional.as_deref(), input.as_deref()), (Some("default"), Some("file")));
        assert_eq!(flags("-optional=a=b").optional.as_deref(), Some("a=b"));
    }

    #[test]
    fn registry_flags_keep_their_order_and_options() {
        let flag = |name, options: &str| RegistryFlag { name, options: options.into() };
        let (flags, named) = read("-inline=a=1 --cse -inline -- -cse").unwrap();
        assert_eq!(named, [flag("inline", "a=1"), flag("cse", ""), flag("inline", "")]);
        assert_eq!(flags.input.as_deref(), Some("-cse"));
    }

    #[test]
    fn a_mistyped_flag_gets_a_suggestion() {
        assert!(read("-swich").unwrap_err().to_string().contains("'--switch'"));
        assert!(read("-inlin").unwrap_err().to_string().contains("'--inline'"));
    }
}
