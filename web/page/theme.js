// Light and dark, and the colours that canvases take from the style sheet.

import { button } from './dom.js';

/** @import {Rgb} from './types.js' */

const STORED = 'rpent-theme';
const NAMES = /** @type {const} */ (
  ['field', 'beyond', 'live', 'fresh-trail', 'old-trail', 'accent', 'mark', 'line', 'muted']
);
/** @typedef {Record<typeof NAMES[number], Rgb>} Theme */

const prefersDark = matchMedia('(prefers-color-scheme: dark)');
const prefersStillness = matchMedia('(prefers-reduced-motion: reduce)');
const root = document.documentElement;
/** @type {(() => void)[]} */
const watchers = [];

export let theme = readTheme();

export const wantsLessMotion = () => prefersStillness.matches;
export const css = (/** @type {Rgb} */ colour, alpha = 1) => `rgb(${colour.join(' ')} / ${alpha})`;

/** @param {() => void} watcher */
export function onThemeChange(watcher) {
  watchers.push(watcher);
}

function readTheme() {
  const style = getComputedStyle(root);
  const read = (/** @type {string} */ name) => style.getPropertyValue(`--${name}`).match(/\d+/g)?.map(Number);
  return /** @type {Theme} */ (Object.fromEntries(NAMES.map((name) => [name, read(name)])));
}

const isDark = () => (root.style.colorScheme ? root.style.colorScheme === 'dark' : prefersDark.matches);

function refresh() {
  theme = readTheme();
  button('theme').ariaPressed = String(isDark());
  watchers.forEach((watcher) => watcher());
}

export function startTheme() {
  try {
    root.style.colorScheme = localStorage.getItem(STORED) ?? '';
  } catch {
    // A browser that blocks storage follows the system.
  }
  prefersDark.onchange = refresh;
  button('theme').onclick = () => {
    root.style.colorScheme = isDark() ? 'light' : 'dark';
    refresh();
    localStorage.setItem(STORED, root.style.colorScheme);
  };
  refresh();
}
