// RUN: --allow-unregistered-dialect --split-input-file --mlir-print-value-users
// Properties, scopes, uses before definitions, and uses that are out of order.

func.func private @declared(i32 {x.a}) -> i32
func.func @branches(%a: i32, %c: i1) -> i32 {
  cf.br ^define
^use:
  %twice = arith.muli %late, %late overflow<nsw> : i32
  cf.switch %late : i32, [default: ^exit(%twice : i32), 1: ^exit(%late : i32), 2: ^use]
^define:
  %late = arith.addi %a, %a : i32
  cf.cond_br %c weights([1, 2]), ^use, ^exit(%a : i32)
^exit(%result: i32):
  return %result : i32
}
func.func @regions(%n: index, %c: i1) -> index {
  %buffer = memref.alloc(%n) {alignment = 16} : memref<?xf32>
  %fixed = memref.alloc() : memref<4xf32>
  %sum:2 = scf.for %i = %n to %n step %n iter_args(%x = %n, %y = %n) -> (index, index) {
    %z = scf.if %c -> index {
      %w = arith.addi %n, %i : index
      scf.yield %w : index
    } else {
      scf.yield %x : index
    }
    builtin.module {
      %own = "x.value"() : () -> i1
      "x.use"(%own) : (i1) -> ()
    }
    scf.yield %z, %n : index, index
  }
  return %sum#1 : index
}

// -----

"x.graph"(%pair#1) ({
  "x.use"(%pair#0, %pair#1, %pair#1, %itself) : (i1, i2, i2, i3) -> ()
}, {
}, {
^empty:
}) : (i2) -> ()
%itself = "x.cycle"(%itself) : (i3) -> i3
%pair:2 = "x.pair"() : () -> (i1, i2)
"x.use"(%pair#0, %pair#1) : (i1, i2) -> ()

// -----

"x.properties"() <{a = 1}> {a = 2} : () -> ()
"x.properties"() <[unit]> : () -> ()
