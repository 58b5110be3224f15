import { describe, expect, test } from 'vitest';
import { countListing, countText, countTool } from '@/lib/cost/count';
import { definitionOf } from '@/lib/cost/definition';
import { weigh } from '@/lib/cost/estimator/estimate';
import { TERM_NAMES } from '@/lib/cost/estimator/terms';
import shipped from '@/lib/cost/estimator/weights.json';
import { MODELS } from '@/lib/cost/models';
import { sumOf } from '@/lib/cost/pricing';
import { renderForClaude } from '@/lib/cost/render-claude';
import { ESTIMATE_ERRORS } from '@/lib/cost/wording';
import { fitWeights, termsOf } from './fit';
import {
  FAMILIES,
  listingNames,
  measuredPairs,
  REFERENCE_MODELS,
  textSamples,
  toolSamples,
} from './token-data';

const samples = [...toolSamples, ...textSamples];
const percentOff = (estimate: number, truth: number) => Math.abs(estimate / truth - 1) * 100;

function summarise(label: string, errors: number[]) {
  const sorted = errors.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  const median = (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
  const worst = sorted.at(-1)!;
  console.log(`${label}: median ${median.toFixed(1)}%, worst ${worst.toFixed(1)}% of ${errors.length}`);
  return { median, worst };
}

function expectAsStated(family, median: number, worst: number) {
  expect(Number(median.toFixed(1))).toBeLessThanOrEqual(ESTIMATE_ERRORS[family].median);
  expect(Number(worst.toFixed(1))).toBeLessThanOrEqual(ESTIMATE_ERRORS[family].worst);
}

describe.each(FAMILIES)('%s', (family) => {
  const model = REFERENCE_MODELS[family];
  const errorOf = (held: typeof samples, weights: number[]) =>
    percentOff(
      sumOf(held, ({ text }) => weigh(termsOf(text), weights)),
      sumOf(held, ({ tokens }) => tokens[model]),
    );

  test('the shipped weights are the fit of the reference counts', () => {
    const weights = fitWeights(samples, family);
    for (const [term, name] of TERM_NAMES.entries())
      expect(shipped[family][name], name).toBeCloseTo(weights[term], 2);
  });

  test('servers left out of the fit', () => {
    const errors = listingNames.map((server) => {
      const own = toolSamples.filter(({ group }) => group === server);
      // The English reference texts are descriptions from these same servers.
      const quotesServer = ({ text }) =>
        own.some((tool) => tool.text.includes(JSON.stringify(text.slice(0, 80)).slice(1, -1)));
      const others = samples.filter(
        (sample) => sample.group !== server && !(sample.group === 'prose-en' && quotesServer(sample)),
      );
      return errorOf(own, fitWeights(others, family));
    });
    const { median, worst } = summarise(`${family}, servers left out`, errors);
    expect(median).toBeLessThanOrEqual(1.5);
    expect(worst).toBeLessThanOrEqual(5);
    expectAsStated(family, median, worst);
  });

  test('texts of every kind, each left out of the fit', () => {
    const FOLDS = 5;
    const fits = Array.from({ length: FOLDS }, (_, fold) =>
      fitWeights([...toolSamples, ...textSamples.filter((_text, index) => index % FOLDS !== fold)], family),
    );
    const errors = textSamples.map((sample, index) => errorOf([sample], fits[index % FOLDS]));
    const isProse = (index: number) => textSamples[index].group.startsWith('prose');
    expect(
      summarise(
        `${family}, prose`,
        errors.filter((_, index) => isProse(index)),
      ).worst,
    ).toBeLessThanOrEqual(8);
    expect(
      summarise(
        `${family}, results`,
        errors.filter((_, index) => !isProse(index)),
      ).worst,
    ).toBeLessThanOrEqual(8);
  });
});

describe("true counts from the vendors' APIs", () => {
  const pairsOf = (set: string) => measuredPairs.filter((pair) => pair.set === set);
  const unseen = (family, pair) => {
    const server = pair.id.split('/')[1];
    const weights = fitWeights(
      samples.filter(({ group }) => !group.includes(server) && group !== 'prose-en'),
      family,
    );
    return (tools) => sumOf(tools, (tool) => weigh(termsOf(renderForClaude(definitionOf(tool))), weights));
  };

  test('whole servers on Opus 5, each left out of the fit', () => {
    const errors = pairsOf('A').map((pair) =>
      percentOff(unseen('claude-4.7', pair)(pair.tools) + MODELS['claude-opus-5'].preamble, pair.trueCount),
    );
    const { median, worst } = summarise('Opus 5, true counts', errors);
    expectAsStated('claude-4.7', median, worst);
    expect(median).toBeLessThanOrEqual(1.5);
    expect(worst).toBeLessThanOrEqual(5);
  });

  test('the shipped counter on the same servers', () => {
    for (const { id, tools, trueCount } of pairsOf('A'))
      expect(percentOff(countListing(tools).total, trueCount), id).toBeLessThan(5);
  });

  test.each(['playwright', 'github'])('%s on Sonnet 4.5, left out of the fit', (server) => {
    const rows = pairsOf('B').filter(({ id }) => id.includes(`/${server}/`));
    const truth = sumOf(rows, ({ trueCount }) => trueCount - MODELS['claude-sonnet-4.5'].preamble);
    const estimate = unseen('claude-3', rows[0])(rows.flatMap(({ tools }) => tools));
    expect(summarise(`Sonnet 4.5, ${server}`, [percentOff(estimate, truth)]).worst).toBeLessThanOrEqual(5);
  });

  test("small requests to OpenAI's GPT-5 models", () => {
    const requests = pairsOf('D').filter(
      ({ model, api }) => model.startsWith('gpt-5') && api === '/v1/responses',
    );
    expect(requests.length).toBeGreaterThan(10);
    for (const { id, tools, texts, trueCount } of requests) {
      const messages = 3 + sumOf(texts, (text) => 4 + countText(text, 'gpt-5'));
      const definitions = MODELS['gpt-5'].preamble + sumOf(tools, (tool) => countTool(tool, 'gpt-5'));
      expect(Math.abs(messages + definitions - trueCount), id).toBeLessThanOrEqual(2);
    }
  });
});
