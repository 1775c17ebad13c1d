//! Builds Tessir's programs and finds its peers.

use std::collections::{BTreeMap, HashMap};
use std::env::{self, consts::EXE_SUFFIX};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::machine::{output_of, workspace};
use crate::record::Missing;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Tool {
    TessirOpt,
    TessirTranslate,
    TessirSpirv,
    /// The criterion benchmarks.
    Benchmarks,
    MlirOpt,
    MlirTranslate,
    SpirvOpt,
    SpirvVal,
}

impl Tool {
    pub const DRIVERS: [Tool; 2] = [Tool::TessirOpt, Tool::TessirTranslate];
    const PEERS: [Tool; 4] = [Tool::MlirOpt, Tool::MlirTranslate, Tool::SpirvOpt, Tool::SpirvVal];

    pub fn is_peer(self) -> bool {
        Tool::PEERS.contains(&self)
    }

    /// What a run says if it lacks this peer.
    pub fn missing(self) -> Missing {
        let package = match self {
            Tool::MlirOpt | Tool::MlirTranslate => "mlir-22-tools",
            _ => "spirv-tools",
        };
        Missing {
            what: format!("{} is not installed, so Tessir ran its jobs alone", self.name()),
            remedy: format!("sudo apt-get install {package}"),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Tool::TessirOpt => "tessir-opt",
            Tool::TessirTranslate => "tessir-translate",
            Tool::TessirSpirv => "tessir-spirv",
            Tool::Benchmarks => "engine",
            Tool::MlirOpt => "mlir-opt",
            Tool::MlirTranslate => "mlir-translate",
            Tool::SpirvOpt => "spirv-opt",
            Tool::SpirvVal => "spirv-val",
        }
    }

    /// Its path in `folder`, where its name may have a suffix.
    pub fn path_in(self, folder: &Path, suffix: &str) -> PathBuf {
        folder.join(format!("{}{suffix}{EXE_SUFFIX}", self.name()))
    }
}

/// The programs that are at hand.
#[derive(Default)]
pub struct Tools(HashMap<Tool, PathBuf>);

impl Tools {
    pub fn get(&self, tool: Tool) -> Option<&Path> {
        self.0.get(&tool).map(PathBuf::as_path)
    }

    pub fn add(&mut self, tool: Tool, path: &Path) -> Result<()> {
        ensure!(path.is_file(), "there is no program {}", path.display());
        self.0.insert(tool, std::path::absolute(path)?);
        Ok(())
    }

    /// Makes a release build of those of `tools` that are not at hand.
    pub fn build(&mut self, mut tools: Vec<Tool>) -> Result<()> {
        tools.retain(|&tool| self.get(tool).is_none());
        if tools.is_empty() {
            return Ok(());
        }
        let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
        cargo.args(["build", "--release", "--package=tessir"]);
        for &tool in &tools {
            cargo.args([if tool == Tool::Benchmarks { "--bench" } else { "--bin" }, tool.name()]);
        }
        cargo.arg("--message-format=json-render-diagnostics").stderr(Stdio::inherit());
        let messages = output_of(cargo.current_dir(workspace())).context("cannot build Tessir")?;
        for message in messages.lines() {
            let message: Value = serde_json::from_str(message)?;
            let tool = tools.iter().find(|tool| message["target"]["name"] == tool.name());
            if let Some((&tool, path)) = tool.zip(message["executable"].as_str()) {
                self.add(tool, Path::new(path))?;
            }
        }
        Ok(())
    }

    /// Looks in `$PATH` and `$SPIRV_TOOLS/bin`, and returns the version of each peer that runs.
    pub fn find_peers(&mut self) -> BTreeMap<String, String> {
        let mut folders: Vec<_> =
            env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
        folders.extend(env::var_os("SPIRV_TOOLS").map(|prefix| Path::new(&prefix).join("bin")));
        let mut versions = BTreeMap::new();
        for peer in Tool::PEERS {
            let mut paths = ["-22", ""]
                .into_iter()
                .flat_map(|suffix| folders.iter().map(move |folder| peer.path_in(folder, suffix)));
            if let Some((version, path)) = paths.find_map(|path| Some((version(&path)?, path))) {
                self.0.insert(peer, path);
                versions.insert(peer.name().into(), version);
            }
        }
        versions
    }
}

/// The first word of `--version` that looks like one.
fn version(program: &Path) -> Option<String> {
    let output = Command::new(program).arg("--version").output().ok()?;
    let text = String::from_utf8([output.stdout, output.stderr].concat()).ok()?;
    let mut words = text.split_whitespace().map(|word| word.trim_start_matches('v'));
    let is_version = |word: &&str| word.starts_with(char::is_numeric) && word.contains('.');
    output.status.success().then(|| words.find(is_version).unwrap_or("unknown").into())
}
