import { checkDepth } from '../../json/canonical';
import { isJsonObject, type JsonValue } from '../../json/value';
import { mayVary, skeletonOf } from '../diff/pieces';
import { jsonIn, type Path, scalarText } from '../documents';
import { isIdKey, looksGenerated } from './names';

// Blocks of content are the protocol's wrapping, and not a list of the server's records.
const BLOCK_LISTS = new Set(['content', 'contents', 'messages']);
const LABEL_KEY = /^(name|title|label|email|subject|summary|username)$/i;
const POSITION_KEY = /^(index|position|rank|order|row)$/i;
// A whole word, path or URI, without the punctuation around it.
const WORD = /[\w/](?:[\w.:/@+=~%-]*[\w/=-])?/g;
const CONTEXT_WORDS = 8;

/** A place where an answer holds a value, as a whole field or as a whole word of prose. */
export interface Sighting {
  value: string;
  path: Path;
  /** The path without its list positions. */
  place: string;
  /** The field's key, or the two words before it in prose. */
  key: string;
  parentKey: string;
  isInList: boolean;
  /** The records that hold it, from the outermost. */
  records: JsonValue[];
  prose?: { words: string[]; index: number };
}

/** How to find the same thing in another run's answer, without relying on its position. */
export interface Locator {
  place: string;
  /** What singles it out, from the surest sign down. */
  marks: string[];
}

type Surroundings = Omit<Sighting, 'value'>;

function* wordsIn(text: string, around: Surroundings): Generator<Sighting> {
  const place = `${around.place}#prose`;
  for (const line of text.split('\n')) {
    const words = line.replace(/^\s*\d+[.)] /, '').match(WORD) ?? [];
    for (const [index, value] of words.entries()) {
      const key = `${words[index - 2] ?? ''} ${words[index - 1] ?? ''}`;
      yield { ...around, value, place, key, parentKey: '', records: [], prose: { words, index } };
    }
  }
}

function* walk(node: JsonValue | undefined, around: Surroundings): Generator<Sighting> {
  const { path, place, key, records } = around;
  checkDepth(path.length);
  const value = scalarText(node);
  if (Array.isArray(node)) {
    const isBlocks = path.length === 1 && BLOCK_LISTS.has(key);
    for (const [index, item] of node.entries())
      yield* walk(item, {
        ...around,
        path: [...path, index],
        place: `${place}/*`,
        isInList: around.isInList || !isBlocks,
        records: [...records, item],
      });
  } else if (isJsonObject(node)) {
    for (const [name, item] of Object.entries(node))
      yield* walk(item, {
        ...around,
        path: [...path, name],
        place: `${place}/${name}`,
        key: name,
        parentKey: key,
      });
  } else if (value !== undefined) {
    const inner = jsonIn(value);
    if (inner !== undefined) yield* walk(inner, { ...around, records: [...records, inner] });
    else if (/\s/.test(value) && !isIdKey(key)) yield* wordsIn(value, around);
    else yield { ...around, value };
  }
}

export function sightingsIn(result: JsonValue | undefined): Generator<Sighting> {
  return walk(result, { path: [], place: '', key: '', parentKey: '', isInList: false, records: [] });
}

/** The fields that say which record this is. Ids, times and positions may differ between runs. */
function steadyFields(record: JsonValue | undefined, depth = 0): Array<[string, string]> {
  if (!isJsonObject(record) || depth > 2) return [];
  return Object.entries(record).flatMap(([key, field]): Array<[string, string]> => {
    if (isJsonObject(field)) return steadyFields(field, depth + 1);
    const text = scalarText(field);
    const isSteady = text !== undefined && !isIdKey(key) && !POSITION_KEY.test(key) && !mayVary(text);
    return isSteady && jsonIn(text) === undefined ? [[key, text]] : [];
  });
}

/** Every sign that could single a sighting out. The loosest, which is last, says only that it has no rival. */
function marksOf({ value, records, prose }: Sighting): string[] {
  if (prose) {
    const { words, index } = prose;
    const before = words.slice(Math.max(0, index - CONTEXT_WORDS), index);
    const line = skeletonOf([...before, '@', ...words.slice(index + 1, index + 1 + CONTEXT_WORDS)].join(' '));
    return [`line:${line}`, `sole:${line.replace(/\S*[\d§]\S*/g, '§')}`];
  }
  const fields = records.map((record) => steadyFields(record).filter(([, text]) => text !== value));
  const labels = fields.map((own) => own.filter(([key]) => LABEL_KEY.test(key)));
  // What the outer records say is shared with the record's neighbours, so it must say something itself.
  const mark = (kind: string, lists: typeof fields): string[] =>
    lists.at(-1)?.length ? [kind + skeletonOf(JSON.stringify(lists.map((list) => list.sort())))] : [];
  return [...mark('label:', labels), ...mark('fields:', fields), 'sole:'];
}

/** One answer, indexed so that any number of handles can be placed in it, or found again. */
export class AnswerIndex {
  readonly #byPlace = new Map<string, Sighting[]>();
  readonly #valuesByMark = new Map<string, Map<string, Set<string>>>();

  constructor(result: JsonValue | undefined) {
    for (const sighting of sightingsIn(result)) {
      const atPlace = this.#byPlace.get(sighting.place);
      if (atPlace) atPlace.push(sighting);
      else this.#byPlace.set(sighting.place, [sighting]);
    }
  }

  /** Being a list's only item says nothing, unless the call made that item. */
  locatorFor(sighting: Sighting, isLookup: boolean): Locator {
    const isLoose = (mark: string): boolean =>
      mark.startsWith('sole:') && isLookup && (sighting.isInList || sighting.prose !== undefined);
    const values = this.#valuesAt(sighting.place);
    const marks = marksOf(sighting).filter((mark) => !isLoose(mark) && values.get(mark)?.size === 1);
    return { place: sighting.place, marks };
  }

  /** The value that stands where `recorded` stood, if there is no doubt about it. */
  find({ place, marks }: Locator, recorded: string): string | undefined {
    const values = this.#valuesAt(place);
    for (const mark of marks) {
      const found = values.get(mark);
      if (found?.has(recorded)) return recorded;
      if (found?.size === 1) return [...found][0];
    }
    // A counter's value may have passed to another record, but a random id has not.
    const isStillItself = marks.length === 0 || looksGenerated(recorded);
    return isStillItself && values.has(`is:${recorded}`) ? recorded : undefined;
  }

  #valuesAt(place: string): Map<string, Set<string>> {
    let values = this.#valuesByMark.get(place);
    if (values) return values;
    this.#valuesByMark.set(place, (values = new Map()));
    for (const sighting of this.#byPlace.get(place) ?? [])
      for (const mark of [...marksOf(sighting), `is:${sighting.value}`])
        values.set(mark, (values.get(mark) ?? new Set()).add(sighting.value));
    return values;
  }
}
