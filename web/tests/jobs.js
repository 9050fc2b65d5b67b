// What users do, for either back end.

import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { Driver, PHONE, cellsOf, ran, rendered, rpent } from './driver.js';
import { launch } from './fronts.js';

/** @import {BrowserContextOptions, Page} from 'playwright-core' */
/**
 * @typedef {{address: string, stop: () => unknown}} Front
 * @typedef {(user: Driver, page: Page, front: Front) => Promise<void>} Job
 * @typedef {(name: string, job: Job, options?: BrowserContextOptions & {serving?: string[]}) => unknown} DefineJob
 */

const GLIDER = 'x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!';
const EXPLOSIVE = 'x = 5, y = 4, rule = B2/S\nbo2bo$2o$3bo$o2b2o!';
const FUSE_RULE = '@RULE Fuse\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:reflect\n1212\n1202\n';
const builtin = (name) => String(rpent(['run', name, '-g', '0']));
const isInk = (red, green, blue) => red + green + blue < 300;

/**
 * Gives a function that defines a test with a page of its own.
 * @param {(serving?: string[]) => Promise<Front>} startFront
 * @returns {DefineJob}
 */
export function testsOn(startFront) {
  let browser;
  before(async () => { browser = await launch(); });
  after(() => browser.close());
  return (name, job, { serving, ...options } = {}) => test(name, async () => {
    const front = await startFront(serving);
    try {
      const driver = await Driver.open(browser, front.address, options);
      await job(driver, driver.page, front);
      await driver.close();
    } finally {
      await front.stop();
    }
  });
}

