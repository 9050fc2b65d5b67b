// The static site.

import assert from 'node:assert/strict';
import { readFileSync, readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { DESKTOP, Driver, PHONE, ran } from './driver.js';
import { SITE, site } from './fronts.js';
import { testJobs, testsOn } from './jobs.js';

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');
const job = testsOn(site);

testJobs(job);

test('the site is under 1 MB gzipped', () => {
  const files = readdirSync(SITE, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const sizes = files.map((file) => gzipSync(readFileSync(path.join(file.parentPath, file.name))).length);
  const total = sizes.reduce((sum, size) => sum + size);
  assert.ok(files.some((file) => file.name.endsWith('.wasm')) && total < 1_000_000, `${total}`);
});

job('what is asked while the engine loads is done once it has', async (user, page) => {
  let release;
  const held = new Promise((resolve) => { release = resolve; });
  await page.context().route('**/*.wasm', (route) => held.then(() => route.continue()));
  await page.reload();
  await user.panel('gallery');
  assert.equal(await page.textContent('#title'), 'Starting…');
  release();
  await user.shows('#exhibits', 'kaleidoscope');
});

job('each tab keeps its own work', async (user, page, front) => {
  await user.open('3o!');
  await page.locator('body[data-work=kept]').waitFor();
  const other = await Driver.inNewTab(page.context(), front.address);
  assert.equal(await other.rle(), ran('3o!', '-g', '0'));
  await other.open('2o$2o!');
  await other.page.locator('body[data-work=kept]').waitFor();
  await page.reload();
  await user.started();
  assert.equal(await user.rle(), ran('3o!', '-g', '0'));
});

for (const [size, device] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
  for (const colorScheme of ['light', 'dark']) {
    job(`axe finds no fault, and nothing overflows, on a ${colorScheme} ${size}`, async (user, page) => {
      await page.evaluate(AXE);
      const audit = async (what) => {
        await user.settle();
        const { violations } = await page.evaluate('axe.run()');
        assert.deepEqual(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`), [], what);
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), device.viewport.width, what);
      };
      await user.panel('identify');
      await user.shows('#identity', 'gun');
      for (const panel of ['identify', 'gallery', 'rule', 'chart', 'save']) {
        await user.panel(panel);
        await audit(panel);
      }
      await user.open('x = 2, y = 1, rule = WireWorld\nAB!');
      await user.press('d', 'Control+a');
      await user.paste('x = 1, y = 1\n?!');
      await user.shows('#open-fault', 'Line 2');
      await audit('a fault and a selection');
      await user.click('Learn');
      await page.fill('#answer', '[[1]]');
      await user.click('Check');
      await page.locator('#verdict').waitFor();
      await audit('learn');
      await user.press('Escape', '?');
      await audit('help');
    }, { ...device, colorScheme });
  }
}
