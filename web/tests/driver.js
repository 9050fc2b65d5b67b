// A page as a user works it, and the command as the judge of its cells.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { RPENT } from './fronts.js';

/** @import {Browser, BrowserContext, BrowserContextOptions, Page} from 'playwright-core' */
/** @typedef {string | Buffer} Input */

export const DESKTOP = { viewport: { width: 1280, height: 760 } };
export const PHONE = { viewport: { width: 360, height: 700 }, hasTouch: true, isMobile: true };
const TIME_LIMIT_MS = 60_000;

/**
 * @param {string[]} args
 * @param {Input} [input]
 */
export function rpent(args, input = '') {
  return execFileSync(RPENT, args, { input, stdio: 'pipe', maxBuffer: 2 ** 28 });
}

/**
 * @param {Input} input
 * @param {string} extension
 */
export function rendered(input, extension) {
  const folder = mkdtempSync(path.join(tmpdir(), 'rpent-'));
  const file = path.join(folder, `picture.${extension}`);
  rpent(['render', '-o', file], input);
  const bytes = readFileSync(file);
  rmSync(folder, { recursive: true });
  return bytes;
}

/** RLE with its place, generation and rule, but no other comments. @param {Input} text */
export const plainRle = (text) => String(text).replace(/^#(?!CXRLE).*\n/gm, '');
/**
 * @param {Input} input
 * @param {...string} args
 */
export const ran = (input, ...args) => plainRle(rpent(['run', '--format', 'rle', ...args], input));
/** @param {Input} text */
export const cellsOf = (text) => String(rpent(['run', '-g', '0', '--format', 'life106'], text))
  .trim().split('\n').slice(1).sort();

export class Driver {
  /** @type {(string | undefined)[]} */
  troubles = [];

  /** @param {Page} page */
  constructor(page) {
    this.page = page;
  }

  /**
   * @param {Browser} browser
   * @param {string} address
   * @param {BrowserContextOptions} [options]
   */
  static async open(browser, address, options = {}) {
    const context = await browser.newContext({ ...DESKTOP, reducedMotion: 'reduce', ...options });
    await context.grantPermissions(['clipboard-read', 'clipboard-write']);
    return Driver.inNewTab(context, address);
  }

  /**
   * @param {BrowserContext} context
   * @param {string} address
   */
  static async inNewTab(context, address) {
    const page = await context.newPage();
    const driver = new Driver(page);
    page.setDefaultTimeout(TIME_LIMIT_MS);
    page.on('pageerror', (error) => driver.troubles.push(error.stack));
    page.on('dialog', (dialog) => dialog.accept());
    page.on('response', (response) => response.status() >= 400 && driver.troubles.push(response.url()));
    page.on('request', (request) => {
      if (!request.url().replace(/^blob:/, '').startsWith(new URL(address).origin)) driver.troubles.push(request.url());
    });
    await page.goto(address);
    await driver.started();
    return driver;
  }

  async close() {
    await this.page.context().close();
    assert.deepEqual(this.troubles, []);
  }

  started() {
    return this.page.locator('#title b').waitFor();
  }

  /** Waits until the page shows the end of all that it was asked. */
  async settle() {
    await this.page.locator('body[data-state=idle]').waitFor();
    await this.page.evaluate(() => new Promise(requestAnimationFrame));
  }

  /** @param {string} name */
  async click(name, within = 'body') {
    await this.page.locator(within).getByRole('button', { name, exact: true }).click();
  }

  /** @param {...string} keys */
  async press(...keys) {
    for (const key of keys) {
      await this.page.keyboard.press(key);
      await this.settle();
    }
  }

  /** @param {string} id */
  async panel(id) {
    if (await this.page.locator(`#${id}`).isHidden()) await this.page.click(`[aria-controls=${id}]`);
  }

  async closePanel() {
    if (await this.page.locator('#panel').isVisible()) await this.click('Close the panel');
    await this.page.evaluate(() => new Promise(requestAnimationFrame));
    await this.settle();
  }

  /**
   * @param {string} selector
   * @param {string} hasText
   */
  async shows(selector, hasText) {
    await this.page.locator(selector).filter({ hasText }).first().waitFor();
  }

  generation() {
    return this.page.getAttribute('#generation', 'title');
  }

  /** @param {number | bigint} generation */
  async reaches(generation) {
    await this.page.locator(`#generation[title="${generation}"]`).waitFor();
    await this.settle();
  }

  /** @param {string} text */
  async open(text) {
    await this.panel('open');
    await this.page.fill('#source', text);
    await this.click('Open', '#open');
    await this.closePanel();
  }

  /** @param {string} generation */
  async goTo(generation) {
    await this.page.fill('#goal', generation);
    await this.click('Go');
  }

  /** @param {string} text */
  async paste(text) {
    await this.page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
    await this.page.focus('#cells');
    await this.press('Control+v');
  }

  /** @param {Record<string, Input>} files By name. */
  async drop(files) {
    const dataTransfer = await this.page.evaluateHandle((all) => {
      const data = new DataTransfer();
      for (const [name, bytes] of all) data.items.add(new File([new Uint8Array(bytes)], name));
      return data;
    }, Object.entries(files).map(([name, contents]) => [name, [...Buffer.from(contents)]]));
    await this.page.dispatchEvent('#cells', 'drop', { dataTransfer });
  }

  /** @param {() => Promise<unknown>} act */
  async download(act) {
    const [download] = await Promise.all([this.page.waitForEvent('download'), act()]);
    return readFileSync(await download.path());
  }

  async saved(format = 'rle') {
    await this.panel('save');
    await this.page.selectOption('#format', format);
    const bytes = await this.download(() => this.click('Download'));
    await this.closePanel();
    return bytes;
  }

  async rle() {
    return plainRle(await this.saved());
  }

  async cells() {
    return cellsOf(await this.saved());
  }

  /**
   * The middle of a cell on the screen, which is found from where the page says that the pointer is.
   * @param {number} x
   * @param {number} y
   */
  async pixelOf(x, y) {
    const box = await this.page.locator('#cells').boundingBox();
    const middle = { x: box.x + box.width / 2, y: box.y + box.height / 2 };
    await this.page.mouse.move(middle.x + 1, middle.y + 1);
    await this.settle();
    const place = (await this.page.textContent('#place')).replaceAll('−', '-');
    const [column, row, side] = place.match(/x (-?\d+) · y (-?\d+) · ([\d.]+) px/).slice(1).map(Number);
    // A fitted view has a cell's middle or its corner in the middle, so this is well inside a cell.
    return { x: middle.x + (x - column + 0.25) * side, y: middle.y + (y - row + 0.25) * side };
  }

  /**
   * @param {[number, number]} from
   * @param {[number, number]} to
   */
  async drag(from, to) {
    const start = await this.pixelOf(...from);
    const end = await this.pixelOf(...to);
    await this.page.mouse.move(start.x, start.y);
    await this.page.mouse.down();
    await this.page.mouse.move(end.x, end.y, { steps: 2 });
    await this.page.mouse.up();
    await this.settle();
  }

  /** The canvas's colours at some pixels of the screen. @param {{x: number, y: number}[]} pixels */
  colours(pixels) {
    return this.page.evaluate((all) => {
      const canvas = document.getElementById('cells');
      const { left, top } = canvas.getBoundingClientRect();
      return all.map(({ x, y }) => [...canvas.getContext('2d').getImageData(x - left, y - top, 1, 1).data.slice(0, 3)]);
    }, pixels);
  }

  /**
   * How many of the canvas's pixels pass a test of their red, green and blue.
   * @param {(red: number, green: number, blue: number) => boolean} test
   * @returns {Promise<number>}
   */
  countPixels(test) {
    return this.page.evaluate(`(() => {
      const canvas = document.getElementById('cells');
      const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
      let count = 0;
      for (let at = 0; at < data.length; at += 4) count += (${test})(data[at], data[at + 1], data[at + 2]);
      return count;
    })()`);
  }
}
