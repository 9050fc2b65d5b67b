// Keeps the work in the browser: an edit at once, and a run or a view now and then.

import { tell } from './notices.js';
import { keep, kept } from './storage.js';
import { connection, latest, watch } from './studio.js';
import { Fault } from './wire.js';

/** @import {Bytes, Status} from './types.js' */

const WHILE_RUNNING_MS = 2000;
const AT_REST_MS = 50;
/** At most one part in this of the time goes on keeping. */
const TIME_TO_KEEPING = 10;

/** The last state, in case the browser would not store it. @type {Bytes | undefined} */
let lastState;
/** @type {Status | null} */
let keptStatus = null;
let lastEnd = 0;
let lastCost = 0;
let isKeeping = false;
let hasFailed = false;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let timer;

export const lastKept = async () => lastState ?? kept().catch(() => undefined);

export const isKeepingUp = () => !hasFailed;

const isUnkept = () => Boolean(latest && !latest.status.isWelcome && latest.status.revision !== keptStatus?.revision);

async function keepNow() {
  if (isKeeping || !isUnkept()) return;
  const started = performance.now();
  const status = latest?.status ?? null;
  isKeeping = true;
  try {
    const { value: label, body } = await connection.ask({ ask: 'saveState' });
    lastState = body;
    await keep(label, body);
    keptStatus = status;
    hasFailed = false;
  } catch (error) {
    if (!(error instanceof Fault && error.isInterruption)) {
      if (!hasFailed) tell(`The browser cannot keep this work, so save it as a file. (${error})`);
      keptStatus = status;
      hasFailed = true;
    }
  }
  isKeeping = false;
  lastEnd = performance.now();
  lastCost = lastEnd - started;
  schedule();
}

function schedule() {
  clearTimeout(timer);
  document.body.dataset.work = isUnkept() ? 'unkept' : 'kept';
  if (!latest || !isUnkept()) return;
  const { isPlaying, goal, edition, population } = latest.status;
  const isUrgent = edition !== keptStatus?.edition || !(isPlaying || goal);
  // A small pattern need not wait because the one before it was large.
  const cost = lastCost * Math.min(1, Number(population) / Number(keptStatus?.population) || 0);
  const pause = Math.max(isUrgent ? AT_REST_MS : WHILE_RUNNING_MS, TIME_TO_KEEPING * cost);
  timer = setTimeout(keepNow, lastEnd + pause - performance.now());
}

export function startKeeping() {
  watch(schedule);
  document.addEventListener('visibilitychange', keepNow);
  addEventListener('beforeunload', (event) => {
    const hasUnkeptEdit = isUnkept() && latest?.status.edition !== keptStatus?.edition && keptStatus !== null;
    if (hasFailed || hasUnkeptEdit) event.preventDefault();
  });
}
