// Selections and short circuits that become phis of booleans, floats, vectors and structs.
#version 450
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer In { uint inputs[]; };
layout(binding = 1) buffer Out { uint outputs[]; };

struct Range { int low; int high; };

bool noted(inout uint count, bool value) {
  count++;
  return value;
}

void main() {
  uint id = gl_GlobalInvocationID.x, x = inputs[id], count = 0;
  bool either = noted(count, x % 2 == 0) && noted(count, x % 3 == 0) || noted(count, x % 5 == 0);
  vec2 v = vec2(x & 63, id);
  Range range = Range(-4, 9);
  if (either) {
    v = v.yx * 2.0;
    if (x > 0x80000000u) range.low = int(id) - 70;
  } else if (count == 2) {
    range = Range(range.high, int(x % 100) + 9);
  } else {
    v.x = max(v.x, 20.0) + 0.5;
  }
  int table[4] = int[](3, -1, 4, -5);
  for (int i = 0; i < 4; i++) table[i] = table[(i + 1) % 4] > 0 ? table[i] / 2 : table[i] * range.low;
  int picked = clamp(table[x % 4] + int(v.x - v.y), range.low, range.high);
  outputs[id] = uint(picked) * 8 + count * 2 + uint(either);
}
