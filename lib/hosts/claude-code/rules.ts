import { claudeCodeName } from '../../cost/hosts/names';
import type { ToolRule } from '../adapter';
import type { ConfigFile } from '../files/config-file';
import { stringsAt } from '../files/lookup';
import { matchesGlob } from '../glob';
import { CHOICES, type Choice } from '../model';
import type { Survey } from '../survey';
import type { Settings } from './settings';

const PREFIX = 'mcp__';

export interface ClaudeRule extends ToolRule {
  list: Choice;
  /** Why Claude Code passes over it. */
  discarded?: string;
}

/** The server that a rule names whole, as `mcp__s` and `mcp__s__*` do. */
function wholeServerOf(text: string): string | undefined {
  if (!text.startsWith(PREFIX)) return undefined;
  const rest = text.slice(PREFIX.length);
  const server = rest.replace(/__\*$/, '');
  if (server.includes('*')) return undefined;
  return server === rest && server.includes('__') ? undefined : server;
}

function ruleCovers(text: string, list: Choice, server: string, tool: string): boolean {
  const name = claudeCodeName({ server, tool });
  const whole = wholeServerOf(text);
  if (whole === undefined) return matchesGlob(text, name);
  const prefix = `${PREFIX}${whole}__`;
  // A restriction on `reports` also reaches `reports__v2`. An allow rule does not.
  return list === 'allow' ? prefix === claudeCodeName({ server, tool: '' }) : name.startsWith(prefix);
}

function couldCover(text: string, server: string): boolean {
  const prefix = claudeCodeName({ server, tool: '' });
  const [literalStart = ''] = text.split('*');
  return `${literalStart}__`.startsWith(prefix) || (text.includes('*') && prefix.startsWith(literalStart));
}

function concernsMcp(text: string): boolean {
  const [literalStart = ''] = text.split('*');
  return (
    text.startsWith(PREFIX) || (text.includes('*') && !text.includes('(') && PREFIX.startsWith(literalStart))
  );
}

interface Discard {
  why: string;
  hint: string;
}

function malformed(text: string, list: Choice): Discard | undefined {
  if (/[()]/.test(text))
    return {
      why: 'MCP rules in a settings file cannot have parentheses',
      hint: 'Name the tool alone; arguments cannot be matched here.',
    };
  if (list === 'allow' && text.includes('*') && !/^mcp__[^*]+__/.test(text))
    return {
      why: 'an allow pattern must start with a literal mcp__<server>__',
      hint: 'Write one rule for each server, such as mcp__orders__*.',
    };
  return undefined;
}

function overruled(
  { managed, project, isTrusted }: Settings,
  file: ConfigFile,
  list: Choice,
): Discard | undefined {
  if (managed?.value.allowManagedPermissionRulesOnly === true && file !== managed)
    return {
      why: 'only managed rules count under "allowManagedPermissionRulesOnly"',
      hint: 'Ask your administrator for the rule.',
    };
  if (list === 'allow' && file === project && !isTrusted)
    return {
      why: "a project's allow rules wait until its folder is trusted",
      hint: 'Start Claude Code here and accept its trust dialog.',
    };
  return undefined;
}

export function readRules(survey: Survey, settings: Settings): ClaudeRule[] {
  const rulesOf = (file: ConfigFile, list: Choice): ClaudeRule[] =>
    stringsAt([file], ['permissions', list])
      .filter(({ value }) => concernsMcp(value))
      .map(({ value: text, place }) => {
        const fault = malformed(text, list);
        const discard = fault ?? overruled(settings, file, list);
        const restricts = list !== 'allow';
        const message = `Claude Code silently discards the ${list} rule ${text}: ${discard?.why}.`;
        if (discard)
          survey.report('discarded-rule', place, message, discard.hint, {
            severity: severityOf(fault, restricts),
          });
        const pattern = text.replace(/\(.*$/s, '');
        return {
          text,
          place,
          list,
          restricts,
          discarded: discard?.why,
          couldCover: (server) => couldCover(pattern, server),
          covers: (server, tool) => ruleCovers(pattern, list, server, tool),
        };
      });
  return settings.layers.flatMap((file) => CHOICES.flatMap((list) => rulesOf(file, list)));
}

/** A lost restriction lets calls through. An allow rule that only waits for trust is routine. */
function severityOf(fault: Discard | undefined, restricts: boolean): 'error' | 'warning' | 'info' {
  if (fault) return restricts ? 'error' : 'warning';
  return restricts ? 'warning' : 'info';
}
