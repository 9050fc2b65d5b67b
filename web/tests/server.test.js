// The page behind `rpent serve`. Its guards are tested with the command, in Rust.

import assert from 'node:assert/strict';
import { Driver, ran, rpent } from './driver.js';
import { server } from './fronts.js';
import { testJobs, testsOn } from './jobs.js';

const job = testsOn(server);

testJobs(job);

job('it starts on its input, and a reload keeps even undo', async (user, page) => {
  await user.reaches(30);
  const start = await user.rle();
  assert.equal(start, ran(rpent(['run', 'acorn', '-g', '0']), '-g', '30', '--rule', 'HighLife'));
  await user.click('Clear all cells');
  await user.settle();
  await page.reload();
  await user.click('Undo');
  assert.equal(await user.rle(), start);
}, { serving: ['acorn', '-g', '30', '--rule', 'HighLife'] });

job('the latest tab has the studio, and the other can take it back', async (user, page, front) => {
  const other = await Driver.inNewTab(page.context(), front.address);
  await other.open('3o!');
  await user.shows('#connection', 'open in another tab');
  await user.click('Use it here');
  await other.shows('#connection', 'open in another tab');
  assert.equal(await user.rle(), ran('3o!', '-g', '0'));
});

job('work survives the death of the server', async (user, page, front) => {
  await user.open('b2o$2o$bo!');
  await user.goTo('77');
  await user.reaches(77);
  await page.locator('body[data-work=kept]').waitFor();
  await front.stop();
  await user.shows('#connection', 'Your work is kept');
  const rescued = await user.download(() => user.click('Download my work'));

  const next = await server(['glider', '--port', new URL(front.address).port]);
  try {
    await page.goto(next.address);
    await user.shows('#title', 'glider');
    await user.click('Undo');
    assert.equal(await user.rle(), ran('b2o$2o$bo!', '-g', '77'));
    await user.open('o!');
    await user.drop({ 'rpent-work.txt': rescued });
    await user.reaches(77);
  } finally {
    await next.stop();
  }
});
