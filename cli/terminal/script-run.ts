import { accuracyOf } from '@/lib/cost/wording';
import { excerpt, formatCount, formatDuration } from '@/lib/format';
import type { LimitName } from '@/lib/scripts/limits';
import type { AskConsent } from '@/lib/scripts/permissions';
import {
  describeSeen,
  type RunReport,
  type RunTokens,
  returnedText,
  type ScriptCall,
  type ScriptLog,
  seenShare,
  summariseCalls,
} from '@/lib/scripts/report';
import { quoteForShell } from '@/lib/servers/config';
import { ask, inTurn } from './ask';
import { print, remark, type Style, safe } from './output';

const LIMIT_OPTIONS: Record<LimitName, string> = {
  seconds: '--time-limit',
  memoryMb: '--memory-limit',
  calls: '--call-limit',
  outputBytes: '--output-limit',
};

const OUTCOME_STYLES: Record<ScriptCall['outcome'], Style> = {
  running: 'dim',
  confirmed: 'dim',
  failed: 'red',
  unknown: 'yellow',
};

interface Setting {
  name: string;
  source: string;
  serverCount: number;
}

export const askOnTerminal: AskConsent = ({ server, tool, argumentsJson }, signal) =>
  inTurn(async () => {
    remark(`The script calls ${server}/${tool} with ${excerpt(argumentsJson, 600)}`, 'bold');
    const answer = (await ask('Allow it? [y] once, [a] for this run, [N] no:', signal)).trim();
    if (/^a(ll|lways)?$/i.test(answer)) return 'run';
    return /^y(es)?$/i.test(answer) ? 'once' : 'no';
  });

/** Prints the logs that it has not printed yet. */
export function logPrinter(): (logs: ScriptLog[]) => void {
  let printed = 0;
  return (logs) => {
    for (const { level, text } of logs.slice(printed)) {
      if (level === 'warn' || level === 'error') remark(text, 'yellow');
      else print(safe(text));
    }
    printed = logs.length;
  };
}

function printFailure({ failure, diagnostics }: RunReport, { name, source }: Setting): void {
  const lines = source.split('\n');
  const quote = (line: number): void => remark(`  line ${line} | ${excerpt(lines[line - 1] ?? '', 160)}`);
  for (const { kind, line, column, message } of diagnostics) {
    remark(`${name}:${line}:${column}: ${kind} error: ${message}`, 'red');
    quote(line);
  }
  if (!failure || diagnostics.length > 0) return;
  remark(`${failure.line ? `${name}:${failure.line}` : 'error'}: ${failure.message}`, 'red');
  if (failure.line) quote(failure.line);
  if (failure.limit) remark(`If the script is right, raise ${LIMIT_OPTIONS[failure.limit]}.`);
}

function printCalls(calls: ScriptCall[], { serverCount }: Setting): void {
  for (const { number, outcome, server, tool, preview, message } of calls)
    remark(
      `${String(number).padStart(4)}  ${outcome.padEnd(9)}  ${server}/${tool}  ${excerpt(preview, 60)}` +
        (message ? `\n${' '.repeat(17)}${excerpt(message, 300)}` : ''),
      OUTCOME_STYLES[outcome],
    );
  const rules = calls
    .filter(({ heldBack }) => heldBack === 'not-allowed')
    .map(({ server, tool }) => `--allow ${quoteForShell(serverCount === 1 ? tool : `${server}/${tool}`)}`);
  if (rules.length > 0) remark(`To consent, add ${[...new Set(rules)].join(' ')}, or --yes for every tool.`);
}

function printTokens(tokens: RunTokens): void {
  const share = seenShare(tokens);
  const against = share ? `: ${share} of the ${formatCount(tokens.direct)} that direct calls would cost` : '';
  remark(`${formatCount(tokens.kept)} tokens stayed in the runtime.`);
  remark(`A model would have seen ${formatCount(tokens.seen)} (${describeSeen(tokens)})${against}.`);
  remark(`Counted for ${tokens.model}. ${accuracyOf({ ...tokens, isExact: false })}`);
}

/** The return value goes to stdout, and the account of the run to stderr. */
export function printRun(report: RunReport, setting: Setting): void {
  if (report.returnedJson !== undefined) print(safe(returnedText(report.returnedJson)));
  printFailure(report, setting);
  if (report.diagnostics.length > 0) return remark('The script did not run, so no tool was called.');
  remark(`\n${summariseCalls(report.calls)}, in ${formatDuration(report.durationMs)}`, 'bold');
  printCalls(report.calls, setting);
  if (report.tokens) printTokens(report.tokens);
  remark(`The trace: mcp-loupe traces show ${report.traceId}`);
}
