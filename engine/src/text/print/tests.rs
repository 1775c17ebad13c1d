//! What takes a whole file to show: aliases, resources and options.
//!
//! The files here have no ops, only attributes and `op` or `arg` followed by a trailing location.

use super::{Aliases, PrintOptions, Printer};
use crate::attributes::{Attr, Location, Resources};
use crate::context::Context;
use crate::diagnostic::Result;
use crate::text::{Parser, TrailingLocation};

enum Item<L> {
    Attr(Attr),
    /// With whether it is an op's.
    Location(L, bool),
}

fn parse(cx: &Context, text: &str) -> Result<(Vec<Item<Location>>, Resources)> {
    let mut parser = Parser::new(cx, text.as_bytes(), "", (1, 1));
    let (mut items, mut resources) = (Vec::new(), Resources::default());
    while !parser.at_end() {
        if parser.at("#") || parser.at("!") {
            parser.alias_definition()?;
        } else if parser.at("{-#") {
            parser.file_metadata(&mut resources)?;
        } else if let Some(owner) = ["op", "arg"].into_iter().find(|it| parser.eat_keyword(it)) {
            items.push(Item::Location(parser.trailing_location()?.unwrap(), owner == "op"));
        } else {
            items.push(Item::Attr(parser.attr()?));
        }
    }
    let resolve = |item| match item {
        Item::Attr(attr) => Ok(Item::Attr(attr)),
        Item::Location(TrailingLocation::Known(known), is_op) => Ok(Item::Location(known, is_op)),
        Item::Location(TrailingLocation::Deferred(_, at), is_op) => {
            Ok(Item::Location(parser.resolve_location(None, at)?, is_op))
        }
    };
    Ok((items.into_iter().map(resolve).collect::<Result<_>>()?, resources))
}

fn print_items(printer: &mut Printer<'_>, items: &[Item<Location>]) {
    for item in items {
        match *item {
            Item::Attr(attr) => printer.attr(attr),
            Item::Location(location, is_op) => {
                printer.write(if is_op { "op" } else { "arg" });
                printer.trailing_location(location, is_op);
            }
        }
        printer.write("\n");
    }
}

fn reprint(text: &str, options: &PrintOptions) -> String {
    let cx = Context::new();
    let (items, resources) = match parse(&cx, text) {
        Ok(parsed) => parsed,
        Err(error) => return error.to_string(),
    };
    let mut surveyor = Printer::surveying(&cx, options);
    print_items(&mut surveyor, &items);
    let aliases = Aliases::new(&cx, options.local_scope, vec![surveyor.take_survey()]);
    let mut printer = Printer::new(&cx, options, &aliases);
    printer.alias_definitions(false);
    print_items(&mut printer, &items);
    printer.alias_definitions(true);
    let used = printer.take_used_resources();
    let mut text = Vec::new();
    printer.finish_file(&mut text, &resources, &used).unwrap();
    String::from_utf8(text).unwrap()
}

#[track_caller]
fn assert_unchanged(text: &str, options: &PrintOptions) {
    assert_eq!(reprint(text, options), text);
}

