//! The interpreter, which needs no device.

use tessir::run::Array;

use crate::{check_cases, program};

#[test]
fn programs_print_what_they_compute() {
    check_cases(include_str!("host.mlir"));
}

#[test]
fn faults_are_located() {
    check_cases(include_str!("faults.mlir"));
}

#[test]
fn globals_outlast_a_call_and_arguments_are_copied() {
    let text = r#"memref.global "private" @sum : memref<i32> = dense<10>
    func.func @add(%m: memref<i32>) -> i32 {
      %sum = memref.get_global @sum : memref<i32>
      %x = memref.load %m[] : memref<i32>
      %old = memref.atomic_rmw addi %x, %sum[] : (i32, memref<i32>) -> i32
      memref.store %old, %m[] : memref<i32>
      return %old : i32
    }"#;
    let (mut program, three) = (program(text, ""), [Array::from_slice(&[], &[3]).unwrap()]);
    let sums =
        [(); 3].map(|()| program.call("add", &three).unwrap()[0].to_vec::<i32>().unwrap()[0]);
    assert_eq!(sums, [10, 13, 16]);
    assert!(program.device().is_none());
}

#[test]
fn a_program_can_move_to_another_thread() {
    let mut program = program("func.func @main() { return }", "");
    assert!(
        std::thread::spawn(move || program.call("main", &[]).unwrap().is_empty()).join().unwrap()
    );
}
