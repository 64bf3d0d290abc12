// Serves chosen folders to the browser, on loopback.

import { once } from "node:events";
import fs from "node:fs/promises";
import http from "node:http";
import path from "node:path";

const CONTENT_TYPES = { ".html": "text/html", ".js": "text/javascript; charset=utf-8", ".xml": "text/xml" };

export class Server {
  /** @type {string[]} */
  #folders = [];
  #http = http.createServer((request, response) => this.#respond(request, response));

  async start() {
    this.#http.listen(0, "127.0.0.1");
    await once(this.#http, "listening");
  }

  /**
   * Every call gives a new address, so that no runtime answers from its cache.
   * @param {string} folder
   */
  share(folder) {
    const index = this.#folders.push(path.resolve(folder)) - 1;
    return `http://127.0.0.1:${this.#http.address().port}/${index}/`;
  }

  close() {
    this.#http.close();
  }

  /**
   * @param {http.IncomingMessage} request
   * @param {http.ServerResponse} response
   */
  async #respond(request, response) {
    try {
      const [, index, ...names] = decodeURIComponent(request.url.split("?")[0]).split("/");
      const folder = this.#folders[Number(index)];
      const file = path.join(folder, ...names);
      if (!file.startsWith(folder + path.sep)) throw new Error("outside the shared folder");
      const body = await fs.readFile(file);
      response.setHeader("Content-Type", CONTENT_TYPES[path.extname(file)] ?? "application/octet-stream");
      response.end(body);
    } catch {
      response.writeHead(404).end();
    }
  }
}
