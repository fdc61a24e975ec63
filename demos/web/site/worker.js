// The workbench's thread. It draws one frame for each message from runner.js.

// miniquad's gl.js expects a page, and this is as much of one as its drawing needs.
const surface = Object.assign(new OffscreenCanvas(1, 1), { focus() {}, style: {} });
self.window = self;
self.document = { querySelector: () => surface };
self.alert = (message) => {
  throw new Error(message);
};
importScripts("gl.js");

let engine;
let hasWindow = false;
const copies = [];

async function begin(module, scale) {
  if (!surface.getContext("webgl")) throw new Error("this browser has no WebGL in workers");
  const { instantiate } = await import("./engine.js");
  engine = await instantiate(module, {
    ...importObject.env,
    dpi_scale: () => scale,
    setup_canvas_size() {},
    run_animation_loop: () => (hasWindow = true),
    sapp_set_clipboard: (start, length) =>
      copies.push({ kind: "copy", text: UTF8ToString(start, length) }),
  });
  wasm_exports = engine.exports;
  wasm_memory = engine.exports.memory;
}

/** Calls the function that miniquad exports as `name`. */
function feed([name, ...values]) {
  if (name === "key_down" || name === "key_up") {
    values[0] = into_sapp_keycode(values[0]);
    if (values[0] === undefined) return;
  } else if (name === "on_clipboard_paste") {
    const bytes = new TextEncoder().encode(values[0]);
    values = [wasm_exports.allocate_vec_u8(bytes.length), bytes.length];
    new Uint8Array(wasm_memory.buffer, ...values).set(bytes);
  }
  wasm_exports[name](...values);
}

function draw(events) {
  events.forEach(feed);
  wasm_exports.frame();
  if (gl.isContextLost()) throw new Error("the browser has taken its graphics away");
  // A page would shine through wherever blending has lowered the alpha.
  gl.disable(gl.SCISSOR_TEST);
  gl.colorMask(false, false, false, true);
  gl.clearColor(0, 0, 0, 1);
  gl.clear(gl.COLOR_BUFFER_BIT);
  gl.colorMask(true, true, true, true);
  return surface.transferToImageBitmap();
}

onmessage = async ({ data: { module, scale, size, requests, events } }) => {
  try {
    if (surface.width !== size[0] || surface.height !== size[1]) {
      [surface.width, surface.height] = size;
      events.unshift(["resize", ...size]);
    }
    if (module) await begin(module, scale);
    requests.forEach(engine.send);
    if (module) wasm_exports.main();
    const picture = hasWindow ? draw(events) : undefined;
    const reports = [...engine.takeReports(), ...copies.splice(0)];
    postMessage({ picture, reports }, picture ? [picture] : []);
  } catch (error) {
    const isTrap = error instanceof WebAssembly.RuntimeError;
    const cause = isTrap ? "the scene may need more memory than a page has" : error.message;
    postMessage({ reports: [{ kind: "failed", message: `The workbench has stopped: ${cause}.` }] });
  }
};
