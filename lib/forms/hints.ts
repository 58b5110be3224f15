import { plural } from '../format';
import type { Field } from './field';
import { firstOf } from './parts';

function range(
  least: number | undefined,
  most: number | undefined,
  one: string,
  many?: string,
): string | undefined {
  if (most === undefined) return least ? `at least ${plural(least, one, many)}` : undefined;
  if (least === most) return `exactly ${plural(most, one, many)}`;
  return `${least ? `${least} to` : 'at most'} ${plural(most, one, many)}`;
}

/** Schema generators write the safe-integer range on every integer, which tells the user nothing. */
function bound(sign: string, limit: unknown): string | undefined {
  return limit === undefined || Math.abs(Number(limit)) === Number.MAX_SAFE_INTEGER
    ? undefined
    : `${sign} ${limit}`;
}

/** A field's bounds, in a few words each. */
export function boundsOf({ parts }: Field): string[] {
  const bounds = parts.flatMap((part) => [
    bound('≥', part.minimum),
    bound('>', part.exclusiveMinimum),
    bound('≤', part.maximum),
    bound('<', part.exclusiveMaximum),
    bound('steps of', part.multipleOf),
    range(part.minLength, part.maxLength, 'character'),
    range(part.minItems, part.maxItems, 'item'),
    range(part.minProperties, part.maxProperties, 'property', 'properties'),
    part.uniqueItems ? 'no repeats' : undefined,
    part.pattern && `matches ${part.pattern}`,
    part.propertyNames?.pattern && `keys match ${part.propertyNames.pattern}`,
    part.patternProperties?.size
      ? `keys match ${[...part.patternProperties.keys()].join(' or ')}`
      : undefined,
    part.contentEncoding,
    part.contentMediaType,
  ]);
  return [...new Set(bounds)].filter((text): text is string => Boolean(text));
}

/** A field's type as it stands beside its name, such as `string · date-time`. */
export function typeLabel(field: Field): string {
  const isEnum = field.control === 'choice' && field.type !== 'boolean';
  const enumKind = field.options.length === 1 ? 'const' : 'enum';
  const type = isEnum ? enumKind : (field.type ?? 'any');
  return [field.nullable ? `${type} | null` : type, firstOf(field.parts, 'format')]
    .filter(Boolean)
    .join(' · ');
}

/** A valid value of each well-known format: the placeholder of an empty field, and its example. */
export const FORMAT_SAMPLES: ReadonlyMap<string, string> = new Map(
  Object.entries({
    date: '2026-01-31',
    time: '09:30:00Z',
    'date-time': '2026-01-31T09:30:00Z',
    'iso-time': '09:30:00Z',
    'iso-date-time': '2026-01-31T09:30:00Z',
    duration: 'PT30M',
    email: 'name@example.com',
    'idn-email': 'name@example.com',
    hostname: 'example.com',
    'idn-hostname': 'example.com',
    ipv4: '192.0.2.1',
    ipv6: '2001:db8::1',
    uri: 'https://example.com/',
    url: 'https://example.com/',
    iri: 'https://example.com/',
    'uri-reference': '/path',
    'uri-template': 'https://example.com/{id}',
    uuid: '123e4567-e89b-42d3-a456-426614174000',
    'json-pointer': '/items/0',
    'relative-json-pointer': '0/name',
    regex: '^a.*$',
    byte: 'ZXhhbXBsZQ==',
    json: '{}',
  }),
);
