import { isJsonObject, type JsonValue } from '../../json/value';
import { mayVary, skeletonOf } from '../diff/pieces';
import { jsonIn, scalarText } from '../documents';
import { isIdKey, isListing, isMaking, isReading, looksGenerated, nounsOf } from './names';
import { type Sighting, sightingsIn } from './sightings';

const LABEL_KEY = /^(name|title|label|email|subject|summary|username)$/i;
const POSITION_KEY = /^(index|position|rank|order|row)$/i;
const KIND_KEY = /^(type|kind|object|status|state|mimeType)$/i;
// These belong to a listing itself, and not to one of the records that it found.
const LISTING_KEY = /cursor|token|page|next|handle|(search|query|request|session).?id/i;
const CONTEXT_WORDS = 8;
const CONTEXT_LINES = 2;
const CONTEXT_LINE_LENGTH = 100;

/** How to find the same thing in another run's answer, without relying on its position. */
export interface Locator {
  place: string;
  /** What singles it out, from the surest sign down. */
  marks: string[];
}

interface Call {
  method: string;
  name: string | null;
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
    lists.at(-1)?.some(([key]) => !KIND_KEY.test(key))
      ? [kind + skeletonOf(JSON.stringify(lists.map((list) => list.sort())))]
      : [];
  return [...mark('label:', labels), ...mark('fields:', fields), 'sole:'];
}

/** Where a record takes several lines, a counter's value still means it only among the same lines. */
function unmovedMarks({ value, prose }: Sighting): string[] {
  if (!prose || !/\d/.test(value) || looksGenerated(value)) return [];
  const near = prose.lines.slice(Math.max(0, prose.row - CONTEXT_LINES), prose.row + CONTEXT_LINES + 1);
  const text = near.map((line) => skeletonOf(line.slice(0, CONTEXT_LINE_LENGTH))).join('\n');
  return [`unmoved:${value} ${text}`];
}

/** Being a list's only item says nothing, unless the call made that item. A list may also be blocks, or lines. */
function tellingMarksOf(sighting: Sighting, { method, name }: Call): string[] {
  const marks = marksOf(sighting);
  const [surest = ''] = marks;
  const strict = marks.slice(0, -1);
  const isFound = isListing(method, name) && !LISTING_KEY.test(sighting.key);
  const isLookup = isFound || isReading(method, name);
  if (sighting.prose) {
    const ownNouns = nounsOf(name ?? '');
    const line = surest.slice('line:'.length);
    const isSilent = !/[^\P{L}\w]/u.test(line) && nounsOf(line).every((noun) => ownNouns.includes(noun));
    if (isFound && isSilent) return [];
    return isLookup ? strict : marks;
  }
  const isMade = isMaking(name) && !isLookup && !surest.startsWith('label:');
  return isFound || (sighting.isInList && !isMade) ? strict : marks;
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

  locatorFor(sighting: Sighting, call: Call): Locator {
    const values = this.#valuesAt(sighting.place);
    const marks = tellingMarksOf(sighting, call).filter((mark) => values.get(mark)?.size === 1);
    return { place: sighting.place, marks: marks.length > 0 ? marks : unmovedMarks(sighting) };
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
      for (const mark of [...marksOf(sighting), ...unmovedMarks(sighting), `is:${sighting.value}`])
        values.set(mark, (values.get(mark) ?? new Set()).add(sighting.value));
    return values;
  }
}
