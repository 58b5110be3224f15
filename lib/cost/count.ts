import type { JsonObject, JsonValue } from '../json/value';
import { type Definition, definitionOf } from './definition';
import { estimateTokens } from './estimator/estimate';
import { DEFAULT_MODEL, MODELS, type ModelId } from './models';
import { countO200k } from './o200k';
import { renderForClaude } from './render-claude';
import { renderForOpenAi } from './render-openai';
import { resultContent } from './result-content';

// These block while they count. The dashboard's main thread uses `counter.ts` instead.

export function countText(text: string, model: ModelId = DEFAULT_MODEL): number {
  const { family } = MODELS[model];
  return family === 'o200k' ? countO200k(text) : estimateTokens(text, family);
}

export function renderDefinition(definition: Definition, model: ModelId): string {
  return MODELS[model].family === 'o200k' ? renderForOpenAi(definition) : renderForClaude(definition);
}

export function countDefinition(definition: Definition, model: ModelId): number {
  return countText(renderDefinition(definition, model), model);
}

/** One listed tool, without the preamble that a request pays once for all its tools. */
export function countTool(tool: JsonObject, model: ModelId = DEFAULT_MODEL): number {
  return countDefinition(definitionOf(tool), model);
}

export interface ListingTokens {
  /** The tools and the preamble. */
  total: number;
  tools: number[];
}

export function countListing(tools: JsonObject[], model: ModelId = DEFAULT_MODEL): ListingTokens {
  const counts = tools.map((tool) => countTool(tool, model));
  const preamble = tools.length === 0 ? 0 : MODELS[model].preamble;
  return { total: counts.reduce((sum, count) => sum + count, preamble), tools: counts };
}

/** What a model reads of a JSON-RPC `result`: a tool's output, a resource, a prompt or a listing. */
export function countResult(result: JsonValue | undefined, model: ModelId = DEFAULT_MODEL): number {
  const { texts, imageTokens, tools } = resultContent(result);
  return texts.reduce(
    (sum, text) => sum + countText(text, model),
    imageTokens + countListing(tools, model).total,
  );
}
