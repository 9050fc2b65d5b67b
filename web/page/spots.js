// Turns a packed frame into an image with a pixel for each spot, and remembers where cells have lately been.

import { contextOf, make } from './dom.js';

/** @import {Bytes, Frame, Rgb} from './types.js' */
/** @typedef {{states: Rgb[], trail: [Rgb, Rgb] | null}} Colours Its trail goes from old to fresh. */

/** The steps that a trail lasts. */
const TRAIL_STEPS = 28;
const FRESHEST_TRAIL_OPACITY = 0.6;
/** A trail's hue and its opacity follow these powers of the share of its life that is left. */
const TRAIL_HUE_POWER = 2;
const TRAIL_OPACITY_POWER = 1.5;
/** A view that has moved further than this shares no spot with the last. */
const FURTHEST_SHIFT = 10_000n;

/**
 * A colour as the four bytes of an image's pixel.
 * @param {number[]} colour
 */
const pixelOf = (colour, opacity = 1) => new Uint32Array(new Uint8Array([...colour, 255 * opacity]).buffer)[0];

/** @param {[Rgb, Rgb]} ends */
function trailPixels([old, fresh]) {
  return Uint32Array.from({ length: TRAIL_STEPS + 1 }, (_, steps) => {
    const share = steps / TRAIL_STEPS;
    const colour = old.map((level, channel) => level + share ** TRAIL_HUE_POWER * (fresh[channel] - level));
    return pixelOf(colour, FRESHEST_TRAIL_OPACITY * share ** TRAIL_OPACITY_POWER);
  });
}

/** @param {Frame} frame */
export const layerBytes = (frame) => Math.ceil((frame.columns * frame.rows) / 8);

export class Spots {
  /** Dead spots are clear. */
  image = make('canvas');
  /** How many of the spots are live, and what share that is. */
  live = 0;
  liveShare = 0;
  /** @type {ImageData | null} */
  #data = null;
  /** The steps for which each spot will still show a trail. */
  #glow = new Uint8Array();
  /** @type {Frame | null} */
  #frame = null;

  forgetTrails() {
    this.#frame = null;
  }

  /**
   * @param {Frame} frame
   * @param {Bytes} bits One for each spot.
   * @param {Bytes | null} states One for each live spot, unless all are in state 1.
   * @param {Colours} colours
   * @param {number} fading The steps since the last frame.
   */
  draw(frame, bits, states, colours, fading) {
    if (!colours.trail) this.forgetTrails();
    const glow = this.#glowUnder(frame);
    const glowWords = new Uint32Array(glow.buffer);
    const data = this.#blankData(frame);
    const pixels = new Uint32Array(data.data.buffer);
    const ofState = Uint32Array.from(colours.states, (colour) => pixelOf(colour));
    const ofTrail = colours.trail ? trailPixels(colours.trail) : new Uint32Array(TRAIL_STEPS + 1);
    let live = 0;
    for (let byte = 0; byte < bits.length; byte += 1) {
      const eight = bits[byte];
      if ((eight | glowWords[2 * byte] | glowWords[2 * byte + 1]) === 0) continue;
      for (let bit = 0, spot = 8 * byte; bit < 8; bit += 1, spot += 1) {
        if ((eight >> bit) & 1) {
          pixels[spot] = ofState[states ? states[live] : 1];
          glow[spot] = TRAIL_STEPS;
          live += 1;
        } else if (glow[spot] > 0) {
          glow[spot] -= fading;
          pixels[spot] = ofTrail[glow[spot]];
        }
      }
    }
    this.live = live;
    this.liveShare = live / pixels.length;
    contextOf(this.image).putImageData(data, 0, 0);
  }

  /** @param {Frame} frame */
  #blankData({ columns, rows }) {
    if (this.#data?.width === columns && this.#data.height === rows) {
      this.#data.data.fill(0);
    } else {
      this.#data = new ImageData(columns, rows);
      this.image.width = columns;
      this.image.height = rows;
    }
    return this.#data;
  }

  /**
   * The trails, moved to where a new frame has their spots.
   * @param {Frame} frame
   */
  #glowUnder(frame) {
    const last = this.#frame;
    const lastGlow = this.#glow;
    this.#frame = frame;
    const fields = /** @type {const} */ (['left', 'top', 'zoom', 'columns', 'rows']);
    if (last && fields.every((field) => last[field] === frame[field])) return lastGlow;

    this.#glow = new Uint8Array(8 * layerBytes(frame));
    if (last?.zoom !== frame.zoom) return this.#glow;
    const shifts = [BigInt(frame.left) - BigInt(last.left), BigInt(frame.top) - BigInt(last.top)];
    if (shifts.some((shift) => shift > FURTHEST_SHIFT || shift < -FURTHEST_SHIFT)) return this.#glow;
    const [right, down] = shifts.map(Number);
    const first = Math.max(0, -right);
    const end = Math.min(frame.columns, last.columns - right);
    for (let row = Math.max(0, -down); first < end && row < Math.min(frame.rows, last.rows - down); row += 1) {
      const from = (row + down) * last.columns + right;
      this.#glow.set(lastGlow.subarray(from + first, from + end), row * frame.columns + first);
    }
    return this.#glow;
  }
}
