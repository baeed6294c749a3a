// Serves the built site on a free port.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, extname, join } from "node:path";

/** Not the root, because the site must work under any path. */
const SITE_PATH = "/some/path/";
const DIST = join(import.meta.dirname, "../../dist");

const contentTypes: Record<string, string> = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

function siteServer() {
  return createServer(({ url = "" }, response) => {
    const file = url === SITE_PATH ? "index.html" : basename(url);
    if (!url.startsWith(SITE_PATH)) {
      response.writeHead(404).end();
      return;
    }
    readFile(join(DIST, file)).then(
      (body) => response.writeHead(200, { "content-type": contentTypes[extname(file)] }).end(body),
      () => response.writeHead(404).end(),
    );
  });
}

export async function withSite(use: (url: string) => Promise<void>): Promise<void> {
  const server = siteServer();
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  const { port } = server.address() as AddressInfo;
  try {
    await use(`http://127.0.0.1:${String(port)}${SITE_PATH}`);
  } finally {
    server.close();
  }
}
