import { isModern } from '../protocol/revisions';
import type { Connection } from './connection';

export interface Deprecation {
  feature: string;
  replacement: string;
}

const DEPRECATIONS: Array<Deprecation & { isUsed: (connection: Connection) => boolean }> = [
  {
    feature: 'The HTTP+SSE transport',
    replacement: 'Streamable HTTP',
    isUsed: ({ link }) => link.identity?.transport === 'sse',
  },
  {
    feature: 'Logging',
    replacement: 'stderr or OpenTelemetry',
    isUsed: ({ link }) => link.identity?.capabilities.logging !== undefined,
  },
  {
    feature: 'Roots',
    replacement: 'tool arguments, resource URIs or configuration',
    isUsed: ({ used }) => used.has('roots/list'),
  },
  {
    feature: 'Sampling',
    replacement: "the model provider's own API",
    isUsed: ({ used }) => used.has('sampling/createMessage'),
  },
  {
    feature: 'includeContext in sampling',
    replacement: '"none", or leaving it out',
    isUsed: ({ used }) => used.has('includeContext'),
  },
  {
    feature: 'Dynamic client registration',
    replacement: 'a client ID metadata document',
    isUsed: ({ used }) => used.has('registration'),
  },
  {
    feature: 'Tasks of 2025-11-25',
    replacement: 'the tasks extension',
    isUsed: ({ link }) =>
      link.identity?.capabilities.tasks !== undefined && !isModern(link.identity.revision),
  },
];

/** What this server uses that the newest revision deprecates or has replaced. */
export function deprecationsIn(connection: Connection): Deprecation[] {
  return DEPRECATIONS.filter(({ isUsed }) => isUsed(connection)).map(({ feature, replacement }) => ({
    feature,
    replacement,
  }));
}
