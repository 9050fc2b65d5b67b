// A message is a line of JSON, and then any bytes.

/** @import {Bytes, Place} from './types.js' */

/** As in crates/rpent-studio. */
export const MOST_MESSAGE_BYTES = 64 * 2 ** 20;
const NEWLINE = 10;

/** Something that the user should be told, as opposed to a mistake in this page. */
export class Fault extends Error {
  /** @param {{message: string, place?: Place | null, isInterruption?: boolean}} details */
  constructor({ message, place = null, isInterruption = false }) {
    super(message);
    this.place = place;
    this.isInterruption = isInterruption;
  }
}

export const tooLarge = () => new Fault({
  message: `The page opens at most ${MOST_MESSAGE_BYTES / 2 ** 20} MiB. Compress it, or run: rpent serve FILE`,
});

/** @param {string} text */
export const toBytes = (text) => new TextEncoder().encode(text);

/**
 * @param {object} head
 * @param {Bytes} body
 */
export function join(head, body) {
  const line = toBytes(`${JSON.stringify(head)}\n`);
  if (line.length + body.length > MOST_MESSAGE_BYTES) throw tooLarge();
  const message = new Uint8Array(line.length + body.length);
  message.set(line);
  message.set(body, line.length);
  return message;
}

/**
 * @param {Bytes} message
 * @returns {{head: any, body: Bytes}}
 */
export function split(message) {
  const end = message.indexOf(NEWLINE);
  return { head: JSON.parse(new TextDecoder().decode(message.subarray(0, end))), body: message.subarray(end + 1) };
}
