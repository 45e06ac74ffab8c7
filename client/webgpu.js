// Makes WebGPU objects from what `shadercache translate --emit wgsl --json` prints. Each
// `shader` here is such an object. docs/reference/wgsl.md has the rules that this follows.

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
  let text = [vertex, pixel].every((shader) => shader.reflection.isa === "d3d9") ? placeBySemantic(vertex, pixel) : vertex.text;
  for (const { location, interpolate, type } of pixel.reflection.webgpu.varyings ?? []) {
    text = text
      .replace(new RegExp(`(alias Location${location} = )\\w+`), `$1${type}`)
      .replace(new RegExp(`(@location\\(${location}\\) @interpolate)\\(.*?\\)`), `$1(${interpolate})`);
  }
  return { ...vertex, text };
}

/** Direct3D 9's stages meet by semantic. What the vertex shader lacks is zero. */
function placeBySemantic(vertex, pixel) {
  const located = (variables) => (variables ?? []).filter((v) => v.location >= 0);
  const inputs = located(pixel.reflection.inputs), outputs = located(vertex.reflection.outputs);
  const same = (a) => (b) => a.semantic === b.semantic && a.semantic_index === b.semantic_index;
  const taken = new Set(inputs.map((v) => v.location)), moves = new Map();
  for (const output of outputs) {
    let location = inputs.find(same(output))?.location;
    if (location === undefined) for (location = 0; taken.has(location);) location++;
    taken.add(location);
    moves.set(output.location, location);
  }
  const lacking = inputs.filter((input) => !outputs.some(same(input))).map(({ location }) => location);
  const aliases = lacking.map((n) => `alias Location${n} = vec4f;\n`).join("");
  const members = lacking.map((n) => `\n\t@location(${n}) @interpolate(flat) lacking${n}: Location${n},`).join("");
  return vertex.text
    .replace(/(?<=Location)\d+|(?<=@location\()\d+(?=\) @interpolate)/g, (n) => moves.get(Number(n)))
    .replace("struct Outputs {", `${aliases}struct Outputs {${members}`);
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
