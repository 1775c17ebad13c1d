//! The flags, files and exit codes of `tessir-run`.

use std::fs;
use std::process::Command;

use tempfile::TempDir;
use tessir::run::Array;

const SWAP: &str = "func.func @swap(%a: memref<?xf32>, %b: i32) -> (i32, memref<?xf32>) {
  return %b, %a : i32, memref<?xf32>
}";

const KERNEL: &str = "func.func @main(%m: memref<?xf32>) -> memref<?xf32> {
  scf.forall (%i) in (2) {
    %x = memref.load %m[%i] : memref<?xf32>
    %y = arith.negf %x : f32
    memref.store %y, %m[%i] : memref<?xf32>
  }
  return %m : memref<?xf32>
}";

/// A folder with the programs `swap.mlir` and `kernel.mlir`, and the inputs `a.npy` and `b.npy`.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        let create = |name| fs::File::create(folder.0.path().join(name)).unwrap();
        fs::write(
            folder.0.path().join("swap.mlir"),
            format!("\u{feff}{}", SWAP.replace('\n', "\r\n")),
        )
        .unwrap();
        fs::write(folder.0.path().join("kernel.mlir"), KERNEL).unwrap();
        Array::from_slice(&[2], &[1.5_f32, 2.0]).unwrap().write_npy(create("a.npy")).unwrap();
        Array::from_slice(&[], &[7]).unwrap().write_npy(create("b.npy")).unwrap();
        folder
    }

    fn read(&self, name: &str) -> Option<Vec<u8>> {
        fs::read(self.0.path().join(name)).ok()
    }

    /// Standard output, or standard error if the tool fails.
    fn run(&self, args: &str, environment: &[(&str, &str)]) -> Result<String, String> {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tessir-run"));
        let output = command
            .args(args.split(' '))
            .envs(environment.iter().copied())
            .current_dir(&self.0)
            .output()
            .unwrap();
        match output.status.code() {
            Some(0) => Ok(String::from_utf8(output.stdout).unwrap()),
            Some(1) => Err(String::from_utf8(output.stderr).unwrap()),
            _ => panic!("{output:?}"),
        }
    }
}

const BOTH: &str = "swap.mlir --function swap --input a.npy --input b.npy";

#[test]
fn results_are_printed_or_written() {
    let folder = Folder::new();
    assert_eq!(folder.run(BOTH, &[]).unwrap(), "7\n[1.5, 2.0]\n");
    assert_eq!(folder.run(&format!("{BOTH} --output x.npy --output=y.npy"), &[]).unwrap(), "");
    assert_eq!(
        [folder.read("x.npy"), folder.read("y.npy")],
        [folder.read("b.npy"), folder.read("a.npy")]
    );
}

#[test]
fn a_benchmark_says_how_often_it_ran() {
    let printed = Folder::new().run(&format!("{BOTH} --benchmark=3"), &[]).unwrap();
    assert!(
        printed.starts_with("median ") && printed.ends_with(": 3 runs on the host\n"),
        "{printed}"
    );
}

#[test]
fn a_failure_writes_nothing() {
    let folder = Folder::new();
    for (args, error) in [
        (format!("{BOTH} -o x.npy"), "@swap has 2 results, but --output names 1"),
        (
            format!("{BOTH} -o x.npy -o ./x.npy"),
            "the result 'x.npy' would replace the result './x.npy'",
        ),
        (format!("{BOTH} -o x.npy -o a.npy"), "the result 'a.npy' would replace the input 'a.npy'"),
        (format!("{BOTH} -o x.npy -o no/y.npy"), "cannot write 'no/y.npy'"),
        ("kernel.mlir -i b.npy -o x.npy".into(), "kernel.mlir:1:17: error: argument #0 of @main"),
        ("kernel.mlir -i c.npy -o x.npy".into(), "cannot read 'c.npy'"),
        (
            "kernel.mlir -i swap.mlir -o x.npy".into(),
            "cannot read 'swap.mlir': it is not a .npy file",
        ),
        ("none.mlir -o x.npy".into(), "cannot read 'none.mlir'"),
    ] {
        let found = folder.run(&args, &[]).unwrap_err();
        assert!(found.contains(error), "{found}");
        assert_eq!(folder.read("x.npy"), None);
    }
}

#[test]
fn without_a_driver_the_error_says_how_to_get_one() {
    let (folder, none) =
        (Folder::new(), [("VK_ICD_FILENAMES", "none.json"), ("VK_DRIVER_FILES", "none.json")]);
    for args in ["kernel.mlir -i a.npy", "--list-devices"] {
        let error = folder.run(args, &none).unwrap_err();
        assert!(error.contains("mesa-vulkan-drivers"), "{error}");
    }
    assert!(folder.run(BOTH, &none).is_ok());
}

#[test]
#[ignore = "needs lavapipe"]
fn a_device_is_chosen_by_number_or_by_name() {
    let folder = Folder::new();
    let list = folder.run("--list-devices", &[]).unwrap();
    let (number, _) = list.lines().find_map(|it| it.split_once(": llvmpipe")).unwrap();
    for device in [number, "llvm"] {
        assert_eq!(
            folder.run(&format!("kernel.mlir -i a.npy --device {device}"), &[]).unwrap(),
            "[-1.5, -2.0]\n"
        );
    }
    let timed = folder.run("kernel.mlir -i a.npy --device llvm --benchmark=2", &[]).unwrap();
    assert!(timed.contains("2 runs on llvmpipe"), "{timed}");
    let error = folder.run("kernel.mlir -i a.npy --device abacus", &[]).unwrap_err();
    assert!(error.contains("there is no device 'abacus'; the devices are: 0 ("), "{error}");
}
