import { join } from 'node:path';
import { type Gate, type Ruling, ruling, type ToolRule } from '../adapter';
import type { ConfigFile } from '../files/config-file';
import { firstAt, itemsAt, present, stringsAt, type Written } from '../files/lookup';
import { matchesGlob } from '../glob';
import type { Machine } from '../machine';
import type { Session } from '../model';
import type { Survey } from '../survey';

const DASHBOARD = "A team's dashboard can replace this list, and is in no file.";

export function allowlistPath(folder: string): string {
  return join(folder, '.cursor', 'permissions.json');
}

export function cliRulesPath({ project }: Machine): string {
  return join(project, '.cursor', 'cli.json');
}

/** Whether a `server:tool` pattern fits. Case is ignored, and `*` works in either half. */
export function pairCovers(pair: string, server: string, tool?: string): boolean {
  const colon = pair.indexOf(':');
  const fits = (pattern: string, name: string): boolean =>
    matchesGlob(pattern.toLowerCase(), name.toLowerCase());
  return fits(pair.slice(0, colon), server) && (tool === undefined || fits(pair.slice(colon + 1), tool));
}

function pairRule(survey: Survey, { value, place }: Written, pair: unknown, restricts: boolean): ToolRule[] {
  if (typeof pair === 'string' && pair.includes(':')) {
    const covers = (server: string, tool?: string): boolean => pairCovers(pair, server, tool);
    return [{ text: String(value), place, restricts, couldCover: covers, covers }];
  }
  const message = `Cursor silently drops ${JSON.stringify(value)}: an entry must be server:tool.`;
  survey.report('discarded-rule', place, message, "Write server:* for all of a server's tools.", {
    severity: restricts ? 'error' : 'warning',
  });
  return [];
}

function openAll(survey: Survey, paths: string[]): ConfigFile[] {
  return present([...new Set(paths)].map((path) => survey.openSettings(path)));
}

function hookCaveats(survey: Survey): string[] {
  return [...new Set([survey.machine.project, survey.machine.home])]
    .map((folder) => join(folder, '.cursor'))
    .filter((folder) => survey.list(folder).includes('hooks.json'))
    .map((folder) => `Hooks in ${join(folder, 'hooks.json')} can change this.`);
}

export function cursorEditorGate(survey: Survey, { runMode }: Session): Gate {
  const files = openAll(survey, [survey.machine.project, survey.machine.home].map(allowlistPath));
  for (const file of files)
    survey.neverRead(
      file,
      'mcpDenylist',
      'The editor has no deny list. Switch the tool off in its settings.',
    );
  const rules = itemsAt(files, ['mcpAllowlist']).flatMap((item) => pairRule(survey, item, item.value, false));
  const hooks = hookCaveats(survey);
  const unseen = [
    firstAt(files, ['mcpAllowlist'])
      ? DASHBOARD
      : 'No file has an "mcpAllowlist", so the list inside the app decides, and may allow it.',
    ...(runMode ? [] : ['This assumes the Allowlist run mode, which is chosen inside the app.']),
  ];
  const judge: Gate['judge'] = (server, tool): Ruling => {
    if (runMode === 'run-everything')
      return ruling('allow', 'The Run Everything mode needs no entry.', undefined, hooks);
    const match = rules.find((rule) => rule.covers(server, tool.name));
    if (match) return ruling('allow', 'It is on the allowlist.', match, [DASHBOARD, ...hooks]);
    return runMode === 'auto-review'
      ? ruling('classifier', 'It is on no allowlist, so a model reviews the call.', undefined, [
          ...unseen,
          ...hooks,
        ])
      : ruling('ask', 'It is on no allowlist.', undefined, [...unseen, ...hooks]);
  };
  return { rules, judge };
}

export function cursorCliGate(survey: Survey): Gate {
  const { machine } = survey;
  const files = openAll(survey, [cliRulesPath(machine), join(machine.home, '.cursor', 'cli-config.json')]);
  const rulesIn = (list: string): ToolRule[] =>
    stringsAt(files, ['permissions', list]).flatMap((item) => {
      const pair = /^Mcp\((.*)\)$/s.exec(item.value)?.[1];
      return pair === undefined && !/^mcp/i.test(item.value)
        ? []
        : pairRule(survey, item, pair, list === 'deny');
    });
  const [denials, allowances] = [rulesIn('deny'), rulesIn('allow')];
  const hooks = hookCaveats(survey);
  const judge: Gate['judge'] = (server, tool): Ruling => {
    const denial = denials.find((rule) => rule.covers(server, tool.name));
    if (denial) return ruling('deny', 'A deny rule beats any allow rule.', denial);
    const allowance = allowances.find((rule) => rule.covers(server, tool.name));
    return allowance
      ? ruling('allow', 'An allow rule matches.', allowance, hooks)
      : ruling('ask', 'No rule matches.', undefined, hooks);
  };
  return { rules: [...denials, ...allowances], judge };
}
