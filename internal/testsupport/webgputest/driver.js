// Does the jobs of package webgpu. It posts each outcome, and the answer is the next job.
import { bindGroupLayouts, deviceDescriptor, link, stage, withFormat } from "./webgpu.js";

const { COPY_DST, COPY_SRC, INDEX, MAP_READ, STORAGE, UNIFORM, VERTEX } = GPUBufferUsage;
const devices = new Map();

// deviceFor has what reflection names, and beyond that only what the driver's own targets and textures need.
async function deviceFor(shaders) {
  const key = [...new Set(shaders.map(({ reflection: { webgpu } }) => JSON.stringify([webgpu.features, webgpu.limits])))].join();
  if (!devices.has(key)) {
    const adapter = await navigator.gpu.requestAdapter();
    const descriptor = deviceDescriptor(adapter, shaders);
    descriptor.requiredFeatures.push("float32-filterable");
    descriptor.requiredLimits.maxColorAttachmentBytesPerSample = adapter.limits.maxColorAttachmentBytesPerSample;
    if (devices.size === 8) {
      const [[oldest, device]] = devices;
      device.destroy();
      devices.delete(oldest);
    }
    devices.set(key, await adapter.requestDevice(descriptor));
  }
  return devices.get(key);
}

function extentOf({ width, height, depthOrArrayLayers, dimension }, mipLevel) {
  const halved = (n) => Math.max(n >> mipLevel, 1);
  return [halved(width), halved(height), dimension === "3d" ? halved(depthOrArrayLayers) : depthOrArrayLayers];
}

class Run {
  constructor(device) {
    this.device = device;
    this.encoder = device.createCommandEncoder();
    this.made = [];
  }

  keep(resource) {
    this.made.push(resource);
    return resource;
  }

  buffer(bytes, usage) {
    const buffer = this.keep(this.device.createBuffer({ size: bytes.byteLength, usage: usage | COPY_DST }));
    this.device.queue.writeBuffer(buffer, 0, bytes);
    return buffer;
  }

  // readback returns a buffer to copy into, and what reads it once the work is submitted.
  readback(size) {
    const buffer = this.keep(this.device.createBuffer({ size, usage: MAP_READ | COPY_DST }));
    return [buffer, async () => (await buffer.mapAsync(GPUMapMode.READ), new Uint8Array(buffer.getMappedRange()))];
  }

  readBuffer(source) {
    const [buffer, read] = this.readback(source.size);
    this.encoder.copyBufferToBuffer(source, 0, buffer, 0, source.size);
    return read;
  }

  readTexture(texture, texelBytes) {
    const levels = Array.from({ length: texture.mipLevelCount }, (_, mipLevel) => {
      const [width, height, layers] = extentOf(texture, mipLevel);
      const used = width * texelBytes, bytesPerRow = Math.ceil(used / 256) * 256;
      const [buffer, read] = this.readback(bytesPerRow * height * layers);
      this.encoder.copyTextureToBuffer({ texture, mipLevel }, { buffer, bytesPerRow, rowsPerImage: height }, [width, height, layers]);
      return async () => (await read()).filter((_, i) => i % bytesPerRow < used);
    });
    return async () => new Blob(await Promise.all(levels.map((read) => read()))).bytes();
  }

  texture({ format, texelBytes, dimension, size, mips, samples, storage, data }) {
    const drawn = samples > 1 || format.startsWith("depth");
    const { COPY_DST, COPY_SRC, RENDER_ATTACHMENT, STORAGE_BINDING, TEXTURE_BINDING } = GPUTextureUsage;
    const usage = (storage ? STORAGE_BINDING | COPY_SRC : TEXTURE_BINDING) | (drawn ? RENDER_ATTACHMENT : COPY_DST);
    const texture = this.keep(this.device.createTexture({ format, dimension, size, mipLevelCount: mips, sampleCount: samples, usage }));
    let bytes = Uint8Array.fromBase64(data);
    for (let mipLevel = 0; mipLevel < mips; mipLevel++) {
      const extent = extentOf(texture, mipLevel);
      const bytesPerRow = extent[0] * texelBytes * samples, layerBytes = bytesPerRow * extent[1];
      if (!drawn) this.device.queue.writeTexture({ texture, mipLevel }, bytes, { bytesPerRow, rowsPerImage: extent[1] }, extent);
      for (let layer = 0; drawn && layer < extent[2]; layer++) {
        const view = texture.createView({ dimension: "2d", baseMipLevel: mipLevel, mipLevelCount: 1, baseArrayLayer: layer, arrayLayerCount: 1 });
        this.drawFloats(texture, view, extent[0], bytes.slice(layer * layerBytes, (layer + 1) * layerBytes));
      }
      bytes = bytes.subarray(layerBytes * extent[2]);
    }
    return texture;
  }

