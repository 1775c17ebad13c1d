// One of each kind of resource, with nested and recursive layouts.
#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_ray_query : require
layout(constant_id = 3) const int LIGHTS = 4;
layout(constant_id = 4) const float GAIN = 1.5;
layout(constant_id = 1) const bool FOG = true;
struct Light { vec3 position; float ranges[2][3]; };
layout(buffer_reference) buffer Node;
layout(buffer_reference) buffer Node { Node next; int value; };
layout(set = 1, binding = 2) uniform Scene {
  layout(row_major) mat2x4 view;
  Node first;
  Light lights[LIGHTS * 2];
} scenes[2];
layout(binding = 0) uniform sampler linear;
layout(binding = 1) readonly buffer Samples { int count; float samples[]; };
layout(binding = 2) uniform texture2DArray layers;
layout(binding = 3) uniform sampler2DShadow shadows[3];
layout(binding = 4, rgba8) uniform writeonly image2D target;
layout(binding = 5, input_attachment_index = 1) uniform subpassInput previous;
layout(binding = 6) uniform usamplerBuffer indices;
layout(binding = 7, r32i) uniform iimageBuffer counters;
layout(binding = 8) uniform accelerationStructureEXT world;
layout(push_constant) uniform Draw { layout(offset = 16) vec4 tint; } draw;
in Varyings { layout(location = 1) vec2 uv; layout(location = 5) flat int id; } varyings;
layout(location = 2, component = 1) in float depth;
layout(location = 0) out vec4 color;

float sampled() { return FOG ? samples[varyings.id] : depth; }

void main() { color = draw.tint * GAIN + gl_FragCoord + sampled() + scenes[0].view[0]; }
