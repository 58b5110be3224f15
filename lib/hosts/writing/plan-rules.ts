import { isDeepStrictEqual } from 'node:util';
import { toProblem } from '../../errors';
import { asArray, type JsonValue } from '../../json/value';
import { mergeValues } from '../codex/layers';
import { type Host, readHost } from '../discover';
import { explainTools } from '../explain';
import { type FileChange, openForChange } from '../files/change';
import type { ConfigFile } from '../files/config-file';
import { type Edit, editConfig } from '../files/edit';
import { nestUnder, printDocument } from '../files/print';
import type { Machine } from '../machine';
import { type Choice, GATE_LABELS, hostOfGate, type RuleGate, type ToolChoice, type Verdict } from '../model';
import { RULE_WRITERS, type RuleSetting } from './rules';

const FULFILS: Record<Choice, Verdict[]> = { allow: ['allow'], ask: ['ask'], deny: ['hidden', 'deny'] };

export interface RulePlan {
  gate: RuleGate;
  /** The rules in the host's syntax, for each file that they belong in. */
  snippets: { file: string; text: string }[];
  notes: string[];
  /** The same, merged into the files as they are now. */
  changes: FileChange[];
}

function snippetOf(file: string, settings: RuleSetting[]): string | undefined {
  const values = settings.flatMap((setting): JsonValue[] => {
    if ('value' in setting) return [nestUnder(setting.path, setting.value)];
    return setting.add.length > 0 ? [nestUnder(setting.path, setting.add)] : [];
  });
  const merged = values.reduce<JsonValue | undefined>((all, value) => mergeValues(value, all), undefined);
  return merged === undefined ? undefined : printDocument(file.endsWith('.toml') ? 'toml' : 'json', merged);
}

function editsFor(file: ConfigFile, setting: RuleSetting): Edit[] {
  const { path } = setting;
  if ('value' in setting)
    return isDeepStrictEqual(file.at(path), setting.value) ? [] : [{ set: path, value: setting.value }];
  const listed = asArray(file.at(path)) ?? [];
  const dropped = new Set<JsonValue>(setting.drop);
  const removals = listed
    .flatMap((item, index) => (dropped.has(item) ? [{ remove: [...path, index] }] : []))
    .reverse();
  const items = setting.add.filter((text) => !listed.includes(text));
  return items.length > 0 ? [...removals, { append: path, items }] : removals;
}

function changeFor(path: string, settings: RuleSetting[]): FileChange[] {
  const { file, before } = openForChange(path);
  const edits = settings.flatMap((setting) => editsFor(file, setting));
  return edits.length > 0 ? [{ file: path, before, after: editConfig(file, edits).text }] : [];
}

/** Reads the host again with the changes made, and tells of each choice that still does not hold. */
function unmetChoices(
  gate: RuleGate,
  machine: Machine,
  changes: FileChange[],
  choices: ToolChoice[],
): string[] {
  const overlay = new Map(changes.map(({ file, after = '' }) => [file, after]));
  const host = readHost(hostOfGate(gate), machine, {}, overlay);
  return choices.flatMap(({ server, tool, choice }) => {
    const [judged] = explainTools(host, gate, server, [tool]);
    if (!judged?.rule || FULFILS[choice].includes(judged.verdict)) return [];
    return [
      `${server}/${tool} would still be "${judged.verdict}", because of ${judged.rule} (${judged.file}:${judged.line}).`,
    ];
  });
}

export function planRules(host: Host, gate: RuleGate, chosen: ToolChoice[]): RulePlan {
  const choices = [...new Map(chosen.map((one) => [JSON.stringify([one.server, one.tool]), one])).values()];
  const { settings, notes } = RULE_WRITERS[gate](host, choices);
  const inFile = (file: string): RuleSetting[] => settings.filter((setting) => setting.file === file);
  const snippets = [...new Set(settings.map(({ file }) => file))].flatMap((file) => {
    const text = snippetOf(file, inFile(file));
    return text === undefined ? [] : [{ file, text }];
  });

  const keyOf = (name: string): string => (host.id === 'cursor' ? name.toLowerCase() : name);
  const defined = new Set(host.definitions.map(({ name }) => keyOf(name)));
  const absent = new Set(choices.map(({ server }) => server).filter((server) => !defined.has(keyOf(server))));
  for (const server of absent)
    notes.push(`${GATE_LABELS[gate]} has no server "${server}" in this project. Add it first.`);
  // In Codex the rules are keys of the server's entry, and an entry without a transport is an error.
  const isWritable = ({ path }: RuleSetting): boolean => gate !== 'codex' || !absent.has(String(path[1]));
  const writable = settings.filter(isWritable);
  try {
    const files = new Set(writable.map(({ file }) => file));
    const changes = [...files].flatMap((file) => changeFor(file, inFile(file).filter(isWritable)));
    return {
      gate,
      snippets,
      changes,
      notes: [...notes, ...unmetChoices(gate, host.survey.machine, changes, choices)],
    };
  } catch (error) {
    return { gate, snippets, changes: [], notes: [...notes, toProblem(error).message] };
  }
}
