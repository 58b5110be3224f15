import type { Loading } from '../adapter';
import { stringsAt } from '../files/lookup';
import { matchesGlob } from '../glob';
import type { Machine } from '../machine';
import type { Settings } from './settings';

type Env = Machine['env'];

const isOn = (value = ''): boolean => /^(1|true|yes|on)$/i.test(value);
const isOff = (value = ''): boolean => /^(0|false|no|off)$/i.test(value);

function whyUpfront(env: Env, { layers }: Settings): string | undefined {
  if (stringsAt(layers, ['permissions', 'deny']).some(({ value }) => matchesGlob(value, 'ToolSearch')))
    return 'ToolSearch is denied';
  if (isOff(env.ENABLE_TOOL_SEARCH)) return 'ENABLE_TOOL_SEARCH is off';
  if (isOn(env.CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS))
    return 'CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS is set';
  const isThirdParty =
    env.ANTHROPIC_BASE_URL && URL.parse(env.ANTHROPIC_BASE_URL)?.hostname !== 'api.anthropic.com';
  return isThirdParty && !env.ENABLE_TOOL_SEARCH
    ? 'ANTHROPIC_BASE_URL is a third party, which has turned tool search off in most versions'
    : undefined;
}

/** When Claude Code gives tool definitions to the model, by its environment and settings. */
export function claudeLoading(machine: Machine, settings: Settings): Loading {
  const env = { ...machine.env, ...settings.env };
  const descriptionLimit = Number(env.CLAUDE_CODE_MAX_MCP_DESCRIPTION_LENGTH) || undefined;
  const upfront = whyUpfront(env, settings);
  if (upfront)
    return {
      options: { loading: 'upfront', descriptionLimit },
      summary: `Every definition loads at the start, because ${upfront}.`,
    };
  const [auto, percent = '10'] = /^auto(?::(\d+))?$/.exec(env.ENABLE_TOOL_SEARCH ?? '') ?? [];
  if (!auto)
    return {
      options: { descriptionLimit },
      summary: 'Names and instructions load at the start, and definitions on demand.',
    };
  const autoPercent = Math.min(100, Number(percent));
  const summary = `ENABLE_TOOL_SEARCH is ${auto}: definitions load at the start while they take under ${autoPercent}% of the context window.`;
  return { options: { loading: 'auto', autoPercent, descriptionLimit }, summary };
}
