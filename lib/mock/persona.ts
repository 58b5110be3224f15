import { LISTS } from '../connections/listings';
import { tryParseJson } from '../json/exact';
import { asObject, asString, type JsonObject, type JsonValue, valueAt } from '../json/value';
import { isModern, META, MODERN_REVISION, NEWEST_LEGACY_REVISION, REVISIONS } from '../protocol/revisions';
import { capabilitiesFor, inLegacyTerms, inModernTerms } from '../replay/eras';
import type { Answer, Recording } from '../replay/recording';

const CACHED_METHODS = new Set([
  'server/discover',
  'resources/read',
  ...Object.values(LISTS).map(({ method }) => method),
]);
const CAPABILITY_OF: Record<string, string> = {
  tools: 'tools',
  prompts: 'prompts',
  resources: 'resources',
  completion: 'completions',
};

/** The recorded server as it presents itself to a client of either era. */
export class Persona {
  readonly #serverInfo: JsonObject;
  readonly #instructions: string | undefined;
  readonly #capabilities: JsonObject;
  readonly #hasTasks: boolean;

  constructor(private readonly recording: Recording) {
    const { server } = recording.greeting();
    const info = asObject(valueAt(server, '_meta', META.serverInfo) ?? server.serverInfo);
    // A trace need not hold the greeting, so what was used counts as declared.
    const families = new Set(
      recording.calls.filter(({ status }) => status === 'ok').map(({ method }) => method.split('/')[0]),
    );
    const used = Object.entries(CAPABILITY_OF).filter(([family]) => families.has(family));
    this.#serverInfo = { name: recording.trace.serverName, version: '0.0.0', ...info };
    this.#instructions = asString(server.instructions);
    this.#capabilities = {
      ...Object.fromEntries(used.map(([, name]) => [name, {}])),
      ...asObject(server.capabilities),
    };
    this.#hasTasks = recording.calls.some(({ taskId }) => taskId !== null);
  }

  discovery(): JsonObject {
    const capabilities = capabilitiesFor(true, this.#capabilities, this.#hasTasks);
    return { supportedVersions: [MODERN_REVISION], capabilities, instructions: this.#instructions };
  }

  initialization(wanted: JsonValue | undefined): JsonObject {
    const tasks = this.#hasTasks ? { list: {}, cancel: {}, requests: { tools: { call: {} } } } : undefined;
    return {
      protocolVersion:
        REVISIONS.find((known) => known === wanted && !isModern(known)) ?? NEWEST_LEGACY_REVISION,
      capabilities: {
        ...capabilitiesFor(false, this.#capabilities, false),
        tasks: this.#capabilities.tasks ?? tasks,
      },
      serverInfo: this.#serverInfo,
      instructions: this.#instructions,
    };
  }

  /** A transcript holds no list, and a host calls no tool that is not listed. So it lists those that were called. */
  reconstructedTools(): JsonObject | undefined {
    const meta = tryParseJson(this.recording.trace.meta ?? '');
    if (!(valueAt(meta, 'reconstructed') ?? valueAt(meta, 'original', 'meta', 'reconstructed')))
      return undefined;
    const names = new Set(this.recording.calls.flatMap(({ name }) => name ?? []));
    const description = 'A mock of calls from a transcript, which does not hold the definition.';
    return { tools: [...names].map((name) => ({ name, description, inputSchema: { type: 'object' } })) };
  }

  /** A recorded answer in the client's era. */
  translate(answer: Answer, isModernClient: boolean): Answer {
    if (isModernClient === this.recording.isModern) return answer;
    return isModernClient ? inModernTerms(answer) : inLegacyTerms(answer);
  }

  /** Adds what every modern result carries. */
  inModernEnvelope(method: string, answer: Answer): Answer {
    const result = asObject(answer.result);
    if (!result) return answer;
    const isCached = CACHED_METHODS.has(method) && result.resultType === undefined;
    return {
      result: {
        resultType: 'complete',
        ...(isCached && { ttlMs: 0, cacheScope: 'private' }),
        ...result,
        _meta: { ...asObject(result._meta), [META.serverInfo]: this.#serverInfo },
      },
    };
  }
}
