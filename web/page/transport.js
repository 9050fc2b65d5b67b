// The controls of time, and the readout.

import { button, element, input, make, onSubmit, write } from './dom.js';
import { clearNotices } from './notices.js';
import { powerOfTwo, short } from './numbers.js';
import { latest, obey, stop, watch } from './studio.js';

/** @import {About, Status} from './types.js' */

const MOST_TIMELINE_STEPS = 1000n;
const DIGITS_IN_TIMELINE = 7;

const timeline = input('timeline');
/** A slider that is being dragged is not moved under the hand. @type {EventTarget | null} */
let held = null;
/** @type {About | null} */
let titled = null;

/** @param {Status} status */
function spanOf(status) {
  const start = BigInt(status.start);
  const length = BigInt(status.end) - start;
  return { start, length, steps: length < MOST_TIMELINE_STEPS ? length : MOST_TIMELINE_STEPS };
}

function scrub() {
  if (!latest) return;
  const { start, length } = spanOf(latest.status);
  const generation = start + (length * BigInt(timeline.value)) / (BigInt(timeline.max) || 1n);
  obey({ do: 'goTo', generation: String(generation) });
}

/** @param {Status} status */
function showTimeline(status) {
  const { start, length, steps } = spanOf(status);
  const ends = [status.start, status.end].map((end) => short(end, DIGITS_IN_TIMELINE));
  write(element('timeline-text'), ends.join(' – '));
  timeline.ariaValueText = `generation ${short(status.generation)}`;
  if (held === timeline) return;
  const generation = BigInt(status.isPlaying ? status.generation : status.goal ?? status.generation);
  timeline.max = String(steps);
  // Rounding up undoes the rounding down of a scrub.
  timeline.value = String(length && ((generation - start) * steps + length - 1n) / length);
}

/** @param {Status} status */
function showSpeed({ speed, rate, exponent, isExponential }) {
  const text = exponent === 0 ? `${rate} a second` : `${powerOfTwo(exponent)} at a time`;
  write(element('speed-text'), text);
  input('speed').ariaValueText = `generations: ${text}`;
  if (held !== input('speed')) input('speed').value = String(speed);
  input('exponential').checked = isExponential;
}

/**
 * @param {string} id
 * @param {string} digits
 */
function showNumber(id, digits) {
  write(element(id), short(digits));
  element(id).title = digits;
}

/** @param {About} about */
function showTitle(about) {
  titled = about;
  // LifeViewer's scripts are comments too.
  const subtitle = about.comments.find((comment) => !comment.includes('[[')) ?? '';
  element('title').replaceChildren(make('b', about.name ?? 'Untitled'), make('span', subtitle));
  document.title = about.name ? `${about.name} · rpent` : 'rpent';
}

export function startTransport() {
  const isRunning = () => Boolean(latest?.status.isPlaying || latest?.status.goal);
  button('play').onclick = () => (isRunning() ? stop() : obey({ do: 'play' }));
  button('rewind').onclick = () => obey({ do: 'goTo', generation: latest?.status.start ?? '0' });
  timeline.oninput = scrub;
  input('speed').oninput = () => obey({ do: 'speed', speed: input('speed').valueAsNumber });
  input('exponential').onchange = () => obey({ do: 'exponential', on: input('exponential').checked });
  onSubmit('jump', () => {
    clearNotices();
    obey({ do: 'goTo', generation: input('goal').value });
    // The keys go back to the cells.
    element('cells').focus();
  });
  addEventListener('pointerdown', (event) => { held = event.target; });
  for (const release of ['pointerup', 'pointercancel']) addEventListener(release, () => { held = null; });

  watch(({ status, about }) => {
    const label = isRunning() ? 'Pause' : 'Play';
    if (button('play').ariaLabel !== label) {
      button('play').ariaLabel = label;
      button('play').querySelector('use')?.setAttribute('href', `icons.svg#${label.toLowerCase()}`);
    }
    showNumber('generation', status.generation);
    showNumber('population', status.population);
    write(element('rule-name'), status.rule);
    showTimeline(status);
    showSpeed(status);
    if (about !== titled) showTitle(about);
  });
}
