import { type ReactNode, useState } from 'react';
import { useApi } from '@/components/api/hooks';
import { SearchInput } from '@/components/ui/input';
import { Empty } from '@/components/ui/states';
import { Tabs } from '@/components/ui/tabs';
import { useSettled } from '@/components/ui/use-settled';
import { plural } from '@/lib/format';
import type { Outline } from '@/lib/results/answer';
import { isQuery } from '@/lib/results/hits';
import type { CallRef } from '@/lib/results/stored-answers';
import { BlockView } from './block-view';
import { HitList } from './hit-list';

const TYPING_PAUSE_MS = 120;
const TABS = [
  { id: 'content', label: 'Content' },
  { id: 'raw', label: 'Raw' },
] as const;

interface AnswerViewProps {
  call: CallRef;
  outline: Outline;
  onReadResource?: (uri: string) => void;
}

/** An answer's blocks, or the whole of it as JSON, under one box that searches and queries it. */
export function AnswerView({ call, outline, onReadResource }: AnswerViewProps): ReactNode {
  const { whole, omitted } = outline;
  const [tab, setTab] = useState<'content' | 'raw'>(
    outline.error && outline.blocks.length === 0 ? 'raw' : 'content',
  );
  const [typed, setTyped] = useState('');
  const [position, setPosition] = useState(0);
  const settled = useSettled(typed, TYPING_PAUSE_MS);
  const lookup = typed && settled ? { ...call, term: settled, wholeOnly: tab === 'raw' } : undefined;
  const found = useApi('results.find', lookup, { keepPrevious: true, gcTime: 0 });
  const hits = (lookup && found.data?.hits) ?? [];
  const hit = hits[position];

  // What is found only outside the blocks, such as in `_meta`, is shown in the whole.
  const blocks = tab === 'raw' || hit?.pointer === whole.pointer ? [whole] : outline.blocks;
  const step = (by: number): void => setPosition((position + by + hits.length) % Math.max(1, hits.length));

  return (
    <>
      <div className="flex min-h-10 shrink-0 items-center gap-3 border-b px-3">
        <Tabs label="View" tabs={TABS} value={tab} onChange={setTab} />
        <SearchInput
          label="Search, or $.json.path"
          className="ml-auto max-w-72 flex-1"
          maxLength={2000}
          value={typed}
          onChange={(event) => {
            setTyped(event.target.value);
            setPosition(0);
          }}
          onKeyDown={(event) =>
            event.key === 'Enter' && !event.nativeEvent.isComposing && step(event.shiftKey ? -1 : 1)
          }
        />
      </div>
      {lookup && (
        <HitList
          lookup={lookup}
          found={found.data}
          problem={found.error}
          selected={position}
          onSelect={setPosition}
        />
      )}
      <div className="flex min-h-0 flex-1 flex-col divide-y overflow-auto">
        {blocks.map((block) => (
          <BlockView
            key={block.pointer}
            block={block}
            call={call}
            fills={blocks.length === 1}
            highlight={lookup && !isQuery(lookup.term) ? lookup.term : undefined}
            hit={hit?.pointer === block.pointer ? hit : undefined}
            onReadResource={onReadResource}
          />
        ))}
        {blocks.length === 0 && <Empty title="No content">The server answered with no content blocks.</Empty>}
        {blocks === outline.blocks && omitted > 0 && (
          <p className="shrink-0 p-3 text-sm text-muted">Raw has the other {plural(omitted, 'block')}.</p>
        )}
      </div>
    </>
  );
}
