//! The tools beside Khronos's. `SHADERS` can name a folder of more binaries to compare them on.

mod assembly;
mod linking;
mod reflection;

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

/// Runs a tool of Khronos's in a folder with these files, and gives its file `out` or its errors.
fn khronos(tool: &str, args: &[&str], files: &[(&str, &[u8])]) -> Result<Vec<u8>, String> {
    let folder = tempfile::tempdir().unwrap();
    for (name, contents) in files {
        fs::write(folder.path().join(name), contents).unwrap();
    }
    let installed =
        env::var_os("SPIRV_TOOLS").map(|prefix| PathBuf::from(prefix).join("bin").join(tool));
    let program = installed.filter(|path| path.exists()).unwrap_or(tool.into());
    let run = Command::new(program).args(args).current_dir(&folder).output();
    let run = run.unwrap_or_else(|error| panic!("cannot run {tool}: {error}"));
    match run.status.success() {
        true => Ok(fs::read(folder.path().join("out")).unwrap_or_default()),
        false => Err(String::from_utf8_lossy(&[run.stdout, run.stderr].concat()).into()),
    }
}

fn glslang(name: &str, source: &[u8], flags: &[&str]) -> Vec<u8> {
    khronos("glslang", &[&["-V", name, "-o", "out"], flags].concat(), &[(name, source)]).unwrap()
}

/// The name and the binary of each of the tests' shaders, and of those in `$SHADERS`.
fn shaders() -> Vec<(String, Vec<u8>)> {
    let files = |folder: PathBuf| {
        let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter();
        entries.map(Result::unwrap).filter(|it| it.file_type().is_file())
    };
    let mut shaders = Vec::new();
    for file in files("tests/spirv/shaders".into()).chain(files("tests/spirv_tools/shaders".into()))
    {
        let (name, source) = (file.file_name().to_str().unwrap(), fs::read(file.path()).unwrap());
        for flags in [&["--target-env", "vulkan1.2"][..], &["--target-env", "vulkan1.3", "-gVS"]] {
            shaders.push((format!("{name} {flags:?}"), glslang(name, &source, flags)));
        }
    }
    for file in env::var_os("SHADERS").into_iter().flat_map(|folder| files(folder.into())) {
        if file.path().extension().is_some_and(|it| it == "spv") {
            shaders.push((file.path().display().to_string(), fs::read(file.path()).unwrap()));
        }
    }
    shaders
}

fn words(binary: &[u8]) -> Vec<u32> {
    binary.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
}
