// Serves a folder to this machine alone. Any host of static files does as well.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, normalize } from "node:path";

const TYPES = {
  ".css": "text/css",
  ".gif": "image/gif",
  ".html": "text/html",
  ".js": "text/javascript",
  ".json": "application/json",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** Port 0 is any that is free. Returns the `server` and its `address`. */
export async function serve(folder, port) {
  const server = createServer(async (request, response) => {
    try {
      // From the root, no number of `..` leads out of the folder.
      const path = normalize(`/${decodeURIComponent(request.url.split("?")[0])}`);
      const file = join(folder, /[/\\]$/.test(path) ? `${path}index.html` : path);
      const bytes = await readFile(file);
      const type = TYPES[extname(file)] ?? "application/octet-stream";
      response.writeHead(200, { "Content-Type": type, "Cache-Control": "no-cache" }).end(bytes);
    } catch {
      response.writeHead(404).end("Not found");
    }
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return { server, address: `http://127.0.0.1:${server.address().port}/` };
}
