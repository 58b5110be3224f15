import { BREAK, DIGIT, kindAt, LOWER, MARK, SCRIPT, SPACE, UPPER } from './characters';
import { TERM_NAMES, Term } from './terms';
import { EMPTY_HASH, extendHash, tierOf } from './vocabulary';

// Each reader takes one run of like characters, adds its terms to `counts`, and returns where it ended.

const counts = new Float64Array(TERM_NAMES.length);

function add(term: number, amount: number): void {
  (counts[term] as number) += amount;
}

/** By tier. The term after each one counts its letters. */
const WORD_TERMS = [Term.unknownWord, Term.commonWord, Term.frequentWord, Term.knownWord];
const LOWER_CASE_BIT = 0x20;
const BACKSLASH = 0x5c;

function isLetter(kind: number): boolean {
  return kind === LOWER || kind === UPPER;
}

function endOfRun(text: string, start: number, kind: number): number {
  let end = start;
  while (kindAt(text, end) === kind) end++;
  return end;
}

function isEscapedBreak(text: string, index: number): boolean {
  return text.charCodeAt(index) === BACKSLASH && text[index + 1] === 'n';
}

/** A word ends where its case changes: `parseHTTPReply` is three. */
function readWord(text: string, start: number, previous: number): number {
  let end = endOfRun(text, start, UPPER);
  const capitals = end - start;
  if (capitals <= 1) end = endOfRun(text, end, LOWER);
  else if (kindAt(text, end) === LOWER) end--;

  let hash = EMPTY_HASH;
  for (let index = start; index < end; index++) {
    const code = text.charCodeAt(index);
    if (code > 0x7f) add(Term.accent, 1);
    hash = extendHash(hash, code > 0x7f ? code : code | LOWER_CASE_BIT);
  }
  if (isLetter(previous) || previous === DIGIT) add(Term.gluedWord, 1);
  addWord(end - start, capitals, tierOf(hash));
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

function readNumber(text: string, start: number): number {
  const end = endOfRun(text, start, DIGIT);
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

function readSpaces(text: string, start: number, previous: number): number {
  const end = endOfRun(text, start, SPACE);
  if (end - start === 1) add(spaceTerm(previous, kindAt(text, end)), 1);
  else {
    add(Term.indent, 1);
    add(Term.indentSpace, end - start);
  }
  return end;
}

function readBreaks(text: string, start: number): number {
  const end = endOfRun(text, start, BREAK);
  add(Term.lineBreak, 1);
  if (end - start > 2) add(Term.repeatedMark, end - start - 2);
  return end;
}

function loneMarkTerm(mark: string | undefined): number | undefined {
  if (mark === '_' || mark === '-' || mark === '/') return Term.joiner;
  return mark === '.' || mark === ',' ? Term.stop : undefined;
}

/** Punctuation is cut greedily into the pieces that the vocabulary knows, such as `":` and `"},`. */
function readMarks(text: string, start: number): number {
  const lone = kindAt(text, start + 1) === MARK ? undefined : loneMarkTerm(text[start]);
  if (lone !== undefined) {
    add(lone, 1);
    return start + 1;
  }
  add(Term.markRun, 1);
  let piece = EMPTY_HASH;
  let repeats = 0;
  let end = start;
  for (; kindAt(text, end) === MARK && !isEscapedBreak(text, end); end++) {
    const code = text.charCodeAt(end);
    repeats = end > start && code === text.charCodeAt(end - 1) ? repeats + 1 : 0;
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

/** Counts every term in one pass. The vector is reused by the next call. */
export function scanTerms(text: string): Readonly<Float64Array> {
  counts.fill(0);
  let previous = BREAK;
  for (let index = 0; index < text.length; ) {
    let kind = kindAt(text, index);
    if (isLetter(kind)) index = readWord(text, index, previous);
    else if (kind === SPACE) index = readSpaces(text, index, previous);
    else if (kind === DIGIT) index = readNumber(text, index);
    else if (kind === BREAK) index = readBreaks(text, index);
    else if (kind >= SCRIPT) {
      add(kind - SCRIPT, 1);
      index++;
    } else if (isEscapedBreak(text, index)) {
      add(Term.escapedLineBreak, 1);
      kind = BREAK;
      index += 2;
    } else index = readMarks(text, index);
    previous = kind;
  }
  return counts;
}
