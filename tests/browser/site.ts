// Serves folders on free ports, as a plain static host would: with no CORS headers.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";

/** Not the root, because the site must work under any path. */
const SITE_PATH = "/some/path/";
export const DIST = join(import.meta.dirname, "../../dist");

const contentTypes: Record<string, string> = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

export interface Host {
  url: string;
  /** The method, address and headers of each request that has come. */
  requests: string[];
  stop: () => void;
  /** From now on, no request is answered. */
  hang: () => void;
}

export async function serve(folder: string, hostname = "127.0.0.1"): Promise<Host> {
  const requests: string[] = [];
  let hangs = false;
  const server = createServer(({ method = "", url = "", rawHeaders }, response) => {
    requests.push([method, url, ...rawHeaders].join(" "));
    if (hangs) return;
    const { pathname } = new URL(url, "http://host");
    const file = pathname.replace(SITE_PATH, "").replace(/(^|\/)$/, "$1index.html");
    const headers = { "content-type": contentTypes[extname(file)] ?? "text/plain" };
    if (!pathname.startsWith(SITE_PATH)) {
      response.writeHead(404).end();
      return;
    }
    readFile(join(folder, file)).then(
      (body) => response.writeHead(200, headers).end(body),
      () => response.writeHead(404).end(),
    );
  });
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  const { port } = server.address() as AddressInfo;
  const stop = () => {
    server.close().closeAllConnections();
  };
  return {
    url: `http://${hostname}:${String(port)}${SITE_PATH}`,
    requests,
    stop,
    hang: () => void (hangs = true),
  };
}

export async function withSite(use: (url: string) => Promise<void>): Promise<void> {
  const host = await serve(DIST);
  try {
    await use(host.url);
  } finally {
    host.stop();
  }
}
