import { test as base } from 'vitest';
import { checkHosts } from '@/lib/hosts/check';
import { foremost, readHost } from '@/lib/hosts/discover';
import { explainTools, type KnownTool } from '@/lib/hosts/explain';
import { type GateId, type HostId, hostOfGate, type Session } from '@/lib/hosts/model';
import { createSandbox } from '../support/sandbox';
import { hostFiles } from './machine';

export function createMachine() {
  const files = hostFiles(createSandbox());
  const host = (id: HostId, session?: Session) => readHost(id, files.machine, session);
  return {
    ...files,
    host,
    server: (id: HostId, name: string) => foremost(host(id).definitions.filter((one) => one.name === name))!,
    states: (id: HostId, session?: Session) =>
      host(id, session).definitions.map(({ scope, name, state }) => `${scope} ${name} ${state}`),
    findings: (id: HostId) =>
      checkHosts([host(id)]).map(({ rule, file, line }) => `${rule} ${file.split('/').at(-1)}:${line}`),
    explain: (gate: GateId, server: string, tool: KnownTool, session?: Session) =>
      explainTools(host(hostOfGate(gate), session), gate, server, [tool])[0],
  };
}

export type TestMachine = ReturnType<typeof createMachine>;

export const test = base.extend<{ pc: TestMachine }>({
  pc: async ({}, use) => {
    const machine = createMachine();
    await use(machine);
    machine.remove();
  },
});
