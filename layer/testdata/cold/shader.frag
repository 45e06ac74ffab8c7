#version 450
layout(push_constant) uniform Camera { mat4 view; };
layout(location = 0) in vec3 place;
layout(location = 0) out vec4 color;

#define LIGHT(i) sum += pow(max(dot(normalize(view[(i) % 4].xyz - place * float(i)), normal), 0), float(i)) / length(place + sum);
#define FOUR(i) LIGHT(i) LIGHT(i + 1) LIGHT(i + 2) LIGHT(i + 3)
#define SIXTEEN(i) FOUR(i) FOUR(i + 4) FOUR(i + 8) FOUR(i + 12)

void main() {
	vec3 normal = normalize(place);
	float sum = 0;
	LIGHTS
	color = vec4(sum);
}
