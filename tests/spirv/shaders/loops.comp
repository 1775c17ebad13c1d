// Loops of each form, nested, with values that they carry and that are used after them.
#version 450
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer In { uint inputs[]; };
layout(binding = 1) buffer Out { uint outputs[]; };

void main() {
  uint id = gl_GlobalInvocationID.x, x = inputs[id];
  uint sum = 0, a = 0, b = 1;
  for (uint i = 0; i < x % 7; i++) {
    for (uint j = i; j < 5; j++) sum += i * j + 1;
    uint next = a + b;
    a = b;
    b = next;
  }
  uint steps = 0;
  for (uint n = x % 50 + 1; n != 1; steps++) n = (n & 1) == 0 ? n / 2 : 3 * n + 1;
  uint last;
  do {
    last = x & 15;
    x >>= 4;
  } while (x > 255);
  // The two phis of this loop swap.
  uint p = id, q = last;
  while (steps-- % 4 != 0) {
    uint t = p;
    p = q;
    q = t;
  }
  outputs[id] = sum ^ (a << 8) ^ (steps << 14) ^ (p << 22) ^ (q << 27);
}