/** @param {DefineJob} job */
export function testJobs(job) {
  job('it opens on something that plays, and pauses on what the command computes', async (user, page) => {
    await page.waitForFunction(() => Number(document.getElementById('generation').title) > 12);
    await user.click('Pause');
    await user.settle();
    const generation = await user.generation();
    const now = await user.rle();
    await user.click('Back to the start');
    await user.reaches(0);
    assert.equal(now, ran(await user.rle(), '-g', generation));
  }, { reducedMotion: 'no-preference' });

  job('a pasted pattern steps, steps back, scrubs and jumps to 10^30', async (user, page) => {
    assert.equal(await page.getAttribute('#play', 'aria-label'), 'Play', 'less motion was asked for');
    const gun = builtin('gosper-gun');
    await user.paste(`[code]\n${gun.replaceAll('\n', '\r\n')}[/code]`);
    await user.shows('#title', 'gosper-gun');
    await user.press('n', 'n', 'n', 'b');
    assert.equal(await user.rle(), ran(gun, '-g', '2'));
    await user.goTo('1,000');
    await user.reaches(1000);
    await page.locator('#timeline').fill('377');
    await user.reaches(377);
    assert.equal(await user.rle(), ran(gun, '-g', '377'));
    await user.goTo('1e30');
    await user.reaches(10n ** 30n);
    await user.click('Step back');
    await user.reaches(10n ** 30n - 1n);
    assert.deepEqual(await user.saved('macrocell'), rpent(['run', '-g', '9'.repeat(30), '--format', 'mc'], gun));
  });

  job('exponential speed goes far, and the chart follows it', async (user, page) => {
    const gun = builtin('gosper-gun');
    await user.open(gun);
    await page.check('#exponential');
    await page.locator('#speed').fill('25');
    await user.panel('chart');
    await user.click('Play');
    await page.waitForFunction(() => document.getElementById('generation').title.length > 8);
    await user.click('Pause');
    await user.settle();
    const { population } = JSON.parse(rpent(['info', '--json', '-g', await user.generation()], gun));
    assert.equal(await page.getAttribute('#population', 'title'), population);
    await user.shows('#plot-text', `Its peak is ${Number(population).toLocaleString('en')}.`);
  });

  job('slow work leaves the page alive, and can be stopped', async (user, page) => {
    await user.open(EXPLOSIVE);
    await user.goTo('1e30');
    await user.shows('#working', 'Going to generation 10³⁰');
    const scale = await page.textContent('#place');
    await user.click('Zoom out');
    await page.waitForFunction((old) => document.getElementById('place').textContent !== old, scale);
    await user.click('Stop');
    await user.settle();
    const { population } = JSON.parse(rpent(['info', '--json', '-g', await user.generation()], EXPLOSIVE));
    assert.equal(await page.getAttribute('#population', 'title'), population);

    // A GIF cannot be taken up again later, as a jump can.
    await user.panel('save');
    await page.fill('#frames', '2000');
    await page.locator('#speed').fill('20');
    await user.click('GIF');
    await user.shows('#working', 'Making the file');
    await user.click('Stop');
    await page.locator('#working').waitFor({ state: 'hidden' });
    await user.click('Undo');
    await user.reaches(0);
  });

  job('the canvas shows each cell where it is, in its colour', async (user) => {
    const soup = ran(rpent(['soup', '--seed', '5', '--size', '13x11', '--rule', '/2/3']), '-g', '2');
    await user.open(soup);
    const { bounds } = JSON.parse(rpent(['info', '--json'], soup));
    const rows = JSON.parse(rpent(['run', '-g', '0', '--format', 'json'], soup));
    const corner = await user.pixelOf(Number(bounds.x), Number(bounds.y));
    const side = (await user.pixelOf(Number(bounds.x) + 1, 0)).x - corner.x;
    const pixels = rows.flatMap((row, y) => row.map((_, x) => ({ x: corner.x + x * side, y: corner.y + y * side })));
    const colours = [[48, 48, 48], [255, 0, 0], [255, 255, 0]];
    assert.deepEqual(await user.colours(pixels), rows.flat().map((state) => colours[state]));
  });

  job('drawing, selecting, turning and pasting can all be undone and redone', async (user, page) => {
    await user.panel('open');
    await user.click('New, empty');
    await user.closePanel();
    await user.drag([0, 0], [3, 0]);
    await user.drag([0, 1], [0, 1]);
    await user.click('Erase');
    await user.drag([3, 0], [3, 0]);
    const hook = cellsOf('3o$o!');
    assert.deepEqual(await user.cells(), hook);

    await user.click('Select');
    await user.drag([0, 0], [2, 1]);
    await user.shows('#actions', '3 × 2 selected');
    await user.press('Control+c');
    await user.shows('#notices', 'Copied.');
    assert.deepEqual(cellsOf(await page.evaluate(() => navigator.clipboard.readText())), hook);
    await user.press('Control+v', 't');
    const target = await user.pixelOf(7, 5);
    await page.mouse.move(target.x, target.y);
    await user.settle();
    const [[red, green, blue]] = await user.colours([target]);
    assert.ok(Math.hypot(red - 184, green - 74, blue) < 3, 'the preview');
    assert.equal(await page.textContent('#population'), '4');
    await page.mouse.click(target.x, target.y);
    const turned = cellsOf(rpent(['edit', '--rotate', '90'], '3o$o!')).map((cell) => {
      const [x, y] = cell.split(' ').map(Number);
      return `${x + 6} ${y + 4}`;
    });
    const both = [...hook, ...turned].sort();
    assert.deepEqual(await user.cells(), both);

    await user.drag([0, 0], [2, 1]);
    await user.click('Flip left to right');
    assert.deepEqual(await user.cells(), [...cellsOf('3o$2bo!'), ...turned].sort());
    await user.drag([-9, -9], [-1, -1]);
    await user.click('Random fill');
    assert.ok((await user.cells()).length > both.length + 10);
    await user.click('Step');
    await user.click('Clear all cells');
    await user.press(...Array(4).fill('Control+z'));
    assert.deepEqual(await user.cells(), both);
    await user.press('Control+z', 'Control+z', 'Control+y');
    assert.deepEqual(await user.cells(), hook);
  });

  job('the keyboard alone draws, selects and moves', async (user) => {
    await user.open('o!');
    await user.press('d', 'ArrowRight', 'Enter', 'ArrowDown', 'Enter');
    assert.deepEqual(await user.cells(), ['0 0', '1 0', '1 1']);
    await user.press('s', 'Enter', 'ArrowUp', 'Enter', 'm', 'ArrowRight', 'ArrowRight', 'Enter');
    assert.deepEqual(await user.cells(), ['0 0', '3 0', '3 1']);
  });

  job('the view goes from one cell out to a pattern 2^40 wide', async (user, page) => {
    await user.open('2o1099511627776b2o$2o1099511627776b2o!');
    await user.shows('#place', '2³¹ cells to a dot');
    const far = await user.countPixels((red) => red < 200);
    assert.ok(far >= 2 && far < 50, `${far}`);
    await user.open('o!');
    await page.mouse.move(640, 370);
    await page.mouse.wheel(0, -2000);
    await user.shows('#place', '256 px to a cell');
    await user.settle();
    assert.ok(await user.countPixels(isInk) > 250 ** 2);

    await user.open(GLIDER);
    await user.goTo('2^42');
    await user.reaches(2 ** 42);
    assert.equal(await user.countPixels(isInk), 0);
    await user.click('Follow');
    await user.settle();
    assert.ok(await user.countPixels(isInk) > 5 * 20 ** 2);
  });

  job('fingers draw, pan and pinch', async (user, page) => {
    await user.open('o!');
    await user.click('Draw');
    const session = await page.context().newCDPSession(page);
    const touch = async (...frames) => {
      for (const [index, points] of [...frames, []].entries()) {
        const type = index === 0 ? 'touchStart' : points.length > 0 ? 'touchMove' : 'touchEnd';
        await session.send('Input.dispatchTouchEvent', { type, touchPoints: points.map((at, id) => ({ ...at, id })) });
      }
      await user.settle();
    };
    await touch([await user.pixelOf(2, 0)], [await user.pixelOf(2, 2)]);
    const drawn = ['0 0', '2 0', '2 1', '2 2'];
    assert.deepEqual(await user.cells(), drawn);
    await touch([{ x: 80, y: 200 }, { x: 280, y: 200 }], [{ x: 130, y: 200 }, { x: 230, y: 200 }]);
    assert.match(await page.textContent('#place'), /12.1 px to a cell/);
    assert.deepEqual(await user.cells(), drawn, 'a pinch draws nothing');
  }, PHONE);

  job('files are dropped and chosen, and a fault points at its line', async (user, page) => {
    const acorn = builtin('acorn');
    await user.drop({ 'a.mc.gz': gzipSync(rpent(['run', '-g', '50', '--format', 'mc'], acorn)) });
    await user.reaches(50);
    assert.equal(await user.rle(), ran(acorn, '-g', '50'));

    const board = '[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]';
    const buffer = rpent(['run', '-g', '0', '--format', 'npy'], board);
    await page.setInputFiles('#file', { name: 'board.npy', mimeType: 'application/octet-stream', buffer });
    await user.shows('#title', 'board');
    await user.click('Step');
    assert.deepEqual(await user.saved('json'), rpent(['run'], board));

    const fuse = 'x = 4, y = 1, rule = Fuse\nB3A!';
    await user.drop({ 'fuse.rle': fuse });
    await user.shows('#open-fault', 'open or drop that file');
    await user.drop({ 'Fuse.rule': FUSE_RULE });
    await user.shows('#rule-name', 'Fuse');
    await user.click('Step');
    assert.equal(await user.rle(), ran(`${fuse}\n${FUSE_RULE}`));

    await user.paste('x = 3, y = 3\nbo$\n2b?o$3o!');
    await user.shows('#open-fault', 'Line 3, column 3');
    assert.equal(await page.textContent('#open-fault mark'), '?');
    assert.equal(await page.$eval('#source', (box) => box.value.slice(box.selectionStart, box.selectionEnd)), '?');
  });

  job('names and comments stay text', async (user, page) => {
    const markup = '<img src=x onerror=alert(1)><b>bold';
    await user.open(`#N ${markup}\n#C </p><script>alert(2)</script>\n${GLIDER}`);
    assert.equal(await page.textContent('#title b'), markup);
    assert.match(await page.textContent('#about-text'), /<script>alert\(2\)/);
    assert.equal(await page.locator('#title img, #about-text *').count(), 0);
  });

  job('the gallery is searched, and rules and grids are picked', async (user, page) => {
    await user.panel('gallery');
    await page.fill('#search', 'callahan puffer');
    await user.shows('#matches', '1 of');
    const card = page.locator('#exhibits li:visible button');
    await page.waitForFunction(() => document.querySelector('#exhibits li:not([hidden]) canvas').width === 160);
    await card.click();
    await user.shows('#title', 'switch-engine');

    await user.panel('rule');
    await page.selectOption('#presets', 'HighLife');
    await user.shows('#rule-name', 'B36/S23');
    await page.selectOption('#surface', 'K');
    await page.fill('#width', '30');
    await page.fill('#height', '20');
    await user.click('Set grid');
    await page.fill('#rule-text', 'B9/S23');
    await user.click('Set rule');
    await user.shows('#rule-fault', 'B9');
    await user.goTo('500');
    await user.reaches(500);
    const start = `#CXRLE Pos=0,0\n${builtin('switch-engine')}`;
    assert.equal(await user.rle(), ran(start, '-g', '500', '--rule', 'B36/S23:K30*,20'));

    await user.panel('rule');
    for (const rule of await page.$$eval('#presets option:enabled', (all) => all.map((option) => option.value))) {
      await user.open('o!');
      await user.panel('rule');
      await page.selectOption('#presets', rule);
      await user.settle();
      assert.equal(await page.textContent('#rule-name'), rule);
    }
  });

  job('identify says what the command does, and outlines the objects', async (user, page) => {
    const ash = ran(builtin('r-pentomino'), '-g', '1200');
    await user.open(ash);
    await user.panel('identify');
    await user.shows('#identity', 'settles');
    assert.equal(await page.textContent('#identity'), String(rpent(['identify'], ash)).trimEnd());
    const counts = {};
    for (const { apgcode } of JSON.parse(rpent(['objects', '--json'], ash)).objects) {
      counts[apgcode] = (counts[apgcode] ?? 0) + 1;
    }
    const rows = await page.$$eval('#objects button', (all) => all.map((row) => (
      [row.lastChild.textContent, Number(row.firstChild.textContent)]
    )));
    assert.deepEqual(Object.fromEntries(rows), counts);
    const isMark = (red, green, blue) => red === 184 && green === 74 && blue === 0;
    assert.equal(await user.countPixels(isMark), 0);
    await page.locator('#objects button', { hasText: 'loaf' }).click();
    await user.settle();
    assert.ok(await user.countPixels(isMark) > 100);
  });

  job('learn mode explains each cell under each kind of edge, and checks an answer', async (user, page) => {
    const board = '[[1,1,1,0],[0,0,0,0],[0,0,0,0],[0,0,0,0]]';
    const cell = (row, column) => page.locator(`#board tr:nth-child(${row + 1}) td:nth-child(${column + 1}) button`);
    await user.click('Learn');
    await cell(6, 6).waitFor();
    await page.fill('#before', board);
    await page.focus('#answer');
    await cell(6, 6).waitFor({ state: 'detached' });
    await cell(0, 0).hover();
    await user.shows('#reason', 'live with 1 live neighbour, dies (rule 1');
    await user.shows('.decides', 'Underpopulation');
    assert.equal(await page.locator('.neighbour').count(), 3);

    await page.getByLabel('Wrap round').check();
    await page.locator('#board[data-edges=wrap]').waitFor();
    await cell(3, 1).hover();
    await user.shows('#reason', 'is born (rule 4');
    assert.equal(await page.locator('.neighbour.alive').count(), 3);

    const answer = '[[0,1,0,0],[0,1,0,0],[0,0,0,0],[0,0,0,0]]';
    await page.fill('#answer', answer);
    await user.click('Check');
    await user.shows('#verdict', 'Wrong');
    let report;
    assert.throws(() => rpent(['check', board, answer, '--edges', 'wrap']), (error) => Boolean(report = error.stdout));
    assert.equal((await page.textContent('#verdict')).trimEnd(), String(report).trimEnd());

    await user.click('Next generation');
    await cell(3, 1).and(page.locator('.alive')).waitFor();
    assert.equal(await page.inputValue('#before'), String(rpent(['run', board, '--edges', 'wrap'])).trim());
    await user.click('Back', '#learn');
    await cell(0, 0).and(page.locator('.alive')).waitFor();
    await page.getByLabel('Infinite', { exact: true }).check();
    await cell(4, 4).waitFor();
    assert.match(await cell(0, 2).getAttribute('aria-label'), /is born/);
  });

  job('every format and picture is the command’s own', async (user, page) => {
    const pulsar = builtin('pulsar');
    await user.open(pulsar);
    for (const format of await page.$$eval('#format option', (all) => all.map((option) => option.value))) {
      assert.deepEqual(await user.saved(format), rpent(['run', '-g', '0', '--format', format], pulsar), format);
    }
    await user.panel('save');
    for (const format of ['png', 'svg', 'gif']) {
      const ours = await user.download(() => user.click(format.toUpperCase()));
      assert.deepEqual(ours, rendered(pulsar, format), format);
    }
  });

  job('a link holds the whole state, and work survives a reload', async (user, page) => {
    const wire = '#N a wire\nx = 9, y = 3, rule = WireWorld\n.BAC$C3.5C$.3C!';
    await user.open(wire);
    await user.goTo('5');
    await user.click('Zoom out');
    await user.click('Select');
    await user.drag([0, 0], [3, 2]);
    await page.locator('#speed').fill('7');
    await user.panel('save');
    await user.click('Copy link');
    await user.shows('#link-note', 'Copied.');
    const link = await page.evaluate(() => navigator.clipboard.readText());
    await user.open(GLIDER);
    await user.click('Step');
    await user.reaches(1);
    await page.locator('body[data-work=kept]').waitFor();
    await page.reload();
    await user.reaches(1);
    assert.equal(await user.rle(), ran(GLIDER));

    const other = await Driver.open(page.context().browser(), link);
    await other.shows('#title', 'a wire');
    await other.shows('#actions', '4 × 3 selected');
    await other.shows('#place', '12.1 px to a cell');
    await other.shows('#speed-text', '4 at a time');
    assert.equal(await other.rle(), ran(wire, '-g', '5'));
    await other.click('Back to the start');
    await other.reaches(0);
    await other.paste(link.slice(0, -20));
    await other.shows('#open-fault', 'cut short');
    await other.close();
  });

  job('a drawing outlasts whatever replaces it, and a reload', async (user, page) => {
    await user.open('#N mine\n2o$2o!');
    await user.press('n', 'd', 'ArrowRight', 'ArrowRight', 'Enter');
    const drawing = await user.rle();
    for (const leave of [() => user.click('Step back'), () => user.click('Clear all cells'), () => user.open(GLIDER)]) {
      await page.locator('body[data-work=kept]').waitFor();
      await leave();
      await user.settle();
      await page.locator('body[data-work=kept]').waitFor();
      await page.reload();
      await user.started();
      assert.notEqual(await user.rle(), drawing);
      await user.panel('open');
      await page.locator('#earlier button', { hasText: 'mine, edited' }).first().click();
      await user.shows('#population', '5');
      await user.shows('#title', 'mine');
      assert.equal(await user.rle(), drawing);
    }
  });

  job('a strobe is damped while it plays', async (user, page) => {
    await user.open(JSON.stringify(Array(20).fill(Array(34).fill(0))));
    await user.panel('rule');
    await page.fill('#rule-text', 'B0/S');
    await user.click('Set rule');
    await user.closePanel();
    await page.locator('#speed').fill('5');
    const pixel = await user.pixelOf(17, 10);
    await user.click('Play');
    await user.shows('#notices', 'This flashes');
    const reds = [];
    while (reds.length < 30) reds.push((await user.colours([pixel]))[0][0]);
    const steps = reds.slice(1).map((red, index) => Math.abs(red - reds[index])).sort((a, b) => a - b);
    assert.ok(steps[25] < 100, `${reds}`);
    await user.click('Pause');
    await user.settle();
    const isOdd = Number(await user.generation()) % 2 === 1;
    assert.deepEqual(await user.colours([pixel]), [isOdd ? [20, 35, 46] : [250, 248, 243]]);
  });
}
