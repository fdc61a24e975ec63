// Keeps the worker drawing, one frame at a time, and ends it if a frame does not.

import { download } from "./engine.js";

/** After so many seconds a frame is slow, and after so many it is given up. */
const SLOW = 2;
const HOPELESS = 30;

export class Runner {
  /** The picture's pixels in one of the page's. More than two cost much and show little. */
  scale = Math.min(devicePixelRatio, 2);
  #canvas;
  #listener;
  #module;
  #worker = null;
  #requests = [];
  #events = [];
  #timers = [];

  /** `listener` has `beforeFrame(hasInput)`, `report(report)`, `slow(isSlow)` and `stopped(message)`. */
  constructor(canvas, listener) {
    this.#canvas = canvas;
    this.#listener = listener;
  }

  get isRunning() {
    return this.#worker !== null;
  }

  send(request) {
    if (this.isRunning) this.#requests.push(request);
  }

  /** Passes on an input, as the name of one of miniquad's functions and its arguments. */
  feed(...event) {
    if (this.isRunning) this.#events.push(event);
  }

  /** Replaces the worker with a new one, which begins with these requests. */
  async start(requests) {
    this.end();
    const worker = new Worker(new URL("worker.js", import.meta.url));
    [this.#worker, this.#requests, this.#events] = [worker, requests, []];
    const fail = (cause) =>
      worker === this.#worker && this.stop(`The workbench cannot start: ${cause}`);
    worker.onerror = (event) => fail(event.message ?? "worker.js did not load");
    try {
      this.#module ??= await download();
    } catch (error) {
      return fail(error.message);
    }
    let opening = { module: this.#module, scale: this.scale };
    while (worker === this.#worker) {
      await Promise.all([this.#frame(worker, opening), new Promise(requestAnimationFrame)]);
      opening = {};
    }
  }

  end() {
    this.#timers.forEach(clearTimeout);
    this.#worker?.terminate();
    this.#worker = null;
  }

  stop(message) {
    this.end();
    this.#listener.stopped(message);
  }

  async #frame(worker, opening) {
    this.#listener.beforeFrame(this.#events.length > 0);
    const { clientWidth, clientHeight } = this.#canvas;
    const size = [clientWidth, clientHeight].map((side) => Math.round(side * this.scale) || 1);
    const [requests, events] = [this.#requests.splice(0), this.#events.splice(0)];
    worker.postMessage({ ...opening, size, requests, events });

    let isSlow = false;
    const verdict = `This scene is too heavy: it was stopped after ${HOPELESS} s in one frame.`;
    this.#timers = [
      setTimeout(() => this.#listener.slow((isSlow = true)), SLOW * 1000),
      setTimeout(() => this.stop(verdict), HOPELESS * 1000),
    ];
    const { data } = await new Promise((resolve) => (worker.onmessage = resolve));
    if (worker !== this.#worker) return;
    this.#timers.forEach(clearTimeout);
    this.#listener.slow(isSlow);
    if (data.picture) {
      const { width, height } = data.picture;
      if (this.#canvas.width !== width || this.#canvas.height !== height) {
        Object.assign(this.#canvas, { width, height });
      }
      this.#canvas.getContext("bitmaprenderer").transferFromImageBitmap(data.picture);
    }
    for (const report of data.reports) {
      if (report.kind === "failed") return this.stop(report.message);
      this.#listener.report(report);
    }
  }
}
