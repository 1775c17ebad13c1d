// Breaks, continues and returns, from inside selections and inner loops.
#version 450
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer In { uint inputs[]; };
layout(binding = 1) buffer Out { uint outputs[]; };

uint firstFactor(uint n) {
  for (uint d = 2; d < 20; d++) {
    if (d * d > n) break;
    if (n % d == 0) return d;
  }
  return n;
}

void main() {
  uint id = gl_GlobalInvocationID.x, x = inputs[id], hash = 7;
  for (uint i = 0; i < 12; i++) {
    if ((x >> i & 1) == 0) continue;
    uint j = 0;
    while (true) {
      if (++j > i) break;
      if (j % 3 == 0) {
        if (x % 5 == j) break;
        continue;
      }
      hash = hash * 31 + j;
    }
    if (hash % 11 == 0) {
      hash += 1000;
      break;
    }
    if (hash % 13 == 0) {
      outputs[id] = ~hash;
      return;
    }
  }
  outputs[id] = hash + firstFactor(x % 300);
}
