// Starts either back end, and Chromium on its page.
// RPENT is the command (by default the test build), SITE the built site, and CHROMIUM the browser if it is not on PATH.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { chromium } from 'playwright-core';

const target = path.resolve(import.meta.dirname, '../../target');
export const RPENT = process.env.RPENT ?? path.join(target, 'debug/rpent');
export const SITE = process.env.SITE ?? path.join(target, 'site');

/** @type {Record<string, string>} */
const MEDIA_TYPES = {
  '.html': 'text/html',
  '.css': 'text/css',
  '.js': 'text/javascript',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
};

export function launch() {
  const onPath = (process.env.PATH ?? '').split(path.delimiter).map((folder) => path.join(folder, 'chromium'));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!executablePath) throw new Error('chromium is not on PATH; set CHROMIUM');
  const quiet = ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--disable-quic'];
  return chromium.launch({ executablePath, args: [...quiet, '--no-first-run', '--disable-gpu'] });
}

/** @param {string[]} [options] */
export async function server(options = []) {
  const port = options.includes('--port') ? [] : ['--port', '0'];
  const child = spawn(RPENT, ['serve', '--no-open', ...port, ...options], { stdio: ['ignore', 'pipe', 'ignore'] });
  const exited = once(child, 'exit');
  const failed = exited.then(() => Promise.reject(new Error('rpent serve has ended')));
  const [address] = await Promise.race([once(createInterface(child.stdout), 'line'), failed]);
  return { address: String(address), stop: () => child.kill('SIGKILL') && exited };
}

/** A web server that knows nothing of rpent, with the site in a folder. */
export async function site() {
  const web = createServer((request, response) => {
    const file = path.join(SITE, String(request.url).replace(/^\/life\//, '') || 'index.html');
    if (existsSync(file)) response.setHeader('Content-Type', MEDIA_TYPES[path.extname(file)]).end(readFileSync(file));
    else response.writeHead(404).end();
  });
  await once(web.listen(0, '127.0.0.1'), 'listening');
  const { port } = /** @type {import('node:net').AddressInfo} */ (web.address());
  return { address: `http://127.0.0.1:${port}/life/`, stop: () => web.close().closeAllConnections() };
}
