// Tells the user of warnings and faults.

import { element, make } from './dom.js';
import { Fault } from './wire.js';

const MOST_NOTICES = 3;
const SHORTEST_STAY_MS = 3500;
const STAY_PER_CHARACTER_MS = 55;

/** What to do here, where the library's message names one of the command's flags. */
const IN_PLACE_OF_FLAGS = new Map([
  ['--rules', 'Here, open or drop the .rule file first.'],
  ['--keep-states', 'Here, tick “Keep the states” in the Open panel.'],
]);

/** The library's messages start in lower case. @param {string} text */
export const sentence = (text) => text.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());

/** @param {HTMLElement} notice */
function post(notice) {
  const notices = element('notices');
  const others = [...notices.children].filter((other) => other.textContent !== notice.textContent);
  [...notices.children].filter((other) => !others.slice(1 - MOST_NOTICES).includes(other)).forEach((it) => it.remove());
  notice.classList.add('notice');
  notice.onclick = () => notice.remove();
  notices.append(notice);
  setTimeout(() => notice.remove(), SHORTEST_STAY_MS + STAY_PER_CHARACTER_MS * (notice.textContent ?? '').length);
}

/** @param {string} text */
export function tell(text) {
  post(make('div', sentence(text)));
}

/** @param {Fault} fault */
function describe({ message, place }) {
  const where = place ? `Line ${place.line}, column ${place.column}: ` : '';
  /** @type {HTMLElement[]} */
  const parts = [make('p', sentence(where + message))];
  if (place?.before || place?.after) {
    const [culprit = ' ', ...rest] = place.after;
    parts.push(make('pre', place.before, make('mark', culprit), rest.join('')));
  }
  for (const [flag, advice] of IN_PLACE_OF_FLAGS) {
    if (message.includes(flag)) parts.push(make('p', advice));
  }
  return parts;
}

/**
 * Shows a fault in a place of its own, or else over the cells. The user knows of an interruption already.
 * @param {unknown} fault
 * @param {HTMLElement} [place]
 */
export function showFault(fault, place) {
  if (!(fault instanceof Fault)) throw fault;
  if (fault.isInterruption) return;
  const target = place ?? make('div');
  target.classList.add('fault');
  target.replaceChildren(...describe(fault));
  if (place) place.scrollIntoView({ block: 'nearest' });
  else post(target);
}

/**
 * Does something whose fault has a place of its own, and says whether it worked.
 * @param {string} id
 * @param {() => Promise<unknown>} act
 */
export async function reportingIn(id, act) {
  element(id).replaceChildren();
  try {
    await act();
    return true;
  } catch (fault) {
    showFault(fault, element(id));
    return false;
  }
}
