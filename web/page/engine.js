// Reaches the native engine of `rpent serve`. The static site has another file in place of this one.

/** @import {Channel, ChannelListener} from './types.js' */

/** The server closes with this when another page has connected. */
const REPLACED = 4000;

export const WHEN_LOST = 'The connection to rpent serve is lost. If it has ended, run it again.';
export const ABOUT_LINKS = 'It opens only on this computer, while this server runs. '
  + 'Anywhere else, paste it into rpent’s Open panel.';

/**
 * @param {ChannelListener} listener
 * @returns {Promise<Channel>}
 */
export function connect({ onReply, onLost }) {
  const address = new URL('socket', location.href);
  address.protocol = 'ws:';
  const socket = new WebSocket(address);
  socket.binaryType = 'arraybuffer';
  socket.onmessage = (event) => onReply(new Uint8Array(event.data));
  return new Promise((resolve, reject) => {
    socket.onclose = () => reject(new Error('The server does not answer.'));
    socket.onopen = () => {
      socket.onclose = (event) => onLost(event.code === REPLACED ? 'replaced' : 'lost');
      resolve({ send: (request) => socket.send(request), interrupt: () => socket.send('interrupt') });
    };
  });
}
