// Spreads a pan or a zoom over a few frames, unless the user has asked for less motion.

import { middle, pan, zoom } from './stage.js';
import { wantsLessMotion } from './theme.js';

/** @import {Pixel} from './types.js' */

/** What is left of a glide halves in this time. */
const HALF_LIFE_MS = 35;
/** Less than these is done at once. */
const LEAST_PAN = 1;
const LEAST_ZOOM = 0.004;

const remaining = { right: 0, down: 0, by: 0 };
let focus = { x: 0, y: 0 };
/** @type {number | null} */
let lastTime = null;

function glide() {
  const now = performance.now();
  const isNearlyDone = Math.hypot(remaining.right, remaining.down) < LEAST_PAN && Math.abs(remaining.by) < LEAST_ZOOM;
  const share = isNearlyDone || wantsLessMotion() ? 1 : 1 - 0.5 ** ((now - (lastTime ?? now)) / HALF_LIFE_MS);
  if (remaining.right || remaining.down) pan(share * remaining.right, share * remaining.down);
  if (remaining.by) zoom(share * remaining.by, focus);
  remaining.right *= 1 - share;
  remaining.down *= 1 - share;
  remaining.by *= 1 - share;
  lastTime = share < 1 ? now : null;
  if (share < 1) requestAnimationFrame(glide);
}

/**
 * @param {number} right
 * @param {number} down
 */
export function glidePan(right, down) {
  remaining.right += right;
  remaining.down += down;
  if (lastTime === null) glide();
}

/**
 * @param {number} by
 * @param {Pixel} [at]
 */
export function glideZoom(by, at = middle()) {
  remaining.by += by;
  focus = at;
  if (lastTime === null) glide();
}
