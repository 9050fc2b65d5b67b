// A saved state as a link: deflated, in base64url, after the address's #. That part is never sent to a server.

import { Fault, MOST_MESSAGE_BYTES } from './wire.js';

/** @import {Bytes} from './types.js' */

export const LINK_PREFIX = '#state=';
/** Some browsers take no longer address. */
export const LONGEST_LINK = 1_000_000;

/**
 * @param {Bytes} bytes
 * @param {CompressionStream | DecompressionStream} filter
 */
async function passThrough(bytes, filter) {
  let size = 0;
  const bounded = new TransformStream({
    transform(chunk, controller) {
      size += chunk.length;
      if (size > MOST_MESSAGE_BYTES) controller.error(new RangeError());
      else controller.enqueue(chunk);
    },
  });
  const stream = new Blob([bytes]).stream().pipeThrough(filter).pipeThrough(bounded);
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** @param {Bytes} state */
export async function linkTo(state) {
  const bytes = await passThrough(state, new CompressionStream('deflate'));
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  const code = base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
  return location.origin + location.pathname + LINK_PREFIX + code;
}

/** A pattern may quote a link in a comment, so a link must be all that there is. @param {string} text */
export const isLink = (text) => /^\s*\S*#state=[\w\s-]*$/.test(text);

/** @param {string} link */
export async function stateIn(link) {
  const code = link.slice(link.indexOf(LINK_PREFIX) + LINK_PREFIX.length);
  try {
    const text = atob(code.replaceAll('-', '+').replaceAll('_', '/'));
    return await passThrough(Uint8Array.from(text, (byte) => byte.charCodeAt(0)), new DecompressionStream('deflate'));
  } catch {
    throw new Fault({ message: 'This link is damaged, or has been cut short.' });
  }
}
