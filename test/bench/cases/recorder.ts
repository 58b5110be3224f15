import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { openStore } from '@/lib/runtime/store';
import { recoverTraces } from '@/lib/traces/spool/recover';
import { lastTrace } from '@/prisma-free-db/traces';
import { cliPath } from '../../support/cli';
import { stop } from '../../support/processes';
import { testServer } from '../../support/servers';
import { type BenchCase, median, sideBySide, timed } from '../measure';

const ROUND_TRIPS = 2000;
const call = { jsonrpc: '2.0', method: 'tools/call', params: { name: 'echo', arguments: { message: 'hi' } } };

const flood = { name: 'flood', arguments: { count: 1e9 } };

const recorder: BenchCase = async ({ sandbox }) => {
  const server = testServer('load');
  const commands = {
    loupe: [process.execPath, cliPath, 'record', '--name', 'load', '--', ...server],
    pipe: testServer('plain-pipe', ...server),
  };

  const session = async ([command, ...args]: string[], roundTrips: number) => {
    const start = performance.now();
    const child = spawn(command, args, { env: sandbox.env, stdio: ['pipe', 'pipe', 'inherit'] });
    const ask = (id: number) => {
      child.stdin.write(`${JSON.stringify({ id, ...call })}\n`);
      return once(child.stdout, 'data');
    };
    await ask(0);
    const firstReply = performance.now() - start;
    const times = [];
    for (let id = 1; id <= roundTrips; id++) times.push(await timed(() => ask(id)));
    child.stdin.end();
    await once(child, 'close');
    return roundTrips === 0 ? firstReply : median(times);
  };

  const row = async (name: string, runs: number, roundTrips: number, atMost: number) => {
    const { loupe, pipe } = await sideBySide(runs, {
      loupe: () => session(commands.loupe, roundTrips),
      pipe: () => session(commands.pipe, roundTrips),
    });
    return { name, unit: 'ms' as const, loupe, against: { 'a plain Node pipe': pipe }, target: { atMost } };
  };
  /** How much earlier than a SIGKILL the stored trace ends, while the server floods. */
  const lostToSigkill = async () => {
    const [command, ...args] = commands.loupe;
    const child = spawn(command, args, { env: sandbox.env });
    child.stdin.write(`${JSON.stringify({ id: 1, ...call, params: flood })}\n`);
    await once(child.stdout.resume(), 'data');
    await sleep(1000);
    const killedAt = Date.now();
    await stop(child, 'SIGKILL');
    await recoverTraces();
    return killedAt - lastTrace(openStore())!.lastEventAt;
  };
  const losses = async () => [await lostToSigkill(), await lostToSigkill(), await lostToSigkill()];

  return [
    await row('Recorder, median round trip', 11, ROUND_TRIPS, 1.25),
    await row('Recorder, spawn to first reply', 21, 0, 1.4),
    {
      name: 'Recorder, traffic lost to SIGKILL in a flood, worst of 3',
      unit: 'ms',
      loupe: Math.max(...(await losses())),
      against: { 'the limit': 100 },
      target: { atMost: 1 },
    },
  ];
};

export default recorder;