  // drawFloats fills a depth or multisampled texture of one float a texel, which no copy can.
  drawFloats({ format, sampleCount: count }, view, width, bytes) {
    const depth = format.startsWith("depth");
    const module = this.device.createShaderModule({ code: `
      @group(0) @binding(0) var<storage> texels: array<f32>;
      @vertex fn corner(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
        return vec4f(f32(i & 1) * 4 - 1, f32(i & 2) * 2 - 1, 0, 1);
      }
      @fragment fn texel(@builtin(position) at: vec4f, @builtin(sample_index) i: u32) -> ${depth ? "@builtin(frag_depth)" : "@location(0)"} f32 {
        return texels[(u32(at.y) * ${width} + u32(at.x)) * ${count} + i];
      }` });
    const pipeline = this.device.createRenderPipeline({
      layout: "auto", vertex: { module }, fragment: { module, targets: depth ? [] : [{ format }] }, multisample: { count },
      depthStencil: depth ? { format, depthWriteEnabled: true, depthCompare: "always" } : undefined,
    });
    const pass = this.encoder.beginRenderPass(depth
      ? { colorAttachments: [], depthStencilAttachment: { view, depthLoadOp: "load", depthStoreOp: "store" } }
      : { colorAttachments: [{ view, loadOp: "load", storeOp: "store" }] });
    const entries = [{ binding: 0, resource: { buffer: this.buffer(bytes, STORAGE) } }];
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, this.device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
    pass.draw(3);
    pass.end();
  }

  // record returns the functions that read each part of the outcome.
  record(job) {
    const { device } = this;
    const buffers = (job.buffers ?? []).map((data) => this.buffer(Uint8Array.fromBase64(data), STORAGE | UNIFORM | COPY_SRC));
    const textures = (job.textures ?? []).map((t) => this.texture(t));
    const shaders = job.shaders.map((shader) =>
      (shader.reflection.webgpu.layout ?? []).reduce((s, { binding, storageTexture }) =>
        storageTexture && !job.pipelineOnly ? withFormat(s, binding, textures[s.slots[binding].index].format) : s, shader)
    );
    if (job.draw) shaders[0] = link(...shaders);

    const layouts = bindGroupLayouts(device, shaders), layout = device.createPipelineLayout({ bindGroupLayouts: layouts });
    const stages = shaders.map((shader) => stage(device, shader, ({ name }) => shader.constants[name]));
    const bind = (pass) => job.pipelineOnly || shaders.forEach(({ reflection: { webgpu }, slots }) => {
      const entries = (webgpu.layout ?? []).map(({ binding, buffer, sampler, texture, storageTexture }) => {
        const slot = slots[binding];
        if (buffer) return { binding, resource: { buffer: buffers[slot.index] } };
        if (sampler) return { binding, resource: device.createSampler(slot.sampler) };
        return { binding, resource: textures[slot.index].createView({ ...slot.view, dimension: (texture ?? storageTexture).viewDimension }) };
      });
      pass.setBindGroup(webgpu.group, device.createBindGroup({ layout: layouts[webgpu.group], entries }));
    });

