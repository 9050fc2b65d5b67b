// Copying, cutting and pasting, by the keys and by the buttons.

import { button, copyToClipboard, isForAField } from './dom.js';
import { showFault, tell } from './notices.js';
import { pasteText, receive, takeText } from './panels/open.js';
import { openPanel } from './panels/tabs.js';
import { ask, latest, obey } from './studio.js';
import { whileWorking } from './working.js';

/** @param {'copy' | 'cut'} request */
async function copy(request) {
  try {
    const { value } = await whileWorking('Copying…', ask({ ask: request }));
    const isShared = await copyToClipboard(value);
    tell(isShared ? 'Copied.' : 'Copied, for this page only: the browser kept its clipboard shut.');
  } catch (fault) {
    showFault(fault);
  }
}

async function pasteByButton() {
  const text = await navigator.clipboard?.readText().catch(() => '');
  if (text) takeText(text, pasteText);
  else if (latest?.status.hasCopy) obey({ do: 'pasteCopy' });
  else openPanel('open');
}

export function startClipboard() {
  for (const request of /** @type {const} */ (['copy', 'cut'])) {
    button(request).onclick = () => copy(request);
    document.addEventListener(request, (event) => {
      if (!isForAField(event) && getSelection()?.isCollapsed) copy(request);
    });
  }
  document.addEventListener('paste', (event) => {
    if (!isForAField(event)) receive(event.clipboardData, pasteText);
  });
  button('paste').onclick = pasteByButton;
}
