import { parentPort, workerData } from 'node:worker_threads';
import { startEngine } from './engine';
import { Execution } from './execution';
import type { CallAnswer, FromSandbox, SandboxSetup } from './protocol';

const setup: SandboxSetup = workerData;

function post(message: FromSandbox): void {
  parentPort?.postMessage(message);
}

/** In a worker, `exit` ends only the thread, and no script can catch it. */
function end(message: FromSandbox): never {
  post(message);
  process.exit();
}

const execution = new Execution(await startEngine(setup.limits.memoryMb), setup, post, end);
parentPort?.on('message', (answer: CallAnswer) => execution.answer(answer));
execution.start();
