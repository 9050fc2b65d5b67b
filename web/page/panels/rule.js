// The pickers of the rule and the grid.

import { input, make, onSubmit, select } from '../dom.js';
import { reportingIn } from '../notices.js';
import { attempt, watch } from '../studio.js';

/** @import {About} from '../types.js' */

/** Each group's rules, by name and then as the engine spells them. */
const PRESETS = {
  'Two states': [
    ['Conway’s Life', 'B3/S23'],
    ['HighLife', 'B36/S23'],
    ['Day & Night', 'B3678/S34678'],
    ['Seeds', 'B2/S'],
    ['Life without Death', 'B3/S012345678'],
    ['Morley', 'B368/S245'],
    ['2x2', 'B36/S125'],
    ['Maze', 'B3/S12345'],
    ['Coral', 'B3/S45678'],
    ['Diamoeba', 'B35678/S5678'],
    ['Anneal', 'B4678/S35678'],
    ['Replicator', 'B1357/S1357'],
    ['Just Friends', 'B2-a/S12'],
    ['tlife', 'B3/S2-i34q'],
  ],
  'More states, or a longer range': [
    ['Brian’s Brain', '/2/3'],
    ['Star Wars', '345/2/4'],
    ['Bosco', 'R5,C0,M1,S34..58,B34..45,NM'],
    ['WireWorld', 'WireWorld'],
    ['Langton’s Ant', 'Langtons-Ant'],
    ['LifeHistory', 'LifeHistory'],
    ['Von Neumann’s 29 states', 'JvN29'],
  ],
};

const presets = select('presets');
const surface = select('surface');
/** What the fields were last filled from. */
let shown = '';
/** The present grid, whose twist and shift have no fields. */
let presentGrid = '';

/** @param {string[]} knownRules */
function listPresets(knownRules) {
  const groups = Object.entries({ ...PRESETS, 'From your files': knownRules.map((name) => [name, name]) });
  const other = new Option('Another rule', '');
  other.disabled = true;
  presets.replaceChildren(other, ...groups.filter(([, rules]) => rules.length > 0).map(([label, rules]) => (
    Object.assign(make('optgroup', ...rules.map(([name, rule]) => new Option(name, rule))), { label })
  )));
}

function enableSides() {
  input('width').disabled = surface.value === '';
  input('height').disabled = surface.value === '' || surface.value === 'S';
}

/**
 * @param {string} rule
 * @param {About} about
 */
function fillFields(rule, { grid, knownRules }) {
  const [name] = rule.split(':');
  listPresets(knownRules);
  presets.value = name;
  if (presets.selectedIndex < 0) presets.value = '';
  input('rule-text').value = name;
  presentGrid = grid;
  surface.value = grid.slice(0, 1);
  const [width, height = width] = grid.slice(1).split(',').map((side) => parseInt(side, 10));
  if (grid) {
    input('width').valueAsNumber = width;
    input('height').valueAsNumber = height;
  }
  enableSides();
}

/** The fields, as a rule has them after its colon. */
function gridText() {
  const width = input('width').value;
  if (surface.value === '') return '';
  if (surface.value === 'S') return `S${width}`;
  const usual = surface.value === 'K' ? 'K*,' : ',';
  const marks = (presentGrid.startsWith(surface.value) ? presentGrid : usual).split(',');
  const [afterWidth, afterHeight] = marks.map((side) => side.replace(/^[A-Z]?\d*/, ''));
  return `${surface.value}${width}${afterWidth},${input('height').value}${afterHeight}`;
}

export function startRule() {
  const setRule = (/** @type {string} */ rule) => reportingIn('rule-fault', () => attempt({ do: 'rule', rule }));
  presets.onchange = () => setRule(presets.value);
  onSubmit('rule-form', () => setRule(input('rule-text').value));
  surface.onchange = enableSides;
  onSubmit('grid-form', () => reportingIn('grid-fault', () => attempt({ do: 'grid', grid: gridText() })));
  watch(({ status, about }) => {
    const facts = JSON.stringify([status.rule, about.grid, about.knownRules]);
    if (facts !== shown) fillFields(status.rule, about);
    shown = facts;
  });
}
