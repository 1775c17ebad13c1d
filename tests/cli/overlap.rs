//! No run writes over a file that it needs, or writes one file twice, whatever the paths say.

use std::os::unix::fs::symlink;

use super::*;

/// A folder in which each line of `layout` is a good file, a symbolic link (`link -> target`) or a
/// hard link (`link = file`).
fn tree(layout: &[&str]) -> Folder {
    let folder = Folder(TempDir::new().unwrap());
    for line in layout {
        let words: Vec<_> = line.split(' ').collect();
        let path = folder.path(words[0]);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        match words[1..] {
            ["->", target] => symlink(target, path).unwrap(),
            ["=", file] => fs::hard_link(folder.path(file), path).unwrap(),
            _ => folder.write(line, GOOD),
        }
    }
    folder
}

/// Each name in the folder, with the contents of those that are files.
fn snapshot(folder: &Folder) -> Vec<(PathBuf, Option<Vec<u8>>)> {
    let entries = walkdir::WalkDir::new(&folder.0).sort_by_file_name().into_iter();
    let state = |entry: walkdir::DirEntry| {
        let contents = entry.file_type().is_file().then(|| fs::read(entry.path()).unwrap());
        (entry.into_path(), contents)
    };
    entries.map(Result::unwrap).map(state).collect()
}

#[track_caller]
fn assert_refused(folder: &Folder, command: &mut Command, message: &str) {
    let before = snapshot(folder);
    let errors = Run::from(command.output().unwrap()).errors();
    assert!(errors.contains(message) && errors.lines().count() == 1, "{command:?}: {errors}");
    assert_eq!(snapshot(folder), before, "{command:?}");
}

/// Runs each case with its links beside two inputs in `src`.
#[track_caller]
fn assert_each_refused(message: &str, cases: &[(&[&str], &str)]) {
    for (links, args) in cases {
        let folder = tree(&[&["src/a.mlir", "src/x/a.mlir"], *links].concat());
        folder.write("list.mlir", "src/a.mlir\nsrc/x/a.mlir\n");
        assert_refused(&folder, &mut folder.command(args), message);
    }
}

#[test]
fn an_output_may_not_lead_to_an_input() {
    let batch = "src --output-dir out";
    assert_each_refused(
        "would replace the input",
        &[
            (&["out/a.mlir -> ../src/x/a.mlir"], batch),
            (&["out/a.mlir -> ../src/a.mlir"], batch),
            (&["out/a.mlir -> ../hop", "hop -> src/x/a.mlir"], batch),
            (&["out/a.mlir = src/x/a.mlir"], batch),
            (&["out/x -> ../src"], batch),
            (&["out/x -> ../src/x"], batch),
            (&["out -> src/x"], "@list.mlir --output-dir out"),
            (&["deep -> src/x"], "@list.mlir --output-dir deep/../x"),
            (&["out -> src/x"], "@list.mlir --output-dir new/../out"),
            (&["out/a.mlir", "src/b.mlir -> ../out/a.mlir"], batch),
            (&["src/b.mlir -> ../out/a.mlir"], batch),
            (&["src/a.spv -> a.mlir"], "src/a.mlir --emit-spirv --output-dir src"),
        ],
    );
    let cases: [(&[&str], _); 1] =
        [(&["out/a.mlir -> ../list.mlir"], "@list.mlir --output-dir out")];
    assert_each_refused("would replace the list 'list.mlir'", &cases);
}

#[test]
fn outputs_may_not_meet() {
    let batch = "src --output-dir out";
    assert_each_refused(
        "would share the output",
        &[
            (&["out/x -> ."], batch),
            (&["out/a.mlir -> x/a.mlir"], batch),
            (&["out/x/a.mlir", "out/a.mlir -> x/a.mlir"], batch),
            (&["out/x/a.mlir", "out/a.mlir = out/x/a.mlir"], batch),
            (&["out/a.mlir -> ../new", "out/x/a.mlir -> ../../new"], batch),
            (&["src/y/a.mlir", "out/y -> x"], batch),
            (&["src/b.mlir -> a.mlir"], "src --output-dir src"),
            (&["src/y -> x"], "src/x/a.mlir src/y/a.mlir --output-dir src"),
        ],
    );
}

