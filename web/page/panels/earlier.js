// The list of earlier work, in the Open panel.

import { element, make } from '../dom.js';
import { reportingIn } from '../notices.js';
import { short } from '../numbers.js';
import { restore } from '../session.js';
import { allKept, bytesOf } from '../storage.js';
import { whenOpened } from './tabs.js';

/** @param {import('../storage.js').Kept} kept */
function rowOf(kept) {
  const when = new Date(kept.time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
  const name = `${kept.name ?? 'Untitled'}${kept.draft === null ? '' : ', edited'}`;
  const row = make('button', make('b', name), make('span', `generation ${short(kept.generation)} · ${when}`));
  row.onclick = () => reportingIn('open-fault', async () => restore(await bytesOf(kept)));
  return make('li', row);
}

export function startEarlier() {
  whenOpened('open', async () => {
    // A browser that blocks storage has none.
    const all = await allKept().catch(() => []);
    element('earlier').hidden = all.length === 0;
    element('earlier-list').replaceChildren(...all.map(rowOf));
  });
}
