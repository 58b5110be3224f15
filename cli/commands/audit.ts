import { type Command, InvalidArgumentError, Option } from 'commander';
import { type AuditOptions, audit, withSafeFixes } from '@/lib/cost/audit';
import { compareWithBaseline } from '@/lib/cost/baseline';
import { countListing } from '@/lib/cost/count';
import { parseRule, type RuleId, SEVERITIES } from '@/lib/cost/findings/rules';
import { hostLimits, PROFILE_IDS } from '@/lib/cost/hosts/profiles';
import type { ListingFile } from '@/lib/cost/listing-file';
import { MODEL_IDS, parseModel } from '@/lib/cost/models';
import type { KnownCounts } from '@/lib/cost/price';
import { LOADINGS } from '@/lib/cost/pricing';
import { buildReport, type ReportOptions } from '@/lib/cost/reports/report';
import { LoupeError } from '@/lib/errors';
import { formatCount, plural } from '@/lib/format';
import { stringifyJson } from '@/lib/json/exact';
import { collect, wholeNumber } from '../arguments';
import { FORMATS, type OutputOptions, writeFile, writeReport } from '../audit/output';
import { readSources, type SourceOptions } from '../audit/sources';
import { addTargetOptions, TARGET_HELP } from '../target';
import { remark } from '../terminal/output';

interface Options extends SourceOptions, OutputOptions, AuditOptions, Omit<ReportOptions, 'baseline'> {
  baseline?: string;
  mute?: RuleId[];
  fix?: string;
  exact?: boolean;
}

function dollars(text: string): number {
  if (/^\d*\.?\d+$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a price in dollars, such as 3 or 1.25.');
}

function addRules(text: string, earlier: RuleId[] = []): RuleId[] {
  return [...earlier, ...text.split(',').map(parseRule)];
}

function theOnly(sources: ListingFile[], option: string): ListingFile {
  if (sources[0] && sources.length === 1) return sources[0];
  throw new LoupeError('usage', `${option} works on one server at a time.`, 'Give a single --listing.');
}

async function exactCounts(
  sources: ListingFile[],
  options: AuditOptions,
  warnings: string[],
): Promise<KnownCounts> {
  const { cachedCounts, fetchExactCounts } = await import('@/lib/cost/exact');
  const store = (await import('@/lib/runtime/store')).openStore();
  const refused = await fetchExactCounts(
    store,
    sources.map(({ server }) => server),
    options,
  );
  if (refused.length > 0)
    warnings.push(`The API refused these, so they stay estimates: ${refused.join(', ')}.`);
  return cachedCounts(store);
}

function writeFixed(
  path: string,
  { server, withTools }: ListingFile,
  { muted }: AuditOptions,
  model: Options['model'],
): void {
  const fixed = withSafeFixes(server.tools, muted);
  writeFile(path, `${stringifyJson(withTools(fixed), 2)}\n`);
  const [before = 0, after = 0] = [server.tools, fixed].map((tools) => countListing(tools, model).total);
  remark(
    `Wrote ${path}. As listed, the safe fixes take it from ${formatCount(before)} to ${plural(after, 'token')}.`,
  );
}

async function run(word: string | undefined, options: Options): Promise<void> {
  const { model, host = 'api', hostVersion, loading, contextWindow, descriptionLimit, mute: muted } = options;
  const setting = { model, host, hostVersion, loading, contextWindow, descriptionLimit, muted };
  // Both are checked before a server is started.
  hostLimits(host, hostVersion);
  if (options.maxGrowth !== undefined && !options.baseline)
    throw new LoupeError('usage', '--max-growth has nothing to compare with.', 'Add --baseline FILE.');

  const sources = await readSources(word, options);
  const warnings = sources.flatMap(({ warning }) => warning ?? []);
  const known = options.exact ? await exactCounts(sources, setting, warnings) : undefined;
  const result = audit(
    sources.map(({ server }) => server),
    setting,
    known,
  );
  const baseline = options.baseline
    ? compareWithBaseline(options.baseline, theOnly(sources, '--baseline').server, setting)
    : undefined;
  if (options.fix) writeFixed(options.fix, theOnly(sources, '--fix'), setting, result.model);

  const report = buildReport(result, { ...options, baseline, warnings });
  writeReport(report, options);
  if (report.failures.length > 0) process.exitCode = 1;
}

export function define(command: Command): void {
  addTargetOptions(command)
    .argument('[target]', TARGET_HELP)
    .option('--listing <file>', 'audit a listing file (repeatable)', collect)
    .option('--trace <trace>', "audit a trace's listing and results: an id, a file or last")
    .option('--name <name>', "the server's name in the host's config, which prefixes its tools")
    .addOption(
      new Option('--format <format>', "the report's format (table)").choices(FORMATS).conflicts('json'),
    )
    .option('--json', 'the same as --format json')
    .option('-o, --output <file>', 'write the report here, in the format of its extension')
    .option('--all', 'do not shorten the table and the findings')
    .option('--fix <file>', 'write the listing here, with the safe fixes made')
    .option('--mute <rule>', 'leave out a rule (repeatable)', addRules)
    .optionsGroup('Counting options:')
    .option('--model <id>', `${MODEL_IDS.join(', ')} (the first; gpt-5 under Codex)`, parseModel)
    .addOption(new Option('--host <id>', 'count as this host loads it (api)').choices(PROFILE_IDS))
    .option('--host-version <version>', "the host's version (the newest known)")
    .addOption(new Option('--loading <mode>', 'when the host loads definitions (deferred)').choices(LOADINGS))
    .option('--description-limit <chars>', "Claude Code's own setting for where it cuts", wholeNumber(1))
    .option('--context-window <tokens>', "the window's size (the model's own)", wholeNumber(1))
    .option('--requests <count>', 'model requests in a conversation (30)', wholeNumber(1))
    .option('--price <dollars>', "for a million input tokens (the model's list price)", dollars)
    .option('--exact', "send the definitions to Anthropic's API for exact counts; needs ANTHROPIC_API_KEY")
    .optionsGroup('Checks, which exit 1:')
    .option('--budget <tokens>', 'fail over this total', wholeNumber(0))
    .option(
      '--baseline <file>',
      'compare with an earlier listing or --json report; fail on a breaking change',
    )
    .option('--max-growth <tokens>', 'fail if the total grew by more over the baseline', wholeNumber(0))
    .addOption(new Option('--fail-on <severity>', 'fail on a finding this severe').choices(SEVERITIES))
    .action(run);
}
