import type { QuickJSHandle } from 'quickjs-emscripten-core';
import { transform } from 'sucrase';
import { messageOf } from '../../errors';
import { parseJson } from '../../json/exact';
import { ExactNumber } from '../../json/value';
import { describeLimit, type LimitName } from '../limits';
import type { ScriptFailure, ScriptLog } from '../report';
import type { Engine } from './engine';
import { type Guest, installGuest } from './guest';
import type { CallAnswer, FromSandbox, SandboxSetup } from './protocol';

const MARK = `big-${crypto.randomUUID()}:`;
const MAX_ERROR_CHARS = 4000;
const MAX_TIMER_MS = 2 ** 31 - 1;

function lineIn(stack: unknown): number | undefined {
  const line = /script\.ts:(\d+)/.exec(String(stack))?.[1];
  return line === undefined ? undefined : Number(line);
}

/** Marks the integers that a double would round, which the guest turns into `bigint`. */
function markBigIntegers(json: string): string {
  if (!/\d{16}/.test(json)) return json;
  return JSON.stringify(parseJson(json), function (this: Record<string, unknown>, key, value) {
    const exact = this[key];
    const digits = exact instanceof ExactNumber || typeof exact === 'number' ? String(exact) : '';
    return /^-?\d+$/.test(digits) && !Number.isSafeInteger(Number(digits)) ? MARK + digits : value;
  });
}

/** One script inside the engine. It holds the limits of memory, calls and output; the worker's owner holds the clock. */
export class Execution {
  readonly #openCalls = new Map<number, { bytes: number }>();
  #guest: QuickJSHandle | undefined;
  #timer: NodeJS.Timeout | undefined;
  #callCount = 0;
  #openBytes = 0;
  #outputBytes = 0;
  #hasReturned = false;

  /** `end` sends a last message, and stops the thread where it stands. */
  constructor(
    private readonly engine: Engine,
    private readonly setup: SandboxSetup,
    private readonly post: (message: FromSandbox) => void,
    private readonly end: (message: FromSandbox) => never,
  ) {}

