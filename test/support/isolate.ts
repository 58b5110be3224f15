import fc from 'fast-check';
import { afterAll } from 'vitest';
import { createSandbox } from './sandbox';

const sandbox = createSandbox();
for (const name of Object.keys(process.env)) delete process.env[name];
Object.assign(process.env, sandbox.env);
afterAll(sandbox.remove);

fc.configureGlobal({ seed: 20260728 });
