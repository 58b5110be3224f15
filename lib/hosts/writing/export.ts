import { join } from 'node:path';
import { BLANKED_VARIABLES } from '../claude-code/entry';
import { desktopConfigPath } from '../claude-desktop';
import { codexFolder } from '../codex/layers';
import { printDocument } from '../files/print';
import type { Launch } from '../launch';
import type { Machine } from '../machine';
import { HOST_LABELS, type HostId } from '../model';
import { withoutSecrets } from '../secrets';
import { HOME_PATH, inputVariable, PROJECT_PATH, type Reference, renderTemplate } from '../template';
import { entryFor, type Spelling } from './entries';

interface Syntax {
  file(machine: Machine): string;
  mapKey: string;
  /** Absent where the host has no variables. */
  variable?: (name: string) => string;
  withDefault?: (name: string, fallback: string) => string;
  paths?: Record<string, string>;
}

const SHELL_LIKE = {
  mapKey: 'mcpServers',
  variable: (name: string) => `\${${name}}`,
  withDefault: (name: string, fallback: string) => `\${${name}:-${fallback}}`,
};
const EDITOR_LIKE = {
  variable: (name: string) => `\${env:${name}}`,
  paths: { [PROJECT_PATH]: '${workspaceFolder}', [HOME_PATH]: '${userHome}' },
};

const SYNTAXES: Record<HostId, Syntax> = {
  'claude-code': {
    ...SHELL_LIKE,
    file: ({ project }) => join(project, '.mcp.json'),
    paths: { [PROJECT_PATH]: '${CLAUDE_PROJECT_DIR:-.}' },
  },
  codex: { mapKey: 'mcp_servers', file: (machine) => join(codexFolder(machine), 'config.toml') },
  cursor: {
    ...EDITOR_LIKE,
    mapKey: 'mcpServers',
    file: ({ project }) => join(project, '.cursor', 'mcp.json'),
  },
  'claude-desktop': { mapKey: 'mcpServers', file: desktopConfigPath },
  vscode: { ...EDITOR_LIKE, mapKey: 'servers', file: ({ project }) => join(project, '.vscode', 'mcp.json') },
  'gemini-cli': { ...SHELL_LIKE, file: ({ project }) => join(project, '.gemini', 'settings.json') },
};

export interface ExportedEntry {
  host: HostId;
  /** Where it usually goes. */
  file: string;
  text: string;
  /** The variables that must be set where the host runs. */
  variables: string[];
  notes: string[];
}

/** A server as an entry of any host's config. It holds no secret: each becomes a variable. */
export function exportEntry(host: HostId, machine: Machine, server: string, original: Launch): ExportedEntry {
  const syntax = SYNTAXES[host];
  const label = HOST_LABELS[host];
  const notes = new Set<string>();
  const variables = new Set<string>();
  const name = host === 'claude-code' || host === 'codex' ? server.replace(/[^\w-]+/g, '-') : server;
  if (name !== server)
    notes.add(`It is named "${name}" here, since ${label} adds only names of letters, digits, "-" and "_".`);
  const nameOf = (reference: Reference): string =>
    reference.kind === 'input' ? inputVariable(reference.name) : reference.name;

  const spell = (reference: Reference): string => {
    const { fallback, kind } = reference;
    const variable = nameOf(reference);
    if (kind === 'path' || variable === 'CLAUDE_PROJECT_DIR')
      return (
        syntax.paths?.[kind === 'path' ? variable : PROJECT_PATH] ??
        (kind === 'path' ? (reference.value ?? '') : machine.project)
      );
    if (fallback !== undefined) {
      if (syntax.withDefault) return syntax.withDefault(variable, fallback);
      notes.add(`${label} has no defaults for variables, so ${variable} is written as its default.`);
      return fallback;
    }
    if (!syntax.variable) {
      notes.add(
        `${label} cannot read a variable there. Put the value in place of <${variable}>, and keep the file private.`,
      );
      return `<${variable}>`;
    }
    if (host === 'claude-code' && original.transport !== 'stdio' && BLANKED_VARIABLES.includes(variable))
      notes.add(
        `Claude Code replaces ${variable} with nothing in a URL or header. Copy it to a variable of another name.`,
      );
    variables.add(variable);
    return syntax.variable(variable);
  };
  const spelling: Spelling = {
    text: (template) => renderTemplate(template, spell),
    variableOf(reference) {
      if (reference.kind === 'path' || reference.fallback !== undefined) return undefined;
      variables.add(nameOf(reference));
      return nameOf(reference);
    },
    note: (message) => notes.add(message),
  };

  const entry = entryFor(host, withoutSecrets(server, original).launch, spelling);
  const text = printDocument(host === 'codex' ? 'toml' : 'json', { [syntax.mapKey]: { [name]: entry } });
  return { host, file: syntax.file(machine), text, variables: [...variables], notes: [...notes] };
}
