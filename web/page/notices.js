// Tells the user of warnings and faults.

import { element, make } from './dom.js';
import { Fault } from './wire.js';

const MOST_NOTICES = 3;
const SHORTEST_STAY_MS = 3500;
const STAY_PER_CHARACTER_MS = 55;

/** What to say here, where the library's message names one of the command's flags. @type {[RegExp, string][]} */
const IN_PLACE_OF_FLAGS = [
  [/; name its folder with --rules or RPENT_RULES/, '; open or drop that file'],
  [/run it with --keep-states/, 'tick “Keep the states” in the Open panel'],
];

/** The library's messages start in lower case. @param {string} text */
export const sentence = (text) => text.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());

export function clearNotices() {
  element('notices').replaceChildren();
}

/** It replaces any fault, and any notice that says the same. @param {HTMLElement} notice */
function post(notice) {
  const notices = element('notices');
  for (const [age, old] of [...notices.children].reverse().entries()) {
    if (age + 1 >= MOST_NOTICES || old.matches('.fault') || old.textContent === notice.textContent) old.remove();
  }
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
  const reworded = IN_PLACE_OF_FLAGS.reduce((text, [flag, advice]) => text.replace(flag, advice), message);
  /** @type {HTMLElement[]} */
  const parts = [make('p', sentence(where + reworded))];
  if (place?.before || place?.after) {
    const [culprit = ' ', ...rest] = place.after;
    parts.push(make('pre', place.before, make('mark', culprit), rest.join('')));
  }
  return parts;
}

/**
 * Shows a fault in a place of its own, or else over the cells.
 * @param {unknown} fault
 * @param {HTMLElement} [place]
 */
export function showFault(fault, place) {
  if (!(fault instanceof Fault)) throw fault;
  if (fault.isInterruption) {
    if (fault.message) tell('Stopped before it was done.');
    return;
  }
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
