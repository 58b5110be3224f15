import { type Command, InvalidArgumentError } from 'commander';
import { LoupeError } from '@/lib/errors';
import { formatCount } from '@/lib/format';
import { Checker } from '@/lib/traces/checks/checker';
import { type CheckReport, RULES, type RuleId } from '@/lib/traces/checks/rules';
import { verdictOf } from '@/lib/traces/wording';
import { paint, print, printJson, safe } from '../../terminal/output';
import { readTrace, TRACE_HELP } from './common';

const SHOWN_PER_RULE = 5;

interface Options {
  strict?: boolean;
  ignore?: RuleId[];
  json?: boolean;
}

function collectRule(name: string, earlier: string[] = []): string[] {
  if (Object.hasOwn(RULES, name)) return [...earlier, name];
  throw new InvalidArgumentError(`The rules are ${Object.keys(RULES).join(', ')}.`);
}

function printReport(report: CheckReport): void {
  for (const { rule, level, count, violations } of report.rules) {
    print(
      `${paint(level === 'must' ? 'red' : 'yellow', level.toUpperCase())} ${paint('bold', rule)}  ${RULES[rule].text}`,
    );
    for (const { seq, message } of violations.slice(0, SHOWN_PER_RULE))
      print(safe(`  event ${seq}: ${message}`));
    if (count > SHOWN_PER_RULE) print(`  … and ${formatCount(count - SHOWN_PER_RULE)} more`);
    print();
  }
  print(verdictOf(report));
}

export function define(command: Command): void {
  command
    .argument('[trace]', TRACE_HELP, 'last')
    .option('--strict', 'also fail on a SHOULD')
    .option('--ignore <rule>', 'leave this rule out (repeatable)', collectRule)
    .option('--json', 'print JSON')
    .action((reference: string, { strict, ignore, json }: Options) =>
      readTrace(reference, (store, trace) => {
        const report = new Checker(store, trace.id, ignore).advance();
        const { counts, messages, rules } = report;
        if (messages + rules.length === 0)
          throw new LoupeError(
            'invalid-input',
            'The trace has no messages to check.',
            'Record a session in which the server answers.',
          );
        const passed = counts.must === 0 && !(strict && counts.should > 0);
        if (!passed) process.exitCode = 1;
        if (!json) return printReport(report);
        printJson({
          passed,
          messages,
          counts,
          rules: rules.map((broken) => ({ ...broken, text: RULES[broken.rule].text })),
        });
      }),
    );
}
