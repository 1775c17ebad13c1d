// ROUNDTRIP
module {
  func.func @print(%arg0: f32, %arg1: vector<2x[4]xi1>, %arg2: index) {
    vector.print %arg0 : f32
    vector.print %arg1 : vector<2x[4]xi1> punctuation <no_punctuation>
    vector.print %arg2 : index punctuation <comma> {note}
    vector.print punctuation <open>
    vector.print punctuation <close>
    vector.print str "done\0A"
    vector.print
    return
  }
}

