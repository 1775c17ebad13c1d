//! Long chains and lists get the results that short ones do.

use tessir::dialect::vector::Extract;
use tessir::{Op, Place};

use crate::exercise::{parse, run};

#[test]
fn extracts_look_through_any_number_of_inserts() {
    const STEPS: usize = 3000;
    let step = |n: usize| {
        // One insert in the middle writes the element that is read.
        let (next, lane) = (n + 1, if n == STEPS / 2 { 3 } else { n % 3 });
        format!(
            "%w{next} = vector.insert %x, %w{n}[{lane}] : i32 into vector<4xi32>
             %e{n} = vector.extract %w{next}[3] : i32 from vector<4xi32>
             vector.print %e{n} : i32\n"
        )
    };
    let steps: String = (0..STEPS).map(step).collect();
    let text = format!("func.func @f(%x: i32, %w0: vector<4xi32>) {{\n{steps}return\n}}");
    let mut module = parse(text.as_bytes()).unwrap();
    run(&mut module, &["canonicalize"]).unwrap();

    let extracts = module.all::<Extract>();
    assert_eq!(extracts.len(), STEPS / 2);
    assert!(extracts.iter().all(|it| it.source(&module).defining_op(&module).is_none()));
    assert_eq!(module.to_string().matches("vector.print %arg0 ").count(), STEPS / 2);
}

#[test]
fn each_argument_of_a_long_list_has_its_own_place() {
    const COUNT: u32 = 500;
    // Two arguments to a line, of 11 columns each.
    let line = |n: u32| format!("%a{:03} = %z,%a{:03} = %z\n", 2 * n, 2 * n + 1);
    let carried = (0..COUNT / 2).map(line).collect::<Vec<_>>().join(",").replace("\n,", ",\n");
    let [types, values] = ["i32", "%z"].map(|it| vec![it; COUNT as usize].join(", "));
    let text = format!(
        "func.func @f(%z: i32) {{ %r:{COUNT} = scf.for %i = %z to %z step %z iter_args(
{carried}) -> ({types}) : i32 {{\nscf.yield {values} : {types}\n}}\nreturn\n}}"
    );
    let module = parse(text.as_bytes()).unwrap();
    let is_loop = |op: &Op| op.name(&module) == "scf.for";
    let body = module.root().walk(&module).find(is_loop).unwrap().region(&module, 0);
    for (argument, n) in body.arguments(&module).skip(1).zip(0..) {
        let Place::File { line, column, .. } = Place::of(&module, argument.location(&module))
        else {
            panic!("argument {n} has no place")
        };
        assert_eq!((line, column), (2 + n / 2, 1 + 11 * (n % 2)));
    }
}
