import * as z from 'zod';
import type { HostJobs } from '../hosts/hosts.worker';
import { CHOICES, CLAUDE_MODES, CURSOR_RUN_MODES, HOST_IDS, RULE_GATES } from '../hosts/model';
import { JobThread } from '../runtime/threads';
import { noInput, procedure } from './procedure';

const IMPORT_TIMEOUT_MS = 30 * 60_000;

const thread = new JobThread<HostJobs>('hosts');
/** Transcripts can take minutes, and must not hold up the rest of the screen. */
const transcriptThread = new JobThread<HostJobs>('hosts');

const session = z.object({
  mode: z.enum(CLAUDE_MODES).optional(),
  runMode: z.enum(CURSOR_RUN_MODES).optional(),
  headless: z.boolean().optional(),
});
const choices = z
  .array(z.object({ server: z.string(), tool: z.string(), choice: z.enum(CHOICES) }))
  .max(5000);
const rules = z.object({ gate: z.enum(RULE_GATES), choices });
const wrapping = z.object({ action: z.enum(['wrap', 'unwrap']), id: z.string() });
/** Of the preview that the user saw. */
const digest = z.string();

export const procedures = {
  overview: procedure(session, (input) => thread.run('overview', input)),

  grid: procedure(z.object({ server: z.string(), session, only: z.string().optional() }), (input) =>
    thread.run('grid', input),
  ),

  totals: procedure(session, (input) => thread.run('totals', input)),

  rules: procedure(rules, (input) => thread.run('rules', input)),

  applyRules: procedure(rules.extend({ digest }), async (input, { announce }) => {
    const backups = await thread.run('applyRules', input);
    announce('hosts');
    return { backups };
  }),

  previewWrap: procedure(wrapping, (input) => thread.run('previewWrap', input)),

  applyWrap: procedure(wrapping.extend({ digest }), async (input, { announce }) => {
    const backups = await thread.run('applyWrap', input);
    announce('hosts');
    announce('servers');
    return { backups };
  }),

  /** Any server of the catalog, as an entry of a host's config. */
  exportEntry: procedure(
    z.object({ id: z.string(), to: z.enum(HOST_IDS) }),
    async ({ id, to }, { catalog }) => {
      const { origin, name, config } = await catalog.get(id);
      return thread.run(
        'exported',
        origin === 'discovered' ? { server: id, to } : { server: name, to, saved: config },
      );
    },
  ),

  transcripts: procedure(noInput, (input) => transcriptThread.run('transcripts', input)),

  importTranscript: procedure(z.object({ path: z.string() }), async ({ path }, { announce }) => {
    const imported = await transcriptThread.run('importTranscript', path, { timeoutMs: IMPORT_TIMEOUT_MS });
    announce('traces');
    return imported;
  }),
};
