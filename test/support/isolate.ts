import * as fc from 'fast-check';
import { afterAll } from 'vitest';
import { createSandbox, enterSandbox } from './sandbox';

const sandbox = createSandbox();
enterSandbox(sandbox);
afterAll(sandbox.remove);

fc.configureGlobal({ seed: 20260728 });