  start(): void {
    const { context } = this.engine;
    this.#step(() => {
      const emit = context.newFunction('emit', (...handles) => {
        const [type = '', text = '', detail = ''] = handles.map((handle) => context.getString(handle));
        this.#onEmit(type, text, detail);
      });
      const install = context.evalCode(`(${installGuest})`, 'runtime.js').unwrap();
      const texts = [JSON.stringify(this.setup.servers), MARK].map((text) => context.newString(text));
      this.#guest = context.callFunction(install, context.undefined, emit, ...texts).unwrap();
      const script = this.#compile();
      this.post({ type: 'started' });
      context.callMethod(this.#guest, 'start', [script]).unwrap();
    });
  }

  answer(answer: CallAnswer): void {
    this.#openBytes -= this.#openCalls.get(answer.number)?.bytes ?? 0;
    this.#openCalls.delete(answer.number);
    const number = String(answer.number);
    this.#step(() => {
      if ('json' in answer) this.#drive('resolve', number, markBigIntegers(answer.json));
      else this.#drive('reject', number, answer.error, answer.outcome);
    });
  }

  /** Types are stripped in place, so a line of the code is that line of the script. */
  #compile(): QuickJSHandle {
    const { context } = this.engine;
    const wrapped = `(async function () {"use strict";${this.setup.source}\n})`;
    let code: string;
    try {
      code = transform(wrapped, { transforms: ['typescript'], disableESTransforms: true }).code;
    } catch (error) {
      const { loc } = error as { loc?: { line: number } };
      this.#fail({ kind: 'syntax', message: messageOf(error).replace(/ \(\d+:\d+\)$/, ''), line: loc?.line });
    }
    const compiled = context.evalCode(code, 'script.ts', { type: 'global' });
    if (!compiled.error) return compiled.value;
    const { message, stack } = context.dump(compiled.error) ?? {};
    this.#fail({ kind: 'syntax', message: `SyntaxError: ${message}`, line: lineIn(stack) });
  }

  #drive(method: keyof Guest, ...texts: string[]): number {
    const { context } = this.engine;
    const handles = texts.map((text) => {
      // The binding copies a string in without checking that there was room for it.
      context
        .evalCode(`void new ArrayBuffer(${Buffer.byteLength(text)})`)
        .unwrap()
        .dispose();
      return context.newString(text);
    });
    const result = context.callMethod(this.#guest ?? context.undefined, method, handles).unwrap();
    for (const handle of handles) handle.dispose();
    return result.consume((handle) => context.getNumber(handle));
  }

  /** Lets the script run until it waits, then sees what it waits for. */
  #step(wake: () => void): void {
    clearTimeout(this.#timer);
    try {
      wake();
      this.engine.context.runtime.executePendingJobs().unwrap();
      if (this.#hasReturned && this.#openCalls.size === 0) this.end({ type: 'finished' });
      const delay = this.#drive('nextTimer');
      const fire = (): void => this.#step(() => this.#drive('fireTimer'));
      if (delay >= 0) this.#timer = setTimeout(fire, Math.min(delay, MAX_TIMER_MS));
      else if (this.#openCalls.size === 0)
        this.#fail({
          kind: 'stalled',
          message:
            'The script waits for a promise that never settles, so it was stopped ahead of its time limit.',
        });
    } catch (error) {
      this.#fail({ kind: 'thrown', message: messageOf(error) });
    }
  }

  #onEmit(type: string, text: string, detail: string): void {
    if (this.engine.memory.isExhausted) this.#stopAt('memoryMb');
    if (type === 'call') this.#onCall(text, JSON.parse(detail));
    else if (type === 'log') this.#onLog(JSON.parse(text), detail as ScriptLog['level']);
    else if (type === 'returned') {
      if (this.#outputBytes + Buffer.byteLength(text) > this.setup.limits.outputBytes)
        this.#stopAt('outputBytes', 'It ran to its end, but its return value is too large.');
      this.#hasReturned = true;
      this.post({ type: 'returned', json: text || undefined });
    } else {
      const { stack, call } = JSON.parse(detail);
      const message = String(JSON.parse(text));
      // One request for more than the engine can address fails without the memory being asked to grow.
      if (/^InternalError: (out of memory|string too long)/.test(message)) this.#stopAt('memoryMb');
      this.#fail({ kind: 'thrown', message, line: lineIn(stack), call: Number(call) || undefined });
    }
  }

  #onCall(argumentsJson: string, { number, server, tool, stack }: Record<string, unknown>): void {
    const { calls, memoryMb } = this.setup.limits;
    if (++this.#callCount > calls) this.#stopAt('calls');
    // Arguments on their way are held outside the engine, so they are capped here.
    this.#openBytes += argumentsJson.length;
    if (this.#openBytes > memoryMb * 2 ** 20) this.#stopAt('memoryMb');
    this.#openCalls.set(Number(number), { bytes: argumentsJson.length });
    const names = { server: String(server), tool: String(tool) };
    this.post({ type: 'call', number: Number(number), ...names, argumentsJson, line: lineIn(stack) });
  }

  #onLog(text: string, level: ScriptLog['level']): void {
    const room = this.setup.limits.outputBytes - this.#outputBytes;
    this.#outputBytes += Buffer.byteLength(text) + 1;
    const fits = this.#outputBytes <= this.setup.limits.outputBytes;
    this.post({ type: 'log', level, text: fits ? text : Buffer.from(text).toString('utf8', 0, room) });
    if (!fits) this.#stopAt('outputBytes');
  }

  #stopAt(limit: LimitName, more = ''): never {
    const message =
      `The script was stopped at its ${describeLimit(limit, this.setup.limits)}. ${more}`.trim();
    this.end({ type: 'failed', failure: { kind: 'limit', limit, message } });
  }

  #fail(failure: ScriptFailure): never {
    if (this.engine.memory.isExhausted) this.#stopAt('memoryMb');
    this.end({ type: 'failed', failure: { ...failure, message: failure.message.slice(0, MAX_ERROR_CHARS) } });
  }
}
