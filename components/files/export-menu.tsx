import { useMutation } from '@tanstack/react-query';
import { FileDown } from 'lucide-react';
import type { ReactNode } from 'react';
import { EXPORT_FORMATS, type ExportFormat, exportFileName } from '@/lib/traces/files/export-formats';
import { download } from '../api/client';
import { Button } from '../ui/button';
import { Dialog } from '../ui/dialog';
import { Menu } from '../ui/menu';
import { ProblemView, Spinner } from '../ui/states';

const LABELS: Record<ExportFormat, string> = {
  trace: 'Trace file, for Loupe',
  har: 'HAR, for network tools',
  otlp: 'OpenTelemetry spans, for Jaeger or Tempo',
};

export function ExportMenu({ trace }: { trace: { id: string; name: string } }): ReactNode {
  const { mutate, isPending, error, reset } = useMutation({
    mutationFn: (format: ExportFormat) =>
      download('files.export', { traceId: trace.id, format }, exportFileName(trace.name, format)),
  });
  return (
    <>
      <Menu
        items={EXPORT_FORMATS.map((format) => ({ label: LABELS[format], onSelect: () => mutate(format) }))}
      >
        <Button size="sm" icon={isPending ? undefined : FileDown} aria-busy={isPending}>
          {isPending && <Spinner />}
          Export
        </Button>
      </Menu>
      {error && (
        <Dialog title="The export failed" onClose={reset}>
          <ProblemView problem={error} />
        </Dialog>
      )}
    </>
  );
}
