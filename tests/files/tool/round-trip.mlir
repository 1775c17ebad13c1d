// ROUNDTRIP: --split-input-file

// The module around these ops may be left out.
func.func @choose(%arg0: i1) attributes {a.b = "not // a comment"} {
  cf.br ^bb1
^bb1:
  return // Comments do not count.
}

// -----

module {
  func.func private @declared()
}
