import { test as base, vi } from 'vitest';
import type { Definition } from '@/lib/hosts/adapter';
import { checkHosts } from '@/lib/hosts/check';
import { foremost, readHost } from '@/lib/hosts/discover';
import { explainTools, type KnownTool } from '@/lib/hosts/explain';
import { type GateId, type HostId, hostOfGate, type Session } from '@/lib/hosts/model';
import { serverConfigOf } from '@/lib/hosts/server-config';
import { resolveConfig } from '@/lib/servers/environment';
import { createSandbox } from '../support/sandbox';
import { hostFiles } from './machine';

function createMachine() {
  const files = hostFiles(createSandbox());
  const host = (id: HostId, session?: Session) => readHost(id, files.machine, session);
  return {
    ...files,
    host,
    server: (id: HostId, name: string) => foremost(host(id).definitions.filter((one) => one.name === name))!,
    /** The config that a connection would use, with the secrets that wait until then filled in. */
    config: (definition: Definition) => {
      for (const [name, value] of Object.entries(files.machine.env)) vi.stubEnv(name, value);
      try {
        return resolveConfig(serverConfigOf(definition, files.machine));
      } finally {
        vi.unstubAllEnvs();
      }
    },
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
