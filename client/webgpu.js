// Makes WebGPU objects from what `shadercache translate --emit wgsl --json` prints. Each
// `shader` here is such an object. docs/wgsl.md has the rules that this follows.

/** Returns the descriptor for `adapter.requestDevice`, or throws what the adapter lacks. */
export function deviceDescriptor(adapter, shaders) {
  const features = new Set(), requiredLimits = {};
  for (const { reflection: { webgpu } } of shaders) {
    for (const name of webgpu.features ?? []) features.add(name);
    for (const [name, value] of Object.entries(webgpu.limits ?? {})) {
      requiredLimits[name] = Math.max(value, requiredLimits[name] ?? 0);
    }
  }
  const lacking = [
    ...[...features].filter((name) => !adapter.features.has(name)),
    ...Object.keys(requiredLimits).filter((name) => adapter.limits[name] < requiredLimits[name]),
  ];
  if (lacking.length > 0) throw new RangeError(lacking.join(", "));
  return { requiredFeatures: [...features], requiredLimits };
}

/** Returns a vertex shader whose varyings are declared as the pixel shader's are. */
export function link(vertex, pixel) {
  let { text } = vertex;
  for (const { location, interpolate, type } of pixel.reflection.webgpu.varyings ?? []) {
    text = text
      .replace(new RegExp(`(alias Location${location} = )\\w+`), `$1${type}`)
      .replace(new RegExp(`(@location\\(${location}\\) @interpolate)\\(.*?\\)`), `$1(${interpolate})`);
  }
  return { ...vertex, text };
}

/** Returns a shader whose storage texture at a binding has another format. */
export function withFormat(shader, binding, format) {
  const reflection = structuredClone(shader.reflection);
  reflection.webgpu.layout[binding].storageTexture.format = format;
  const declaration = new RegExp(`(@binding\\(${binding}\\) var \\w+: \\w+<)\\w+`);
  return { ...shader, reflection, text: shader.text.replace(declaration, `$1${format}`) };
}

/** Returns the layouts of the bind groups of a pipeline's shaders, by group number. */
export function bindGroupLayouts(device, shaders) {
  const groups = [[]];
  for (const { reflection: { webgpu } } of shaders) groups[webgpu.group] = webgpu.layout ?? [];
  return groups.map((entries) => device.createBindGroupLayout({ entries }));
}

/** Returns a GPUProgrammableStage. `valueOf` is asked for each of the shader's constants. */
export function stage(device, shader, valueOf) {
  const constants = (shader.reflection.webgpu.constants ?? []).map((c) => [c.name, valueOf(c)]);
  return { module: device.createShaderModule({ code: shader.text }), constants: Object.fromEntries(constants) };
}
