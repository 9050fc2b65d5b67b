// Matches replies to requests, and keeps few of those on their way at once.

import { connect } from './engine.js';
import { Fault, join, split } from './wire.js';

/** @import {Bytes, Channel, Loss} from './types.js' */
/** @typedef {{value: any, body: Bytes}} Reply */
/** @typedef {{message: Bytes, topic?: string, resolve: (reply: Reply) => void, reject: (fault: Fault) => void}} Job */

/** Fewer than the server will hold, so that it always reads an interruption at once. */
const MOST_UNANSWERED = 6;
const NOTHING = new Uint8Array();

/** It needs no words, since the banner explains it. */
const disconnected = () => new Fault({ message: '', isInterruption: true });

export class Connection {
  /** @type {Channel | null} */
  #channel = null;
  /** @type {Job[]} */
  #unsent = [];
  /** @type {Job[]} */
  #unanswered = [];
  /** Until the first attempt to connect has ended, requests wait. After a loss they fail. */
  #isStarting = true;

  /**
   * @param {{onOpen: () => void, onLost: (why: Loss) => void}} listener What `onOpen` asks goes first.
   */
  async open({ onOpen, onLost }) {
    const lose = (/** @type {Loss} */ why) => {
      this.#channel = null;
      for (const job of [...this.#unanswered.splice(0), ...this.#unsent.splice(0)]) job.reject(disconnected());
      onLost(why);
    };
    this.#channel = await connect({ onReply: (reply) => this.#receive(reply), onLost: lose }).catch(() => null);
    this.#isStarting = false;
    if (!this.#channel) {
      lose('lost');
      return;
    }
    const early = this.#unsent.splice(0);
    onOpen();
    this.#unsent.push(...early);
    this.#flush();
  }

  /**
   * A request with a topic replaces one with the same that is last in the queue.
   * @param {object} request
   * @param {{body?: Bytes, topic?: string}} [extras]
   * @returns {Promise<Reply>}
   */
  ask(request, { body = NOTHING, topic } = {}) {
    return new Promise((resolve, reject) => {
      if (!this.#channel && !this.#isStarting) throw disconnected();
      if (topic && this.#unsent.at(-1)?.topic === topic) this.#unsent.pop()?.resolve({ value: null, body: NOTHING });
      this.#unsent.push({ message: join(request, body), topic, resolve, reject });
      this.#flush();
    });
  }

  interrupt() {
    this.#channel?.interrupt();
  }

  #flush() {
    if (!this.#channel) return;
    for (const job of this.#unsent.splice(0, MOST_UNANSWERED - this.#unanswered.length)) {
      this.#unanswered.push(job);
      this.#channel.send(job.message);
    }
  }

  /** @param {Bytes} reply */
  #receive(reply) {
    const job = this.#unanswered.shift();
    const { head, body } = split(reply);
    if (head.fault) job?.reject(new Fault(head.fault));
    else job?.resolve({ value: head.value, body });
    this.#flush();
  }
}
