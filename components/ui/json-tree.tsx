import clsx from 'clsx';
import { ChevronDown, ChevronRight } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { stringifyJson } from '@/lib/json/exact';
import { canOpen, type Folds, foldsRevealing, isContainer, type JsonRow, JsonRows } from '@/lib/json/rows';
import type { JsonObject, JsonValue } from '@/lib/json/value';
import { Highlight } from './highlight';
import { TextView } from './text-view';
import { VirtualList } from './virtual-list';

export const JSON_ROW_HEIGHT = 20;

const COLOURS = { summary: 'text-faint', string: 'text-good', number: 'text-info', literal: 'text-warn' };

interface JsonRowViewProps {
  row: JsonRow;
  highlight?: string;
  onToggle: (row: JsonRow) => void;
}

export function JsonRowView({ row, highlight, onToggle }: JsonRowViewProps): ReactNode {
  const Chevron = row.open ? ChevronDown : ChevronRight;
  return (
    <div className="flex items-center" style={{ paddingLeft: row.depth * 14 }}>
      {row.open === undefined ? (
        <span className="w-4 shrink-0" />
      ) : (
        <button
          type="button"
          aria-label={`Toggle ${row.key}`}
          aria-expanded={row.open}
          onClick={() => onToggle(row)}
          className="w-4 shrink-0 cursor-pointer text-faint hover:text-ink"
        >
          <Chevron size={13} aria-hidden />
        </button>
      )}
      <span className={typeof row.key === 'number' ? 'text-faint' : undefined}>
        {row.key !== undefined && (
          <>
            <Highlight text={String(row.key)} term={highlight} />
            <span className="text-faint">: </span>
          </>
        )}
        <span className={COLOURS[row.kind]}>
          <Highlight text={row.text} term={highlight} />
        </span>
      </span>
    </div>
  );
}

/** A tree's folds. Each new `reveal` opens the way to its pointer. */
export function useFolds(reveal?: string): { folds: Folds; toggle: (row: JsonRow) => void } {
  const [state, setState] = useState<{ folds: Folds; reveal?: string }>({ folds: {} });
  if (state.reveal !== reveal) setState({ folds: foldsRevealing(state.folds, reveal ?? ''), reveal });
  const toggle = (row: JsonRow): void =>
    setState({ ...state, folds: { ...state.folds, [row.pointer]: !row.open } });
  return { folds: state.folds, toggle };
}

interface JsonTreeProps {
  value: JsonValue;
  label: string;
  highlight?: string;
  /** A JSON Pointer to open, mark and scroll to. */
  reveal?: string;
  /** Must bound the height. */
  className?: string;
}

function Tree({
  root,
  label,
  highlight,
  reveal,
  className,
}: Omit<JsonTreeProps, 'value'> & { root: JsonObject | JsonValue[] }): ReactNode {
  const { folds, toggle } = useFolds(reveal);
  const rows = useMemo(() => new JsonRows(root, folds), [root, folds]);
  return (
    <VirtualList
      label={label}
      count={rows.count}
      rowHeight={JSON_ROW_HEIGHT}
      selected={reveal === undefined ? undefined : rows.indexOf(reveal)}
      wide
      className={clsx('font-mono text-xs whitespace-pre', className)}
    >
      {(index) => {
        const row = rows.at(index);
        return row && <JsonRowView row={row} highlight={highlight} onToggle={toggle} />;
      }}
    </VirtualList>
  );
}

/** A JSON value of any size, as a tree that folds. */
export function JsonTree({ value, ...rest }: JsonTreeProps): ReactNode {
  if (isContainer(value) && canOpen(value)) return <Tree root={value} {...rest} />;
  return <TextView text={stringifyJson(value)} {...rest} />;
}
