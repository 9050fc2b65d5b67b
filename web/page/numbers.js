// Numbers of any size, in few characters.

const MOST_SPELLED_DIGITS = 12;
const LARGEST_SPELLED_EXPONENT = 16;
const SUPERSCRIPTS = '⁰¹²³⁴⁵⁶⁷⁸⁹';

/** @param {number} exponent */
const raised = (exponent) => [...String(exponent)].map((digit) => SUPERSCRIPTS[Number(digit)]).join('');

/**
 * @param {string} digits
 * @returns {string}
 */
export function short(digits, mostDigits = MOST_SPELLED_DIGITS) {
  if (digits.startsWith('-')) return `−${short(digits.slice(1), mostDigits)}`;
  if (digits.length <= mostDigits) return Number(digits).toLocaleString('en');
  const power = `10${raised(digits.length - 1)}`;
  return /^10*$/.test(digits) ? power : `${digits[0]}.${digits.slice(1, 3)}×${power}`;
}

/** @param {number} exponent */
export function powerOfTwo(exponent) {
  return exponent <= LARGEST_SPELLED_EXPONENT ? short(String(2 ** exponent)) : `2${raised(exponent)}`;
}
