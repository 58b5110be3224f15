import { dirname } from 'node:path';
import { asArray, asObject, valueAt } from '../../json/value';
import {
  type Definition,
  type Gate,
  placeOf,
  type Ruling,
  ruling,
  type ToolFacts,
  type ToolRule,
} from '../adapter';
import type { ConfigFile } from '../files/config-file';
import { firstAt } from '../files/lookup';
import type { KeyPath } from '../files/outline';
import { printAssignment, printInline } from '../files/print';
import type { Place, Session } from '../model';
import type { Survey } from '../survey';

type Setting = { value: unknown; text: string; place: Place };

function entrySetting(definition: Definition | undefined, ...key: string[]): Setting | undefined {
  const value = valueAt(definition?.entry, ...key);
  if (!definition || value === undefined) return undefined;
  return {
    value,
    text: printAssignment('toml', key, printInline('toml', value)),
    place: placeOf(definition, key),
  };
}

function needsApproval(mode: unknown, { annotations = {} }: ToolFacts): { needed: boolean; why: string } {
  const { readOnlyHint, destructiveHint, openWorldHint } = annotations;
  if (mode === 'prompt') return { needed: true, why: 'The prompt mode always needs approval.' };
  if (mode === 'auto' && destructiveHint === true)
    return { needed: true, why: 'The server marks it destructive.' };
  if (readOnlyHint === true)
    return { needed: false, why: `The ${mode} mode trusts the server's claim that it is read-only.` };
  if (mode === 'auto' && destructiveHint === false && openWorldHint === false)
    return {
      needed: false,
      why: "The auto mode trusts the server's claim that it is neither destructive nor open-world.",
    };
  return { needed: true, why: `It is not marked read-only, so the ${mode} mode needs approval.` };
}

function rulesOf(survey: Survey, definition: Definition): ToolRule[] {
  const { name: owner, entry } = definition;
  const rule = (key: KeyPath, tool: string, restricts: boolean): ToolRule[] => {
    const place = placeOf(definition, key);
    const text = `${key[0]}: ${tool}`;
    if (!tool.includes('*'))
      return [
        {
          text,
          place,
          restricts,
          couldCover: (server) => server === owner,
          covers: (server, name) => server === owner && name === tool,
        },
      ];
    const message = `Codex takes "${tool}" in "${key[0]}" as an exact name, so it matches nothing.`;
    survey.report('discarded-rule', place, message, 'List each tool by its name.', {
      server: owner,
      severity: restricts ? 'error' : 'warning',
    });
    return [];
  };
  const listed = (key: string, restricts: boolean): ToolRule[] =>
    (asArray(entry[key]) ?? []).flatMap((tool, index) => rule([key, index], String(tool), restricts));
  const tuned = Object.keys(asObject(entry.tools) ?? {}).flatMap((tool) =>
    rule(['tools', tool], tool, valueAt(entry, 'tools', tool, 'approval_mode') === 'prompt'),
  );
  return [...listed('enabled_tools', false), ...listed('disabled_tools', true), ...tuned];
}

export function codexGate(
  survey: Survey,
  files: ConfigFile[],
  servers: Map<string, Definition>,
  session: Session,
): Gate {
  const settingIs = (key: string, expected: string): Setting | undefined => {
    const written = firstAt(files, [key]);
    return written?.value === expected ? { ...written, text: `${key} = "${expected}"` } : undefined;
  };
  const neverAsks = settingIs('approval_policy', 'never');
  const fullAccess = settingIs('sandbox_mode', 'danger-full-access');
  const reviewer = settingIs('approvals_reviewer', 'auto_review');
  const hooks = files
    .filter(
      (file) => file.value.hooks !== undefined || survey.list(dirname(file.path)).includes('hooks.json'),
    )
    .map(({ path }) => `Hooks are set up in ${dirname(path)}, and can change this.`);

  function decide(definition: Definition | undefined, tool: ToolFacts): Ruling {
    const enabled = entrySetting(definition, 'enabled_tools');
    const disabled = entrySetting(definition, 'disabled_tools');
    if (asArray(disabled?.value)?.includes(tool.name))
      return ruling('hidden', 'It is listed in "disabled_tools".', disabled);
    if (asArray(enabled?.value)?.includes(tool.name) === false)
      return ruling('hidden', 'It is missing from "enabled_tools".', enabled);

    const setting =
      entrySetting(definition, 'tools', tool.name, 'approval_mode') ??
      entrySetting(definition, 'default_tools_approval_mode');
    const mode = setting?.value ?? 'auto';
    if (mode === 'approve')
      return ruling('allow', 'The approve mode approves it in advance.', setting, hooks);
    if ((neverAsks || session.headless) && fullAccess)
      return ruling('allow', 'With no approvals and full access, everything runs.', fullAccess, hooks);

    const unlisted =
      "The server has not been listed. In this mode the tool's own annotations, such as readOnlyHint, can allow it.";
    const caveats = tool.isUnlisted && mode !== 'prompt' ? [unlisted, ...hooks] : hooks;
    const { needed, why } = needsApproval(mode, tool);
    if (!needed) return ruling('allow', why, setting, caveats);
    if (neverAsks) return ruling('deny', `${why} The approval policy forbids asking.`, neverAsks, caveats);
    if (session.headless) return ruling('deny', `${why} Nobody can answer in codex exec.`, setting, caveats);
    if (reviewer) return ruling('classifier', `${why} A model reviews the call.`, reviewer, caveats);
    return ruling('ask', why, setting, caveats);
  }

  return {
    rules: [...servers.values()].flatMap((definition) => rulesOf(survey, definition)),
    judge: (server, tool) => decide(servers.get(server), tool),
  };
}
