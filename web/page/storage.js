// The states that the browser keeps: the last of each draft, and for each tab what it showed that was no draft.

/** @import {Bytes} from './types.js' */
/**
 * @typedef {{draft: number | null, name: string | null, generation: string}} Label
 * @typedef {Label & {key: string, time: number, state: Blob}} Kept
 */

const DATABASE = 'rpent';
const DATABASE_VERSION = 1;
const STORE = 'states';
const MOST_STATES = 24;
/** These outlast a reload. */
const TAB = 'rpent-tab';
const LAST_KEY = 'rpent-last-key';

/** A studio numbers its drafts from the start, so each connection has a prefix for them. */
let prefix = '';

export function startNewDrafts() {
  prefix = String(Math.random());
}

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function done(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @type {Promise<IDBDatabase> | undefined} */
let database;

function openDatabase() {
  const request = indexedDB.open(DATABASE, DATABASE_VERSION);
  request.onupgradeneeded = () => {
    request.result.createObjectStore(STORE, { keyPath: 'key' }).createIndex('time', 'time');
  };
  return done(request);
}

async function openStore() {
  database ??= openDatabase();
  return (await database).transaction(STORE, 'readwrite').objectStore(STORE);
}

function thisTab() {
  const tab = sessionStorage.getItem(TAB) ?? prefix;
  sessionStorage.setItem(TAB, tab);
  return tab;
}

/**
 * @param {Label} label
 * @param {Bytes} state
 */
export async function keep(label, state) {
  const key = label.draft === null ? thisTab() : `${prefix}/${label.draft}`;
  const store = await openStore();
  // A blob is not read when the states are listed.
  store.put({ ...label, key, time: Date.now(), state: new Blob([state]) });
  const oldestFirst = await done(store.index('time').getAllKeys());
  oldestFirst.slice(0, -MOST_STATES).forEach((old) => store.delete(old));
  await new Promise((resolve, reject) => {
    store.transaction.oncomplete = resolve;
    store.transaction.onabort = () => reject(store.transaction.error);
  });
  sessionStorage.setItem(LAST_KEY, key);
}

/** @returns {Promise<Kept[]>} The latest first. */
export async function allKept() {
  return (await done((await openStore()).index('time').getAll())).reverse();
}

export const bytesOf = async (/** @type {Kept} */ { state }) => new Uint8Array(await state.arrayBuffer());

/** This tab's last state, or else the latest. */
export async function kept() {
  const all = await allKept();
  const found = all.find(({ key }) => key === sessionStorage.getItem(LAST_KEY)) ?? all[0];
  return found && bytesOf(found);
}
