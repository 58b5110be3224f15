import type { Call } from '../connections/call';
import type { AnswerInput } from '../connections/inputs';
import { type Outcome, problemOf } from '../connections/outcome';
import { countTexts } from '../cost/counter';
import type { ModelId } from '../cost/models';
import { sumOf } from '../cost/pricing';
import { resultContent } from '../cost/result-content';
import { messageOf } from '../errors';
import { excerpt } from '../format';
import { checkArguments } from '../forms/check';
import { parseJson, stringifyJson } from '../json/exact';
import { isJsonObject, type JsonValue, valueAt } from '../json/value';
import { textOfResult } from '../protocol/messages';
import type { BoundServer, BoundTool } from './bindings/catalog';
import type { RunClock } from './clock';
import type { Permissions } from './permissions';
import type { CallOutcome, ScriptCall } from './report';
import { valueOfResult } from './result-value';
import type { RunRecorder } from './run-trace';
import type { CallAnswer, CallRequest } from './sandbox/protocol';
import type { ScriptServer } from './servers';

const PREVIEW_CHARS = 100;
const MAX_ISSUES_SHOWN = 5;
const MAX_MESSAGE_CHARS = 4000;

interface Parts {
  servers: ScriptServer[];
  bound: BoundServer[];
  permissions: Permissions;
  recorder: RunRecorder;
  clock: RunClock;
  model: ModelId;
  onChange: () => void;
}

/** A call that has gone to its server. */
interface Flight {
  server: ScriptServer;
  tool: BoundTool;
  call: Call;
}

async function schemaFaults(schema: JsonValue, value: JsonValue): Promise<string> {
  const { issues } = await checkArguments(schema, value);
  return issues
    .slice(0, MAX_ISSUES_SHOWN)
    .map(({ pointer, message }) => (pointer ? `${pointer}: ${message}` : message))
    .join(' ');
}

/** Carries a script's calls to their servers: checked, sent once in the script's order, and listed whatever happens. */
export class ToolCalls {
  readonly list: ScriptCall[] = [];
  readonly #flights = new Map<Call, ScriptServer>();
  readonly #work = new Set<Promise<unknown>>();
  #admissions: Promise<unknown> = Promise.resolve();
  #isClosed = false;

  constructor(private readonly parts: Parts) {}

