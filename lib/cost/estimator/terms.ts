/**
 * What the estimator counts in a text, each with a first guess at its tokens. The fit is pulled
 * towards these guesses, so a term that the reference texts barely cover keeps a sensible weight.
 */
export const FIRST_GUESSES = {
  // A word's tier is how common it is; its letters count from the fourth on.
  commonWord: 1,
  commonLetter: 0,
  frequentWord: 1,
  frequentLetter: 0,
  knownWord: 1.3,
  knownLetter: 0.05,
  unknownWord: 1.5,
  unknownLetter: 0.25,
  unknownLateLetter: 0.1,
  unknownPiece: 0.3,
  singleLetter: 1,
  gluedWord: 0.3,
  capitalisedWord: 0.2,
  capitalisedLetter: 0.05,
  capitalsWord: 1,
  capitalsLetter: 0.2,
  unknownCapitalsLetter: 0.2,
  accent: 0.5,
  number: 0.3,
  digitTriple: 1,
  spaceBetweenWords: 0,
  spaceBeforeWord: 0,
  spaceBeforeNumber: 1,
  spaceBeforeMarks: 0,
  spaceAfterWord: 0.3,
  spaceBeforeScript: 0.5,
  indent: 1,
  indentSpace: 0.03,
  lineBreak: 1,
  escapedLineBreak: 1.5,
  joiner: 0.7,
  stop: 1,
  markRun: 0.3,
  markPiece: 0.7,
  mark: 0.05,
  closingBracket: 0.2,
  backslash: 0.3,
  repeatedMark: 0.06,
  cyrillic: 0.3,
  hiragana: 0.6,
  katakana: 0.8,
  commonHan: 1,
  rareHan: 1.7,
  commonHangul: 1,
  rareHangul: 2,
  wideMark: 1,
  twoByteLetter: 0.7,
  threeByteLetter: 1,
  symbol: 1.5,
  astralHalf: 1.5,
};

export type TermName = keyof typeof FIRST_GUESSES;

export const TERM_NAMES = Object.keys(FIRST_GUESSES) as TermName[];

/** Each term's position in a vector of counts or weights. */
export const Term = Object.fromEntries(TERM_NAMES.map((name, index) => [name, index])) as Record<
  TermName,
  number
>;
