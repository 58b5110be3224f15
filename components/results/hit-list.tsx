import { useMutation } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { download } from '@/components/api/client';
import { Button } from '@/components/ui/button';
import { Highlight } from '@/components/ui/highlight';
import { ProblemView } from '@/components/ui/states';
import { VirtualList } from '@/components/ui/virtual-list';
import type { ApiInput } from '@/lib/api';
import { formatCount, plural } from '@/lib/format';
import { type Hits, isQuery } from '@/lib/results/hits';

interface HitListProps {
  lookup: ApiInput<'results.find'>;
  found: Hits | undefined;
  problem: Error | null;
  selected: number;
  onSelect: (index: number) => void;
}

function countOf(found: Hits | undefined): string {
  if (!found) return 'Searching…';
  if (found.total === 0) return 'No matches';
  const listed =
    found.hits.length < found.total
      ? `, of which the first ${formatCount(found.hits.length)} are listed`
      : '';
  return plural(found.total, 'match', 'matches') + listed;
}

export function HitList({ lookup, found, problem, selected, onSelect }: HitListProps): ReactNode {
  const saving = useMutation({ mutationFn: () => download('results.queryFile', lookup, 'matches.json') });
  const failure = problem ?? saving.error;
  if (failure) return <ProblemView problem={failure} className="m-3 shrink-0" />;
  const hits = found?.hits ?? [];
  return (
    <div className="flex max-h-[35%] shrink-0 flex-col border-b bg-sunken">
      <div className="flex h-7 shrink-0 items-center justify-between pr-1.5 pl-3 text-xs text-muted">
        <span aria-live="polite">{countOf(found)}</span>
        {isQuery(lookup.term) && hits.length > 0 && (
          <Button size="sm" variant="ghost" icon={Download} onClick={() => saving.mutate()}>
            Save the matches
          </Button>
        )}
      </div>
      {hits.length > 0 && (
        <VirtualList
          label="Matches"
          count={hits.length}
          rowHeight={20}
          selected={selected}
          onSelect={onSelect}
          className="font-mono text-xs"
          rowClassName="gap-3 px-3"
        >
          {(index) => (
            <>
              <span className="max-w-1/2 shrink-0 truncate text-muted">{hits[index]?.where}</span>
              <span className="truncate">
                <Highlight
                  text={hits[index]?.text ?? ''}
                  term={isQuery(lookup.term) ? undefined : lookup.term}
                />
              </span>
            </>
          )}
        </VirtualList>
      )}
    </div>
  );
}
