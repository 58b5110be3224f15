import type { ReadHost } from '../adapter';
import { stringsAt } from '../files/lookup';
import { matchesGlob } from '../glob';
import { claudeGate } from './gate';
import { ServerResolver } from './servers';
import { readSettings } from './settings';

export const readClaudeCode: ReadHost = (survey, session) => {
  const settings = readSettings(survey);
  new ServerResolver(survey, settings, session).resolve();
  const denials = stringsAt(settings.layers, ['permissions', 'deny']);
  return {
    gates: { 'claude-code': claudeGate(survey, settings, session) },
    env: { ...survey.machine.env, ...settings.env },
    deniesToolSearch: denials.some(({ value }) => matchesGlob(value, 'ToolSearch')),
  };
};
