// Numbers of any size, in few characters.

const MOST_SPELLED_DIGITS = 12;
const MOST_ADDED_DIGITS = 5;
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
  const room = Math.max(1, Math.min(MOST_ADDED_DIGITS, mostDigits - power.length - 1));
  if (!/^10*$/.test(digits.slice(0, -room))) return `${digits[0]}.${digits.slice(1, 3)}×${power}`;
  // After a jump to a round generation, the count since then is what moves.
  const added = Number(digits.slice(-room));
  return added === 0 ? power : `${power}+${added}`;
}

/** @param {number} exponent */
export function powerOfTwo(exponent) {
  return exponent <= LARGEST_SPELLED_EXPONENT ? short(String(2 ** exponent)) : `2${raised(exponent)}`;
}
