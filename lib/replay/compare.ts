import { type Context, compareStep, type Judge } from './compare-step';
import { GeneratedIds } from './diff/generated-ids';
import { parseIgnoreRule } from './diff/ignore-rules';
import type { RunWindow } from './diff/timestamps';
import type { Variation } from './diff/variation';
import { Mapper, type Mapping } from './mappings';
import type { Pair } from './pairing';
import type { Recording } from './recording';
import type { Comparison, Difference, Side, StepReport } from './report';

export interface CompareOptions {
  mappings?: Mapping[];
  ignoreRules?: string[];
  /** Volatile differences fail the run too, and so does a step that could not be sent. */
  isStrict?: boolean;
}

function windowOf({ trace }: Recording): RunWindow {
  return { from: trace.startedAt, to: trace.lastEventAt };
}

function sideOf({ trace }: Recording): Side {
  return {
    traceId: trace.id,
    name: trace.name,
    serverName: trace.serverName,
    protocolVersion: trace.protocolVersion,
  };
}

function verdictOn(
  { hasTimestamp, swaps }: Variation,
  ids: GeneratedIds,
  isStrict: boolean,
): Pick<Difference, 'excuse' | 'note'> {
  if (!hasTimestamp && swaps.length === 0) return { excuse: 'masked' };
  const note = swaps.map((swap) => ids.objectionTo(swap)).find(Boolean);
  if (note) return { note };
  if (isStrict) return { note: 'volatile, which strict mode counts' };
  return { excuse: swaps.length > 0 ? 'generated-id' : 'timestamp' };
}

/** Ids can be judged only once all are known, so the steps that swap any are compared a second time. */
function compareSteps(pairs: Pair[], context: Context, isStrict: boolean): StepReport[] {
  const { ids } = context.runs;
  const judge: Judge = (variation) => verdictOn(variation, ids, isStrict);
  const swapping = new Set<Pair>();
  const drafts = pairs.map((pair) =>
    compareStep(pair, context, (variation) => {
      const call = pair.before?.calls[0];
      if (!call || variation.swaps.length === 0) return judge(variation);
      for (const swap of variation.swaps)
        ids.observe(swap, { step: pair.number, method: call.method, name: call.name });
      swapping.add(pair);
      return {};
    }),
  );
  ids.settle(context.before, context.after);
  return pairs.flatMap((pair, index) =>
    swapping.has(pair) ? compareStep(pair, context, judge) : (drafts[index] ?? []),
  );
}

function outcomeOf(
  steps: StepReport[],
  totals: Comparison['totals'],
  isStrict: boolean,
): Comparison['outcome'] {
  if (totals.unknown > 0) return 'inconclusive';
  if (totals.changed + totals.failed > 0) return 'different';
  const hasGap = isStrict && steps.some(({ isBlocked }) => isBlocked);
  return totals.same === 0 || hasGap ? 'inconclusive' : 'same';
}

/** Compares two runs a pair at a time, so that only one pair's answers are ever in memory. */
export function compareRuns(
  before: Recording,
  after: Recording,
  pairs: Pair[],
  options: CompareOptions = {},
): Comparison {
  const { mappings = [], ignoreRules = [], isStrict = false } = options;
  const ids = new GeneratedIds(pairs.flatMap(({ links }) => links));
  const context = {
    before,
    after,
    mapper: new Mapper(mappings),
    rules: ignoreRules.map(parseIgnoreRule),
    runs: { before: windowOf(before), after: windowOf(after), ids },
  };
  const steps = compareSteps(pairs, context, isStrict);
  const totals = { same: 0, changed: 0, failed: 0, unknown: 0, skipped: 0 };
  for (const { status } of steps) totals[status]++;
  const compared = steps.filter(({ tokens }) => tokens.after !== undefined);
  const sum = (figure: 'latencyMs' | 'tokens'): { before: number; after: number } => ({
    before: compared.reduce((total, step) => total + (step[figure].before ?? 0), 0),
    after: compared.reduce((total, step) => total + (step[figure].after ?? 0), 0),
  });
  return {
    before: sideOf(before),
    after: sideOf(after),
    outcome: outcomeOf(steps, totals, isStrict),
    totals,
    latencyMs: sum('latencyMs'),
    tokens: sum('tokens'),
    isStrict,
    ignoreRules,
    steps,
  };
}
