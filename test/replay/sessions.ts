import { afterAll } from 'vitest';
import { Connection, openConnectionTrace } from '@/lib/connections/connection';
import type { JsonValue } from '@/lib/json/value';
import type { ServerConfig } from '@/lib/servers/config';
import { TraceWriter } from '@/lib/traces/writer';
import { createSandbox, enterSandbox } from '../support/sandbox';

/** A sandbox that this process records into, and that the CLI can be run in. */
export function useSandbox() {
  const sandbox = createSandbox();
  enterSandbox(sandbox);
  afterAll(sandbox.remove);
  return sandbox;
}

// oxlint-disable-next-line typescript/no-explicit-any
export type CallTool = (name: string, args?: object) => Promise<any>;

let writer: TraceWriter | undefined;

/** Records a real session, and returns the trace's id. `call` gives a result's first text, parsed where it is JSON. */
export async function record(
  config: ServerConfig,
  session: (call: CallTool, connection: Connection) => Promise<unknown>,
  answers: JsonValue[] = [],
) {
  writer ??= new TraceWriter();
  const trace = openConnectionTrace(writer, { source: 'cli', serverName: 'recorded', config });
  const connection = new Connection({ config, trace, answerInput: async () => answers.shift() ?? null });
  const call: CallTool = async (name, args = {}) => {
    const outcome = await (await connection.startTool(name, args as JsonValue)).outcome;
    if (outcome.status !== 'ok') return outcome;
    const text = (outcome.result as { content: Array<{ text?: string }> }).content[0]?.text ?? '';
    return /^[[{]["{]/.test(text) ? JSON.parse(text) : text;
  };
  try {
    await connection.ready();
    await session(call, connection);
  } finally {
    await connection.close();
  }
  return trace.id;
}

export const SAMPLED = { role: 'assistant', model: 'test', content: { type: 'text', text: 'Hello' } };
