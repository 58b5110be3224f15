import { parseTemplate } from 'url-template';
import type { JsonObject } from '../json/value';

const EXPRESSION = /\{([+#./;?&]?)([^{}]+)\}/g;

/** A JSON Schema for the variables of an RFC 6570 template, so that a form can ask for them. */
export function templateSchema(template: string): JsonObject {
  const properties = new Map<string, JsonObject>();
  const required = new Set<string>();
  for (const [, operator = '', list = ''] of template.matchAll(EXPRESSION))
    for (const variable of list.split(',')) {
      const name = variable.replace(/(\*|:\d+)$/, '');
      properties.set(
        name,
        variable.endsWith('*') ? { type: 'array', items: { type: 'string' } } : { type: 'string' },
      );
      if (operator === '' || operator === '+') required.add(name);
    }
  return { type: 'object', properties: Object.fromEntries(properties), required: [...required] };
}

export function expandTemplate(template: string, values: JsonObject): string {
  const texts = Object.entries(values)
    .filter(([, value]) => value != null)
    .map(([name, value]) => [name, Array.isArray(value) ? value.map(String) : String(value)]);
  return parseTemplate(template).expand(Object.fromEntries(texts));
}
