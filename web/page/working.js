// Says what is taking long, and offers to stop it.

import { button, element, write } from './dom.js';
import { short } from './numbers.js';
import { stop, watch } from './studio.js';

/** Quicker work is not worth a mention. */
const NOTICEABLE_MS = 350;

/** @type {Map<unknown, {text: string, since: number}>} */
const tasks = new Map();
/** @type {string | null} */
let goal = null;

function show() {
  const slow = [...tasks.values()].find(({ since }) => performance.now() - since >= NOTICEABLE_MS);
  element('working').hidden = !slow;
  if (slow) write(element('working-text'), slow.text);
}

/**
 * @param {unknown} key
 * @param {string} text
 */
function begin(key, text) {
  tasks.set(key, { text, since: performance.now() });
  setTimeout(show, NOTICEABLE_MS + 1);
}

/** @param {unknown} key */
function end(key) {
  tasks.delete(key);
  show();
}

export const isWorking = () => tasks.size > 0;

/**
 * @template T
 * @param {string} text
 * @param {Promise<T>} work
 */
export function whileWorking(text, work) {
  begin(work, text);
  return work.finally(() => end(work));
}

export function startWorking() {
  button('stop').onclick = stop;
  watch(({ status }) => {
    if (status.goal === goal) return;
    end(goal);
    goal = status.goal;
    if (goal) begin(goal, `Going to generation ${short(goal)}…`);
  });
}
