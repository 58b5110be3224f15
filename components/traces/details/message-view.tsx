import { ChevronLeft, ChevronRight } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { tryParseJson } from '@/lib/json/exact';
import { useApi } from '../../api/hooks';
import { IconButton } from '../../ui/button';
import { CopyButton } from '../../ui/copy-button';
import { JsonTree } from '../../ui/json-tree';
import { ProblemView } from '../../ui/states';
import { TextView } from '../../ui/text-view';
import { Toggle } from '../filter-box';

const REMEMBERED_AS = 'raw-messages';

interface MessageViewProps {
  traceId: string;
  seq: number;
  label: string;
  term?: string;
}

function Message({ traceId, seq, label, term }: MessageViewProps): ReactNode {
  const [prefersRaw, setPrefersRaw] = useState(() => localStorage.getItem(REMEMBERED_AS) === 'true');
  const [part, setPart] = useState(0);
  const { data: payload, error } = useApi(
    'traces.payload',
    { traceId, seq, part },
    { keepPrevious: true, gcTime: 2000 },
  );
  const parsed = useMemo(() => (payload?.parts === 1 ? tryParseJson(payload.text) : undefined), [payload]);
  const choose = (raw: boolean): void => {
    localStorage.setItem(REMEMBERED_AS, String(raw));
    setPrefersRaw(raw);
  };
  const isRaw = prefersRaw || parsed === undefined;
  const { text = '', parts = 1 } = payload ?? {};
  const view = { label, highlight: term, className: 'flex-1 px-3 pb-2' };
  return (
    <div className="flex min-h-0 flex-1 flex-col">
      <div className="flex h-8 shrink-0 items-center gap-1 pr-1.5 pl-3">
        <span className="caption mr-auto truncate">{label}</span>
        {parts > 1 && (
          <>
            <IconButton
              icon={ChevronLeft}
              label="Previous part"
              disabled={part === 0}
              onClick={() => setPart(part - 1)}
            />
            <span className="text-xs text-muted tabular-nums">
              Part {part + 1} of {parts}
            </span>
            <IconButton
              icon={ChevronRight}
              label="Next part"
              disabled={part === parts - 1}
              onClick={() => setPart(part + 1)}
            />
          </>
        )}
        {parsed !== undefined && (
          <>
            <Toggle isOn={!isRaw} onClick={() => choose(false)}>
              Parsed
            </Toggle>
            <Toggle isOn={isRaw} onClick={() => choose(true)}>
              Raw
            </Toggle>
          </>
        )}
        <CopyButton text={text} label={`Copy ${parts > 1 ? 'this part' : `the ${label.toLowerCase()}`}`} />
      </div>
      {error && <ProblemView problem={error} className="mx-3" />}
      {payload?.isLossy && (
        <p className="px-3 pb-1 text-xs text-warn">
          Some bytes are not UTF-8, and show as �. An export has them exactly.
        </p>
      )}
      {isRaw ? <TextView text={text} {...view} /> : <JsonTree value={parsed} {...view} />}
    </div>
  );
}

/** One event's payload, as a tree or as its exact text. A large one comes in parts. */
export function MessageView(props: MessageViewProps): ReactNode {
  return <Message key={props.seq} {...props} />;
}