    let readers = {};
    if (job.draw) {
      readers = this.draw(job.draw, layout, stages, bind);
    } else {
      const pass = this.encoder.beginComputePass();
      pass.setPipeline(device.createComputePipeline({ layout, compute: stages[0] }));
      bind(pass);
      if (!job.pipelineOnly) pass.dispatchWorkgroups(...job.dispatch);
      pass.end();
    }
    readers.buffers = buffers.map((buffer) => this.readBuffer(buffer));
    readers.textures = job.textures?.map((t, i) => t.storage ? this.readTexture(textures[i], t.texelBytes) : null);
    device.queue.submit([this.encoder.finish()]);
    return readers;
  }

  draw({ topology, vertexBuffers, indices, calls, target, samples, colors = [], clearBits, clearDepth, depthCompare }, layout, [vertex, fragment], bind) {
    const { RENDER_ATTACHMENT, COPY_SRC } = GPUTextureUsage;
    const attach = (format) => this.keep(this.device.createTexture({ format, size: target, sampleCount: samples, usage: RENDER_ATTACHMENT | COPY_SRC }));
    const targets = colors.map((format) => format ? attach(format) : null), depth = attach("depth32float");
    const bits = Uint32Array.of(clearBits);
    const clear = { rgba32uint: bits[0], rgba32sint: bits[0] | 0, rgba32float: new Float32Array(bits.buffer)[0] };
    const pass = this.encoder.beginRenderPass({
      colorAttachments: targets.map((t) => t && { view: t.createView(), loadOp: "clear", storeOp: "store", clearValue: Array(4).fill(clear[t.format]) }),
      depthStencilAttachment: { view: depth.createView(), depthLoadOp: "clear", depthStoreOp: "store", depthClearValue: clearDepth },
    });
    const buffers = vertexBuffers.filter(({ attributes }) => attributes);
    pass.setPipeline(this.device.createRenderPipeline({
      layout, vertex: { ...vertex, buffers }, fragment: { ...fragment, targets: colors.map((format) => format ? { format } : null) },
      primitive: { topology, frontFace: "cw", stripIndexFormat: indices && topology.endsWith("strip") ? "uint32" : undefined },
      depthStencil: { format: depth.format, depthWriteEnabled: true, depthCompare }, multisample: { count: samples },
    }));
    bind(pass);
    buffers.forEach(({ data }, i) => data && pass.setVertexBuffer(i, this.buffer(Uint8Array.fromBase64(data), VERTEX)));
    if (indices) pass.setIndexBuffer(this.buffer(Uint32Array.from(indices), INDEX), "uint32");
    for (const { viewport, count, base, instances, firstInstance } of calls ?? []) {
      pass.setViewport(...viewport, 0, 1);
      if (indices) pass.drawIndexed(count, instances, 0, base, firstInstance);
      else pass.draw(count, instances, base, firstInstance);
    }
    pass.end();
    if (samples > 1) return {};
    return { colors: targets.map((t) => t && this.readTexture(t, 16)), depth: this.readTexture(depth, 4) };
  }
}

async function collect(readers) {
  return Array.isArray(readers) ? Promise.all(readers.map(collect)) : readers && (await readers()).toBase64();
}

async function perform(job) {
  let device;
  try {
    device = await deviceFor(job.shaders);
  } catch (error) {
    if (error instanceof RangeError) return { lacks: error.message };
    throw error;
  }
  const run = new Run(device), outcome = {};
  device.pushErrorScope("internal");
  device.pushErrorScope("validation");
  const readers = job.draw || job.dispatch ? run.record(job) : (job.shaders.forEach((s) => device.createShaderModule({ code: s.text })), {});
  const error = (await Promise.all([device.popErrorScope(), device.popErrorScope()])).find(Boolean);
  for (const [name, reader] of error ? [] : Object.entries(readers)) outcome[name] = await collect(reader);
  run.made.forEach((resource) => resource.destroy());
  return error ? { error: error.message } : outcome;
}

for (let outcome = {}; ;) {
  const answer = await fetch(new URL("next", import.meta.url), { method: "POST", body: JSON.stringify(outcome) });
  outcome = await perform(await answer.json()).catch((error) => ({ error: `${error}\n${error.stack}` }));
}
