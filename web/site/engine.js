// Reaches the engine as WebAssembly in a worker.
//
// A busy worker takes no messages, and shared memory needs headers that a plain web server does not send. So each
// request comes with the address of a blob, which the worker tries now and then. Revoking it is the interruption.

/** @import {Channel, ChannelListener} from './types.js' */

export const WHEN_LOST = 'The engine has stopped, perhaps for want of memory, and is starting again. If this stays, '
  + 'the browser lacks WebAssembly with SIMD.';
export const ABOUT_LINKS = '';

const newPermit = () => URL.createObjectURL(new Blob());

/**
 * @param {ChannelListener} listener
 * @returns {Promise<Channel>}
 */
export function connect({ onReply, onLost }) {
  const worker = new Worker(new URL('worker.js', import.meta.url), { type: 'module' });
  let permit = newPermit();
  /** @type {Channel} */
  const channel = {
    send: (request) => worker.postMessage({ request, permit }, [request.buffer]),
    interrupt() {
      URL.revokeObjectURL(permit);
      permit = newPermit();
    },
  };
  return new Promise((resolve, reject) => {
    worker.onerror = () => {
      worker.terminate();
      reject(new Error('The engine could not be started.'));
    };
    // The first message says that it is ready.
    worker.onmessage = () => {
      worker.onmessage = (event) => onReply(event.data);
      worker.onerror = () => {
        worker.terminate();
        onLost('lost');
      };
      resolve(channel);
    };
  });
}
