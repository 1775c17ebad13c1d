//! The tests, which need Unix's users and modes.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;

use libtest_mimic::{Completion, Trial};
use serde_json::Value;
use tempfile::TempDir;

const TOOL: &str = env!("CARGO_BIN_EXE_tessir-opt");
const GOOD: &str = "func.func private @f()\n";
const PRINTED: &str = "module {\n  func.func private @f()\n}\n\n";

/// The ids of users, and of their groups. They need no accounts.
const ROOT: u32 = 0;
const USER: u32 = 65_534;
const OTHER: u32 = 65_533;

pub fn trials() -> Vec<Trial> {
    let trial = |name, needs_root: bool, test: fn(&Sandbox)| {
        Trial::ignorable_test(name, move || {
            let sandbox = Sandbox::new();
            if needs_root && !sandbox.is_root {
                return Ok(Completion::ignored_with("only root can give a file away"));
            }
            if sandbox.is_root
                && let Err(error) = chown(&sandbox.folder, Some(USER), Some(USER))
            {
                return Ok(Completion::ignored_with(format!("root has no users here: {error}")));
            }
            sandbox.write("in.mlir", GOOD, 0o644);
            test(&sandbox);
            Ok(Completion::Completed)
        })
    };
    vec![
        trial("an_unwritable_folder_is_no_obstacle", false, unwritable_folder),
        trial("a_full_disk_leaves_a_file_in_an_unwritable_folder", false, full_disk),
        trial("hard_links_in_an_unwritable_folder_are_one_file", false, hard_links),
        trial("an_unwritable_file_is_refused", false, unwritable_file),
        trial("an_unreadable_folder_fails_alone", false, unreadable_folder),
        trial("an_own_file_keeps_its_mode", false, own_file),
        trial("root_keeps_owner_group_and_mode", true, replaced_by_root),
        trial("set_id_bits_go_with_the_owner_and_group", true, replaced_by_another),
        trial("a_sticky_folder_is_no_obstacle", true, sticky_folder),
    ]
}

/// A folder of the user that the tool runs as.
struct Sandbox {
    folder: TempDir,
    is_root: bool,
}

impl Sandbox {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        Self { is_root: folder.path().metadata().unwrap().uid() == ROOT, folder }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn write(&self, name: &str, contents: &str, mode: u32) {
        fs::write(self.path(name), contents).unwrap();
        self.give(name, USER, USER, mode);
    }

    fn make_folder(&self, name: &str) {
        fs::create_dir(self.path(name)).unwrap();
        self.give(name, USER, USER, 0o755);
    }

