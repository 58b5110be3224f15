import type { ExactNumber } from '../json/value';

// Bounds are checked on digits: as doubles, 0.07 is no multiple of 0.01 and 2^63 - 1 equals 2^63.

export type JsonNumber = number | ExactNumber;

const JSON_NUMBER = /^(-?(?:0|[1-9]\d*))(?:\.(\d+))?(?:[eE]([+-]?\d+))?$/;
/** Keeps `1e999999999` from becoming a billion digits. */
const MAX_EXPONENT = 1000;

export function isNumberText(text: string): boolean {
  return JSON_NUMBER.test(text);
}

function toDecimal(value: JsonNumber): { units: bigint; exponent: number } {
  const [, whole = '0', fraction = '', power = '0'] = JSON_NUMBER.exec(String(value)) ?? [];
  const exponent = Math.max(-MAX_EXPONENT, Math.min(MAX_EXPONENT, Number(power)));
  return { units: BigInt(whole + fraction), exponent: exponent - fraction.length };
}

/** Both numbers as whole multiples of one unit. */
function inCommonUnits(first: JsonNumber, second: JsonNumber): [bigint, bigint] {
  const a = toDecimal(first);
  const b = toDecimal(second);
  const unit = Math.min(a.exponent, b.exponent);
  return [a.units * 10n ** BigInt(a.exponent - unit), b.units * 10n ** BigInt(b.exponent - unit)];
}

export function compareNumbers(first: JsonNumber, second: JsonNumber): number {
  if (typeof first === 'number' && typeof second === 'number') return Math.sign(first - second);
  const [a, b] = inCommonUnits(first, second);
  return Math.sign(Number(a - b));
}

export function isMultipleOf(value: JsonNumber, step: JsonNumber): boolean {
  const [units, stepUnits] = inCommonUnits(value, step);
  return stepUnits !== 0n && units % stepUnits === 0n;
}
