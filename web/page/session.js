// Connects to the engine, starts it on the right pattern, and does so again if it is lost.

import { button, download, element, write } from './dom.js';
import { WHEN_LOST } from './engine.js';
import { isKeepingUp, lastKept } from './keeping.js';
import { LINK_PREFIX, linkTo, stateIn } from './link.js';
import { showFault } from './notices.js';
import { sendSize } from './stage.js';
import { startNewDrafts } from './storage.js';
import { ask, connection, forgetSight, obey } from './studio.js';
import { wantsLessMotion } from './theme.js';
import { whileWorking } from './working.js';

/** @import {Bytes, Loss} from './types.js' */

const RETRY_MS = 1500;

/** Nothing plays unasked for those who want less motion. */
export function holdStill() {
  if (wantsLessMotion()) obey({ do: 'pause' });
}

/** @param {Bytes} state */
export async function restore(state) {
  const opened = whileWorking('Opening…', ask({ ask: 'restore' }, { body: state }));
  holdStill();
  await opened;
}

export const openLink = async (/** @type {string} */ link) => restore(await stateIn(link));

/** The link then leaves the address, so that a reload brings back later work and not the link's. */
function openAddress() {
  const link = location.hash;
  if (!link.startsWith(LINK_PREFIX)) return;
  history.replaceState(null, '', location.pathname);
  openLink(link).catch(showFault);
}

/** @param {Loss} why */
function onLost(why) {
  forgetSight();
  element('connection').hidden = false;
  element('reconnect').hidden = why !== 'replaced';
  element('rescue').hidden = why === 'replaced';
  const work = isKeepingUp() ? 'Your work is kept.' : 'Your latest work was not kept.';
  write(element('connection-text'), why === 'replaced' ? 'rpent is now open in another tab.' : `${WHEN_LOST} ${work}`);
  if (why === 'lost') setTimeout(connect, RETRY_MS);
}

async function connect() {
  const body = await lastKept();
  const onOpen = () => {
    element('connection').hidden = true;
    startNewDrafts();
    sendSize();
    whileWorking('Opening…', ask({ ask: 'start' }, { body })).catch(showFault);
    holdStill();
    openAddress();
  };
  connection.open({ onOpen, onLost });
}

/** Without an engine no pattern file can be written, but a link opens in any rpent page. */
async function rescue() {
  const state = await lastKept();
  if (state) download(await linkTo(state), 'rpent-work.txt');
}

export function startSession() {
  button('reconnect').onclick = connect;
  button('rescue').onclick = rescue;
  addEventListener('hashchange', openAddress);
  connect();
}
