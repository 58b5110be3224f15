import { Import, RefreshCw, ScrollText } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { formatBytes, formatDateTime, plural } from '@/lib/format';
import { HOST_LABELS } from '@/lib/hosts/model';
import type { TranscriptFile } from '@/lib/hosts/transcripts/find';
import type { ImportedTranscript } from '@/lib/hosts/transcripts/import';
import { describeUsage } from '@/lib/hosts/transcripts/reader';
import { useApi, useApiAction } from '../api/hooks';
import { Button, ButtonLink } from '../ui/button';
import { Input } from '../ui/input';
import { Card } from '../ui/layout';
import { Empty, Loading, ProblemView } from '../ui/states';
import { Notes, Sheet } from './parts';

function Imported({ files }: { files: ImportedTranscript[] }): ReactNode {
  return (
    <div role="status" className="flex flex-col gap-2">
      {files.map(({ path, traces, usage, warnings }, index) => (
        <div key={path} className="flex flex-col gap-1.5">
          <p className="text-xs text-muted">
            {index > 0 && 'A subagent: '}
            {describeUsage(usage)}. {traces.length === 0 && 'It holds no MCP call, so no trace was made.'}
          </p>
          <div className="flex flex-wrap gap-2">
            {traces.map(({ id, server, calls }) => (
              <ButtonLink key={id} size="sm" href={`/traces?id=${id}`}>
                {server} · {plural(calls, 'call')}
              </ButtonLink>
            ))}
          </div>
          <Notes notes={warnings} />
        </div>
      ))}
    </div>
  );
}

function SessionRow({
  file: { host, path, sessionId, modifiedAt, bytes },
}: {
  file: TranscriptFile;
}): ReactNode {
  const { mutate, isPending, data, error } = useApiAction('hosts.importTranscript');
  return (
    <li className="flex flex-col gap-2 px-4 py-2.5">
      <div className="flex items-center gap-4 text-sm tabular-nums">
        <span className="w-24 font-medium">{HOST_LABELS[host]}</span>
        <span>{formatDateTime(modifiedAt)}</span>
        <span title={path} className="min-w-0 flex-1 truncate font-mono text-xs text-faint">
          {sessionId ?? path}
        </span>
        <span className="text-muted">{formatBytes(bytes)}</span>
        <Button
          size="sm"
          icon={Import}
          aria-label={`${isPending ? 'Importing…' : 'Import'} ${sessionId ?? path}`}
          onClick={() => !isPending && mutate({ path })}
        >
          {isPending ? 'Importing…' : 'Import'}
        </Button>
      </div>
      {error && <ProblemView problem={error} />}
      {data && <Imported files={data} />}
    </li>
  );
}

function ImportByPath(): ReactNode {
  const [path, setPath] = useState('');
  const { mutate, isPending, data, error } = useApiAction('hosts.importTranscript');
  return (
    <form className="flex flex-col gap-2" action={() => mutate({ path: path.trim() })}>
      <div className="flex gap-2">
        <Input
          aria-label="Another transcript's path"
          placeholder="Or the path of another transcript"
          className="flex-1 font-mono"
          value={path}
          onChange={(event) => setPath(event.target.value)}
        />
        <Button type="submit" disabled={isPending || path.trim() === ''}>
          Import the file
        </Button>
      </div>
      {error && <ProblemView problem={error} />}
      {data && <Imported files={data} />}
    </form>
  );
}

export function TranscriptsView(): ReactNode {
  const { data: files, error, refetch } = useApi('hosts.transcripts', {}, { gcTime: 0 });
  return (
    <Sheet label="Transcripts">
      <div className="flex items-start gap-6">
        <p className="text-sm text-muted">
          Claude Code and Codex keep a transcript of each session. Importing one makes a reconstructed trace
          for each server that it called, with the results, refusals and token usage. The conversation is left
          out.
        </p>
        <Button icon={RefreshCw} onClick={() => void refetch()}>
          Look again
        </Button>
      </div>
      {error && <ProblemView problem={error} />}
      {!files && !error && <Loading>Looking for sessions…</Loading>}
      {files && (
        <Card>
          {files.length === 0 && (
            <Empty icon={ScrollText} title="No session has run in this folder">
              Start Loupe in the folder where you run your agent.
            </Empty>
          )}
          <ul className="divide-y">
            {files.map((file) => (
              <SessionRow key={file.path} file={file} />
            ))}
          </ul>
        </Card>
      )}
      <ImportByPath />
    </Sheet>
  );
}
