import { useMutation } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ExportFormat, Scenario } from '@/lib/cost/stored/workspace';
import { download } from '../api/client';
import { Button } from '../ui/button';
import { Dialog } from '../ui/dialog';
import { Menu } from '../ui/menu';
import { ProblemView } from '../ui/states';
import type { Assumptions } from './use-setting';

const REPORTS: Array<[ExportFormat, label: string, extension: string]> = [
  ['html', 'HTML report', 'html'],
  ['markdown', 'Markdown report', 'md'],
  ['csv', 'CSV table', 'csv'],
  ['json', 'JSON report', 'json'],
];

interface ExportMenuProps {
  scenario: Scenario;
  servers: string[];
  assumptions: Assumptions;
}

export function ExportMenu({ scenario, servers, assumptions: money }: ExportMenuProps): ReactNode {
  const { mutate: save, error, reset } = useMutation({ mutationFn: (work: () => Promise<void>) => work() });
  const items = [
    ...REPORTS.map(([format, label, extension]) => ({
      label,
      onSelect: () =>
        save(() => download('cost.report', { scenario, money, format }, `context-cost.${extension}`)),
    })),
    ...servers.map((server) => ({
      label: `Listing of ${server}, trimmed and fixed`,
      onSelect: () => save(() => download('cost.fixedListing', { scenario, server }, `${server}.json`)),
    })),
  ];
  return (
    <>
      <Menu items={items}>
        <Button variant="ghost" icon={Download}>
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
