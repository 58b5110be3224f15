import { Term } from './terms';
import { EMPTY_HASH, extendHash, tierOf } from './vocabulary';

export const LOWER = 1;
export const UPPER = 2;
export const DIGIT = 3;
export const SPACE = 4;
export const BREAK = 5;
export const MARK = 6;
/** From here up, a character is priced alone, and its kind is this plus its term. */
export const SCRIPT = 7;

const SCRIPT_TERMS: Array<[RegExp, number, rare?: number]> = [
  [/\p{sc=Cyrillic}/u, Term.cyrillic],
  [/\p{sc=Hiragana}/u, Term.hiragana],
  [/[\p{sc=Katakana}ー]/u, Term.katakana],
  [/\p{sc=Han}/u, Term.commonHan, Term.rareHan],
  [/\p{sc=Hangul}/u, Term.commonHangul, Term.rareHangul],
  [/[\u2010-\u2027\u3000-\u303f\uff00-\uffef«»¿¡\u00a0]/u, Term.wideMark],
  [/(?=[\u0080-\u07ff])[\p{L}\p{M}]/u, Term.twoByteLetter],
  [/[\p{L}\p{M}]/u, Term.threeByteLetter],
];

function classify(code: number): number {
  const character = String.fromCharCode(code);
  if (/\p{sc=Latin}/u.test(character)) return /\p{Lu}/u.test(character) ? UPPER : LOWER;
  if (/\d/.test(character)) return DIGIT;
  if (/[ \t]/.test(character)) return SPACE;
  if (/[\r\n]/.test(character)) return BREAK;
  if (/[!-~]/.test(character)) return MARK;
  if (/\p{Cs}/u.test(character)) return SCRIPT + Term.astralHalf;
  const [, term = Term.symbol, rare] = SCRIPT_TERMS.find(([script]) => script.test(character)) ?? [];
  const isRare = rare !== undefined && tierOf(extendHash(EMPTY_HASH, code)) === 0;
  return SCRIPT + (isRare ? rare : term);
}

const kinds = new Uint8Array(0x10000);

export function kindOf(code: number): number {
  return kinds[code] || (kinds[code] = classify(code));
}
