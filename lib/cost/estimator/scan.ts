import { BREAK, DIGIT, kindOf, LOWER, MARK, SCRIPT, SPACE, UPPER } from './characters';
import { TERM_NAMES, Term } from './terms';
import { EMPTY_HASH, extendHash, tierOf } from './vocabulary';

// Each reader takes one run of like characters, adds its terms to `counts`, and returns where it ended.

const counts = new Float64Array(TERM_NAMES.length);

/** The slice being read, as UTF-16 units and as their kinds. Typed arrays read several times faster than a string. */
const SLICE = 1 << 16;
const codes = new Uint16Array(SLICE + 2);
const codeBytes = Buffer.from(codes.buffer);
const kinds = new Uint8Array(SLICE + 2);

const codeAt = (index: number): number => codes[index] as number;
/** 0 past the end. */
const kindAt = (index: number): number => kinds[index] as number;

function load(slice: string): void {
  codeBytes.write(slice, 'utf16le');
  for (let index = 0; index < slice.length; index++) kinds[index] = kindOf(codeAt(index));
  codes[slice.length] = 0;
  kinds[slice.length] = 0;
}

function add(term: number, amount: number): void {
  (counts[term] as number) += amount;
}

/** By tier. The term after each one counts its letters. */
const WORD_TERMS = [Term.unknownWord, Term.commonWord, Term.frequentWord, Term.knownWord];
const LOWER_CASE_BIT = 0x20;
const LONGEST_PIECE = 10;
const BACKSLASH = 0x5c;

function isLetter(kind: number): boolean {
  return kind === LOWER || kind === UPPER;
}

function endOfRun(start: number, kind: number): number {
  let end = start;
  while (kindAt(end) === kind) end++;
  return end;
}

function isEscapedBreak(index: number): boolean {
  return codeAt(index) === BACKSLASH && codeAt(index + 1) === 0x6e;
}

function lowerCase(code: number): number {
  return code > 0x7f ? code : code | LOWER_CASE_BIT;
}

/** How many known pieces an unknown word falls into, taking the longest each time. */
function countPieces(start: number, end: number): number {
  let pieces = 0;
  for (let from = start; from < end; pieces++) {
    let hash = EMPTY_HASH;
    let next = from + 1;
    for (let index = from; index < end && index < from + LONGEST_PIECE; index++) {
      hash = extendHash(hash, lowerCase(codeAt(index)));
      if (index > from && tierOf(hash) !== 0) next = index + 1;
    }
    from = next;
  }
  return pieces;
}

/** A word ends where its case changes: `parseHTTPReply` is three. */
function readWord(start: number, previous: number): number {
  let end = endOfRun(start, UPPER);
  const capitals = end - start;
  if (capitals <= 1) end = endOfRun(end, LOWER);
  else if (kindAt(end) === LOWER) end--;

  let hash = EMPTY_HASH;
  for (let index = start; index < end; index++) {
    const code = codeAt(index);
    if (code > 0x7f) add(Term.accent, 1);
    hash = extendHash(hash, lowerCase(code));
  }
  if (isLetter(previous) || previous === DIGIT) add(Term.gluedWord, 1);
  const tier = tierOf(hash);
  addWord(end - start, capitals, tier);
  if (tier === 0 && end - start > 2) add(Term.unknownPiece, countPieces(start, end));
  return end;
}

function addWord(letters: number, capitals: number, tier: number): void {
  if (letters === 1) add(Term.singleLetter, 1);
  else if (capitals > 1) {
    add(Term.capitalsWord, 1);
    add(Term.capitalsLetter, letters);
    if (tier === 0) add(Term.unknownCapitalsLetter, letters);
  } else {
    const term = WORD_TERMS[tier] as number;
    add(term, 1);
    if (letters > 3) add(term + 1, letters - 3);
    if (tier === 0 && letters > 7) add(Term.unknownLateLetter, letters - 7);
    if (capitals === 1) {
      add(Term.capitalisedWord, 1);
      add(Term.capitalisedLetter, letters);
    }
  }
}

function readNumber(start: number): number {
  const end = endOfRun(start, DIGIT);
  add(Term.number, 1);
  add(Term.digitTriple, Math.ceil((end - start) / 3));
  return end;
}

function spaceTerm(previous: number, next: number): number {
  if (isLetter(next)) return isLetter(previous) ? Term.spaceBetweenWords : Term.spaceBeforeWord;
  if (next === DIGIT) return Term.spaceBeforeNumber;
  if (next >= SCRIPT) return Term.spaceBeforeScript;
  return previous === MARK ? Term.spaceBeforeMarks : Term.spaceAfterWord;
}

function readSpaces(start: number, previous: number): number {
  const end = endOfRun(start, SPACE);
  if (end - start === 1) add(spaceTerm(previous, kindAt(end)), 1);
  else {
    add(Term.indent, 1);
    add(Term.indentSpace, end - start);
  }
  return end;
}

function readBreaks(start: number): number {
  const end = endOfRun(start, BREAK);
  add(Term.lineBreak, 1);
  if (end - start > 2) add(Term.repeatedMark, end - start - 2);
  return end;
}

const LONE_MARK_TERMS = Array.from({ length: 0x80 }, (_, code) => {
  if ('_-/'.includes(String.fromCharCode(code))) return Term.joiner;
  return '.,'.includes(String.fromCharCode(code)) ? Term.stop : undefined;
});

/** Punctuation is cut greedily into the pieces that the vocabulary knows, such as `":` and `"},`. */
function readMarks(start: number): number {
  const lone = kindAt(start + 1) === MARK ? undefined : LONE_MARK_TERMS[codeAt(start)];
  if (lone !== undefined) {
    add(lone, 1);
    return start + 1;
  }
  add(Term.markRun, 1);
  let piece = EMPTY_HASH;
  let repeats = 0;
  let end = start;
  for (; kindAt(end) === MARK && !isEscapedBreak(end); end++) {
    const code = codeAt(end);
    repeats = end > start && code === codeAt(end - 1) ? repeats + 1 : 0;
    if (code === 0x7d || code === 0x5d) add(Term.closingBracket, 1);
    else if (code === BACKSLASH) add(Term.backslash, 1);
    else if (repeats >= 3) {
      add(Term.repeatedMark, 1);
      continue;
    }
    add(Term.mark, 1);
    piece = extendHash(piece, code);
    if (end === start || tierOf(piece) === 0) {
      add(Term.markPiece, 1);
      piece = extendHash(EMPTY_HASH, code);
    }
  }
  return end;
}

function scanSlice(slice: string): void {
  load(slice);
  let previous = BREAK;
  for (let index = 0; index < slice.length;) {
    let kind = kindAt(index);
    if (isLetter(kind)) index = readWord(index, previous);
    else if (kind === SPACE) index = readSpaces(index, previous);
    else if (kind === DIGIT) index = readNumber(index);
    else if (kind === BREAK) index = readBreaks(index);
    else if (kind >= SCRIPT) {
      add(kind - SCRIPT, 1);
      index++;
    } else if (isEscapedBreak(index)) {
      add(Term.escapedLineBreak, 1);
      kind = BREAK;
      index += 2;
    } else index = readMarks(index);
    previous = kind;
  }
}

/** Counts every term in one pass. The vector is reused by the next call. */
export function scanTerms(text: string): Readonly<Float64Array> {
  counts.fill(0);
  for (let start = 0; start < text.length; start += SLICE) scanSlice(text.slice(start, start + SLICE));
  return counts;
}
