// The WebAssembly module, and the other side of demos/src/viewer/web/bridge.rs. It needs no page.
//
// Requests and reports are those of messages.rs, with the bytes of a file as `bytes`.

export async function download() {
  const [unpacker, bytes] = await Promise.all(["unpack.wasm", "pbd2d.wasm.brotli"].map(fetchBytes));
  const unpacked = await ask(await WebAssembly.compile(unpacker), { bytes });
  return WebAssembly.compile(unpacked.bytes);
}

async function fetchBytes(name) {
  const response = await fetch(new URL(name, import.meta.url));
  if (!response.ok) throw new Error(`${name}: ${response.status} ${response.statusText}`);
  return new Uint8Array(await response.arrayBuffer());
}

/** `graphics` has the functions of miniquad's gl.js, which only the window calls. */
export async function instantiate(module, graphics = {}) {
  const parts = [];
  const reports = [];
  const memory = (start, length) => new Uint8Array(exports.memory.buffer, start, length);
  const env = {
    ...graphics,
    page_milliseconds: () => performance.now(),
    page_waiting: () => parts[0]?.length ?? -1,
    page_take: (start, length) => memory(start, length).set(parts.shift()),
    page_post(json, jsonLength, start, length) {
      const report = JSON.parse(new TextDecoder().decode(memory(json, jsonLength)));
      reports.push({ ...report, bytes: memory(start, length).slice() });
    },
  };
  for (const { name } of WebAssembly.Module.imports(module)) {
    env[name] ??= () => {
      throw new Error(`${name} is missing`);
    };
  }
  const { exports } = await WebAssembly.instantiate(module, { env });
  return {
    exports,
    send({ bytes = new Uint8Array(), ...request }) {
      // Half a surrogate pair is no text, and JSON would carry it as an escape.
      const mended = (_, value) => (typeof value === "string" ? value.toWellFormed() : value);
      parts.push(new TextEncoder().encode(JSON.stringify(request, mended)), bytes);
    },
    takeReports: () => reports.splice(0),
  };
}

/** The answer to a request that opens no window, such as `{kind: "run", scene: "pile"}`. */
export async function ask(module, request) {
  const engine = await instantiate(module);
  engine.send(request);
  engine.exports.main();
  const [report] = engine.takeReports();
  if (report.kind === "failed") throw new Error(report.message);
  return report;
}
