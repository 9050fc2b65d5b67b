// The mouse, a pen and fingers on the canvas.

import { button } from './dom.js';
import { glideZoom } from './gliding.js';
import { cells, pan, showCursor, zoom } from './stage.js';
import { latest, obey } from './studio.js';
import { tool, useTool } from './tools.js';

/** @import {Pixel} from './types.js' */

/** The pixels of scrolling that double the scale. A trackpad's pinch comes as a wheel with Ctrl, in small amounts. */
const WHEEL_PER_DOUBLING = 220;
const PINCH_PER_DOUBLING = 70;
const PIXELS_PER_LINE = 33;
/** A second finger that comes this soon was meant to come with the first. */
const PINCH_DELAY_MS = 300;

/** Where each pointer that is down last was. @type {Map<number, Pixel>} */
const pointers = new Map();
/** @type {'pan' | 'tool' | 'paste' | 'pinch'} */
let gesture = 'pan';
let started = 0;

/** @param {MouseEvent} event */
function pixelOf({ clientX, clientY }) {
  const { left, top } = cells.getBoundingClientRect();
  return { x: clientX - left, y: clientY - top };
}

/** @param {PointerEvent} event */
function press(event) {
  const at = pixelOf(event);
  cells.setPointerCapture(event.pointerId);
  pointers.set(event.pointerId, at);
  showCursor(false);
  if (pointers.size > 1) {
    if (gesture === 'tool' && event.timeStamp - started < PINCH_DELAY_MS) obey({ do: 'cancelDrag' });
    gesture = 'pinch';
    return;
  }
  started = event.timeStamp;
  if (event.button === 0 && latest?.status.isFloating) {
    gesture = 'paste';
    obey({ do: 'point', at });
    // A finger cannot hover, so it only moves the paste.
    if (event.pointerType !== 'touch') obey({ do: 'place' });
  } else {
    gesture = event.button === 0 && tool !== 'pan' ? 'tool' : 'pan';
    if (gesture === 'tool') useTool(at);
  }
}

/**
 * Keeps the cells under both fingers, as one of them moves.
 * @param {Pixel} from
 * @param {Pixel} to
 * @param {Pixel} other
 */
function pinch(from, to, other) {
  const spread = (/** @type {Pixel} */ one) => Math.max(1, Math.hypot(one.x - other.x, one.y - other.y));
  pan((from.x - to.x) / 2, (from.y - to.y) / 2);
  zoom(Math.log2(spread(to) / spread(from)), { x: (to.x + other.x) / 2, y: (to.y + other.y) / 2 });
}

/** @param {PointerEvent} event */
function move(event) {
  const at = pixelOf(event);
  const from = pointers.get(event.pointerId);
  const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
  if (!from || gesture === 'paste') obey({ do: 'point', at });
  else if (gesture === 'tool') obey({ do: 'drag', at });
  else if (other) pinch(from, at, other);
  else pan(from.x - at.x, from.y - at.y);
  if (from) pointers.set(event.pointerId, at);
}

/** @param {WheelEvent} event */
function scroll(event) {
  event.preventDefault();
  const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_PER_LINE);
  glideZoom(-pixels / (event.ctrlKey ? PINCH_PER_DOUBLING : WHEEL_PER_DOUBLING), pixelOf(event));
}

export function startPointer() {
  const release = (/** @type {PointerEvent} */ event) => pointers.delete(event.pointerId);
  cells.onpointerdown = press;
  cells.onpointermove = move;
  cells.onpointerup = release;
  cells.onpointercancel = release;
  cells.oncontextmenu = (event) => event.preventDefault();
  cells.addEventListener('wheel', scroll, { passive: false });
  button('zoom-in').onclick = () => glideZoom(1);
  button('zoom-out').onclick = () => glideZoom(-1);
}
