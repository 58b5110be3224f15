import clsx from 'clsx';
import { type ReactNode, useMemo } from 'react';
import { rowStarts, rowText } from '@/lib/text-rows';
import { Highlight } from './highlight';
import { VirtualList } from './virtual-list';

const MAX_FLOWING_LENGTH = 20_000;

interface TextViewProps {
  text: string;
  label: string;
  highlight?: string;
  /** A character to scroll a long text to. */
  revealOffset?: number;
  /** Must bound the height. */
  className?: string;
}

function LongText({ text, label, highlight, revealOffset, className }: TextViewProps): ReactNode {
  const starts = useMemo(() => rowStarts(text), [text]);
  const selected =
    revealOffset === undefined ? undefined : starts.findLastIndex((start) => start <= revealOffset);
  return (
    <VirtualList
      label={label}
      count={starts.length - 1}
      rowHeight={18}
      selected={selected}
      wide
      className={className}
    >
      {(row) => (
        <span className="whitespace-pre">
          <Highlight text={rowText(text, starts, row)} term={highlight} />
        </span>
      )}
    </VirtualList>
  );
}

/** Plain text of any length. */
export function TextView(props: TextViewProps): ReactNode {
  const className = clsx('font-mono text-xs leading-4.5', props.className);
  if (props.text.length > MAX_FLOWING_LENGTH) return <LongText {...props} className={className} />;
  return (
    <pre
      role="group"
      aria-label={props.label}
      tabIndex={0}
      className={clsx('min-h-0 overflow-auto whitespace-pre-wrap wrap-anywhere', className)}
    >
      <Highlight text={props.text} term={props.highlight} />
    </pre>
  );
}
