// The searchable gallery.

import { element, input, make, sharpContext, write } from '../dom.js';
import { showFault } from '../notices.js';
import { Picture } from '../painting.js';
import { holdStill } from '../session.js';
import { connection, obey } from '../studio.js';
import { onThemeChange } from '../theme.js';
import { whenOpened } from './tabs.js';

/** @import {Bytes, Frame, Rgb} from '../types.js' */
/** @typedef {{name: string, about: string, item: HTMLElement, thumbnail: HTMLCanvasElement}} Card */

/** As in crates/rpent-studio. */
const THUMBNAIL = { left: 0, top: 0, right: 160, bottom: 120 };

/** @type {Card[]} */
let cards = [];
/** @type {Map<Card, {frame: Frame, colours: Rgb[] | null, packed: Bytes}>} */
const thumbnails = new Map();

function paintThumbnails(which = [...thumbnails]) {
  const picture = new Picture();
  for (const [card, { frame, colours, packed }] of which) {
    picture.unpack(frame, packed, colours);
    picture.paintCells(sharpContext(card.thumbnail, THUMBNAIL.right, THUMBNAIL.bottom), THUMBNAIL);
  }
}

/** @param {{name: string, about: string}} exhibit */
function cardOf({ name, about }) {
  const thumbnail = make('canvas');
  const opener = make('button', thumbnail, make('b', name), make('span', about));
  opener.onclick = () => {
    obey({ do: 'gallery', name });
    holdStill();
  };
  return { name, about, thumbnail, item: make('li', opener) };
}

function search() {
  const plain = (/** @type {string} */ text) => text.toLowerCase().replace(/['’-]/g, '');
  const words = plain(input('search').value).split(/\s+/);
  for (const { name, about, item } of cards) {
    const text = plain(`${name} ${about.replace('settles', 'methuselah settles')}`);
    item.hidden = !words.every((word) => text.includes(word));
  }
  const count = cards.filter((card) => !card.item.hidden).length;
  write(element('matches'), count === cards.length ? '' : `${count || 'None'} of ${cards.length}`);
}

/** Thumbnails come one at a time, so that play goes on. */
async function fill() {
  if (cards.length === 0) {
    cards = (await connection.ask({ ask: 'gallery' })).value.map(cardOf);
    element('exhibits').replaceChildren(...cards.map((card) => card.item));
    search();
  }
  for (const card of cards) {
    if (thumbnails.has(card)) continue;
    const { value, body } = await connection.ask({ ask: 'thumbnail', name: card.name });
    const thumbnail = { ...value, packed: body };
    thumbnails.set(card, thumbnail);
    paintThumbnails([[card, thumbnail]]);
  }
}

export function startGallery() {
  whenOpened('gallery', () => fill().catch(showFault));
  input('search').oninput = search;
  onThemeChange(paintThumbnails);
}
