// Starts each part of the page, and then connects to the engine.

import { startKeeping } from './keeping.js';
import { startKeys } from './keys.js';
import { startChart } from './panels/chart.js';
import { startEarlier } from './panels/earlier.js';
import { startGallery } from './panels/gallery.js';
import { startIdentify } from './panels/identify.js';
import { startLearn } from './panels/learn.js';
import { startOpen } from './panels/open.js';
import { startRule } from './panels/rule.js';
import { startSave } from './panels/save.js';
import { startTabs } from './panels/tabs.js';
import { startPointer } from './pointer.js';
import { startSession } from './session.js';
import { startStage } from './stage.js';
import { startTheme } from './theme.js';
import { startTools } from './tools.js';
import { startTransport } from './transport.js';
import { startWorking } from './working.js';

startTheme();
startStage();
startTools();
startTransport();
startWorking();
startPointer();
startKeys();
startTabs();
startGallery();
startOpen();
startEarlier();
startRule();
startIdentify();
startChart();
startLearn();
startSave();
startKeeping();
startSession();
