import { asString, isJsonObject, type JsonValue, valueAt } from '../json/value';
import { headerAnnotationProblem } from '../protocol/mirrored-headers';
import type { ListKind } from './listings';

/** What a list shows of one tool, resource, template or prompt. */
export interface ListItem {
  /** What a request names it by: its name, URI or URI template. */
  key: string;
  name: string;
  title?: string;
  description?: string;
  /** What is wrong with its definition. */
  flaw?: string;
}

const KEY_FIELDS = { tools: 'name', prompts: 'name', resources: 'uri', templates: 'uriTemplate' };

function toolFlaw(tool: JsonValue, mirrorsHeaders: boolean): string | undefined {
  const schema = valueAt(tool, 'inputSchema');
  if (!isJsonObject(schema)) return 'It has no inputSchema.';
  if (schema.type !== 'object')
    return 'Its inputSchema lacks "type": "object", so hosts may reject the whole list.';
  const headerProblem = mirrorsHeaders && headerAnnotationProblem(schema);
  return headerProblem ? `It cannot be called over HTTP: its ${headerProblem}` : undefined;
}

export function listItemsOf(kind: ListKind, items: JsonValue[], mirrorsHeaders: boolean): ListItem[] {
  const seen = new Set<string>();
  return items.map((item, index) => {
    const field = KEY_FIELDS[kind];
    const own = asString(valueAt(item, field));
    let flaw = kind === 'tools' ? toolFlaw(item, mirrorsHeaders) : undefined;
    if (own === undefined) flaw = `It has no ${field}.`;
    else if (seen.has(own)) flaw = `Another one has the same ${field}.`;
    const key = own === undefined || seen.has(own) ? `${own ?? ''}#${index + 1}` : own;
    seen.add(key);
    return {
      key,
      name: asString(valueAt(item, 'name')) ?? key,
      title: asString(valueAt(item, 'title') ?? valueAt(item, 'annotations', 'title')),
      description: asString(valueAt(item, 'description')),
      flaw,
    };
  });
}