  /** Whether a server with an open call is asking the user something. */
  get isWaitingForUser(): boolean {
    return [...this.#flights.values()].some(({ connection }) => connection.isWaitingForUser);
  }

  /** Never rejects. */
  make(request: CallRequest): Promise<CallAnswer> {
    const { server, tool, line, argumentsJson } = request;
    const preview = excerpt(argumentsJson, PREVIEW_CHARS);
    const number = this.list.length + 1;
    const entry: ScriptCall = { number, server, tool, line, preview, outcome: 'running', tokens: 0 };
    this.list.push(entry);
    this.parts.onChange();
    const admission = this.#admissions
      .then(() => this.#admit(entry, argumentsJson))
      .catch((error) => this.#holdBack(entry, undefined, messageOf(error)));
    this.#admissions = admission;
    const answer = admission
      .then((flight) => flight && this.#follow(entry, flight, argumentsJson))
      .catch((error) => void (entry.message = messageOf(error)))
      .then((json): CallAnswer => {
        this.parts.onChange();
        if (json !== undefined) return { number: request.number, json };
        return { number: request.number, error: entry.message ?? '', outcome: entry.outcome as CallOutcome };
      });
    this.#track(answer);
    return answer;
  }

  /** Sends nothing more. */
  close(): void {
    this.#isClosed = true;
  }

  /** Tells the servers to stop, and stops waiting for them. */
  abandon(): void {
    this.close();
    for (const call of this.#flights.keys()) {
      call.cancel();
      // The first only asks a task to stop.
      call.cancel();
    }
  }

  /** Resolves when every call has its outcome and its tokens. */
  async settled(): Promise<void> {
    while (this.#work.size > 0) await Promise.all(this.#work);
  }

  #track(work: Promise<unknown>): void {
    const tracked = work.finally(() => this.#work.delete(tracked));
    this.#work.add(tracked);
  }

  async #admit(entry: ScriptCall, argumentsJson: string): Promise<Flight | undefined> {
    const { servers, bound, permissions, recorder, clock } = this.parts;
    const server = servers.find(({ name }) => name === entry.server);
    const tool = bound
      .find(({ name }) => name === entry.server)
      ?.tools.find(({ name }) => name === entry.tool);
    if (!server || !tool) return this.#holdBack(entry, undefined, `There is no tool ${entry.tool}.`);
    const ended = (): undefined =>
      this.#holdBack(entry, 'script-ended', 'The script ended before it was sent.');
    if (this.#isClosed) return ended();

    const args = parseJson(argumentsJson);
    const faults = isJsonObject(args)
      ? await schemaFaults(tool.inputSchema, args)
      : 'They must be an object.';
    if (faults)
      return this.#holdBack(entry, 'invalid-arguments', `The arguments do not fit ${tool.name}. ${faults}`);
    const isAllowed = await permissions.allows(server.name, tool, argumentsJson);
    if (this.#isClosed) return ended();
    if (!isAllowed)
      return this.#holdBack(entry, 'not-allowed', `The tool ${server.name}/${tool.name} is not allowed.`);

    const { connection } = server;
    const answerInput: AnswerInput = (...question) =>
      clock.pausedFor(() => connection.answerInput(...question));
    const call = await connection.startTool(tool.name, args, { answerInput });
    this.#flights.set(call, server);
    entry.seq = recorder.request(server, entry, args, call.seq);
    // A reconnection may have held the call back until after the run's end.
    if (this.#isClosed) this.abandon();
    return { server, tool, call };
  }

  #holdBack(entry: ScriptCall, heldBack: ScriptCall['heldBack'], message: string): undefined {
    Object.assign(entry, { outcome: 'failed', heldBack, message });
    this.parts.recorder.heldBack(entry);
    return undefined;
  }

  /** The value for the script as JSON, or nothing when the call is to throw `entry.message`. */
  async #follow(entry: ScriptCall, flight: Flight, argumentsJson: string): Promise<string | undefined> {
    const { server, tool, call } = flight;
    const outcome = await call.outcome;
    this.#flights.delete(call);
    entry.durationMs = Date.now() - call.startedAt;
    Object.assign(entry, judge(outcome, call));
    this.parts.recorder.answer(server, entry, outcome);
    this.#track(this.#count(entry, argumentsJson, outcome).catch(() => {}));
    if (outcome.status !== 'ok' || entry.outcome !== 'confirmed') return undefined;

    const value = valueOfResult(outcome.result);
    const faults = tool.outputSchema === undefined ? '' : await schemaFaults(tool.outputSchema, value);
    if (faults) entry.message = `${tool.name} ran, but its result does not fit its output schema. ${faults}`;
    return faults ? undefined : stringifyJson(value);
  }

  async #count(entry: ScriptCall, argumentsJson: string, outcome: Outcome): Promise<void> {
    const { texts, imageTokens } =
      outcome.status === 'ok'
        ? resultContent(outcome.result)
        : { texts: [entry.message ?? ''], imageTokens: 0 };
    entry.tokens = imageTokens + sumOf(await countTexts([argumentsJson, ...texts], this.parts.model), Number);
  }
}

function judge(outcome: Outcome, call: Call): { outcome: CallOutcome; message?: string } {
  if (outcome.status === 'ok') {
    if (valueAt(outcome.result, 'isError') !== true) return { outcome: 'confirmed' };
    const said = textOfResult(outcome.result) || stringifyJson(valueOfResult(outcome.result));
    return { outcome: 'failed', message: `${call.name} failed: ${said.slice(0, MAX_MESSAGE_CHARS)}` };
  }
  const { message } = problemOf(outcome, call.name ?? 'the call');
  // Losing sight of a task does not stop it.
  if (outcome.status === 'error' || (outcome.status === 'failed' && !call.task))
    return { outcome: 'failed', message: message.slice(0, MAX_MESSAGE_CHARS) };
  const cause = outcome.status === 'cancelled' ? 'No answer came before the run ended.' : message;
  return { outcome: 'unknown', message: `${cause} ${call.name} may have had its effect.` };
}
