//! The range of source that a diagnostic is about.

use tessir_engine::{Diagnostic, Module, Place, RangeEnd};

use crate::context;

fn first_error(text: &str) -> Diagnostic {
    let error = Module::parse(&context(), text.as_bytes(), &Default::default()).expect_err(text);
    error.diagnostics()[0].clone()
}

/// The part of `text`, which is one line, that `diagnostic` is about.
fn covered<'a>(text: &'a str, diagnostic: &Diagnostic) -> Option<&'a str> {
    let Place::File { column, .. } = diagnostic.place else { panic!("{diagnostic}") };
    Some(&text[column as usize - 1..diagnostic.end?.column as usize - 1])
}

#[test]
fn a_parser_error_covers_its_token() {
    for (text, token) in [
        ("builtin.modul {}", Some("builtin.modul")),
        (r#""a.b"(%value-1) : (i1) -> ()"#, Some("%value-1")),
        (r#""a.b"() {a = 0x1FF : i8} : () -> ()"#, Some("0x1FF")),
        ("1.5e3 ", Some("1.5e3")),
        (r#""a.b"() {"k\"", "k\""} : () -> ()"#, Some(r#""k\"""#)),
        (r#"@"a b" "#, Some(r#"@"a b""#)),
        ("@symbol ", Some("@symbol")),
        ("-> ", Some("->")),
        (r#""a.b"(,) "#, Some(",")),
        // These are about a gap, the end of the text, and what is no token.
        (r#""a.b" : "#, None),
        (r#""a.b"("#, None),
        (r#""a.\q"() "#, None),
    ] {
        let error = first_error(text);
        assert_eq!(covered(text, &error), token, "{error}");
    }
}

#[test]
fn a_note_covers_its_token() {
    let text = r#"%a = "a.b"() : () -> i1 "a.b"(%a) : (i8) -> ()"#;
    assert_eq!(covered(text, &first_error(text).notes[0]), Some("%a"));
}

#[test]
fn a_location_keeps_its_range() {
    for (location, end) in [
        (r#""f":1:2"#, None),
        (r#""f":1:2 to :9"#, Some((1, 9))),
        (r#""f":1:2 to 3:4"#, Some((3, 4))),
        (r#""name"(fused[unknown, "f":1:2 to 3:4, "g":5:6 to 7:8])"#, Some((3, 4))),
        (r#"callsite("f":1:2 at "g":5:6 to 7:8)"#, None),
    ] {
        let error = first_error(&format!("module attributes {{plain}} {{}} loc({location})"));
        assert_eq!(error.place, Place::File { file: "f".into(), line: 1, column: 2 });
        assert_eq!(error.end, end.map(|(line, column)| RangeEnd { line, column }), "{location}");
    }
}
