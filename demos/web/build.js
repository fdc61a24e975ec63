// Builds the site in target/site, and serves it. See docs/web.md.

import { execFileSync } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs, promisify } from "node:util";
import { brotliCompress, constants } from "node:zlib";

import { serve } from "./serve.js";
import { ask } from "./site/engine.js";

const HERE = dirname(fileURLToPath(import.meta.url));
const USAGE = "usage: node demos/web/build.js [--port NUMBER] [--no-serve]";
const TARGET = "wasm32-unknown-unknown";
const RUSTFLAGS = [
  "-Ctarget-feature=+simd128",
  // As much as a desktop gives, for files that are nested to the limit.
  `-Clink-arg=-zstack-size=${8 << 20}`,
  // JavaScript would take higher addresses for negative numbers.
  `-Clink-arg=--max-memory=${2 ** 31}`,
  // Cargo's `strip` would leave the names of the functions.
  "-Clink-arg=--strip-all",
  "-Clink-arg=--compress-relocations",
];
const PICTURE = [384, 216];
/** Those of benchmarks are full of fine detail, which is costly. */
const SMALL_PICTURE = [224, 126];
/** How far into its run a demo is drawn. */
const MOMENT = 0.3;

function run(program, ...words) {
  const env = { ...process.env, CARGO_ENCODED_RUSTFLAGS: RUSTFLAGS.join("\x1f") };
  const stdio = ["ignore", "pipe", "inherit"];
  return execFileSync(program, words, {
    cwd: HERE,
    env,
    stdio,
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });
}

/** Returns cargo's `target` folder, that of what it has `built`, and the sources of its `miniquad`. */
function compile() {
  if (!existsSync(run("rustc", "--print=target-libdir", `--target=${TARGET}`).trim())) {
    throw new Error(`this Rust lacks a target; run \`rustup target add ${TARGET}\``);
  }
  run(
    "cargo",
    "build",
    "--locked",
    "--profile=web",
    `--target=${TARGET}`,
    "--bin=pbd2d",
    "--example=unpack",
  );
  const { packages, target_directory: target } = JSON.parse(
    run("cargo", "metadata", "--locked", "--format-version=1", `--filter-platform=${TARGET}`),
  );
  const miniquad = dirname(packages.find(({ name }) => name === "miniquad").manifest_path);
  return { target, built: join(target, TARGET, "web"), miniquad };
}

/** It works on another thread. */
function pack(bytes) {
  const params = { [constants.BROTLI_PARAM_LGWIN]: 24 };
  return promisify(brotliCompress)(bytes, { params, chunkSize: bytes.length });
}

async function drawGallery(wasm, folder) {
  const module = await WebAssembly.compile(wasm);
  const { demos } = await ask(module, { kind: "list" });
  console.error(`Drawing ${demos.length} demos`);
  mkdirSync(join(folder, "pictures"));
  for (const { name, subject, frames } of demos) {
    const request = {
      kind: "run",
      scene: name,
      frames: Math.round(frames * MOMENT),
      picture: subject === "Benchmarks" ? SMALL_PICTURE : PICTURE,
    };
    writeFileSync(join(folder, "pictures", `${name}.gif`), (await ask(module, request)).bytes);
  }
  writeFileSync(join(folder, "demos.json"), JSON.stringify(demos));
}

/** The site takes its place only once it is whole. */
async function build() {
  const { target, built, miniquad } = compile();
  const [site, draft] = [join(target, "site"), join(target, "site.new")];
  rmSync(draft, { recursive: true, force: true });
  cpSync(join(HERE, "site"), draft, { recursive: true });
  cpSync(join(built, "examples/unpack.wasm"), join(draft, "unpack.wasm"));
  cpSync(join(miniquad, "js/gl.js"), join(draft, "gl.js"));
  cpSync(join(miniquad, "LICENSE-MIT"), join(draft, "gl.js.LICENSE"));
  const wasm = readFileSync(join(built, "pbd2d.wasm"));
  const [packed] = await Promise.all([pack(wasm), drawGallery(wasm, draft)]);
  writeFileSync(join(draft, "pbd2d.wasm.brotli"), packed);
  rmSync(site, { recursive: true, force: true });
  renameSync(draft, site);
  return site;
}

function readArguments() {
  try {
    const options = { port: { type: "string", default: "8000" }, "no-serve": { type: "boolean" } };
    const { values } = parseArgs({ options });
    if (/^\d+$/.test(values.port) && values.port < 65536) return values;
    throw new Error(`a port is a number below 65536, not ${JSON.stringify(values.port)}`);
  } catch (error) {
    console.error(`error: ${error.message}\n${USAGE}`);
    process.exit(2);
  }
}

try {
  const { port, "no-serve": onlyBuilds } = readArguments();
  const site = await build();
  console.log(`The site is in ${site}`);
  if (!onlyBuilds)
    console.log(`Open ${(await serve(site, Number(port))).address} (Ctrl+C ends it)`);
} catch (error) {
  const advice = error.code === "EADDRINUSE" ? "; choose another with --port" : "";
  console.error(`error: ${error.message}${advice}`);
  process.exitCode = 1;
}
