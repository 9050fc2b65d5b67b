// What the pattern is, and the objects in it.

import { button, element, make, write } from '../dom.js';
import { reportingIn, sentence } from '../notices.js';
import { short } from '../numbers.js';
import { setOutlines } from '../stage.js';
import { ask, connection, latest, obey, watch } from '../studio.js';
import { Fault } from '../wire.js';
import { whileWorking } from '../working.js';
import { isOpen, whenOpened, whenPanelChanges } from './tabs.js';

/** @typedef {{count: number, apgcode: string | null, name: string | null}} Kind */

const MOST_ROWS = 200;

/** The edition and the generation that the panel speaks of. @type {{edition: number, generation: string} | null} */
let subject = null;
let isAsking = false;

function clear() {
  for (const id of ['identity-title', 'identity', 'objects-title', 'objects']) element(id).replaceChildren();
  setOutlines({ chosenKind: null });
  subject = null;
}

/**
 * @param {Kind} kind
 * @param {number} index
 */
function rowOf({ count, apgcode, name }, index) {
  const label = name ?? (apgcode ? '' : 'not seen to repeat');
  const row = make('button', make('b', short(String(count))), make('span', label), make('code', apgcode ?? ''));
  row.title = 'Show the next one';
  row.onpointerenter = () => setOutlines({ chosenKind: index });
  row.onfocus = () => setOutlines({ chosenKind: index });
  row.onclick = () => obey({ do: 'visit', kind: index });
  return make('li', row);
}

async function listObjects() {
  try {
    /** @type {Kind[]} */
    const kinds = (await ask({ ask: 'objects' })).value;
    const cut = kinds.length > MOST_ROWS ? `: the ${MOST_ROWS} commonest of ${kinds.length} kinds` : '';
    write(element('objects-title'), kinds.length > 0 ? `Objects there now${cut}` : '');
    element('objects').replaceChildren(...kinds.slice(0, MOST_ROWS).map(rowOf));
  } catch (fault) {
    if (!(fault instanceof Fault) || fault.isInterruption) throw fault;
    element('objects').replaceChildren(Object.assign(make('li', sentence(fault.message)), { className: 'hint' }));
  }
}

async function identify() {
  connection.interrupt();
  await listObjects();
  const { value } = await ask({ ask: 'identify' });
  subject = value;
  const what = latest?.status.selection ? 'The selection, alone on the infinite plane' : 'The pattern';
  write(element('identity-title'), `${what}, from generation ${short(value.generation)}`);
  write(element('identity'), value.text);
}

async function refresh() {
  if (isAsking) return;
  isAsking = true;
  clear();
  await reportingIn('identify-fault', () => whileWorking('Identifying…', identify()));
  isAsking = false;
}

export function startIdentify() {
  button('ask-identity').onclick = refresh;
  whenOpened('identify', refresh);
  whenPanelChanges(() => setOutlines({ areShown: isOpen('identify') }));
  watch(({ status }) => {
    write(button('ask-identity'), status.selection ? 'Identify the selection' : 'Identify the pattern');
    if (!subject) return;
    if (status.edition !== subject.edition) {
      clear();
    } else if (status.generation !== subject.generation) {
      element('objects-title').replaceChildren();
      element('objects').replaceChildren();
    }
  });
}