    /// Sets the mode and, under root, the owner and the group.
    fn give(&self, name: &str, owner: u32, group: u32, mode: u32) {
        if self.is_root {
            chown(self.path(name), Some(owner), Some(group)).unwrap();
        }
        fs::set_permissions(self.path(name), Permissions::from_mode(mode)).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The owner, the group and the mode.
    fn access(&self, name: &str) -> (u32, u32, u32) {
        let metadata = self.path(name).metadata().unwrap();
        (metadata.uid(), metadata.gid(), metadata.mode() & 0o7777)
    }

    /// Runs a shell script, in which `"$0"` is the tool, as an ordinary user.
    fn shell(&self, script: &str) -> Result<(), String> {
        let (mut shell, mut tool) = (Command::new("sh"), PathBuf::from(TOOL));
        if self.is_root {
            // The build's folder may be closed to that user. Copying in another process keeps
            // this one's children from holding the copy open, which would make it busy.
            tool = self.path(".tool");
            if !tool.exists() {
                let mut install = Command::new("install");
                assert!(install.args(["-m", "755", TOOL]).arg(&tool).status().unwrap().success());
            }
            shell.uid(USER).gid(USER).env("TMPDIR", self.folder.path());
        }
        let output = shell.args(["-c", script]).arg(tool).current_dir(&self.folder).output();
        let output = output.unwrap();
        match output.status.code() {
            Some(0) => Ok(()),
            Some(1) => Err(String::from_utf8(output.stderr).unwrap()),
            _ => panic!("{script}: {output:?}"),
        }
    }

    fn run(&self, args: &str) -> Result<(), String> {
        self.shell(&format!("exec \"$0\" {args}"))
    }

    /// Makes `shut/out.mlir`, a writable file in an unwritable folder.
    fn shut_in(&self, contents: &str) {
        self.make_folder("shut");
        self.write("shut/out.mlir", contents, 0o640);
        self.give("shut", USER, USER, 0o555);
    }
}

impl Drop for Sandbox {
    /// Only root could remove a folder that is left shut.
    fn drop(&mut self) {
        _ = fs::set_permissions(self.path("shut"), Permissions::from_mode(0o755));
    }
}

fn functions(count: usize) -> String {
    (0..count).map(|n| format!("func.func @f{n}() {{\n  return\n}}\n")).collect()
}

fn unwritable_folder(it: &Sandbox) {
    it.shut_in("old");
    let access = it.access("shut/out.mlir");
    // This is long enough for some of the output to be written before the error is met.
    it.write("bad.mlir", &(functions(10_000) + "// -----\nbad\n"), 0o644);
    it.run("bad.mlir --split-input-file -o shut/out.mlir").unwrap_err();
    assert_eq!(it.read("shut/out.mlir"), "old");

    it.write("long.mlir", &functions(10_000), 0o644);
    it.run("long.mlir -o plain.mlir").unwrap();
    it.run("long.mlir -o shut/out.mlir").unwrap();
    it.run("shut --output-dir shut").unwrap();
    assert!(it.read("shut/out.mlir") == it.read("plain.mlir"));
    it.run("in.mlir -o shut/out.mlir").unwrap();
    assert_eq!((&*it.read("shut/out.mlir"), it.access("shut/out.mlir")), (PRINTED, access));

    let errors = it.run("in.mlir -o shut/new.mlir").unwrap_err();
    assert_eq!(errors, "cannot open output file 'shut/new.mlir': Permission denied\n");
}

fn full_disk(it: &Sandbox) {
    it.shut_in("old");
    it.write("long.mlir", &functions(999), 0o644);
    let errors = it.shell("trap '' XFSZ; ulimit -f 4; exec \"$0\" long.mlir -o shut/out.mlir");
    assert!(errors.unwrap_err().starts_with("cannot write output file"));
    assert_eq!(it.read("shut/out.mlir"), "old");
}

fn hard_links(it: &Sandbox) {
    it.shut_in(GOOD);
    fs::hard_link(it.path("shut/out.mlir"), it.path("twin.mlir")).unwrap();
    assert!(it.run(". --output-dir .").unwrap_err().contains("would share the output"));
    assert_eq!(it.read("twin.mlir"), GOOD);
}

fn unwritable_file(it: &Sandbox) {
    it.write("out.mlir", "old", 0o444);
    assert!(it.run("in.mlir -o out.mlir").unwrap_err().contains("Permission denied"));
    assert_eq!(it.read("out.mlir"), "old");
}

fn unreadable_folder(it: &Sandbox) {
    it.make_folder("shut");
    it.write("shut/hidden.mlir", GOOD, 0o644);
    it.write("z.mlir", GOOD, 0o644);
    it.give("shut", USER, USER, 0);
    for (inputs, name) in [(".", "./shut"), ("in.mlir shut z.mlir", "shut")] {
        let errors = it.run(&format!("{inputs} --output-dir out --report r.json")).unwrap_err();
        let message = format!("cannot read folder '{name}': Permission denied");
        assert_eq!(errors, format!("{message}\n3 files: 2 succeeded, 1 failed\n"));
        assert_eq!([it.read("out/in.mlir"), it.read("out/z.mlir")], [PRINTED; 2]);
        fs::remove_dir_all(it.path("out")).unwrap();

        let report: Value = serde_json::from_str(&it.read("r.json")).unwrap();
        let folder = &report["files"][1];
        assert!(folder["input"] == name && folder["status"] == "failed", "{report}");
        assert_eq!(folder["diagnostics"][0]["message"], message);
    }
}

fn own_file(it: &Sandbox) {
    for mode in [0o600, 0o666, 0o4755] {
        it.write("out.mlir", "old", mode);
        let access = it.access("out.mlir");
        it.run("in.mlir -o out.mlir").unwrap();
        assert_eq!((&*it.read("out.mlir"), it.access("out.mlir")), (PRINTED, access));
    }
}

fn replaced_by_root(it: &Sandbox) {
    it.give("in.mlir", USER, OTHER, 0o6750);
    let mut tool = Command::new(TOOL);
    tool.args(["in.mlir", "-o", "in.mlir"]).current_dir(&it.folder);
    assert!(tool.status().unwrap().success());
    assert_eq!((&*it.read("in.mlir"), it.access("in.mlir")), (PRINTED, (USER, OTHER, 0o6750)));
}

fn replaced_by_another(it: &Sandbox) {
    for (owner, group) in [(OTHER, OTHER), (OTHER, USER), (USER, OTHER)] {
        it.give("in.mlir", owner, group, 0o6777);
        it.run("in.mlir -o in.mlir").unwrap();
        assert_eq!(it.access("in.mlir"), (USER, USER, 0o777));
    }
}

fn sticky_folder(it: &Sandbox) {
    it.shut_in("old");
    it.give("shut", ROOT, ROOT, 0o1777);
    it.give("shut/out.mlir", ROOT, OTHER, 0o666);
    it.run("in.mlir -o shut/out.mlir").unwrap();
    assert_eq!(it.read("shut/out.mlir"), PRINTED);
    assert_eq!(it.access("shut/out.mlir"), (ROOT, OTHER, 0o666));
    assert_eq!(fs::read_dir(it.path("shut")).unwrap().count(), 1);
}
