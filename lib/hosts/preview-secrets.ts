import { MIN_MASKED_LENGTH } from '../credentials/placeholders';
import { type Conceal, concealInArguments, concealValue } from '../credentials/recognise';
import { concealTokenShapes } from '../credentials/token-shapes';
import { asObject, type JsonValue } from '../json/value';
import type { Host } from './discover';
import type { ConfigFile } from './files/config-file';
import { HIDDEN, withoutSecrets } from './secrets';

// A diff shows neighbouring lines, which can be another project's servers, other settings or comments.

const SHORTEST_KNOWN_SECRET = 4;
/** A key and its quoted value, in JSON or TOML. */
const PAIR = /(?<![\w-])([\w-]+)(["']?\s*[:=]\s*)(["'])((?:\\.|(?!\3)[^\\])*)\3/g;
/** As in a permission rule that holds a curl command. */
const BEARER_TOKEN = /(?<=\bBearer )[\w.~+/=-]{8,}/g;

const hide: Conceal = (_name, value) => (/\$\{|^[A-Z_]+$/.test(value) ? value : HIDDEN);

/** A flag and its value are often on different lines, so they are looked for in the file's lists. */
function secretsInLists(root: JsonValue): string[] {
  const secrets: string[] = [];
  const note: Conceal = (name, value) => {
    if (value.length >= MIN_MASKED_LENGTH && hide(name, value) === HIDDEN) secrets.push(value);
    return value;
  };
  const nodes: Array<JsonValue | undefined> = [root];
  for (const node of nodes) {
    if (Array.isArray(node))
      concealInArguments(
        node.filter((item) => typeof item === 'string'),
        note,
      );
    for (const child of Array.isArray(node) ? node : Object.values(asObject(node) ?? {})) nodes.push(child);
  }
  return secrets;
}

/** Hides the secrets in a line of `file`, or in one that is to be added to it. */
export function secretsHider({ definitions }: Host, file: ConfigFile): (line: string) => string {
  const ofServers = definitions.flatMap(({ name, launch }) =>
    launch ? withoutSecrets(name, launch).secrets.map(({ value }) => value) : [],
  );
  const known = [...ofServers, ...secretsInLists(file.value)]
    .flatMap((value) => [JSON.stringify(value).slice(1, -1), value])
    .filter((value) => value.length >= SHORTEST_KNOWN_SECRET)
    .sort((a, b) => b.length - a.length);
  return (line) => {
    const shown = known
      .reduce((text, value) => text.replaceAll(value, HIDDEN), line)
      .replace(
        PAIR,
        (_pair, key, joint, quote, value) => key + joint + quote + concealValue(key, value, hide) + quote,
      )
      .replace(BEARER_TOKEN, HIDDEN);
    return concealTokenShapes(concealValue('', shown, hide), hide);
  };
}
