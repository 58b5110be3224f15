import { spawnSync } from 'node:child_process';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { openStore } from '@/lib/runtime/store';
import { type MadeUpCall, text, traceOf } from '../../replay/made-up-traces';
import { cliPath } from '../../support/cli';
import { testServer } from '../../support/servers';
import { type BenchCase, sideBySide, timed } from '../measure';

const CALLS = 10_000;
const RUNS = 9;
const SMALL_DIFF = 10_000;

function echoes(count: number, answer: (message: string, index: number) => unknown): MadeUpCall[] {
  return Array.from({ length: count }, (_, index) => [
    'echo',
    { message: `row ${index}` },
    answer(`row ${index}`, index),
  ]);
}

const replay: BenchCase = async ({ sandbox }) => {
  const store = openStore();
  const stored = (calls: MadeUpCall[]) => traceOf(calls, undefined, store).trace.id;
  const cli = (args: string[]) =>
    timed(() => {
      const { status, stderr } = spawnSync(process.execPath, [cliPath, ...args], {
        env: sandbox.env,
        encoding: 'utf8',
      });
      if (status !== 0) throw new Error(`It exited with ${status}: ${stderr}`);
    });
  const server = testServer('load');
  const [one, many] = [1, CALLS].map((count) => stored(echoes(count, (message) => text(`ECHO:${message}`))));

  const sdkCalls = async ([command, ...args]: string[]) => {
    const client = new Client({ name: 'bench', version: '1' });
    await client.connect(new StdioClientTransport({ command, args, env: sandbox.env, stderr: 'ignore' }));
    const ms = await timed(async () => {
      for (let index = 0; index < CALLS; index++)
        await client.callTool({ name: 'echo', arguments: { message: `row ${index}` } });
    });
    await client.close();
    return ms / CALLS;
  };
  const rerun = (trace: string) => cli(['replay', trace, '--yes', '--', ...server]);
  const perCall = await sideBySide(RUNS, {
    direct: () => sdkCalls(server),
    // The whole command, with planning, storing and comparing, less the same for a trace of one call.
    replay: async () => ((await rerun(many)) - (await rerun(one))) / (CALLS - 1),
    mock: () => sdkCalls([process.execPath, cliPath, 'mock', many]),
  });

  // The second trace is in reverse order, and every answer has a new id.
  const diffOf = (count: number) => {
    const run = () => echoes(count, (message) => text({ message, requestId: crypto.randomUUID() }));
    const traces = [stored(run()), stored(run().reverse())];
    return () => cli(['traces', 'diff', ...traces]);
  };
  const diff = await sideBySide(1, { small: diffOf(SMALL_DIFF), large: diffOf(10 * SMALL_DIFF) });

  const against = { 'the SDK, directly': perCall.direct };
  return [
    { name: 'Replay, each call', unit: 'ms', loupe: perCall.replay, against, target: { atMost: 1.5 } },
    { name: 'Mock, each call', unit: 'ms', loupe: perCall.mock, against, target: { atMost: 1.5 } },
    {
      name: 'Diff of 100,000 calls',
      unit: 'ms',
      loupe: diff.large,
      against: { '10,000 calls': diff.small },
      target: { atMost: 12 },
    },
  ];
};

export default replay;
