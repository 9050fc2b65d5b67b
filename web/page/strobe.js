// Notices when play makes the screen flash, which can bring on a seizure, and damps it.

import { contextOf, make } from './dom.js';

/** A change in this share of the spots is a flash, and WCAG allows three a second. */
const FLASH = 0.1;
const WINDOW_MS = 1000;
const MOST_CHANGES = 2;
/** How much of a new picture shows through the old ones. */
const DAMPED_OPACITY = 0.08;

export class Strobe {
  #liveShare = 0;
  /** @type {number[]} */
  #changes = [];
  /** @type {HTMLCanvasElement | null} */
  #afterimage = null;

  /** @param {number} liveShare That of a new frame. */
  observe(liveShare) {
    const now = performance.now();
    if (Math.abs(liveShare - this.#liveShare) >= FLASH) this.#changes.push(now);
    this.#changes = this.#changes.filter((time) => now - time < WINDOW_MS);
    this.#liveShare = liveShare;
  }

  get isFlashing() {
    return this.#changes.length > MOST_CHANGES;
  }

  /**
   * Lays the last picture over the one that has just been painted.
   * @param {CanvasRenderingContext2D} context
   */
  blend(context) {
    const { width, height } = context.canvas;
    if (this.#afterimage?.width === width && this.#afterimage.height === height) {
      context.save();
      context.resetTransform();
      context.globalAlpha = 1 - DAMPED_OPACITY;
      context.drawImage(this.#afterimage, 0, 0);
      context.restore();
    } else {
      this.#afterimage = Object.assign(make('canvas'), { width, height });
    }
    contextOf(this.#afterimage).drawImage(context.canvas, 0, 0);
  }

  forgetImage() {
    this.#afterimage = null;
  }
}
