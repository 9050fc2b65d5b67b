// Times a jump in the static site's module, in a fresh Chromium, for bench/browser.py. It prints `name value` lines.
//
//     node step.js FILE GENERATIONS

import { readFileSync } from 'node:fs';
import { launch, site } from '../tests/fronts.js';

/** Each has a new studio. A browser starts on code that was compiled in haste, and optimises what proves busy. */
const RUNS = 4;

/**
 * This runs in the browser, and has its own clock.
 * @param {{file: string, generation: string, module: string}} job
 */
async function timeJump({ file, generation, module }) {
  /** @type {typeof import('../site/rpent_wasm.js')} */
  const { default: init, Studio } = await import(module);
  await init();
  const studio = new Studio();
  const host = { now: () => performance.now(), isInterrupted: () => false };
  const ask = (/** @type {object} */ request, body = '') => {
    const reply = studio.answer(new TextEncoder().encode(`${JSON.stringify(request)}\n${body}`), host);
    return JSON.parse(new TextDecoder().decode(reply.subarray(0, reply.indexOf('\n'.charCodeAt(0))))).value;
  };
  ask({ ask: 'open', keepsStates: false }, file);
  const started = performance.now();
  ask({ ask: 'obey', command: { do: 'goTo', generation } });
  while (studio.work(host) !== undefined);
  const seconds = (performance.now() - started) / 1000;
  const { population } = ask({ ask: 'look' }).status;
  studio.free();
  return { seconds, population };
}

const [path, generation] = process.argv.slice(2);
const front = await site();
const browser = await launch();
const page = await browser.newPage();
// Any document of the site's will do, and the page itself would start to play.
await page.goto(`${front.address}logo.svg`);
const job = { file: readFileSync(path, 'utf8'), generation, module: `${front.address}rpent_wasm.js` };
const runs = [];
while (runs.length < RUNS) runs.push(await page.evaluate(timeJump, job));
const best = Math.min(...runs.map((run) => run.seconds));
console.log(`first ${runs[0].seconds}\nseconds ${best}\npopulation ${runs[0].population}`);
await browser.close();
front.stop();
