import type { Store } from '@/prisma-free-db/database';
import { openStore } from '../runtime/store';
import { serveJobs } from '../runtime/threads';
import type { ServerConfig } from '../servers/config';
import { toolNamesFrom } from './listings';
import { thisMachine } from './machine';
import type { HostId, RuleGate, Session, ToolChoice } from './model';
import { findTranscripts } from './transcripts/find';
import { importTranscript } from './transcripts/import';
import { HostViews, type WrapAction } from './views';
import { installLauncher } from './wrap/launcher';

const store: Store = openStore();
const views = new HostViews(thisMachine(), store);

interface Rules {
  gate: RuleGate;
  choices: ToolChoice[];
}

interface Wrapping {
  action: WrapAction;
  id: string;
}

const jobs = {
  overview: (session: Session) => views.overview(session),
  grid: ({ server, session, only }: { server: string; session: Session; only?: string }) =>
    views.grid(server, session, { only }),
  totals: (session: Session) => views.totals(session),
  rules: ({ gate, choices }: Rules) => views.rules(gate, choices).preview,
  applyRules: ({ gate, choices, digest }: Rules & { digest: string }) =>
    views.rules(gate, choices).apply(digest),
  previewWrap: ({ action, id }: Wrapping) => views.wrapping(action, id).preview,
  applyWrap: ({ action, id, digest }: Wrapping & { digest: string }) =>
    views.wrapping(action, id).apply(digest),
  exported: ({ server, to, saved }: { server: string; to: HostId; saved?: ServerConfig }) =>
    views.exported(server, to, saved),
  installLauncher: (_input: object) => installLauncher(),
  transcripts: (_input: object) => findTranscripts(views.machine),
  importTranscript: (path: string) =>
    importTranscript(
      store,
      views.machine,
      path.replace(/^~(?=[\\/])/, () => views.machine.home),
      toolNamesFrom(views.listings()),
    ),
};

export type HostJobs = typeof jobs;

serveJobs(jobs);
