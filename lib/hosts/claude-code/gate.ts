import { asArray, asObject } from '../../json/value';
import { type Gate, type Ruling, ruling, type ToolFacts } from '../adapter';
import { firstAt } from '../files/lookup';
import type { Choice, Place, Session } from '../model';
import type { Survey } from '../survey';
import { pluginsWithHooks } from './plugins';
import { type ClaudeRule, readRules } from './rules';
import type { Settings } from './settings';

const INTERACTION_KEY = 'anthropic/requiresUserInteraction';
const DECIDING_HOOKS = ['PreToolUse', 'PermissionRequest'];

interface Mode {
  name: string;
  setting?: { text: string; place: Place };
  isAssumed: boolean;
}

function modeOf({ layers }: Settings, session: Session): Mode {
  if (session.mode) return { name: session.mode, isAssumed: false };
  const written = firstAt(layers, ['permissions', 'defaultMode']);
  if (!written) return { name: 'default', isAssumed: true };
  const name = String(written.value);
  return { name, setting: { text: `defaultMode: ${name}`, place: written.place }, isAssumed: false };
}

function hookCaveats(survey: Survey, settings: Settings): string[] {
  if (firstAt(settings.layers, ['disableAllHooks'])?.value === true) return [];
  const files = settings.layers.filter((file) =>
    DECIDING_HOOKS.some((event) => asArray(asObject(file.value.hooks)?.[event])?.length),
  );
  return [
    ...files.map(({ path }) => `Hooks in ${path} run before a call, and can change this.`),
    ...pluginsWithHooks(survey, settings).map((id) => `The plugin ${id} has hooks, which can change this.`),
  ];
}

function byMode({ name, setting, isAssumed }: Mode): Ruling {
  if (name === 'dontAsk')
    return ruling('deny', 'No rule allows it, and the dontAsk mode never prompts.', setting);
  if (name === 'auto')
    return ruling('classifier', 'No rule matches, so in auto mode a model reviews the call.', setting);
  if (name === 'plan')
    return ruling('unknown', 'What plan mode does with MCP tools is not documented.', setting);
  const caveats = isAssumed
    ? ['This assumes the default permission mode. Some plans start in auto mode.']
    : [];
  return ruling('ask', `No rule matches, and the ${name} mode prompts.`, setting, caveats);
}

export function claudeGate(survey: Survey, settings: Settings, session: Session): Gate {
  const allRules = readRules(survey, settings);
  const rules = allRules.filter((rule) => !rule.discarded);
  const mode = modeOf(settings, session);
  const hooks = hookCaveats(survey, settings);

  function decide(server: string, tool: ToolFacts): Ruling {
    const match = (list: Choice): ClaudeRule | undefined =>
      rules.find((rule) => rule.list === list && rule.covers(server, tool.name));
    const denial = match('deny');
    if (denial) return ruling('hidden', 'A deny rule keeps it from the model, in every mode.', denial);

    const askRule = match('ask');
    if (askRule || tool.meta?.[INTERACTION_KEY] === true) {
      const cause = askRule ? 'An ask rule' : `The tool's ${INTERACTION_KEY}`;
      return mode.name === 'dontAsk'
        ? ruling('deny', `${cause} needs a prompt, which the dontAsk mode never shows.`, askRule)
        : ruling('ask', `${cause} forces a prompt, whatever allows it.`, askRule);
    }
    const unlisted = tool.isUnlisted
      ? [`The server has not been listed. A tool marked ${INTERACTION_KEY} always prompts.`]
      : [];
    if (mode.name === 'bypassPermissions')
      return ruling(
        'allow',
        'The bypassPermissions mode allows whatever no rule restricts.',
        mode.setting,
        unlisted,
      );
    const allowRule = match('allow');
    return allowRule
      ? ruling('allow', 'An allow rule matches, and no rule restricts it.', allowRule, unlisted)
      : byMode(mode);
  }

  function judge(server: string, tool: ToolFacts): Ruling {
    const decided = decide(server, tool);
    if (decided.verdict === 'hidden') return decided;
    const lost = allRules
      .filter((rule) => rule.discarded && rule.list !== decided.verdict && rule.covers(server, tool.name))
      .map((rule) => `The ${rule.list} rule ${rule.text} has no effect: ${rule.discarded}.`);
    const caveats = [...decided.caveats, ...lost, ...hooks];
    if (decided.verdict !== 'ask' || !session.headless) return { ...decided, caveats };
    return {
      ...decided,
      verdict: 'deny',
      reason: `${decided.reason} Nobody can answer in a headless run, so expect a refusal.`,
      caveats,
    };
  }

  // Connectors are in no file, so rules for them cannot be checked.
  return { rules: rules.filter(({ text }) => !text.startsWith('mcp__claude_ai_')), judge };
}
