// The tool in hand, the buttons that edit, and the bar for a selection or a paste.

import { all, button, element, input, make, select, write } from './dom.js';
import { short } from './numbers.js';
import { cells } from './stage.js';
import { obey, watch } from './studio.js';
import { css } from './theme.js';

/** @import {About, Pixel, Status} from './types.js' */

export let tool = 'pan';
/** @type {About | null} */
let about = null;

/** @param {string} name */
export function takeTool(name) {
  tool = name;
  cells.dataset.tool = name;
  for (const each of all('button[data-tool]')) each.ariaPressed = String(each.dataset.tool === name);
  showPen();
}

/** Starts a stroke or a selection. @param {Pixel} at */
export function useTool(at) {
  if (tool === 'select') obey({ do: 'select', at });
  else obey({ do: 'draw', at, state: tool === 'erase' ? 0 : Number(select('pen').value), toggles: true });
}

export function fillAtRandom() {
  const [seed] = crypto.getRandomValues(new Uint32Array(1));
  obey({ do: 'fill', density: input('density').valueAsNumber / 100, seed });
}

function showPen() {
  element('pen-bar').hidden = tool !== 'draw' || (about?.states.length ?? 0) <= 2;
  const colour = about?.colours?.[Number(select('pen').value)];
  if (colour) element('swatch').style.background = css(colour);
}

/** @param {About} next */
function listStates(next) {
  const isSame = String(about?.states) === String(next.states);
  about = next;
  if (!isSame) {
    const options = next.states.map((name, state) => make('option', name ? `${state}: ${name}` : `state ${state}`));
    options.forEach((option, state) => { option.value = String(state); });
    select('pen').replaceChildren(...options.slice(1));
  }
  showPen();
}

/** @param {Status} status */
function showActions({ selection, isFloating, canOpenPaste, undo, redo }) {
  element('actions').hidden = !selection && !isFloating;
  const size = selection?.map((side) => short(side)).join(' × ');
  write(element('actions-title'), isFloating ? 'Move it, then place it' : `${size} selected`);
  for (const each of all('.for-selection')) each.hidden = isFloating;
  for (const each of all('.for-paste')) each.hidden = !isFloating;
  element('open-paste').hidden = !canOpenPaste;
  button('undo').disabled = !undo;
  button('undo').title = `Undo ${undo ?? ''} (Ctrl+Z)`;
  button('redo').disabled = !redo;
  button('redo').title = `Redo ${redo ?? ''} (Ctrl+Y)`;
}

export function startTools() {
  for (const each of all('button[data-tool]')) each.onclick = () => takeTool(each.dataset.tool ?? tool);
  for (const each of all('[data-do]')) each.onclick = () => obey({ do: String(each.dataset.do) });
  for (const each of all('[data-turn]')) each.onclick = () => obey({ do: 'turn', turn: each.dataset.turn });
  button('fill').onclick = fillAtRandom;
  select('pen').onchange = showPen;
  input('density').oninput = () => write(element('density-text'), `${input('density').value}%`);
  takeTool(tool);
  watch((sight) => {
    if (sight.about !== about) listStates(sight.about);
    showActions(sight.status);
  });
}
