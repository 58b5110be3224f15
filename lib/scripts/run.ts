import type { Worker } from 'node:worker_threads';
import type { Consent } from '../connections/consent';
import { countTexts } from '../cost/counter';
import { DEFAULT_MODEL, type ModelId } from '../cost/models';
import { sumOf } from '../cost/pricing';
import { messageOf } from '../errors';
import { startWorker } from '../runtime/threads';
import type { LiveTrace } from '../traces/live-trace';
import { type BoundServer, bindServers, type ToolListing } from './bindings/catalog';
import { keysOf } from './bindings/names';
import { RunClock } from './clock';
import { describeLimit, type ScriptLimits } from './limits';
import { type AskConsent, Permissions } from './permissions';
import { failureLines, type RunReport, type RunTokens, returnedText, type ScriptFailure } from './report';
import { RunRecorder } from './run-trace';
import type { FromSandbox, SandboxSetup } from './sandbox/protocol';
import type { ScriptServer } from './servers';
import { ToolCalls } from './tool-calls';
import { checkScript, withoutShebang } from './typecheck';

export interface RunOptions {
  source: string;
  /** All that the user named. Only those in `listings` are bound. */
  servers: ScriptServer[];
  listings: ToolListing[];
  /** Its owner ends it. */
  trace: LiveTrace;
  consent: Consent;
  /** Without it, a call that `consent` does not cover is refused. */
  askConsent?: AskConsent;
  limits: ScriptLimits;
  /** Whose tokenizer to count with. */
  model?: ModelId;
  /** Checks only the syntax. Arguments are still validated at each call. */
  skipTypes?: boolean;
  onChange?: () => void;
}

/** One script, from its type check to its report. It starts at once. */
export class ScriptRun {
  /** It grows as the script runs. */
  readonly report: RunReport;
  /** Never rejects. */
  readonly done: Promise<RunReport>;

  readonly #bound: BoundServer[];
  readonly #recorder: RunRecorder;
  readonly #calls: ToolCalls;
  readonly #clock: RunClock;
  /** Fires when the script itself is over. Calls that it left open are still followed. */
  readonly #ending = new AbortController();
  #hasReturned = false;

  constructor(private readonly options: RunOptions) {
    const { servers, trace, limits, consent, askConsent, model = DEFAULT_MODEL } = options;
    this.#bound = bindServers(options.listings);
    this.#recorder = new RunRecorder(trace, servers);
    this.#clock = new RunClock(
      limits.seconds * 1000,
      () => this.#onTimeUp(),
      () => this.#calls.isWaitingForUser,
    );
    this.#calls = new ToolCalls({
      servers,
      bound: this.#bound,
      permissions: new Permissions(
        consent,
        servers.length,
        askConsent && ((question) => this.#clock.pausedFor(() => askConsent(question, this.#ending.signal))),
      ),
      recorder: this.#recorder,
      clock: this.#clock,
      model,
      onChange: () => options.onChange?.(),
    });
    const calls = this.#calls.list;
    this.report = { traceId: trace.id, status: 'running', diagnostics: [], logs: [], calls, durationMs: 0 };
    this.done = this.#run();
  }

  cancel(): void {
    this.#end({ kind: 'cancelled', message: 'The run was stopped.' });
    this.#calls.abandon();
  }

  async #run(): Promise<RunReport> {
    const { report, options } = this;
    const startedAt = performance.now();
    this.#recorder.source(options.source);
    try {
      const listings = options.skipTypes ? undefined : options.listings;
      report.diagnostics = await checkScript(options.source, listings, this.#ending.signal);
      const [first] = report.diagnostics;
      if (first) this.#end({ kind: first.kind, message: first.message, line: first.line });
      if (!this.#ending.signal.aborted) await this.#execute();
    } catch (error) {
      this.#end({ kind: 'internal', message: messageOf(error) });
    }
    await this.#calls.settled();
    this.#clock.stop();
    report.durationMs = performance.now() - startedAt;
    report.tokens = await this.#countTokens().catch(() => undefined);
    report.status = report.failure ? 'failed' : 'returned';
    this.#recorder.report(report);
    options.onChange?.();
    return report;
  }

  async #execute(): Promise<void> {
    const workerData: SandboxSetup = {
      source: withoutShebang(this.options.source),
      limits: this.options.limits,
      servers: this.#bound.map((server) => ({
        name: server.name,
        keys: keysOf(server),
        tools: server.tools.map((tool) => ({ name: tool.name, keys: keysOf(tool) })),
      })),
    };
    // Even the thread around the engine gets no environment, and its output goes nowhere.
    const worker = startWorker('sandbox', { workerData, env: {}, stdout: true, stderr: true });
    worker.on('message', (message: FromSandbox) => this.#onMessage(message, worker));
    worker.on('error', (error) =>
      this.#end({ kind: 'internal', message: `The sandbox failed: ${messageOf(error)}` }),
    );
    this.#ending.signal.addEventListener('abort', () => void worker.terminate());
    await new Promise((resolve) => worker.once('exit', resolve));
    this.#end({ kind: 'internal', message: 'The sandbox stopped without a result.' });
  }

  #onMessage(message: FromSandbox, worker: Worker): void {
    if (message.type === 'started') this.#clock.start();
    else if (message.type === 'call')
      void this.#calls.make(message).then((answer) => worker.postMessage(answer));
    else if (message.type === 'finished') this.#end();
    else if (message.type === 'failed') this.#end(message.failure);
    else if (message.type === 'returned') {
      this.#hasReturned = true;
      this.report.returnedJson = message.json;
    } else {
      const log = { level: message.level, text: message.text };
      this.report.logs.push(log);
      this.#recorder.log(log);
      this.options.onChange?.();
    }
  }

  #onTimeUp(): void {
    const more = this.#hasReturned ? ' It had returned, but work that it did not await was still going.' : '';
    const message = `The script was stopped at its ${describeLimit('seconds', this.options.limits)}.${more}`;
    this.#end({ kind: 'limit', limit: 'seconds', message });
    this.#calls.abandon();
  }

  #end(failure?: ScriptFailure): void {
    if (this.#ending.signal.aborted) return;
    this.report.failure = failure;
    this.#calls.close();
    this.#ending.abort();
  }

  async #countTokens(): Promise<RunTokens> {
    const { report } = this;
    const { source, model = DEFAULT_MODEL } = this.options;
    const texts = [
      source,
      report.logs.map(({ text }) => text).join('\n'),
      failureLines(report).join('\n'),
      report.returnedJson === undefined ? '' : returnedText(report.returnedJson),
    ];
    const [script = 0, logs = 0, errors = 0, returned = 0] = await countTexts(texts, model);
    const direct = sumOf(report.calls, ({ tokens }) => tokens);
    const output = logs + errors + returned;
    return {
      model,
      direct,
      kept: Math.max(0, direct - output),
      seen: script + output,
      script,
      logs,
      errors,
      returned,
    };
  }
}
