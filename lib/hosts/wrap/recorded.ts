import { win32 } from 'node:path';
import type { Launch, RemoteLaunch, StdioLaunch } from '../launch';
import { asWritten, type Template } from '../template';

export const LAUNCHER_NAME = 'mcp-loupe.mjs';

/** An entry that starts the recorder, taken apart. */
export interface Recorded {
  /** The server behind the recorder. */
  inner: Launch;
  /** For a command: how many of the arguments come before its own. */
  innerArgsFrom: number;
  /** Loupe's own copy of the recorder, unless the entry was written by hand. */
  launcher?: string;
}

/** The index of the `record` argument, if the command is Loupe's. */
function recordIndex(command: string, args: string[]): number | undefined {
  // The Windows rules take both kinds of separator, so they fit the paths of every system.
  const program = win32.parse(command).name;
  const index = args.indexOf('record');
  const before = args.slice(0, index).filter((arg) => arg !== '-y' && arg !== '--yes');
  const [script = ''] = before;
  if (index === -1 || before.length > 1) return undefined;
  if (program === 'mcp-loupe') return before.length === 0 ? index : undefined;
  if (program === 'npx') return /^mcp-loupe(@[\w.-]+)?$/.test(script) ? index : undefined;
  return program.startsWith('node') && win32.isAbsolute(script) && win32.basename(script) === LAUNCHER_NAME
    ? index
    : undefined;
}

function innerRemote({ args, env }: StdioLaunch, from: number): RemoteLaunch | undefined {
  const headers: Record<string, Template> = {};
  let transport: RemoteLaunch['transport'] = 'http';
  let url: Template | undefined;
  let oauth: RemoteLaunch['oauth'];
  const rest = args.slice(from);
  for (let arg = rest.shift(); arg; arg = rest.shift()) {
    const option = asWritten(arg);
    const operand = option.startsWith('--') ? rest.shift() : undefined;
    const value = operand ? asWritten(operand) : '';
    const [header = '', variable = header] = value.split('=');
    const held = env[variable];
    if (option.includes('://')) url = arg;
    else if (option === '--client-id') oauth = { scopes: [], ...oauth, clientId: operand };
    else if (option === '--scope') oauth = { ...oauth, scopes: value.split(' ') };
    else if (option === '--callback-port') oauth = { scopes: [], ...oauth, callbackPort: Number(value) };
    else if (option === '--transport' && value === 'sse') transport = 'sse';
    else if (option === '--url-env' && held) url = held;
    else if (option === '--header-env' && held) headers[header] = held;
    else if (option === '--bearer-env' && held)
      headers.Authorization = { ...held, parts: ['Bearer ', ...held.parts] };
    else if (option !== '--name') return undefined;
  }
  return url && { transport, url, headers, oauth };
}

export function recordedBy(launch: Launch | undefined): Recorded | undefined {
  if (launch?.transport !== 'stdio') return undefined;
  const args = launch.args.map(asWritten);
  const record = recordIndex(asWritten(launch.command), args);
  if (record === undefined) return undefined;
  const launcher = args.slice(0, record).find((arg) => arg.endsWith(LAUNCHER_NAME));
  const separator = args.indexOf('--', record);
  // Other options of the recorder change the server's launch in ways that an unwrap would lose.
  if (separator > record + 1 && (separator !== record + 3 || args[record + 1] !== '--name')) return undefined;
  const [command, ...innerArgs] = launch.args.slice(separator + 1);
  const inner =
    separator === -1 ? innerRemote(launch, record + 1) : command && { ...launch, command, args: innerArgs };
  return inner && { inner, innerArgsFrom: separator + 2, launcher };
}

/** The server itself, whether or not the recorder stands in front of it. */
export function serverBehind(launch: Launch): Launch {
  return recordedBy(launch)?.inner ?? launch;
}
