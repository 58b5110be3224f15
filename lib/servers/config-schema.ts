import * as z from 'zod';
import { REVISIONS } from '../protocol/revisions';
import { CLIENT_FEATURES, type ServerConfig } from './config';

const texts = z.record(z.string(), z.string()).optional();
// The most that a timer can wait.
const milliseconds = z
  .number()
  .positive()
  .max(2 ** 31 - 1)
  .optional();

const session = {
  protocol: z.enum(REVISIONS).optional(),
  timeoutMs: milliseconds,
  maxTimeoutMs: milliseconds,
  features: z.array(z.enum(CLIENT_FEATURES)).optional(),
  roots: z.array(z.string()).optional(),
  expand: z.union([z.boolean(), z.array(z.string())]).optional(),
};

export const serverConfigSchema: z.ZodType<ServerConfig, ServerConfig> = z.discriminatedUnion('transport', [
  z.object({
    transport: z.literal('stdio'),
    command: z.string().min(1),
    args: z.array(z.string()),
    env: texts,
    cwd: z.string().optional(),
    inheritEnv: z.boolean().optional(),
    ...session,
  }),
  z.object({
    transport: z.enum(['http', 'sse', 'ws']),
    url: z.string().min(1),
    headers: texts,
    oauth: z
      .object({
        clientId: z.string().optional(),
        clientSecret: z.string().optional(),
        clientMetadataUrl: z.string().optional(),
        scope: z.string().optional(),
        callbackPort: z.int().min(1).max(65535).optional(),
      })
      .optional(),
    ...session,
  }),
]);
