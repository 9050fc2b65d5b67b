// The states that the browser keeps: one for each of the last few tabs.

/** @import {Bytes} from './types.js' */

const DATABASE = 'rpent';
const STORE = 'states';
const TAB = 'rpent-tab';
const MOST_STATES = 8;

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
  const request = indexedDB.open(DATABASE, 1);
  request.onupgradeneeded = () => request.result.createObjectStore(STORE, { keyPath: 'tab' }).createIndex('time', 'time');
  return done(request);
}

async function openStore() {
  database ??= openDatabase();
  return (await database).transaction(STORE, 'readwrite').objectStore(STORE);
}

/** It outlasts a reload. */
function thisTab() {
  const tab = sessionStorage.getItem(TAB) ?? String(Math.random());
  sessionStorage.setItem(TAB, tab);
  return tab;
}

/** @param {Bytes} state */
export async function keep(state) {
  const store = await openStore();
  store.put({ tab: thisTab(), time: Date.now(), state });
  const oldestFirst = await done(store.index('time').getAllKeys());
  oldestFirst.slice(0, -MOST_STATES).forEach((tab) => store.delete(tab));
  await new Promise((resolve, reject) => {
    store.transaction.oncomplete = resolve;
    store.transaction.onabort = () => reject(store.transaction.error);
  });
}

/**
 * This tab's state, or else the latest.
 * @returns {Promise<Bytes | undefined>}
 */
export async function kept() {
  const store = await openStore();
  const own = await done(store.get(thisTab()));
  return (own ?? (await done(store.index('time').openCursor(null, 'prev')))?.value)?.state;
}
