import * as z from 'zod/mini';
import { serverConfigSchema } from '../../servers/config-schema';

// A file comes from someone else, so nothing in it is trusted to have the right type.

const text = z.optional(z.string());
const count = z.optional(z.int().check(z.gte(0)));
const texts = z.optional(z.record(z.string(), z.string()));
/** Milliseconds since the epoch, within the years that a date can show. */
const time = z.number().check(z.gte(0), z.lt(Date.UTC(9999, 0)));

export const headerSchema = z.object({
  name: text,
  source: text,
  serverName: text,
  startedAt: z.optional(time),
  ending: z.optional(z.enum(['closed', 'failed', 'cut-off'])),
  eventCount: count,
  config: z.optional(serverConfigSchema),
});

export const eventSchema = z.object({
  seq: count,
  at: time,
  kind: z.enum(['message', 'stdout', 'stderr', 'http-request', 'http-response', 'http-body', 'exit', 'note']),
  direction: z.optional(z.enum(['to-server', 'to-client'])),
  raw: text,
  rawBase64: text,
  masked: z.optional(z.array(z.string())),
  detail: z.optional(
    z.object({
      exchange: count,
      message: count,
      method: text,
      url: text,
      status: count,
      headers: texts,
      code: z.nullish(z.int()),
      signal: z.nullish(z.string()),
      dropped: count,
      level: z.optional(z.enum(['info', 'warning', 'error'])),
      outcome: z.optional(z.enum(['failed', 'cancelled', 'timeout', 'unknown'])),
    }),
  ),
});

/** The field that keeps `value` from fitting, if any. The value itself is used, so that its keys keep their order. */
export function misfitIn(value: unknown, schema: z.ZodMiniType): string | undefined {
  const [issue] = schema.safeParse(value).error?.issues ?? [];
  return issue && issue.path.join('.');
}
