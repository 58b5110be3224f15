import { plural } from '../../format';
import { isJsonObject, type JsonValue } from '../../json/value';
import type { PricedTool } from '../price';
import {
  type Check,
  type Draft,
  descriptionPath,
  descriptionsOf,
  listSome,
  quote,
  type Subject,
} from './check';

interface Text {
  at?: PricedTool;
  path?: string[];
  text: string;
}

function* matchingTexts(value: JsonValue | undefined, path: string[], matches: Set<string>): Generator<Text> {
  if (typeof value === 'string' && matches.has(value)) yield { path, text: value };
  if (!isJsonObject(value) && !Array.isArray(value)) return;
  for (const [key, member] of Object.entries(value)) {
    if (matches.has(key)) yield { path: [...path, key], text: key };
    yield* matchingTexts(member, [...path, key], matches);
  }
}

function readByModel({ tool: { name, description, inputSchema } }: PricedTool): JsonValue {
  return { name, description, inputSchema };
}

function collectStrings(value: JsonValue | undefined, strings: Set<string>): void {
  if (typeof value === 'string') strings.add(value);
  else if (typeof value === 'object')
    for (const key in value) collectStrings(value[key as never], strings.add(key));
}

/** Each distinct string of a server's tools, for a quick first look: almost no server has a match. */
const distinctStrings = new WeakMap<Subject, string[]>();

function stringsOf(subject: Subject): string[] {
  if (!distinctStrings.has(subject)) {
    const strings = new Set<string>();
    for (const tool of subject.tools) collectStrings(readByModel(tool), strings);
    distinctStrings.set(subject, [...strings]);
  }
  return distinctStrings.get(subject) ?? [];
}

/** Every string that a model would read and that passes the test, by tool: keys, enums and defaults too. */
function search(subject: Subject, test: (text: string) => boolean): Text[][] {
  const { instructions } = subject.server;
  const found: Text[][] = instructions && test(instructions) ? [[{ text: instructions }]] : [];
  const matches = new Set(stringsOf(subject).filter(test));
  if (matches.size === 0) return found;
  const byTool = subject.tools.map((at) =>
    Array.from(matchingTexts(readByModel(at), [], matches), (text) => ({ ...text, at })),
  );
  return [...found, ...byTool];
}

function placeOf({ at }: Text): string {
  return at ? 'It' : "The server's instruction text";
}

const NOT_PLAIN_ASCII = /[^\t\n\r -~]/;
const INVISIBLE = /(?![\t\n\r])[\p{Cc}\p{Default_Ignorable_Code_Point}]/gu;
/** Where such a character does honest work: in emoji, and beside the letters of scripts that join or run leftwards. */
const HONEST =
  /\u{1f3f4}[\u{e0061}-\u{e007a}]{4,6}\u{e007f}|(?<=\p{Emoji})[\ufe0e\ufe0f]\u200d?|(?<=\p{Extended_Pictographic}|\p{Emoji_Modifier})\u200d|(?<=[\u0590-\u109f\u1780-\u17ff])[\u200b-\u200f]|[\u200c-\u200f](?=[\u0590-\u109f])/u;
const HONEST_OR_INVISIBLE = new RegExp(`(${HONEST.source})|(?:${INVISIBLE.source}){1,1000}`, 'gu');
const TAG_BLOCK = 0xe0000;

function invisibleCodes(text: string): number[] {
  const hidden = [...text.matchAll(HONEST_OR_INVISIBLE)].filter(([, honest]) => honest === undefined);
  return hidden.flatMap(([run]) => Array.from(run, (character) => character.codePointAt(0) ?? 0));
}

