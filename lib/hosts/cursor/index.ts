import { join } from 'node:path';
import type { ReadHost } from '../adapter';
import { editorExpander } from '../editor-variables';
import { EntryReader } from '../entry-reader';
import type { Launch } from '../launch';
import type { Scope } from '../model';
import { type Survey, shadowByName } from '../survey';
import { asWritten } from '../template';
import { cursorCliGate, cursorEditorGate } from './gates';

function readLaunch(reader: EntryReader): Launch | undefined {
  const url = reader.has('command') ? undefined : reader.template('url');
  if (!url) {
    const launch = reader.stdio();
    return launch && { ...launch, envFile: reader.template('envFile') };
  }
  reader.ignores({ envFile: 'It works only for stdio servers.' });
  const oauth = reader.has('auth')
    ? {
        clientId: reader.template('auth', 'CLIENT_ID'),
        clientSecret: reader.template('auth', 'CLIENT_SECRET'),
        scopes: reader.strings('auth', 'scopes') ?? [],
      }
    : undefined;
  if (/^wss?:/i.test(asWritten(url)))
    reader.reject(
      ['url'],
      'has a WebSocket URL',
      'Use its Streamable HTTP endpoint.',
      'unsupported-transport',
    );
  return {
    transport: reader.entry.type === 'sse' ? 'sse' : 'http',
    url,
    headers: reader.templates('headers'),
    oauth,
  };
}

function defineServers(survey: Survey, scope: Scope, folder: string): void {
  const file = survey.open(join(folder, '.cursor', 'mcp.json'));
  if (!file) return;
  const [loose] = file.isBroken ? [] : file.flaws;
  if (loose) {
    const message = 'Cursor does not document comments or trailing commas in mcp.json, and may refuse them.';
    survey.report('refused-syntax', file.placeAt(loose.offset), message, 'Keep the file strict JSON.', {
      severity: 'warning',
    });
  }
  survey.neverRead(file, 'servers', 'Rename it to "mcpServers".');
  survey.neverRead(file, 'mcpAllowlist', 'Move it to permissions.json.');
  for (const name of survey.namesAt(file, ['mcpServers'])) {
    const path = ['mcpServers', name];
    const reader = new EntryReader(file.at(path), editorExpander(survey.machine));
    const reason = "Cursor loads it, unless it is switched off in Cursor's settings, which no file shows.";
    survey.define({ name, scope, file, path, launch: readLaunch(reader), inheritsEnv: true, reason }, reader);
  }
}

export const readCursor: ReadHost = (survey, session) => {
  const { project, home } = survey.machine;
  if (project !== home) defineServers(survey, 'project', project);
  defineServers(survey, 'user', home);
  shadowByName(survey.definitions);
  return {
    gates: { cursor: cursorEditorGate(survey, session), 'cursor-cli': cursorCliGate(survey) },
    loading: { options: {}, summary: 'Tool names load at the start, and definitions on demand.' },
  };
};
