import { LoupeError } from '../errors';
import { pairsOf, splitCommandLine } from './command-line';
import type { ServerConfig } from './config';
import { draftsFromJson, draftsFromToml, type ServerDraft } from './pasted-snippets';
import { configForCommand, configForUrl, looksLikeUrl, suggestName } from './targets';

const MAX_PASTED_LENGTH = 200_000;

const ADD_OPTIONS: Record<string, string> = {
  '-t': 'transport',
  '--transport': 'transport',
  '-e': 'env',
  '--env': 'env',
  '-H': 'header',
  '--header': 'header',
  '-s': 'scope',
  '--scope': 'scope',
  '--url': 'url',
  '--client-id': 'clientId',
  '--callback-port': 'callbackPort',
  '--bearer-token-env-var': 'tokenVariable',
  '--timeout': 'timeout',
};

/** Splits the words after `mcp add` into its own options, and the name, target and arguments. */
function readAddOptions(words: string[]): { options: Record<string, string[]>; rest: string[] } {
  const options: Record<string, string[]> = {};
  const rest: string[] = [];
  const queue = [...words];
  for (let word = queue.shift(); word !== undefined; word = queue.shift()) {
    if (word === '--') return { options, rest: [...rest, ...queue] };
    const [, flag = word, inline] = /^(--[\w-]+)=(.*)$/s.exec(word) ?? [];
    const option = Object.hasOwn(ADD_OPTIONS, flag) ? ADD_OPTIONS[flag] : undefined;
    if (option) {
      const values = (options[option] ??= []);
      values.push(inline ?? queue.shift() ?? '');
      while (option === 'env' && /^\w+=/.test(queue[0] ?? '')) values.push(queue.shift() ?? '');
    } else if (rest.length >= 2 || !word.startsWith('-')) rest.push(word);
  }
  return { options, rest };
}

/** `claude mcp add …`, and the same line for Codex and Gemini. */
function draftsFromAddLine(verb: string, words: string[]): ServerDraft[] {
  const { options, rest } = readAddOptions(words);
  const [name = '', ...target] = rest;
  if (verb === 'add-json') return draftsFromJson(target[0] ?? '').map(({ config }) => ({ name, config }));
  const url = options.url?.[0] ?? target[0] ?? '';
  if (!looksLikeUrl(url)) {
    const config = configForCommand([...(options.env ?? []), ...target]);
    return [{ name, config }];
  }
  const bearer = (options.tokenVariable ?? []).map((variable) => `Authorization: Bearer \${${variable}}`);
  const [clientId] = options.clientId ?? [];
  const config: ServerConfig = {
    ...configForUrl(url),
    ...(options.transport?.[0] === 'sse' && { transport: 'sse' }),
    headers: pairsOf([...(options.header ?? []), ...bearer], ':'),
    oauth: clientId ? { clientId, callbackPort: Number(options.callbackPort?.[0]) || undefined } : undefined,
  };
  return [{ name, config }];
}

/** Whatever a README or a host's config offers to copy: a URL, a command line, JSON, TOML or an `mcp add` line. */
export function parsePasted(pasted: string): ServerDraft[] {
  if (pasted.length > MAX_PASTED_LENGTH)
    throw new LoupeError(
      'limit',
      'That is over 200,000 characters, which is the limit.',
      "Paste just the servers' part.",
    );
  const text = pasted.trim().replace(/^```\w*\s*|\s*```$/g, '');
  if (/^(\{|\/\/|\/\*|"[^"\n]*"\s*:)/.test(text)) return draftsFromJson(text);
  if (/^[ \t]*(\[[\w."' -]+\]|(command|url) += )/m.test(text)) return draftsFromToml(text);
  const words = splitCommandLine(
    text
      .replace(/^[ \t]*#.*$/gm, '')
      .trim()
      .replace(/^[$>] /, ''),
  );
  const [program = '', group, verb = ''] = words;
  if (/^(claude|codex|gemini)$/.test(program) && group === 'mcp' && /^add(-json)?$/.test(verb))
    return draftsFromAddLine(verb, words.slice(3));
  const config =
    words.length === 1 && looksLikeUrl(program) ? configForUrl(program) : configForCommand(words);
  return [{ name: suggestName(config), config }];
}
