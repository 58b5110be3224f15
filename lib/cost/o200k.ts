type Tokenizer = typeof import('gpt-tokenizer/encoding/o200k_base');

const ORDINARY_TEXT = { disallowedSpecial: new Set<string>() };
/** Merging is slower than linear within one unbroken run, so long text is counted in slices. */
const SLICE = 20_000;

let tokenizer: Tokenizer | undefined;

/** OpenAI's exact count. Its vocabulary takes a third of a second to load, so only its first use does. */
export function countO200k(text: string): number {
  tokenizer ??= require('gpt-tokenizer/encoding/o200k_base') as Tokenizer;
  let tokens = 0;
  for (let start = 0; start < text.length;) {
    const end = endOfSlice(text, start);
    tokens += tokenizer.countTokens(text.slice(start, end), ORDINARY_TEXT);
    start = end;
  }
  return tokens;
}

/** Prefers the space between two words, which no token spans. */
function endOfSlice(text: string, start: number): number {
  const end = start + SLICE;
  if (end >= text.length) return text.length;
  return end + text.slice(end, end + SLICE).search(/\S \S/) + 1;
}
