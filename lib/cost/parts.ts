import { countText } from './count';
import type { Definition } from './definition';
import { MODELS, type ModelId } from './models';
import type { Part } from './pricing';
import { escaped } from './render-claude';
import type { SchemaNode } from './schema-nodes';

/** The tokens of one text inside a definition. */
export function countPart(text: string, model: ModelId): number {
  return countText(MODELS[model].family === 'o200k' ? text : escaped(text), model);
}

/** Splits a definition's tokens. The texts are counted as the model gets them, and structure is what is left. */
export function splitTokens(
  definition: Definition,
  nodes: SchemaNode[],
  tokens: number,
  model: ModelId,
): Record<Part, number> {
  const isTypeScript = MODELS[model].family === 'o200k';
  let left = tokens;
  const take = (text: string): number => {
    const share = Math.min(left, countPart(text, model));
    left -= share;
    return share;
  };

  let parameterText = '';
  for (const { schema, keyword } of nodes) {
    // A TypeScript type has room for a comment only on a named member.
    const isShown = !isTypeScript || ['properties', '$defs', 'definitions', undefined].includes(keyword);
    if (isShown && typeof schema.description === 'string')
      parameterText += `${parameterText && ' '}${schema.description}`;
  }
  const name = take(definition.name);
  const description = take(definition.description);
  const parameters = take(parameterText);
  return { name, description, parameters, structure: left };
}
