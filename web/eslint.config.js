import js from '@eslint/js';
import globals from 'globals';

const ONLY_TEXT = 'Names and comments come from files, so the page writes only text.';

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      'eqeqeq': 'error',
      'prefer-const': 'error',
      'no-restricted-properties': [
        'error',
        ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({ property, message: ONLY_TEXT })),
      ],
    },
  },
  { files: ['tests/**', 'bench/**'], languageOptions: { globals: globals.node } },
];
