import { LoupeError } from '../errors';
import { ExactNumber, isJsonObject, type JsonValue } from './value';

const MAX_DEPTH = 500;
const NUMBER = /^(-?)(\d+)(?:\.(\d+))?(?:[eE]([+-]?\d+))?$/;

export function checkDepth(depth: number): void {
  if (depth > MAX_DEPTH)
    throw new LoupeError(
      'limit',
      `A message is nested more than ${MAX_DEPTH} levels deep, which is the limit for comparing it.`,
      'Leave that call out.',
    );
}

/** Significant digits and an exponent: `1200` and `1.2e3` both give `12e2`. */
function scientific(digits: string): string {
  const [, sign = '', whole = '', fraction = '', power = '0'] = NUMBER.exec(digits) ?? [];
  const all = (whole + fraction).replace(/^0+/, '');
  const significant = all.replace(/(?<!0)0+$/, '');
  const exponent = Number(power) - fraction.length + all.length - significant.length;
  return significant === '' ? '0' : `${sign}${significant}e${exponent}`;
}

/** `2.0` gives `2`, and a number that no double prints as keeps its digits. */
function canonicalNumber({ digits }: ExactNumber): string {
  const nearest = String(Number(digits));
  return NUMBER.test(nearest) && scientific(nearest) === scientific(digits) ? nearest : scientific(digits);
}

/** Text that two values share exactly when they are equal, whatever their key order and number spelling. */
export function canonicalJson(value: JsonValue | undefined, depth = 0): string {
  checkDepth(depth);
  if (value instanceof ExactNumber) return canonicalNumber(value);
  if (Array.isArray(value)) return `[${value.map((item) => canonicalJson(item, depth + 1)).join(',')}]`;
  if (!isJsonObject(value)) return JSON.stringify(value ?? null);
  const keys = Object.keys(value).filter((key) => value[key] !== undefined);
  const members = keys.sort().map((key) => `${JSON.stringify(key)}:${canonicalJson(value[key], depth + 1)}`);
  return `{${members.join(',')}}`;
}
