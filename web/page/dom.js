// Finding and making elements. Text is only ever written as text.

/** A download has surely started after this. */
const DOWNLOAD_TIME_MS = 60_000;

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} kind
 */
function find(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`#${id} is not a ${kind.name}`);
  return found;
}

export const element = (/** @type {string} */ id) => find(id, HTMLElement);
export const button = (/** @type {string} */ id) => find(id, HTMLButtonElement);
export const canvas = (/** @type {string} */ id) => find(id, HTMLCanvasElement);
export const dialog = (/** @type {string} */ id) => find(id, HTMLDialogElement);
export const input = (/** @type {string} */ id) => find(id, HTMLInputElement);
export const select = (/** @type {string} */ id) => find(id, HTMLSelectElement);
export const textArea = (/** @type {string} */ id) => find(id, HTMLTextAreaElement);

/** @param {string} selector */
export const all = (selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {...(Node | string)} children
 */
export function make(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/**
 * Writing the same text again would undo the user's selection of it, and make a screen reader repeat it.
 * @param {HTMLElement} target
 * @param {string} text
 */
export function write(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/**
 * @param {string} id
 * @param {(event: SubmitEvent) => void} act
 */
export function onSubmit(id, act) {
  element(id).onsubmit = (event) => {
    event.preventDefault();
    act(event);
  };
}

/**
 * Whether keys and pastes belong to a field or a dialog, and not to the cells.
 * @param {Event} event
 */
export function isForAField({ target }) {
  const fields = 'dialog, textarea, select, input:not([type="checkbox"], [type="range"])';
  return target instanceof Element && target.closest(fields) !== null;
}

/**
 * Gives a canvas a pixel for each of the screen's, and a context that counts in the page's.
 * @param {HTMLCanvasElement} target
 */
export function sharpContext(target, width = target.clientWidth, height = target.clientHeight) {
  const across = Math.round(width * devicePixelRatio);
  const down = Math.round(height * devicePixelRatio);
  if (target.width !== across) target.width = across;
  if (target.height !== down) target.height = down;
  const context = contextOf(target);
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  return context;
}

/** @param {HTMLCanvasElement} target */
export const contextOf = (target) => /** @type {CanvasRenderingContext2D} */ (target.getContext('2d'));

/**
 * Says whether the browser allowed it.
 * @param {string} text
 */
export async function copyToClipboard(text) {
  return navigator.clipboard?.writeText(text).then(() => true, () => false) ?? false;
}

/**
 * @param {BlobPart} contents
 * @param {string} name
 */
export function download(contents, name) {
  const anchor = make('a');
  anchor.href = URL.createObjectURL(new Blob([contents]));
  anchor.download = name;
  anchor.click();
  setTimeout(() => URL.revokeObjectURL(anchor.href), DOWNLOAD_TIME_MS);
}
