// Shows one panel at a time.

import { all, button, element, write } from '../dom.js';

const tabs = all('.tabs [aria-controls]');
const panelOf = (/** @type {HTMLElement} */ tab) => String(tab.getAttribute('aria-controls'));
/** @type {(() => void)[]} */
const watchers = [];

/**
 * @param {string} id
 * @param {() => void} act
 */
export function whenOpened(id, act) {
  watchers.push(() => isOpen(id) && act());
}

/** @param {() => void} watcher */
export function whenPanelChanges(watcher) {
  watchers.push(watcher);
}

/** @param {string} id */
export const isOpen = (id) => !element(id).hidden;

/** @param {string | null} id */
function show(id) {
  element('panel').hidden = id === null;
  for (const tab of tabs) {
    const isShown = panelOf(tab) === id;
    tab.ariaExpanded = String(isShown);
    element(panelOf(tab)).hidden = !isShown;
    if (isShown) write(element('panel-title'), tab.textContent ?? '');
  }
  watchers.forEach((watcher) => watcher());
}

/** @param {string} id */
export function openPanel(id) {
  show(id);
  // The next Tab goes into the panel.
  element('panel').focus();
}

export function closePanel() {
  const hadFocus = element('panel').contains(document.activeElement);
  const tab = tabs.find((each) => isOpen(panelOf(each)));
  show(null);
  if (hadFocus) tab?.focus();
}

export function startTabs() {
  for (const tab of tabs) tab.onclick = () => (isOpen(panelOf(tab)) ? closePanel() : openPanel(panelOf(tab)));
  button('close-panel').onclick = closePanel;
  show(null);
}
