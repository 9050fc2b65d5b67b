// The page's end of the studio. It sends commands, and pulls one frame at a time while there is anything new to see.

import { Connection } from './connection.js';
import { clearNotices, showFault, tell } from './notices.js';

/** @import {About, Bytes, Command, Frame, Status} from './types.js' */
/**
 * @typedef {object} Sight
 * @property {Status} status
 * @property {About} about
 * @property {{frame: Frame, packed: Bytes} | null} picture There is none if the last one still stands.
 * @property {number} moves How many of the camera's moves it shows.
 */

/** Of a run of these, only the last matters. */
const REPLACEABLE = new Set(['point', 'goTo', 'speed', 'resize']);
/** These leave a slow step running. Any other command cuts its slice short, so as not to wait. */
const PATIENT = new Set(['point', 'pan', 'panSpots', 'zoom', 'resize', 'follow', 'fit', 'forward']);

export const connection = new Connection();

/** @type {Sight | null} */
export let latest = null;
/** @type {((sight: Sight) => void)[]} */
const watchers = [];
let moves = 0;
let isBehind = false;
let isLooking = false;
/** The requests on their way that an interruption could cancel. */
let awaited = 0;

/** @param {(sight: Sight) => void} watcher */
export function watch(watcher) {
  watchers.push(watcher);
}

/** The next studio numbers its editions afresh. */
export function forgetSight() {
  latest = null;
}

/**
 * Sends a request that may change what there is to see.
 * @param {object} request
 * @param {{body?: Bytes, topic?: string}} [extras]
 */
export function ask(request, extras) {
  awaited += 1;
  return askInPassing(request, extras).finally(() => { awaited -= 1; });
}

/**
 * The same, for one that is always quick.
 * @param {object} request
 * @param {{body?: Bytes, topic?: string}} [extras]
 */
function askInPassing(request, extras) {
  const reply = connection.ask(request, extras);
  isBehind = true;
  if (!isLooking) keepLooking();
  return reply;
}

/**
 * @param {Command} command
 * @returns {Promise<unknown>} It is rejected with a fault, for the caller to show.
 */
export function attempt(command) {
  const request = { ask: 'obey', command };
  const topic = REPLACEABLE.has(command.do) ? command.do : undefined;
  if (PATIENT.has(command.do)) return askInPassing(request, { topic });
  if (latest?.status.goal && awaited === 0) connection.interrupt();
  return ask(request, { topic });
}

/** @param {Command} command */
export function obey(command) {
  attempt(command).catch(showFault);
}

/**
 * Pans or zooms, and gives the move's number.
 * @param {Command} command
 */
export function moveCamera(command) {
  obey(command);
  moves += 1;
  return moves;
}

/** Stops play, a jump, and any slow request. */
export function stop() {
  connection.interrupt();
  obey({ do: 'pause' });
}

async function keepLooking() {
  isLooking = true;
  document.body.dataset.state = 'busy';
  try {
    while (isBehind || latest?.status.isPlaying || latest?.status.goal) {
      await new Promise(requestAnimationFrame);
      await look();
    }
  } catch (fault) {
    showFault(fault);
  }
  isLooking = false;
  document.body.dataset.state = 'idle';
}

async function look() {
  isBehind = false;
  const movesSent = moves;
  const { value, body } = await connection.ask({ ask: 'look' });
  /** @type {Status} */
  const status = value.status;
  // A notice may be of a rule file, which changes no cell.
  const isFamiliar = latest?.status.edition === status.edition && status.notices.length === 0;
  const about = latest && isFamiliar ? latest.about : (await connection.ask({ ask: 'about' })).value;
  const sight = { status, about, picture: value.frame && { frame: value.frame, packed: body }, moves: movesSent };
  // What was said of other cells no longer holds.
  if (latest && latest.status.edition !== status.edition) clearNotices();
  latest = sight;
  status.notices.forEach(tell);
  watchers.forEach((watcher) => watcher(sight));
}
