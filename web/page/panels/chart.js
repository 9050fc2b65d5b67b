// The population of each generation that has been shown since the last edit.

import { canvas, element, input, sharpContext, write } from '../dom.js';
import { short } from '../numbers.js';
import { watch } from '../studio.js';
import { css, onThemeChange, theme } from '../theme.js';
import { isOpen, whenOpened } from './tabs.js';

/** @import {Status} from '../types.js' */
/** @typedef {{generation: bigint, population: bigint}} Sample */

/** Past this, every other sample is dropped. */
const MOST_SAMPLES = 4000;
const MARGIN = { left: 62, top: 10, right: 10, bottom: 22 };
const LABEL_GAP = 6;
const LABEL_DIGITS = 6;
const LABEL_FONT_PX = 11;
const LINE_WIDTH = 1.5;
const AREA_OPACITY = 0.14;
const DOT_RADIUS = 3.5;

const plot = canvas('plot');
/** In order of generation. @type {Sample[]} */
let samples = [];
/** @type {Sample | null} */
let present = null;
let edition = -1;

/** @param {Status} status */
function record(status) {
  if (status.edition !== edition) samples = [];
  edition = status.edition;
  present = { generation: BigInt(status.generation), population: BigInt(status.population) };
  const { generation } = present;
  const before = samples.findLastIndex((sample) => sample.generation <= generation);
  if (samples[before]?.generation !== generation) samples.splice(before + 1, 0, present);
  if (samples.length > MOST_SAMPLES) samples = samples.filter((_, index) => index % 2 === 0);
}

/**
 * Gives the share of an axis at which a number is.
 * @param {bigint} least
 * @param {bigint} most
 */
function axis(least, most) {
  const plain = (/** @type {bigint} */ number) => Math.min(Number(number - least), Number.MAX_VALUE);
  const place = input('logarithmic').checked ? (/** @type {bigint} */ number) => Math.log1p(plain(number)) : plain;
  return (/** @type {bigint} */ number) => place(number) / (place(most) || 1);
}

function paint() {
  if (!isOpen('chart') || !present) return;
  const context = sharpContext(plot);
  const right = plot.clientWidth - MARGIN.right;
  const bottom = plot.clientHeight - MARGIN.bottom;
  const first = samples[0].generation;
  const last = samples[samples.length - 1].generation;
  const most = samples.reduce((high, { population }) => (population > high ? population : high), 0n);
  const across = axis(first, last);
  const up = axis(0n, most);
  const x = (/** @type {Sample} */ sample) => MARGIN.left + across(sample.generation) * (right - MARGIN.left);
  const y = (/** @type {Sample} */ sample) => bottom - up(sample.population) * (bottom - MARGIN.top);
  const label = (/** @type {bigint} */ number) => short(String(number), LABEL_DIGITS);
  context.clearRect(0, 0, plot.clientWidth, plot.clientHeight);

  context.fillStyle = css(theme.line);
  for (const level of [MARGIN.top, bottom]) context.fillRect(MARGIN.left, level, right - MARGIN.left, 1);
  context.fillStyle = css(theme.muted);
  context.font = `${LABEL_FONT_PX}px ${getComputedStyle(plot).fontFamily}`;
  context.textBaseline = 'middle';
  context.textAlign = 'right';
  context.fillText(label(most), MARGIN.left - LABEL_GAP, MARGIN.top);
  context.fillText('0', MARGIN.left - LABEL_GAP, bottom);
  context.fillText(label(last), right, bottom + 2 * LABEL_GAP);
  context.textAlign = 'left';
  context.fillText(label(first), MARGIN.left, bottom + 2 * LABEL_GAP);

  const line = new Path2D();
  samples.forEach((sample) => line.lineTo(x(sample), y(sample)));
  context.strokeStyle = css(theme.accent);
  context.lineWidth = LINE_WIDTH;
  context.lineJoin = 'round';
  context.stroke(line);
  line.lineTo(x(samples[samples.length - 1]), bottom);
  line.lineTo(MARGIN.left, bottom);
  context.fillStyle = css(theme.accent, AREA_OPACITY);
  context.fill(line);

  context.fillStyle = css(theme.mark);
  context.beginPath();
  context.arc(x(present), y(present), DOT_RADIUS, 0, 2 * Math.PI);
  context.fill();
  const summary = `The population of each generation shown, from ${label(first)} to ${label(last)}. `
    + `Its peak is ${short(String(most))}.`;
  write(element('plot-text'), samples.length > 1 ? summary : 'Play or step, and the population is charted here.');
}

export function startChart() {
  watch(({ status }) => {
    record(status);
    paint();
  });
  whenOpened('chart', paint);
  onThemeChange(paint);
  input('logarithmic').onchange = paint;
}
