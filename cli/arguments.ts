import { type Command, InvalidArgumentError } from 'commander';
import type { Consent } from '@/lib/connections/consent';

const words = process.argv.slice(2);
const dashes = words.indexOf('--');

/** Loupe's own arguments. */
export const ownArguments: string[] = dashes === -1 ? words : words.slice(0, dashes);
/** The command after `--`, if there is one. */
export const commandAfterDashes: string[] | undefined = dashes === -1 ? undefined : words.slice(dashes + 1);

/** For an option that can be repeated. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function wholeNumber(min: number, max = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(
      max === Number.MAX_SAFE_INTEGER
        ? `Give a whole number, ${min} or more.`
        : `Give a whole number from ${min} to ${max}.`,
    );
  };
}

export const portNumber: (text: string) => number = wholeNumber(0, 65535);

/** `30`, `30s`, `500ms` or `5m`, as milliseconds. */
export function duration(text: string): number {
  const [, amount, unit = 's'] = /^([\d.]+)(ms|s|m|h)?$/.exec(text) ?? [];
  const ms = Number(amount) * ({ ms: 1, s: 1000, m: 60_000, h: 3_600_000 }[unit] ?? 0);
  if (ms > 0 && ms < 2 ** 31) return ms;
  throw new InvalidArgumentError('Give a time such as 30s, 500ms or 5m.');
}

export interface ConsentOptions {
  yes?: boolean;
  allow?: string[];
}

export function addConsentOptions(command: Command): Command {
  return command
    .option('-y, --yes', 'consent to every tool call')
    .option('--allow <[server/]tool>', 'consent to calls of this tool (repeatable)', collect);
}

export function consentOf({ yes = false, allow = [] }: ConsentOptions): Consent {
  return { all: yes, allowed: allow };
}
