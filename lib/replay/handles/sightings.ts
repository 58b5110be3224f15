import { checkDepth } from '../../json/canonical';
import { isJsonObject, type JsonValue } from '../../json/value';
import { jsonIn, type Path, scalarText } from '../documents';
import { idsInside, isIdKey, looksGenerated } from './names';

// Blocks of content are the protocol's wrapping, and not a list of the server's records.
const BLOCK_LISTS = new Set(['content', 'contents', 'messages']);
// A whole word, path or URI, without the punctuation around it.
const WORD = /[\w/](?:[\w.:/@+=~%-]*[\w/=-])?|[^\P{L}\w]+/gu;
const NAMED_NUMBER = /(?:^|[/?&])([A-Za-z_]+)[/=:](\d+)$/;

/** A place where an answer holds a value, as a field, a key, a word of prose, or a step of an address. */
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
  prose?: { words: string[]; index: number; lines: string[]; row: number };
  isPart?: boolean;
}

type Surroundings = Omit<Sighting, 'value'>;

/** A value, and the ids in it: that of `notes://7f3a9c1e`, `/issues/42` or `id=7`. */
function* withParts(whole: Sighting): Generator<Sighting> {
  yield whole;
  if (!/[/=:]/.test(whole.value) || /\s/.test(whole.value)) return;
  const part = (value: string, key: string, place: string | number): Sighting => ({
    ...whole,
    value,
    key,
    place: `${whole.place}#${place}`,
    isPart: true,
  });
  for (const [index, id] of idsInside(whole.value).entries()) yield part(id, whole.key, index);
  const [, name, number] = NAMED_NUMBER.exec(whole.value) ?? [];
  if (name && number) yield part(number, `${name} id`, name);
}

function* wordsIn(text: string, around: Surroundings): Generator<Sighting> {
  const place = `${around.place}#prose`;
  const lines = text.split('\n');
  for (const [row, line] of lines.entries()) {
    const words = line.replace(/^\s*\d+[.)] /, '').match(WORD) ?? [];
    for (const [index, value] of words.entries()) {
      const key = `${words[index - 2] ?? ''} ${words[index - 1] ?? ''}`;
      yield* withParts({
        ...around,
        value,
        place,
        key,
        parentKey: '',
        records: [],
        prose: { words, index, lines, row },
      });
    }
  }
}

/** A field's name can look random too, as `s3ObjectId` does. */
function isRandomKey(key: string): boolean {
  return looksGenerated(key) && !isIdKey(key);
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
  } else if (isJsonObject(node) && Object.keys(node).every(isRandomKey)) {
    // A map by id is a list of records.
    for (const [id, item = null] of Object.entries(node)) {
      const record = { ...around, path: [...path, id], isInList: true, records: [...records, item] };
      yield { ...record, value: id, place: `${place}#key`, key: 'id', parentKey: key };
      yield* walk(item, { ...record, place: `${place}/*` });
    }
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
    else yield* withParts({ ...around, value });
  }
}

export function sightingsIn(result: JsonValue | undefined): Generator<Sighting> {
  return walk(result, { path: [], place: '', key: '', parentKey: '', isInList: false, records: [] });
}