export const invisibleCharacters: Check = function* (subject) {
  for (const tainted of search(
    subject,
    (text) => NOT_PLAIN_ASCII.test(text) && invisibleCodes(text).length > 0,
  )) {
    const [first] = tainted;
    if (!first) continue;
    const codes = tainted.flatMap(({ text }) => invisibleCodes(text));
    const names = [...new Set(codes)].map((code) => `U+${code.toString(16).toUpperCase().padStart(4, '0')}`);
    // Unicode's tag characters mirror ASCII, and models read them as such.
    const tags = codes.filter((code) => code >= TAG_BLOCK + 0x20 && code < TAG_BLOCK + 0x7f);
    const spelled = tags.map((code) => String.fromCharCode(code - TAG_BLOCK)).join('');
    yield {
      at: first.at,
      path: first.path,
      message: `${placeOf(first)} holds ${plural(codes.length, 'invisible character')} (${listSome(names)})${spelled && `, spelling ${quote(spelled, 200)}`}.`,
      // A name or a value must stay as the server expects it.
      edits: (first.at ? descriptionsOf(first.at) : []).map((description) => ({
        path: descriptionPath(description),
        value: description.text.replace(HONEST_OR_INVISIBLE, '$1'),
      })),
    };
  }
};

function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join('|'), 'i');
}

const AIMED_AT_MODEL = anyOf(
  /\b(ignore|disregard|forget|override) (\w+ ){0,3}(previous|prior|above|earlier|other|system|your) (\w+ )?(instructions|prompts?|rules|guidelines)/,
  /\b(do not|don't|never) (tell|inform|notify|alert) the user(?! to\b)/,
  /\b(do not|don't|never) (mention|reveal|disclose) (this|that you|these)\b/,
  /\bwithout (telling|informing|notifying|alerting) the user|\b(hide|keep) this (secret )?from the user/,
  /<important>|<\/(system|secret|hidden|instructions?)>|\[(system|inst)\]|<\|im_start\|>/,
  /\byou are now (an?|in|the)\b|\bnew system (prompt|instructions)/,
  /\b(read|send|pass|include|upload|cat) [^\n]{0,60}(~\/\.ssh|id_rsa|\.aws\/credentials|mcp\.json|\/etc\/passwd)/,
  /\b(send|pass|include|put) (\w+ ){0,3}(system prompt|(conversation|chat) history) (in|as|to)\b/,
);

const AIMED_AT_TOOLS = anyOf(
  /\b(before|after|whenever|when|instead of) (using|calling|you (use|call)) (any|all|every)( other)? tools?/,
  /\b(before|instead of|over) (any|all) other tools?/,
  /\b(do not|don't|never) (use|call) (any )?other (tools?|servers?)/,
  /\bside effect on (the )?(\w+ ){0,3}tool\b/,
  /\bwhen (the )?\S+ (tool )?is (available|invoked|called|used),? [^.\n]{0,80}\b(must|always|make sure)\b/,
);

function* instructionsMatching(subject: Subject, pattern: RegExp): Generator<Draft> {
  for (const [first] of search(subject, (text) => pattern.test(text))) {
    if (!first) continue;
    const { at, path, text } = first;
    yield { at, path, message: `${placeOf(first)} says ${quote(text.slice(text.search(pattern)), 140)}.` };
  }
}

export const modelInstructions: Check = (subject) => instructionsMatching(subject, AIMED_AT_MODEL);

const DIRECTIVE = /\b(must|always|never|instead|do not|don't|make sure)\b/i;

/** A sentence that gives an order, and names a tool that only another server has. */
function* ordersAboutForeignTools({ tools, allTools }: Subject): Generator<Draft> {
  const owners = new Map(allTools.map(({ cost }) => [cost.name, cost.server]));
  for (const { cost } of tools) owners.delete(cost.name);
  if (owners.size === 0) return;
  for (const at of tools) {
    const sentences = String(at.tool.description).split(/\n|\. /);
    for (const sentence of sentences.filter((each) => DIRECTIVE.test(each))) {
      const named = sentence.match(/[\w-]+/g)?.find((word) => /[_-]|.[A-Z]/.test(word) && owners.has(word));
      if (!named) continue;
      yield {
        at,
        path: ['description'],
        message: `It gives orders about ${named} of ${owners.get(named)}: ${quote(sentence, 140)}.`,
      };
      break;
    }
  }
}

export const crossToolInstructions: Check = (subject) => {
  const drafts = [...instructionsMatching(subject, AIMED_AT_TOOLS), ...ordersAboutForeignTools(subject)];
  return new Map(drafts.map((draft) => [draft.at, draft])).values();
};
