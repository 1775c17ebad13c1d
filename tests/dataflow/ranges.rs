//! How tight ranges are.

use tessir::Analysis;
use tessir::analysis::IntRanges;

use crate::{parse, seen};

/// Checks each line `see %value : type = low, high` against the value's signed bounds.
#[track_caller]
fn check<const INDEX_WIDTH: u32>(text: &str) {
    let expand = |line: &str| {
        let Some(claim) = line.trim().strip_prefix("see ") else { return format!("{line}\n") };
        let (value, rest) = claim.split_once(" : ").unwrap();
        let (ty, bounds) = rest.split_once(" = ").unwrap();
        format!("\"test.see\"({value}) {{expected = array<i64: {bounds}>}} : ({ty}) -> ()\n")
    };
    let ir = parse(&text.lines().map(expand).collect::<String>());
    let ranges = IntRanges::<INDEX_WIDTH>::new(&ir, ir.root());
    let claims = seen(&ir);
    assert!(!claims.is_empty());
    for (position, (value, expected)) in claims.into_iter().enumerate() {
        let expected = expected.unwrap().as_dense_array(&ir).unwrap();
        let found = ranges.get(&ir, value).unwrap().signed();
        assert_eq!(found, expected.get(0)..=expected.get(1), "claim {position}");
    }
}

#[test]
fn loops_bound_their_variables_and_widen_what_they_carry() {
    check::<64>(
        "func.func @f(%n: i32) {
          %0 = arith.constant 0 : i32
          %4 = arith.constant 4 : i32
          %99 = arith.constant 99 : i32
          %r:2 = scf.for %i = %0 to %99 step %4 iter_args(%a = %0, %b = %0) -> (i32, i32) : i32 {
            see %i : i32 = 0, 96
            %c = arith.addi %a, %4 overflow<nsw> : i32
            %d = arith.addi %b, %4 : i32
            %e = arith.minsi %c, %99 : i32
            see %e : i32 = 4, 99
            scf.yield %c, %d : i32, i32
          }
          see %r#0 : i32 = 0, 2147483647
          see %r#1 : i32 = -2147483648, 2147483647
          scf.for %i = %4 to %n step %n : i32 {
            see %i : i32 = 4, 2147483646
          }
          return
        }",
    );
}

#[test]
fn ranges_go_through_calls_and_rule_out_branches() {
    check::<64>(
        "func.func private @clamp(%x: i8) -> i8 {
          see %x : i8 = -3, 20
          %50 = arith.constant 50 : i8
          %small = arith.cmpi slt, %x, %50 : i8
          cf.cond_br %small, ^exit(%x : i8), ^exit2(%50 : i8)
        ^exit(%y: i8):
          return %y : i8
        ^exit2(%z: i8):
          return %z : i8
        }
        func.func @f(%any: i8) {
          %a = arith.constant -3 : i8
          %b = arith.constant 20 : i8
          %c = call @clamp(%a) : (i8) -> i8
          %d = call @clamp(%b) : (i8) -> i8
          see %c : i8 = -3, 20
          %e = arith.remui %any, %b : i8
          see %e : i8 = 0, 19
          %v = arith.constant dense<[3, -7, 5]> : vector<3xi8>
          %w = arith.extsi %v : vector<3xi8> to vector<3xi32>
          see %w : vector<3xi32> = -7, 5
          return
        }",
    );
}

#[test]
fn many_edges_into_a_block_are_not_widened() {
    let case = |n| format!("^b{n}:\n%k{n} = arith.constant {n} : i32\ncf.br ^exit(%k{n} : i32)\n");
    let cases: String = (1..50).map(|n| format!(", {n}: ^b{n}")).collect();
    check::<64>(&format!(
        "func.func @f(%x: i32) {{ cf.switch %x : i32, [default: ^b0{cases}]\n{}^exit(%r: i32):
          %twice = arith.addi %r, %r : i32
          see %twice : i32 = 0, 98
          return }}",
        (0..50).map(case).collect::<String>()
    ));
}

#[test]
fn an_index_has_the_width_of_the_target() {
    let text = |size, wrapped| {
        format!(
            "%size = index.sizeof
            see %size : index = {size}, {size}
            %big = index.constant 2147483647
            %next = index.add %big, %size
            see %next : index = {wrapped}, {wrapped}"
        )
    };
    check::<64>(&text(64, 2147483711_i64));
    check::<32>(&text(32, -2147483617));
}

#[test]
fn ids_are_less_than_their_sizes() {
    check::<64>(
        "gpu.module @m {
          gpu.func @k() kernel attributes {known_block_size = array<i32: 8, 4, 1>, known_grid_size = array<i32: 5, 6, 7>} {
            %0 = gpu.thread_id y
            see %0 : index = 0, 3
            %1 = gpu.block_dim x
            see %1 : index = 8, 8
            %2 = gpu.global_id x
            see %2 : index = 0, 39
            %3 = gpu.block_id z upper_bound 3
            see %3 : index = 0, 2
            %4 = gpu.cluster_dim x
            see %4 : index = 1, 4294967295
            %5 = gpu.lane_id
            see %5 : index = 0, 127
            %6 = gpu.subgroup_size upper_bound 32 : index
            see %6 : index = 1, 32
            gpu.return
          }
          func.func @f() attributes {gpu.known_grid_size = array<i32: 5, 6, 7>} {
            %0 = gpu.grid_dim y
            see %0 : index = 6, 6
            %1 = gpu.thread_id x
            see %1 : index = 0, 4294967294
            return
          }
        }",
    );
}
