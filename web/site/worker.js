// Owns the studio on the static site. It answers requests, and does a slice of work between them.

import init, { Studio } from './rpent_wasm.js';

/** A timer drops the fraction of a millisecond, and would wake too soon. */
const TIMER_SLACK_MS = 1;

/** See engine.js. */
let permit = '';

const host = {
  now: () => performance.now(),
  isInterrupted() {
    const probe = new XMLHttpRequest();
    probe.open('GET', permit, false);
    try {
      probe.send();
      return false;
    } catch {
      return true;
    }
  },
};

/** @param {Studio} studio */
function serve(studio) {
  // A message to itself comes after those that are waiting, and sooner than any timer.
  const { port1: wakeUp, port2: woken } = new MessageChannel();
  let isAwaited = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;

  function workSoon() {
    clearTimeout(timer);
    if (!isAwaited) wakeUp.postMessage(null);
    isAwaited = true;
  }

  woken.onmessage = () => {
    isAwaited = false;
    const wait = studio.work(host);
    if (wait === 0) workSoon();
    else if (wait !== undefined) timer = setTimeout(workSoon, wait + TIMER_SLACK_MS);
  };

  addEventListener('message', ({ data }) => {
    permit = data.permit;
    const reply = studio.answer(data.request, host);
    postMessage(reply, { transfer: [reply.buffer] });
    workSoon();
  });
  postMessage('ready');
}

init().then(() => serve(new Studio())).catch(reportError);
