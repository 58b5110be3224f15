import { createContext, type ReactNode, use } from 'react';
import {
  HOST_LABELS,
  type HostFinding,
  type ServerState,
  type Severity,
  shortPath,
  type Verdict,
} from '@/lib/hosts/model';
import type { ServerRow } from '@/lib/hosts/rows';
import { Badge, type Tone } from '../ui/badge';
import { CopyButton } from '../ui/copy-button';
import { Select } from '../ui/input';
import { Notice } from '../ui/states';

const STATE_TONES: Record<ServerState, Tone> = {
  active: 'good',
  pending: 'warn',
  rejected: 'bad',
  blocked: 'bad',
  invalid: 'bad',
  off: 'neutral',
  shadowed: 'neutral',
};
const VERDICT_TONES: Record<Verdict, Tone> = {
  allow: 'good',
  ask: 'warn',
  classifier: 'info',
  deny: 'bad',
  hidden: 'bad',
  off: 'neutral',
  unknown: 'neutral',
};
const SEVERITY_TONES: Record<Severity, Tone> = { error: 'bad', warning: 'warn', info: 'info' };

/** The folders that paths are shown from. */
export const Folders = createContext({ project: '', home: '' });

export function PathText({ file, line }: { file: string; line?: number | null }): ReactNode {
  return (
    <span title={file} className="font-mono text-xs">
      {shortPath(use(Folders), file)}
      {line ? `:${line}` : ''}
    </span>
  );
}

export function DefinitionState({ row: { state, isMerged } }: { row: ServerRow }): ReactNode {
  return <Badge tone={STATE_TONES[state]}>{isMerged ? 'merged' : state}</Badge>;
}

export function VerdictBadge({ verdict }: { verdict: Verdict }): ReactNode {
  return <Badge tone={VERDICT_TONES[verdict]}>{verdict}</Badge>;
}

export function FindingItem({ finding }: { finding: HostFinding }): ReactNode {
  const { severity, message, hint, host, rule } = finding;
  return (
    <li className="flex items-start gap-3 px-3 py-2.5 text-sm [contain-intrinsic-size:auto_74px] [content-visibility:auto]">
      <Badge tone={SEVERITY_TONES[severity]} className="w-15 justify-center">
        {severity}
      </Badge>
      <div className="min-w-0 flex-1 wrap-anywhere">
        <p>{message}</p>
        <p className="text-muted">{hint}</p>
        <p className="text-xs text-faint">
          <PathText {...finding} /> · {HOST_LABELS[host]} · {rule}
        </p>
      </div>
    </li>
  );
}

export function Notes({ notes, tone = 'warn' }: { notes: string[]; tone?: Tone }): ReactNode {
  if (notes.length === 0) return null;
  return (
    <Notice tone={tone} className="shrink-0">
      <ul className={notes.length > 1 ? 'list-disc pl-4' : undefined}>
        {notes.map((note) => (
          <li key={note}>{note}</li>
        ))}
      </ul>
    </Notice>
  );
}

/** Text for a host's file, with the file's name over it. */
export function Snippet({ file, text }: { file: string; text: string }): ReactNode {
  return (
    <figure className="shrink-0 overflow-hidden rounded-md border">
      <figcaption className="flex items-center justify-between border-b bg-sunken py-0.5 pr-1 pl-3 text-muted">
        <PathText file={file} />
        <CopyButton text={text} />
      </figcaption>
      <pre className="p-3 font-mono text-xs whitespace-pre-wrap wrap-anywhere">{text}</pre>
    </figure>
  );
}

export function ServerSelect({
  names,
  value,
  onChange,
}: {
  names: string[];
  value: string;
  onChange: (name: string) => void;
}): ReactNode {
  return (
    <Select
      aria-label="Server"
      className="max-w-48"
      value={value}
      onChange={(event) => onChange(event.target.value)}
    >
      {names.map((name) => (
        <option key={name} value={name}>
          {name}
        </option>
      ))}
    </Select>
  );
}

/** Each name once, those that some host loads first. */
export function serverNames(servers: ServerRow[]): string[] {
  return [
    ...new Set([...servers.filter(({ state }) => state === 'active'), ...servers].map(({ name }) => name)),
  ];
}

export function hostsPath(params: Record<string, string>): string {
  return `/hosts?${new URLSearchParams(params)}`;
}

/** A scrolling page of cards. */
export function Sheet({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <section aria-label={label} tabIndex={0} className="min-h-0 flex-1 overflow-auto bg-canvas">
      <div className="mx-auto flex max-w-4xl flex-col gap-4 p-6">{children}</div>
    </section>
  );
}
