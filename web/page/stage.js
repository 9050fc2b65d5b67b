// The canvas. Until a frame shows a pan or a zoom, the last one is moved to match, so the view never waits.

import { button, canvas, element, sharpContext, write } from './dom.js';
import { tell } from './notices.js';
import { powerOfTwo, short } from './numbers.js';
import { Picture, strokeBox } from './painting.js';
import { Strobe } from './strobe.js';
import { latest, moveCamera, obey, watch } from './studio.js';
import { css, onThemeChange, theme, wantsLessMotion } from './theme.js';

/** @import {Pixel} from './types.js' */
/** @import {Sight} from './studio.js' */

/** A zoom by more than 2^this is left to the next frame. */
const FURTHEST_FOLLOWED_ZOOM = 5;
/** The studio zooms in no further. */
const LARGEST_SPOT = 256;
const SMALLEST_CURSOR = 8;
const CURSOR_LINE_WIDTH = 2;
/** A frame that is more steps than this after the last has nothing to do with its trails. */
const MOST_STEPS_IN_A_TRAIL = 4n;

export const cells = canvas('cells');
const picture = new Picture();
const strobe = new Strobe();
/** The camera's moves that no frame has shown. @type {{number: number, matrix: DOMMatrix}[]} */
let unshown = [];
/** @type {Sight | null} */
let shown = null;
let hasTrails = !wantsLessMotion();
let hasCursor = false;
let isDamped = false;
let isPaintDue = false;
let outlines = { areShown: false, chosenKind: /** @type {number | null} */ (null) };

export const middle = () => ({ x: cells.clientWidth / 2, y: cells.clientHeight / 2 });
export const showsTrails = () => hasTrails;

/**
 * @param {number} right
 * @param {number} down
 */
export function pan(right, down) {
  unshown.push({ number: moveCamera({ do: 'pan', right, down }), matrix: new DOMMatrix().translate(-right, -down) });
  repaint();
}

/**
 * @param {number} by The power of two to magnify by.
 * @param {Pixel} at
 */
export function zoom(by, at) {
  if (by > 0 && (picture.frame?.spot ?? 0) >= LARGEST_SPOT) return;
  const matrix = new DOMMatrix().scale(2 ** by, 2 ** by, 1, at.x, at.y);
  unshown.push({ number: moveCamera({ do: 'zoom', by, at }), matrix });
  repaint();
}

/** Marks the middle cell, for those who work by keyboard. @param {boolean} isShown */
export function showCursor(isShown) {
  if (hasCursor !== isShown) repaint();
  hasCursor = isShown;
}

/** @param {Partial<typeof outlines>} changes */
export function setOutlines(changes) {
  outlines = { ...outlines, ...changes };
  repaint();
}

export function sendSize() {
  obey({ do: 'resize', width: cells.clientWidth, height: cells.clientHeight, isCoarse: false });
}

function repaint() {
  if (!isPaintDue) requestAnimationFrame(paint);
  isPaintDue = true;
}

function paint() {
  isPaintDue = false;
  const context = sharpContext(cells);
  const moved = unshown.reduce((all, { matrix }) => matrix.multiply(all), new DOMMatrix());
  if (Math.abs(Math.log2(moved.a)) > FURTHEST_FOLLOWED_ZOOM) return;
  const start = moved.inverse().transformPoint({ x: 0, y: 0 });
  const end = moved.inverse().transformPoint({ x: cells.clientWidth, y: cells.clientHeight });
  const screen = { left: start.x, top: start.y, right: end.x, bottom: end.y };
  context.save();
  context.transform(moved.a, 0, 0, moved.d, moved.e, moved.f);
  picture.paintCells(context, screen);
  picture.paintMarks(context, screen, outlines);
  context.restore();
  if (hasCursor) paintCursor(context);
  if (isDamped) strobe.blend(context);
  else strobe.forgetImage();
}

/** @param {CanvasRenderingContext2D} context */
function paintCursor(context) {
  if (!picture.frame) return;
  const { x, y, spot } = picture.frame;
  const left = x + Math.floor((middle().x - x) / spot) * spot;
  const top = y + Math.floor((middle().y - y) / spot) * spot;
  context.strokeStyle = css(theme.mark);
  context.lineWidth = CURSOR_LINE_WIDTH;
  strokeBox(context, { left, top, right: left + spot, bottom: top + spot }, Math.max(0, SMALLEST_CURSOR - spot) / 2);
}

/** @param {Sight} sight */
function unpack(sight) {
  if (!sight.picture) return;
  const { status, about } = sight;
  const before = BigInt(shown?.status.generation ?? 0);
  const now = BigInt(status.generation);
  const hasJumped = now < before || now - before > MOST_STEPS_IN_A_TRAIL << BigInt(status.exponent);
  if (shown?.status.edition !== status.edition || hasJumped) picture.cells.forgetTrails();
  const fading = now > before ? 1 : 0;
  picture.unpack(sight.picture.frame, sight.picture.packed, about.colours, { hasTrails, fading });
  if (fading) strobe.observe(picture.cells.liveShare);
  shown = sight;
  repaint();
}

/** @param {Sight} sight */
function show(sight) {
  const { status } = sight;
  unshown = unshown.filter((move) => move.number > sight.moves);
  unpack(sight);
  const wasDamped = isDamped;
  isDamped = status.isPlaying && strobe.isFlashing;
  if (isDamped && !wasDamped) tell('This flashes, so its frames are blended. Pause to see one exactly.');
  if (isDamped !== wasDamped) repaint();

  const { zoom: zoomedOut = 0, spot = 1 } = picture.frame ?? {};
  const scale = zoomedOut > 0 ? `${powerOfTwo(zoomedOut)} cells to a dot` : `${Number(spot.toFixed(1))} px to a cell`;
  const pointer = status.pointer ? `x ${short(status.pointer[0])} · y ${short(status.pointer[1])} · ` : '';
  write(element('place'), pointer + scale);
  button('follow').ariaPressed = String(status.isFollowing);
}

export function startStage() {
  const recolour = () => shown && unpack(shown);
  new ResizeObserver(() => {
    sendSize();
    paint();
  }).observe(cells);
  onThemeChange(recolour);
  watch(show);
  button('follow').onclick = () => obey({ do: 'follow', on: !latest?.status.isFollowing });
  button('trails').ariaPressed = String(hasTrails);
  button('trails').onclick = () => {
    hasTrails = !hasTrails;
    button('trails').ariaPressed = String(hasTrails);
    recolour();
  };
}
