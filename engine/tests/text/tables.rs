//! Runs the files in `tables/`, which have a case on each line that is not empty or a comment.
//!
//! | Line | Meaning |
//! |---|---|
//! | `text` | It is printed as it is written. |
//! | `text  =>  printed` | It is printed differently. |
//! | `text  =>  7: message` | It is an error at that column. Further diagnostics follow a bar. |

use crate::{context, outcome};

fn run(table: &str) {
    let cx = context();
    let cases = table.lines().filter(|line| !line.is_empty() && !line.starts_with("//"));
    let failures = cases.filter_map(|case| {
        let (text, expected) = case.split_once("  =>  ").unwrap_or((case, case));
        let found = outcome(&cx, text);
        (found != expected).then(|| format!("{text}\n  expected {expected}\n     found {found}\n"))
    });
    let failures: String = failures.collect();
    assert!(failures.is_empty(), "\n{failures}");
}

macro_rules! tables {
    ($($name:ident),*) => {$(
        #[test]
        fn $name() {
            run(include_str!(concat!("tables/", stringify!($name), ".txt")));
        }
    )*};
}

tables!(affine, attributes, dialects, elements, locations, numbers, types);
