import type { SandboxSetup } from './protocol';

/** The guest's one way out. `text` is JSON, since a NUL would cut a plain string short. */
export type Emit = (type: 'call' | 'log' | 'returned' | 'threw', text: string, detail: string) => void;

/** How the worker drives the guest. */
export interface Guest {
  start(script: () => Promise<unknown>): void;
  resolve(number: string, json: string): void;
  reject(number: string, message: string, outcome: string): void;
  /** Milliseconds until the next timer is due, or -1. */
  nextTimer(): number;
  fireTimer(): void;
}

/**
 * Sets up a script's globals. Its source text is evaluated inside QuickJS, so it can use nothing from outside
 * its own body. `mark` starts a string that stands for a big integer.
 */
export function installGuest(emit: Emit, serversJson: string, mark: string): Guest {
  const { parse, stringify: nativeStringify } = JSON;
  const markedInteger = new RegExp(`"${mark}(-?\\d+)"`, 'g');
  const stringify = (...input: Parameters<typeof nativeStringify>): string => {
    const json = nativeStringify(...input);
    return json?.includes(mark) ? json.replace(markedInteger, '$1') : json;
  };
  const revive = (_key: string, value: unknown): unknown =>
    typeof value === 'string' && value.startsWith(mark) ? BigInt(value.slice(mark.length)) : value;
  Object.defineProperty(BigInt.prototype, 'toJSON', {
    value(this: bigint) {
      return mark + this;
    },
  });
  JSON.stringify = stringify as typeof JSON.stringify;

  function encode(value: unknown, replace: (key: string, value: unknown) => unknown): string {
    return stringify(value, replace as never);
  }
  function readable(_key: string, value: unknown): unknown {
    if (value instanceof Error) return String(value);
    if (value instanceof Set) return [...value];
    return value instanceof Map ? Object.fromEntries(value) : value;
  }
  /** JSON would quietly turn these into `null` or `{}`. */
  function sendable(key: string, value: unknown): unknown {
    const place = key === '' ? 'The input' : `The argument "${key}"`;
    if (value instanceof Promise) throw new TypeError(`${place} is a promise. Await it first.`);
    const isLost = typeof value === 'number' && !Number.isFinite(value);
    if (isLost || typeof value === 'function' || value instanceof Map || value instanceof Set)
      throw new TypeError(`${place} is ${isLost ? value : 'not plain data'}, which JSON cannot hold.`);
    return value;
  }
  function show(value: unknown): string {
    if (typeof value !== 'object' || value instanceof Error) return String(value);
    try {
      return encode(value, readable);
    } catch {
      return '[circular]';
    }
  }

  class ToolError extends Error {
    override name = 'ToolError';
  }
  const waiting = new Map<
    number,
    { resolve(value: unknown): void; reject(error: Error): void; error: Error }
  >();
  const callNumbers = new WeakMap<object, number>();
  let callCount = 0;

  function callTool(server: string, tool: string, input: unknown = {}): Promise<unknown> {
    return new Promise((resolve, reject) => {
      // Made now, so that its stack holds the line of the call.
      const error = Object.assign(new ToolError(), { server, tool });
      const json = encode(input, sendable);
      waiting.set(++callCount, { resolve, reject, error });
      callNumbers.set(error, callCount);
      emit('call', json, nativeStringify({ number: callCount, server, tool, stack: error.stack }));
    });
  }

  const tables: SandboxSetup['servers'] = parse(serversJson);
  const servers = Object.create(null);
  for (const server of tables) {
    const tools = Object.create(null);
    for (const { name, keys } of server.tools)
      for (const key of keys) tools[key] = (input: unknown) => callTool(server.name, name, input);
    for (const key of server.keys) servers[key] = tools;
    if (tables.length === 1) Object.assign(globalThis, { server: tools });
  }

  const timers = new Map<number, { due: number; run: () => void }>();
  let timerCount = 0;
  function earliestTimer(): { id: number; due: number } {
    let earliest = { id: 0, due: Number.POSITIVE_INFINITY };
    for (const [id, { due }] of timers) if (due < earliest.due) earliest = { id, due };
    return earliest;
  }

  const levels = ['log', 'info', 'warn', 'error', 'debug'];
  Object.assign(globalThis, {
    servers,
    ToolError,
    console: Object.fromEntries(
      levels.map((level) => [
        level,
        (...values: unknown[]) => emit('log', nativeStringify(values.map(show).join(' ')), level),
      ]),
    ),
    setTimeout(callback: (...values: unknown[]) => void, ms = 0, ...values: unknown[]) {
      timers.set(++timerCount, { due: Date.now() + (Number(ms) || 0), run: () => callback(...values) });
      return timerCount;
    },
    clearTimeout: (id: number) => void timers.delete(id),
  });

  function fail(error: unknown): void {
    const detail = error instanceof Error ? { stack: error.stack, call: callNumbers.get(error) } : {};
    emit('threw', nativeStringify(show(error)), nativeStringify(detail));
  }

  return {
    start(script) {
      script()
        .then((value) => emit('returned', encode(value, readable) ?? '', ''))
        .catch(fail);
    },
    resolve(number, json) {
      waiting.get(Number(number))?.resolve(parse(json, json.includes(mark) ? revive : undefined));
      waiting.delete(Number(number));
    },
    reject(number, message, outcome) {
      const call = waiting.get(Number(number));
      call?.reject(Object.assign(call.error, { message, outcome }));
      waiting.delete(Number(number));
    },
    nextTimer() {
      const { id, due } = earliestTimer();
      return id === 0 ? -1 : Math.max(0, due - Date.now());
    },
    fireTimer() {
      const { id } = earliestTimer();
      const timer = timers.get(id);
      timers.delete(id);
      try {
        timer?.run();
      } catch (error) {
        fail(error);
      }
    },
  };
}
