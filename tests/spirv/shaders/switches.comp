// Switches with fall-through, shared cases, a default in the middle, and exits to a loop.
#version 450
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer In { uint inputs[]; };
layout(binding = 1) buffer Out { uint outputs[]; };

uint classify(int x) {
  switch (x) {
    case -3: return 40;
    case -1:
    case 1: return 50;
  }
  return 60;
}

void main() {
  uint id = gl_GlobalInvocationID.x, x = inputs[id], r = 1;
  for (uint i = 0; i < 6; i++, x /= 7) {
    switch (x % 7) {
      case 0: r += 3;
      case 1: r *= 5; break;
      case 2:
        if ((r & 1) == 0) continue;
        r ^= 0x55;
      default: r += i;
      case 4:
        if (r % 3 == 0) break;
        r <<= 1;
        break;
      case 5:
        switch (i) {
          case 1: r += 100;
          case 2: r += 200; break;
          default: continue;
        }
    }
    r += 17;
  }
  outputs[id] = r + classify(int(id % 8) - 4);
}
