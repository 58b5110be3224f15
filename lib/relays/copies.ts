import { sumOf } from '../cost/pricing';
import { stringifyJson } from '../json/exact';
import type { JsonValue } from '../json/value';
import {
  childrenOf,
  isWrapper,
  MAX_WHOLE_DEPTH,
  MIN_RELAY_CHARS,
  type Path,
  type Piece,
  piecesOfResult,
} from './pieces';
import type { Difference, Fidelity } from './report';
import type { Step } from './steps';
import { commonLength, type SharedRun, TextIndex } from './text-index';

/** Two texts may share a stock phrase. A changed copy needs this much of its text from the source, or one long run. */
const MIN_COPIED_SHARE = 0.3;
const LONG_RUN_CHARS = 240;
/** A list counts as a copy as a whole when this much of it is. Its keys alone would match any list of its kind. */
const MIN_LIST_SHARE = 0.85;
const CONTEXT_CHARS = 40;

/** One argument that repeats one piece of an earlier result. */
export interface Copy {
  piece: Piece;
  step: Step;
  path: Path;
  /** `lines` is a list of strings that was a text. */
  form: 'string' | 'data' | 'lines';
  /** The whole argument, as it was compared. */
  text: string;
  fidelity: Fidelity;
  /** How much of the piece is in the argument, and how much of the argument is from the piece. */
  sourceShare: number;
  copyShare: number;
  difference?: Difference;
}

type Argument = Pick<Copy, 'step' | 'path' | 'form' | 'text'>;

/** A model may wrap lines anew, so runs of white space are matched as one space. */
function squeezed(text: string): string {
  return text.replace(/\s{2,}|[^\S ]/g, ' ');
}

function offsetBeforeSqueezing(text: string, squeezedOffset: number): number {
  let offset = squeezedOffset;
  for (const { index, 0: spaces } of text.matchAll(/\s{2,}/g)) {
    if (index >= offset) break;
    offset += spaces.length - 1;
  }
  return offset;
}

function firstDifference(source: string, copy: string, run: SharedRun<Piece>): Difference {
  const startsAlike = commonLength(source, 0, copy, 0) >= CONTEXT_CHARS / 4;
  let inSource = startsAlike ? 0 : offsetBeforeSqueezing(source, run.sourceStart);
  let inCopy = startsAlike ? 0 : offsetBeforeSqueezing(copy, run.start);
  const same = commonLength(source, inSource, copy, inCopy);
  const partsEarlier = (inSource > 0 && inCopy > 0) || (inSource > 0 && inCopy + same === copy.length);
  if (!partsEarlier) {
    inSource += same;
    inCopy += same;
  }
  const around = (text: string, at: number): string =>
    text.slice(Math.max(0, at - CONTEXT_CHARS), at + CONTEXT_CHARS);
  return { source: around(source, inSource), copy: around(copy, inCopy) };
}

function copyOf(
  argument: Argument,
  piece: Piece,
  runs: Array<SharedRun<Piece>>,
  length: number,
): Copy | undefined {
  const { text } = argument;
  const shared = sumOf(runs, (run) => run.length);
  const [first] = runs;
  if (!first || shared < MIN_RELAY_CHARS) return undefined;
  const found = { ...argument, piece };
  if (text.includes(piece.text))
    return { ...found, fidelity: 'wrapped', sourceShare: 1, copyShare: piece.text.length / text.length };
  const copyShare = shared / length;
  if (copyShare < MIN_COPIED_SHARE && runs.every((run) => run.length < LONG_RUN_CHARS)) return undefined;
  return {
    ...found,
    fidelity: copyShare > 0.5 && piece.text.includes(text) ? 'excerpt' : 'altered',
    sourceShare: Math.min(1, (copyShare * text.length) / piece.text.length),
    copyShare,
    difference: firstDifference(piece.text, text, first),
  };
}

/** Remembers results, and finds them again in arguments. Where several hold the same text, the latest is the source. */
class CopyFinder {
  readonly #index = new TextIndex<Piece>();
  readonly #byText = new Map<string, Piece>();

  remember(step: Step): void {
    for (const piece of piecesOfResult(step)) {
      this.#byText.set(piece.text, piece);
      if (piece.isSearched) this.#index.add(squeezed(piece.text), piece);
    }
  }

  copiesIn(step: Step, value: JsonValue | undefined, path: Path): Copy[] {
    if (typeof value === 'string') return this.#match({ step, path, form: 'string', text: value });
    const whole = path.length <= MAX_WHOLE_DEPTH && this.#matchWhole(step, value, path);
    if (whole) return [whole];
    return childrenOf(value).flatMap(([key, child]) => this.copiesIn(step, child, [...path, key]));
  }

  #matchWhole(step: Step, value: JsonValue | undefined, path: Path): Copy | undefined {
    if (childrenOf(value).length === 0) return undefined;
    const data: Argument = { step, path, form: 'data', text: stringifyJson(value) };
    if (!Array.isArray(value) || isWrapper(value, data.text)) return this.#exact(data);
    const isMost = ({ copyShare }: Copy): boolean => copyShare >= MIN_LIST_SHARE;
    const areLines = value.every((item) => typeof item === 'string' && !item.includes('\n'));
    const lines = areLines ? this.#match({ step, path, form: 'lines', text: value.join('\n') }) : [];
    return this.#match(data).find(isMost) ?? lines.find(isMost);
  }

  #exact(argument: Argument): Copy | undefined {
    const piece = this.#byText.get(argument.text);
    return piece && { ...argument, piece, fidelity: 'exact', sourceShare: 1, copyShare: 1 };
  }

  #match(argument: Argument): Copy[] {
    if (argument.text.length < MIN_RELAY_CHARS) return [];
    const exact = this.#exact(argument);
    if (exact) return [exact];
    const text = squeezed(argument.text);
    const runsByPiece = new Map<Piece, Array<SharedRun<Piece>>>();
    for (const run of this.#index.search(text, ({ form }) => argument.form !== 'data' || form === 'data')) {
      const runs = runsByPiece.get(run.owner) ?? [];
      runs.push(run);
      runsByPiece.set(run.owner, runs);
    }
    return [...runsByPiece].flatMap(([piece, runs]) => copyOf(argument, piece, runs, text.length) ?? []);
  }
}

/** Every argument that repeats a result that had come before its call began. `steps` are in the order of time. */
export function findCopies(steps: Step[]): Copy[] {
  const finder = new CopyFinder();
  const endOf = ({ call }: Step): number => call.endedAt ?? Number.POSITIVE_INFINITY;
  const unread = steps.filter(({ call }) => call.status === 'ok').sort((a, b) => endOf(a) - endOf(b));
  const begun = new Set<Step>();
  let next = 0;
  return steps.flatMap((step) => {
    for (
      let done = unread[next];
      done && begun.has(done) && endOf(done) <= step.call.startedAt;
      done = unread[++next]
    )
      finder.remember(done);
    begun.add(step);
    return finder.copiesIn(step, step.args, []);
  });
}
