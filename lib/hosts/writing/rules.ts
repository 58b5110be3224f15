import { join } from 'node:path';
import { claudeCodeName } from '../../cost/hosts/names';
import { asArray, type JsonObject, type JsonValue } from '../../json/value';
import type { Definition } from '../adapter';
import { localSettingsPath } from '../claude-code/settings';
import { codexFolder } from '../codex/layers';
import { allowlistPath, cliRulesPath, pairCovers } from '../cursor/gates';
import { foremost, type Host } from '../discover';
import type { KeyPath } from '../files/outline';
import { CHOICES, type Choice, type RuleGate, type ToolChoice } from '../model';

/** One change to a host's settings. A list keeps the items that it has, apart from `drop`. */
export type RuleSetting = { file: string; path: KeyPath } & (
  | { add: string[]; drop: string[] }
  | { value: JsonValue }
);

export interface WrittenRules {
  settings: RuleSetting[];
  /** What the host cannot express. */
  notes: string[];
}

const describe = ({ server, tool }: ToolChoice): string => `${server}/${tool}`;

function stricter(a: Choice, b: Choice = 'allow'): Choice {
  return CHOICES.indexOf(a) > CHOICES.indexOf(b) ? a : b;
}

/** Puts each rule in the list of its choice, and takes it out of the other lists. */
function intoLists(
  file: string,
  rules: Map<string, Choice>,
  lists: Partial<Record<Choice, KeyPath>>,
): RuleSetting[] {
  const texts = [...rules.keys()];
  return CHOICES.flatMap((choice) => {
    const path = lists[choice];
    const add = texts.filter((text) => rules.get(text) === choice);
    return path ? [{ file, path, add, drop: texts.filter((text) => rules.get(text) !== choice) }] : [];
  });
}

function forClaudeCode({ survey }: Host, choices: ToolChoice[]): WrittenRules {
  const rules = new Map<string, Choice>();
  for (const one of choices)
    rules.set(claudeCodeName(one), stricter(one.choice, rules.get(claudeCodeName(one))));
  const notes = choices
    .filter((one) => rules.get(claudeCodeName(one)) !== one.choice)
    .map(
      (one) =>
        `${describe(one)} shares the name ${claudeCodeName(one)} with another tool, so both get the stricter choice.`,
    );
  const lists = Object.fromEntries(CHOICES.map((choice) => [choice, ['permissions', choice]]));
  return { settings: intoLists(localSettingsPath(survey.machine), rules, lists), notes };
}

function codexSettings(
  host: Host,
  server: string,
  definition: Definition | undefined,
  choices: ToolChoice[],
): RuleSetting[] {
  const entry: JsonObject = definition?.entry ?? {};
  const userFile = join(codexFolder(host.survey.machine), 'config.toml');
  // A key has to change in the highest file that sets it, and a new one goes beside the server's transport.
  const setting = (key: KeyPath, value: JsonValue): RuleSetting => {
    const holder = definition?.fileOf(key);
    const path = ['mcp_servers', server, ...key];
    const file =
      holder?.at(path) === undefined ? definition?.fileOf([entry.command ? 'command' : 'url']) : holder;
    return { file: file?.path ?? userFile, path, value };
  };
  const shown = choices.filter(({ choice }) => choice !== 'deny');
  const shownNames = new Set<JsonValue>(shown.map(({ tool }) => tool));
  const denied = choices.filter(({ choice }) => choice === 'deny').map(({ tool }) => tool);
  const wasDisabled = asArray(entry.disabled_tools) ?? [];
  const disabled = [...new Set([...wasDisabled.filter((tool) => !shownNames.has(tool)), ...denied])];
  const enabled = asArray(entry.enabled_tools);
  return [
    ...(enabled ? [setting(['enabled_tools'], [...new Set([...enabled, ...shownNames])])] : []),
    ...(disabled.length + wasDisabled.length > 0 ? [setting(['disabled_tools'], disabled)] : []),
    ...shown.map(({ tool, choice }) =>
      setting(['tools', tool, 'approval_mode'], choice === 'allow' ? 'approve' : 'prompt'),
    ),
  ];
}

function forCodex(host: Host, choices: ToolChoice[]): WrittenRules {
  const settings = [...new Set(choices.map(({ server }) => server))].flatMap((server) => {
    const definition = foremost(host.definitions.filter(({ name }) => name === server));
    return codexSettings(
      host,
      server,
      definition,
      choices.filter((one) => one.server === server),
    );
  });
  return { settings, notes: [] };
}

/** Cursor's `server:tool` rules. An allow rule that would also let a restricted tool through is left out. */
function cursorRules(
  choices: ToolChoice[],
  spell: (pair: string) => string,
): { rules: Map<string, Choice>; notes: string[] } {
  const rules = new Map<string, Choice>();
  const notes: string[] = [];
  const restricted = choices.filter(({ choice }) => choice !== 'allow');
  for (const one of choices) {
    const pair = `${one.server}:${one.tool}`;
    const caught =
      one.choice === 'allow' && restricted.find((other) => pairCovers(pair, other.server, other.tool));
    if (one.server.includes(':') || (pair.includes('*') && one.choice === 'allow'))
      notes.push(`Cursor's server:tool form cannot name ${describe(one)} alone.`);
    else if (caught)
      notes.push(
        `Cursor ignores case, so allowing ${describe(one)} would also allow ${describe(caught)}. It is left out.`,
      );
    else rules.set(spell(pair), one.choice);
  }
  return { rules, notes };
}

function forCursor({ survey }: Host, choices: ToolChoice[]): WrittenRules {
  const { rules, notes } = cursorRules(choices, (pair) => pair);
  const denied = choices.filter(({ choice }) => choice === 'deny').map(describe);
  if (denied.length > 0)
    notes.push(
      `Cursor's editor has no deny list. Switch these off in its MCP settings: ${denied.join(', ')}.`,
    );
  if ([...rules.values()].includes('allow'))
    notes.push('Once a file has an "mcpAllowlist", it replaces the allowlist inside the app.');
  return {
    settings: intoLists(allowlistPath(survey.machine.project), rules, { allow: ['mcpAllowlist'] }),
    notes,
  };
}

function forCursorCli({ survey }: Host, choices: ToolChoice[]): WrittenRules {
  const { rules, notes } = cursorRules(choices, (pair) => `Mcp(${pair})`);
  const lists = { allow: ['permissions', 'allow'], deny: ['permissions', 'deny'] };
  return { settings: intoLists(cliRulesPath(survey.machine), rules, lists), notes };
}

export const RULE_WRITERS: Record<RuleGate, (host: Host, choices: ToolChoice[]) => WrittenRules> = {
  'claude-code': forClaudeCode,
  codex: forCodex,
  cursor: forCursor,
  'cursor-cli': forCursorCli,
};