#[test]
fn the_report_may_not_replace_anything() {
    assert_each_refused(
        "error: the report '",
        &[
            (&[], "src/a.mlir --report src/a.mlir"),
            (&[], "src/a.mlir -o src/a.mlir --report src/x/../a.mlir"),
            (&["r -> src/a.mlir"], "src/a.mlir -o new --report r"),
            (&["r = src/a.mlir"], "src/a.mlir --report r"),
            (&[], "src/a.mlir -o new --report ./new"),
            (&["r -> new"], "src/a.mlir -o new --report r"),
            (&["old"], "src/a.mlir -o old --report old"),
            (&[], "src --check --report src/x/a.mlir"),
            (&[], "@list.mlir --check --report list.mlir"),
            (&[], "src --output-dir out --report out/x/a.mlir"),
            (&["r -> out/a.mlir"], "src --output-dir out --report r"),
            (&[], "src --output-dir src --report src/a.mlir"),
        ],
    );
    let folder = tree(&["a.mlir"]);
    let errors = folder.translate("--serialize-spirv a.mlir --report a.mlir").errors();
    assert_eq!(errors, "error: the report 'a.mlir' would replace the input 'a.mlir'\n");
}

#[test]
fn files_behind_standard_streams_count() {
    let folder = tree(&["a.mlir", "log"]);
    let open = |name| File::options().read(true).append(true).open(folder.path(name)).unwrap();
    let refused = |command: &mut Command| assert_refused(&folder, command, "would replace");
    refused(folder.command("--report a.mlir").stdin(open("a.mlir")));
    refused(folder.command("a.mlir --report log").stdout(open("log")));
    refused(folder.command("a.mlir -o log --report -").stdout(open("log")));

    // Two writers to one stream lose nothing.
    let mut command = folder.command("a.mlir --report /dev/fd/1");
    assert!(command.stdout(open("log")).status().unwrap().success());
    assert!(folder.read("log").starts_with(&format!("{GOOD}{PRINTED}{{\"files\"")));
    assert!(folder.run("a.mlir -o /dev/fd/1 --report -").output().starts_with(PRINTED));
    assert_eq!(folder.run("a.mlir -o /dev/null --report /dev/null").output(), "");
}

#[test]
fn files_may_replace_themselves() {
    for args in [
        "src --output-dir src --report src/r.json",
        "src --output-dir alias",
        "alias --output-dir src/x/..",
        "src/a.mlir src/x/twin.mlir --output-dir ./src",
    ] {
        let folder = tree(&["src/a.mlir", "src/x/twin.mlir = src/a.mlir", "alias -> src"]);
        assert_eq!(folder.run(args).status, Some(0), "{args}");
        assert_eq!([folder.read("src/a.mlir"), folder.read("src/x/twin.mlir")], [PRINTED; 2]);
    }
    let folder = tree(&["a.mlir", "link -> a.mlir"]);
    folder.run("a.mlir -o link --report r.json").output();
    assert_eq!(folder.read("a.mlir"), PRINTED);
}

#[test]
fn harmless_links_are_followed_and_a_loop_fails_alone() {
    let links = ["out/a.mlir -> ../kept", "out/b.mlir -> b.mlir", "out/x -> ../far", "far/other"];
    let folder = tree(&[&["src/a.mlir", "src/b.mlir", "src/x/c.mlir"], &links[..]].concat());
    let errors = folder.run("src --output-dir out").errors();
    assert!(errors.starts_with("In src/b.mlir:\ncannot open output file 'out/b.mlir'"), "{errors}");
    assert_eq!([folder.read("kept"), folder.read("far/c.mlir")], [PRINTED; 2]);
}
