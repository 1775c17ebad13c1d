//! The plain way to run a group: a thread for each point.

use tessir_dialect::Mixed;
use tessir_engine::{Builder, Value, Values};

use super::point::{Point, Step, Work};
use crate::route::code::{fold, parallel};

pub fn launch(b: &mut Builder<'_>, work: &Work<'_>) {
    let (inside, coordinates) = parallel(b, &work.outer);
    let (b, mut point) = (&mut b.at(inside), Point::new(work, coordinates));
    point.run(b, |b, point, step| {
        let inits = if step.stage.reduces() { point.inits(b, step.stage) } else { Values::new() };
        run_in_order(b, point, step, &[], &inits)
    });
    point.store(b, None);
}

/// Makes the inner loops after those that have `counters`.
fn run_in_order(
    b: &mut Builder<'_>,
    point: &Point<'_>,
    step: Step<'_>,
    counters: &[Mixed],
    carried: &[Value],
) -> Values {
    match step.sizes.get(counters.len()) {
        Some(&size) => fold(b, size, carried, |b, counter, carried| {
            run_in_order(b, point, step, &[counters, &[counter]].concat(), carried)
        }),
        None if step.stage.reduces() => point.iterate(b, step.stage, counters, carried),
        None => {
            point.write(b, step.stage, counters);
            Values::new()
        }
    }
}
