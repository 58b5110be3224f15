import type { ReadHost } from '../adapter';
import { claudeGate } from './gate';
import { claudeLoading } from './loading';
import { ServerResolver } from './servers';
import { readSettings } from './settings';

export const readClaudeCode: ReadHost = (survey, session) => {
  const settings = readSettings(survey);
  new ServerResolver(survey, settings, session).resolve();
  return {
    gates: { 'claude-code': claudeGate(survey, settings, session) },
    loading: claudeLoading(survey.machine, settings),
  };
};
