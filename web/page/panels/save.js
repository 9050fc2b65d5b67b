// Files, pictures and links.

import { button, copyToClipboard, download, element, input, onSubmit, select, write } from '../dom.js';
import { ABOUT_LINKS } from '../engine.js';
import { LONGEST_LINK, linkTo } from '../link.js';
import { reportingIn } from '../notices.js';
import { showsTrails } from '../stage.js';
import { ask, latest } from '../studio.js';
import { Fault } from '../wire.js';
import { whileWorking } from '../working.js';

const LONGEST_FILE_STEM = 60;

/**
 * @param {object} options
 * @param {string} extension
 */
function save(options, extension) {
  const stem = latest?.about.name?.replace(/[^\p{L}\p{N}]+/gu, '-').slice(0, LONGEST_FILE_STEM) || 'pattern';
  return reportingIn('save-fault', async () => {
    const { body } = await whileWorking('Making the file…', ask({ ask: 'export', ...options }));
    download(body, `${stem}.${extension}`);
  });
}

/** @param {SubmitEvent} event */
function savePicture({ submitter }) {
  const format = submitter?.getAttribute('value') ?? 'png';
  const frames = input('frames').valueAsNumber || null;
  save({ format, frames, isOfView: input('of-view').checked, hasTrails: showsTrails() }, format);
}

async function copyLink() {
  input('link').hidden = true;
  write(element('link-note'), '');
  const link = await linkTo((await whileWorking('Making the link…', ask({ ask: 'saveState' }))).body);
  if (link.length > LONGEST_LINK) throw new Fault({ message: 'This is too large for a link. Save it as a file.' });
  input('link').value = link;
  input('link').hidden = false;
  input('link').select();
  const isCopied = await copyToClipboard(link);
  write(element('link-note'), `${isCopied ? 'Copied.' : 'Copy it from the box.'} ${ABOUT_LINKS}`);
}

export function startSave() {
  onSubmit('save-form', () => {
    const [format] = select('format').selectedOptions;
    save({ format: format.value }, String(format.dataset.extension));
  });
  onSubmit('picture-form', savePicture);
  button('make-link').onclick = () => reportingIn('save-fault', copyLink);
}
