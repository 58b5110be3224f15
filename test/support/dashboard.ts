import { spawnCli } from './cli';
import { stop, waitForOutput } from './processes';
import type { Sandbox } from './sandbox';

/** Runs the real dashboard in the sandbox. Its pages need `npm run build`; its API does not. */
export async function startDashboard(
  sandbox: Sandbox,
  args: string[] = [],
  env: Record<string, string> = {},
) {
  const child = spawnCli(sandbox, ['--no-open', '--port', '0', ...args], env);
  const url = await waitForOutput(child, /http:\S+#token=\S+(?=\n)/);
  const { origin, hash } = new URL(url);
  const token = hash.slice('#token='.length);
  const post = (name: string, input: unknown = {}) =>
    fetch(`${origin}/api/${name}`, {
      method: 'POST',
      headers: { Authorization: `Bearer ${token}` },
      body: JSON.stringify(input),
    });
  const api = async (name: string, input: unknown = {}) => {
    const response = await post(name, input);
    const output = await response.json();
    if (!response.ok) throw Object.assign(new Error(output.message), output);
    return output;
  };
  /** Saves a server and waits until it is connected or has failed. Returns its view. */
  const connect = async (name: string, config: unknown) => {
    await api('servers.save', { name, config });
    const { connection } = await api('servers.connect', { id: name });
    await post('listings.items', { serverId: name, traceId: connection.traceId, kind: 'tools' });
    return api('servers.get', { id: name });
  };
  const urlOf = (path: string) => `${origin}${path}#token=${token}`;
  return {
    child,
    url,
    urlOf,
    origin,
    token,
    api,
    post,
    connect,
    stop: (signal?: NodeJS.Signals) => stop(child, signal),
  };
}

export type Dashboard = Awaited<ReturnType<typeof startDashboard>>;
