// The keyboard.

import { button, dialog, element, input, isForAField } from './dom.js';
import { glidePan, glideZoom } from './gliding.js';
import { closePanel, openPanel } from './panels/tabs.js';
import { cells, middle, showCursor } from './stage.js';
import { latest, obey, stop } from './studio.js';
import { fillAtRandom, takeTool, tool, useTool } from './tools.js';
import { isWorking } from './working.js';

const PAN_PIXELS = 70;
/** Shift makes an arrow go this many times as far. */
const FAR = 8;
const ZOOM_PER_PRESS = 0.5;

/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** Enter has started a selection, which the arrows stretch. */
let isSelecting = false;
/** After a click on a button, Space should still play, and not press the button again. */
let isFocusedByKeyboard = true;

const command = (/** @type {string} */ name) => () => obey({ do: name });
const turn = (/** @type {string} */ way) => () => obey({ do: 'turn', turn: way });
const click = (/** @type {string} */ id) => () => button(id).click();

/** The arrows and Enter then act on the cells. @param {string} name */
const take = (name) => () => {
  takeTool(name);
  isSelecting = false;
  cells.focus();
};

/** @type {Record<string, (() => void) | undefined>} */
const PLAIN = {
  ' ': click('play'),
  'n': command('forward'),
  '.': command('forward'),
  'b': command('back'),
  ',': command('back'),
  'Home': click('rewind'),
  ']': command('faster'),
  '[': command('slower'),
  'g': () => input('goal').focus(),
  '+': () => glideZoom(ZOOM_PER_PRESS),
  '=': () => glideZoom(ZOOM_PER_PRESS),
  '-': () => glideZoom(-ZOOM_PER_PRESS),
  'f': command('fit'),
  'F': click('follow'),
  'h': take('pan'),
  'd': take('draw'),
  'e': take('erase'),
  's': take('select'),
  'm': command('lift'),
  't': turn('clockwise'),
  'T': turn('anticlockwise'),
  'x': turn('flipX'),
  'y': turn('flipY'),
  'r': fillAtRandom,
  'Delete': command('delete'),
  'Backspace': command('delete'),
  'i': () => openPanel('identify'),
  '?': click('show-help'),
  'Enter': enter,
};

/** @type {Record<string, (() => void) | undefined>} */
const WITH_CONTROL = {
  z: command('undo'),
  Z: command('redo'),
  y: command('redo'),
  a: command('selectAll'),
  o: click('choose'),
  s: () => openPanel('save'),
};

function enter() {
  if (latest?.status.isFloating) {
    obey({ do: 'place' });
  } else if (tool !== 'pan') {
    showCursor(true);
    isSelecting = tool === 'select' && !isSelecting;
    if (tool !== 'select' || isSelecting) useTool(middle());
  }
}

/**
 * @param {number} right
 * @param {number} down
 */
function arrow(right, down) {
  if (latest?.status.isFloating) {
    obey({ do: 'nudge', right, down });
  } else if (tool === 'pan') {
    glidePan(right * PAN_PIXELS, down * PAN_PIXELS);
  } else {
    showCursor(true);
    obey({ do: 'panSpots', right, down });
    obey({ do: isSelecting && tool === 'select' ? 'drag' : 'point', at: middle() });
  }
}

function escape() {
  const status = latest?.status;
  isSelecting = false;
  if (isWorking()) stop();
  else if (document.activeElement === input('goal')) cells.focus();
  else if (status?.isFloating || status?.selection) obey({ do: 'dismiss' });
  else if (!element('panel').hidden) closePanel();
  else stop();
}

/**
 * Whether the control that has the focus has a use for the key.
 * @param {KeyboardEvent} event
 */
function isTaken({ target, key }) {
  if (!(target instanceof Element)) return false;
  const moves = key in ARROWS || key === 'Home';
  return (target.matches('button, input[type="checkbox"]') && [' ', 'Enter'].includes(key) && isFocusedByKeyboard)
    || (target.matches('input[type="range"], #panel *') && moves);
}

/** @param {KeyboardEvent} event */
function actionFor(event) {
  // Caps Lock is not Shift.
  const key = /^[a-z]$/i.test(event.key) && !event.shiftKey ? event.key.toLowerCase() : event.key;
  if (document.querySelector('dialog[open]')) return undefined;
  if (key === 'Escape') return escape;
  if (isForAField(event) || isTaken(event)) return undefined;
  // AltGr comes as Ctrl with Alt, and some layouts need it for brackets.
  if ((event.ctrlKey || event.metaKey) && !event.altKey) return WITH_CONTROL[key];
  if (event.altKey && !['[', ']'].includes(key)) return undefined;
  const direction = ARROWS[key];
  const stride = event.shiftKey ? FAR : 1;
  return direction ? () => arrow(direction[0] * stride, direction[1] * stride) : PLAIN[key];
}

export function startKeys() {
  button('show-help').onclick = () => dialog('help').showModal();
  addEventListener('focusin', ({ target }) => {
    isFocusedByKeyboard = target instanceof Element && target.matches(':focus-visible');
  });
  addEventListener('keydown', (event) => {
    const action = actionFor(event);
    if (!action) return;
    event.preventDefault();
    action();
  });
}
