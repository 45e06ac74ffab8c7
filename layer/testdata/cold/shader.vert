#version 450
layout(push_constant) uniform Camera { mat4 view; };
layout(location = 0) out vec3 place;

void main() {
	place = vec3(gl_VertexIndex & 1, gl_VertexIndex >> 1, gl_InstanceIndex);
	gl_Position = view * vec4(place, 1);
}
