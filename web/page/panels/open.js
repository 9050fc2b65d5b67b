// Patterns that come in, by the panel, a drop or the clipboard.

import { button, element, input, isForAField, onSubmit, textArea, write } from '../dom.js';
import { isLink } from '../link.js';
import { reportingIn } from '../notices.js';
import { openLink } from '../session.js';
import { ask, obey, watch } from '../studio.js';
import { takeTool } from '../tools.js';
import { Fault, MOST_MESSAGE_BYTES, toBytes, tooLarge } from '../wire.js';
import { whileWorking } from '../working.js';
import { closePanel, openPanel } from './tabs.js';

/** @import {About, Bytes, Place} from '../types.js' */

/** A longer text would make the box for it slow. */
const LONGEST_SHOWN_TEXT = 200_000;
const MOST_SHOWN_COMMENTS = 500;
/** A link's address is over by then. */
const LINK_PROBE_BYTES = 2048;

const source = textArea('source');
/** It is tried again when a rule file comes, which may be what it lacked. @type {File | null} */
let lastFailure = null;

/**
 * @param {Bytes} body
 * @param {string | null} name
 */
function openBytes(body, name) {
  return whileWorking('Opening…', ask({ ask: 'open', name, keepsStates: input('keeps-states').checked }, { body }));
}

const openText = (/** @type {string} */ text) => (isLink(text) ? openLink(text) : openBytes(toBytes(text), null));

/** @param {string} text */
export function pasteText(text) {
  return isLink(text) ? openLink(text) : whileWorking('Reading…', ask({ ask: 'paste' }, { body: toBytes(text) }));
}

/** Puts the caret on a fault. @param {Place} place */
function pointAt({ line, column }) {
  const lines = source.value.split('\n');
  const before = [...lines.slice(0, line - 1), [...(lines[line - 1] ?? '')].slice(0, column - 1).join('')].join('\n');
  source.focus();
  source.setSelectionRange(before.length, before.length + 1);
}

/**
 * A text that has a fault is shown in the panel, where it can be mended.
 * @param {string} text
 * @param {(text: string) => Promise<unknown>} take
 */
export function takeText(text, take) {
  return reportingIn('open-fault', () => take(text).catch((fault) => {
    if (fault instanceof Fault && !fault.isInterruption) {
      openPanel('open');
      const fits = text.length <= LONGEST_SHOWN_TEXT;
      if (fits) source.value = text;
      if (fits && fault.place) pointAt(fault.place);
    }
    throw fault;
  }));
}

/** @param {File} file */
async function openFile(file) {
  if (file.size > MOST_MESSAGE_BYTES) throw tooLarge();
  const bytes = new Uint8Array(await file.arrayBuffer().catch(() => {
    throw new Fault({ message: 'It cannot be read. Is it a folder?' });
  }));
  const holdsLink = isLink(await file.slice(0, LINK_PROBE_BYTES).text());
  await (holdsLink ? openLink(await file.text()) : openBytes(bytes, file.name.replace(/(\.\w+)?(\.gz)?$/, '')));
}

/** Rule files go first, since a pattern may need them. @param {File[]} files */
async function openFiles(files) {
  const isRule = (/** @type {File} */ file) => Number(file.name.endsWith('.rule'));
  const retried = lastFailure && files.length > 0 && files.every(isRule) ? [lastFailure] : [];
  for (const file of [...files, ...retried].toSorted((one, other) => isRule(other) - isRule(one))) {
    const hasWorked = await reportingIn('open-fault', () => openFile(file).catch((fault) => {
      if (fault instanceof Fault && !fault.isInterruption) openPanel('open');
      fault.message = `${fault.message} (in ${file.name})`;
      throw fault;
    }));
    lastFailure = hasWorked ? null : file;
    if (!hasWorked) return;
  }
}

/**
 * @param {DataTransfer | null} data
 * @param {(text: string) => Promise<unknown>} take
 */
export function receive(data, take) {
  const text = data?.getData('text/plain');
  if (text) takeText(text, take);
  else openFiles([...data?.files ?? []]);
}

function listenForDrops() {
  addEventListener('dragover', (event) => {
    event.preventDefault();
    document.body.classList.add('dropping');
  });
  addEventListener('dragleave', () => document.body.classList.remove('dropping'));
  addEventListener('drop', (event) => {
    document.body.classList.remove('dropping');
    if (isForAField(event) && event.dataTransfer?.files.length === 0) return;
    event.preventDefault();
    receive(event.dataTransfer, openText);
  });
}

/** @param {About} about */
function showAbout({ name, author, comments }) {
  const lines = [name, author && `by ${author}`, ...comments.slice(0, MOST_SHOWN_COMMENTS)].filter(Boolean);
  element('about').hidden = lines.length === 0;
  write(element('about-text'), lines.join('\n'));
}

export function startOpen() {
  onSubmit('open-form', () => takeText(source.value, openText));
  button('add').onclick = () => source.reportValidity() && takeText(source.value, pasteText);
  button('choose').onclick = () => input('file').click();
  input('file').onchange = () => {
    openFiles([...input('file').files ?? []]);
    // Otherwise the same file could not be chosen twice.
    input('file').value = '';
  };
  button('new').onclick = () => {
    obey({ do: 'new' });
    takeTool('draw');
    closePanel();
  };
  listenForDrops();
  watch(({ about }) => showAbout(about));
}
