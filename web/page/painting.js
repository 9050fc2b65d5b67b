// Paints a frame, and what goes over it.

import { Spots, layerBytes } from './spots.js';
import { css, theme } from './theme.js';

/** @import {Bytes, Frame, PixelBox, Rgb} from './types.js' */

/** Smaller spots would be uneven without smoothing, unless they are a whole number of pixels. */
const SMALLEST_CRISP_SPOT = 3;
const SMALLEST_CELL_WITH_LINES = 7;
const GRID_LINE_OPACITY = 0.07;
const SELECTION_OPACITY = 0.12;
const OUTLINE_MARGIN = 2.5;
const OUTLINE_WIDTH = 1;
const CHOSEN_OUTLINE_WIDTH = 2.5;
const SELECTION_LINE_WIDTH = 1.5;
const SELECTION_DASHES = [6, 4];
/** What the lines between cells are tinted with, where a rule has its own colours. @type {Rgb} */
const WHITE = [255, 255, 255];
/** A dashed line that went on far past the screen would be slow to draw. */
const OFF_SCREEN = 50;

/** A frame's layers as images, and the colours that they are on. */
export class Picture {
  cells = new Spots();
  paste = new Spots();
  /** @type {Frame | null} */
  frame = null;
  field = theme.field;
  live = theme.live;

  /**
   * @param {Frame} frame
   * @param {Bytes} packed
   * @param {Rgb[] | null} ruleColours
   * @param {{hasTrails?: boolean, fading?: number}} [trails]
   */
  unpack(frame, packed, ruleColours, { hasTrails = false, fading = 0 } = {}) {
    const states = ruleColours ?? [theme.field, theme.live];
    const size = layerBytes(frame);
    const layers = frame.paste ? 2 : 1;
    const trail = /** @type {[Rgb, Rgb]} */ ([theme['old-trail'], theme['fresh-trail']]);
    const liveStates = frame.hasStates ? packed.subarray(layers * size) : null;
    // Where there are more states, a trail would pass for one of them.
    const colours = { states, trail: hasTrails && !frame.hasStates ? trail : null };
    this.cells.draw(frame, packed.subarray(0, size), liveStates, colours, fading);
    if (frame.paste) {
      const marked = { states: liveStates ? states : [theme.field, theme.mark], trail: null };
      this.paste.draw(frame, packed.subarray(size, 2 * size), liveStates?.subarray(this.cells.live) ?? null, marked, 0);
    }
    this.frame = frame;
    this.field = states[0];
    this.live = ruleColours ? WHITE : theme.live;
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {PixelBox} screen The part of the frame's pixels that can be seen.
   */
  paintCells(context, screen) {
    const { frame } = this;
    if (!frame) return;
    fillBox(context, screen, css(frame.grid ? theme.beyond : this.field));
    const field = frame.grid ? clipped(frame.grid, screen) : screen;
    if (frame.grid) fillBox(context, field, css(this.field));
    const { x, y, spot, columns, rows } = frame;
    context.imageSmoothingEnabled = spot < SMALLEST_CRISP_SPOT && !Number.isInteger(spot * devicePixelRatio);
    context.drawImage(this.cells.image, x, y, columns * spot, rows * spot);
    if (frame.paste) context.drawImage(this.paste.image, x, y, columns * spot, rows * spot);
    if (spot >= SMALLEST_CELL_WITH_LINES) this.#paintGridLines(context, frame, field);
  }

  /**
   * Parts the cells with a gap, and draws a faint line in it.
   * @param {CanvasRenderingContext2D} context
   * @param {Frame} frame
   * @param {PixelBox} field
   */
  #paintGridLines(context, { x, y, spot }, { left, top, right, bottom }) {
    const onPixel = (/** @type {number} */ at) => Math.round(at * devicePixelRatio) / devicePixelRatio;
    const first = (/** @type {number} */ origin, /** @type {number} */ edge) => (
      origin + Math.ceil((edge - origin) / spot) * spot
    );
    const lines = new Path2D();
    for (let at = first(x, left); at < right; at += spot) lines.rect(onPixel(at), top, 1, bottom - top);
    for (let at = first(y, top); at < bottom; at += spot) lines.rect(left, onPixel(at), right - left, 1);
    for (const colour of [css(this.field), css(this.live, GRID_LINE_OPACITY)]) {
      context.fillStyle = colour;
      context.fill(lines);
    }
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {PixelBox} screen
   * @param {{areShown: boolean, chosenKind: number | null}} outlines One kind of object may stand out.
   */
  paintMarks(context, screen, { areShown, chosenKind }) {
    const { frame } = this;
    if (!frame) return;
    for (const outline of areShown ? frame.outlines : []) {
      const isChosen = outline.kind === chosenKind;
      context.strokeStyle = css(isChosen ? theme.mark : theme.accent);
      context.lineWidth = isChosen ? CHOSEN_OUTLINE_WIDTH : OUTLINE_WIDTH;
      strokeBox(context, clipped(outline, screen), OUTLINE_MARGIN);
    }
    context.lineWidth = SELECTION_LINE_WIDTH;
    context.setLineDash(SELECTION_DASHES);
    if (frame.selection) paintArea(context, clipped(frame.selection, screen), theme.accent);
    if (frame.paste) paintArea(context, clipped(frame.paste, screen), theme.mark);
    context.setLineDash([]);
  }
}

/**
 * @param {PixelBox} box
 * @param {PixelBox} screen
 */
function clipped(box, screen) {
  const { left, top, right, bottom } = screen;
  const across = (/** @type {number} */ x) => Math.min(Math.max(x, left - OFF_SCREEN), right + OFF_SCREEN);
  const down = (/** @type {number} */ y) => Math.min(Math.max(y, top - OFF_SCREEN), bottom + OFF_SCREEN);
  return { left: across(box.left), top: down(box.top), right: across(box.right), bottom: down(box.bottom) };
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {PixelBox} box
 * @param {string} colour
 */
function fillBox(context, { left, top, right, bottom }, colour) {
  context.fillStyle = colour;
  context.fillRect(left, top, right - left, bottom - top);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {PixelBox} box
 * @param {number} margin
 */
export function strokeBox(context, { left, top, right, bottom }, margin) {
  context.strokeRect(left - margin, top - margin, right - left + 2 * margin, bottom - top + 2 * margin);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {PixelBox} box
 * @param {Rgb} colour
 */
function paintArea(context, box, colour) {
  fillBox(context, box, css(colour, SELECTION_OPACITY));
  context.strokeStyle = css(colour);
  strokeBox(context, box, 0);
}