#[test]
fn aliases_are_ordered_by_depth_then_stem_then_use() {
    let many = "i1, ".repeat(16);
    let text = format!(
        r#"!tuple = tuple<{many}i1>
#loc = loc("a")
#map = affine_map<(d0) -> (d0 + 1)>
#map1 = affine_map<() -> ()>
#set = affine_set<(d0) : (d0 >= 0)>
#loc1 = loc("b"(#loc))
!tuple1 = tuple<{many}memref<2xf32, #map>>
#distinct = distinct[0]<[#map1]>
[!tuple1, #set, #loc1, distinct[1]<>, #distinct, !tuple]
"#
    );
    assert_unchanged(&text, &PrintOptions::default());
}

#[test]
fn only_what_ops_alone_use_is_defined_at_the_end() {
    let text = r#"#loc = loc("f":1:2)
#loc3 = loc("n"(#loc))
op loc(#loc4)
arg loc("n"(#loc))
op loc(#loc2)
#loc1 = loc("caller")
#loc2 = loc(unknown)
#loc4 = loc(callsite(#loc3 at #loc1))
"#;
    assert_unchanged(text, &PrintOptions { debug_info: true, ..PrintOptions::default() });
}

#[test]
fn pretty_locations() {
    let options = PrintOptions {
        debug_info: true,
        pretty_debug_info: true,
        local_scope: true,
        ..PrintOptions::default()
    };
    let text = r#"op loc(callsite(fused["a", "b"] at callsite("c" at "f":1:2))) op loc(unknown)"#;
    assert_eq!(reprint(text, &options), "op [\"a\", \"b\"]\n at \"c\" at f:1:2\nop [unknown]\n");
}

const WITH_RESOURCES: &str = r#"[dense_resource<z> : tensor<2xi8>, dense_resource<"a b"> : tensor<1xi8>]

{-#
  dialect_resources: {
    builtin: {
      z: "0x0200000001FF",
      "a b": "0x0100000007"
    }
  },
  external_resources: {
    tool: {
      flag: true,
      text: "a rather long one"
    }
  }
#-}
"#;

#[test]
fn resources_in_use_are_printed_in_order_of_use() {
    let with_unused = WITH_RESOURCES.replace("z: ", "unused: \"0x01000000\", z: ");
    assert_eq!(reprint(&with_unused, &PrintOptions::default()), WITH_RESOURCES);
}

#[test]
fn long_resources_are_elided() {
    let eliding = |limit| {
        let options =
            PrintOptions { elide_resources_above: Some(limit), ..PrintOptions::default() };
        reprint(WITH_RESOURCES, &options)
    };
    let short = WITH_RESOURCES.replace("      z: \"0x0200000001FF\",\n", "");
    assert_eq!(eliding(14), short.replace(",\n      text: \"a rather long one\"", ""));
    assert_eq!(eliding(0).lines().count(), 1);
}

#[test]
fn large_elements_are_elided_unless_they_are_splats() {
    let options = PrintOptions { elide_elements_above: Some(1), ..PrintOptions::default() };
    let elided = "dense_resource<__elided__> : tensor<2xi8>\n";
    assert_eq!(reprint("dense<[1, 2]> : tensor<2xi8>", &options), elided);
    assert_eq!(reprint("sparse<[0, 1], 5> : tensor<2xi8>", &options), elided);
    assert_unchanged("dense<1> : tensor<2xi8>\n", &options);
}

#[test]
fn errors() {
    let blob = |value| format!("{{-# dialect_resources: {{builtin: {{k: {value}}}}} #-}}");
    let no_alignment =
        "38: error: expected hex string blob for key 'k' to encode alignment in first";
    let cases = [
        ("#a = 1 #a = 2", "8: error: redefinition of attribute alias id 'a'"),
        ("!a.b = i1", "1: error: type names with a '.' are reserved for dialect-defined names"),
        ("!a i1", "3: error: expected '=' in type alias definition"),
        ("op loc[]", "7: error: expected '(' in location"),
        ("op loc(unknown]", "15: error: expected ')' in location"),
        ("op loc(#a)", "8: error: operation location alias was never defined"),
        ("op loc(#a) #a = unit", "8: error: expected location, but found 'unit'"),
        ("{-# 1 #-}", "5: error: expected identifier key in file metadata dictionary"),
        ("{-# x: {} #-}", "5: error: unknown key 'x' in file metadata dictionary"),
        ("{-# dialect_resources: {} x", "26: error: expected ',' or '#-}'"),
        ("{-# dialect_resources: {1}", "25: error: expected identifier key for 'resource' entry"),
        ("{-# dialect_resources: {x: {}}", "25: error: dialect 'x' is unknown"),
        ("{-# external_resources: {x: {1}}", "30: error: expected identifier key for 'external_"),
        ("{-# external_resources: {x: {k: 1}}", "33: error: expected string value for key 'k'"),
        (&blob("1"), "38: error: expected hex string blob for key 'k'"),
        (&blob("\"0x01\""), no_alignment),
        (&blob("\"0x0300000001\""), no_alignment),
    ];
    for (text, expected) in cases {
        let found = reprint(text, &PrintOptions::default());
        assert!(found.starts_with(&format!(":1:{expected}")), "{text}\n{found}");
    }
}
