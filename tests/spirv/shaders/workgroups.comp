// Shared memory, barriers and atomics in a loop whose length is a specialization constant.
#version 450
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer In { uint inputs[]; };
layout(binding = 1) buffer Out { uint outputs[]; };

layout(constant_id = 0) const uint SIZE = 16;
shared uint partial[SIZE];
shared uint odd;

void main() {
  uint id = gl_GlobalInvocationID.x, lane = gl_LocalInvocationIndex;
  if (lane == 0) odd = 0;
  partial[lane] = inputs[id] % 1000;
  barrier();
  if ((inputs[id] & 1) != 0) atomicAdd(odd, 1);
  for (uint stride = SIZE / 2; stride > 0; stride >>= 1) {
    if (lane < stride) partial[lane] += partial[lane + stride];
    barrier();
  }
  outputs[id] = partial[0] * 32 + odd + (partial[lane] << 20) + uint(inputs.length());
}
