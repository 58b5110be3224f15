import { createHash } from 'node:crypto';
import type Anthropic from '@anthropic-ai/sdk';
import type { Store } from '@/prisma-free-db/database';
import { getExactCount, saveExactCount } from '@/prisma-free-db/listings';
import { LoupeError, messageOf } from '../errors';
import { formatCount } from '../format';
import type { Definition } from './definition';
import { MODELS, type ModelId } from './models';
import { type KnownCounts, priceInDetail } from './price';
import { isSent, type PricingOptions, type ServerListing } from './pricing';
import { renderForClaude } from './render-claude';

const MAX_NEW_TOOLS = 500;
const AT_ONCE = 4;
/** A tool's tokens are what it adds to a request that already has this one, and so has paid the preamble. */
const PROBE: Definition = { name: 'loupe_probe', description: 'A probe.', schema: { type: 'object' } };

function keyOf(model: ModelId, definition?: Definition): string {
  const content = [
    process.env.ANTHROPIC_BASE_URL,
    model,
    definition ? renderForClaude(definition) : 'preamble',
  ];
  return createHash('sha256').update(content.join('\0')).digest('base64');
}

/** The counts that the API has given so far. Reading them sends nothing. */
export function cachedCounts(store: Store): KnownCounts {
  return {
    preamble: (model) => getExactCount(store, keyOf(model)),
    tool: (model, definition) => getExactCount(store, keyOf(model, definition)),
  };
}

function statusOf(error: unknown): number | undefined {
  return (error as { status?: number }).status;
}

function apiFailure(error: unknown): LoupeError {
  const hints: Record<number, string> = {
    401: 'Check the API key.',
    403: 'Check that the API key may use this model.',
    404: 'Choose a model that your account can use.',
    429: 'Try again in a minute. The counts received so far are kept.',
  };
  const hint = hints[statusOf(error) ?? 0] ?? 'Check the network and try again, or use the offline estimate.';
  return new LoupeError('connection', `Anthropic's count-tokens endpoint failed: ${messageOf(error)}`, hint);
}

type Count = (definitions: Definition[]) => Promise<number>;

async function connect(model: ModelId, apiKey = process.env.ANTHROPIC_API_KEY): Promise<Count> {
  if (!apiKey)
    throw new LoupeError(
      'usage',
      'Exact counts need your own Anthropic API key.',
      'Set ANTHROPIC_API_KEY. Counting is free of charge.',
    );
  const { default: Client } = await import('@anthropic-ai/sdk');
  const client = new Client({ apiKey, authToken: null, maxRetries: 4, timeout: 30_000 });
  return async (definitions) => {
    const tools = definitions.map(({ name, description, schema }) => ({
      name,
      description,
      input_schema: schema as Anthropic.Tool.InputSchema,
    }));
    const { input_tokens } = await client.messages.countTokens({
      model: MODELS[model].apiName,
      messages: [{ role: 'user', content: 'Hi' }],
      tools: tools.length > 0 ? tools : undefined,
    });
    if (!Number.isInteger(input_tokens)) throw new Error('its reply has no input_tokens.');
    return input_tokens;
  };
}

/**
 * Sends Anthropic each definition that it has not yet counted, and caches the answers.
 * Returns the names of those that it refused, which keep their estimates.
 */
export async function fetchExactCounts(
  store: Store,
  servers: ServerListing[],
  options: PricingOptions,
  apiKey?: string,
): Promise<string[]> {
  const priced = priceInDetail(servers, options, cachedCounts(store));
  const { model } = priced.pricing;
  if (MODELS[model].family === 'o200k')
    throw new LoupeError(
      'usage',
      `Exact counts exist only for Claude models, not for ${model}.`,
      'Choose a Claude model.',
    );
  const pending = priced.servers
    .flatMap(({ tools }) => tools.filter(({ cost }) => isSent(cost) && !cost.isExact))
    .map(({ presented }) => presented.definition);
  if (pending.length === 0) return [];
  if (pending.length > MAX_NEW_TOOLS)
    throw new LoupeError(
      'limit',
      `Exact counts take one request a tool, and ${formatCount(pending.length)} is over the limit of ${MAX_NEW_TOOLS}.`,
      'Count fewer tools, or use the estimate.',
    );

  const count = await connect(model, apiKey);
  const refused: string[] = [];
  try {
    const bare = await count([]);
    const probed = await count([PROBE]);
    const twin = { ...PROBE, name: 'loupe_other' };
    const twinTokens = (await count([PROBE, twin])) - probed;
    saveExactCount(store, keyOf(model), (await count([twin])) - twinTokens - bare);

    const countPending = async (): Promise<void> => {
      for (let definition = pending.pop(); definition; definition = pending.pop()) {
        try {
          saveExactCount(store, keyOf(model, definition), (await count([PROBE, definition])) - probed);
        } catch (error) {
          if (statusOf(error) !== 400) throw error;
          refused.push(definition.name);
        }
      }
    };
    await Promise.all(Array.from({ length: AT_ONCE }, countPending));
  } catch (error) {
    pending.length = 0;
    throw apiFailure(error);
  }
  return refused;
}
