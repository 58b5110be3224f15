import clsx from 'clsx';
import { ChevronDown, ChevronRight } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { plural } from '@/lib/format';
import { stringifyJson } from '@/lib/json/exact';
import type { JsonValue } from '@/lib/json/value';
import { Highlight } from './highlight';
import {
  type Container,
  canOpen,
  isContainer,
  type JsonRow,
  keysOf,
  memberOf,
  openByDefault,
  type Toggles,
  visibleRows,
} from './json-rows';
import { TextView } from './text-view';
import { VirtualList } from './virtual-list';

function glimpse(value: JsonValue | undefined, length: number): string {
  if (Array.isArray(value)) return value.length ? `[${plural(value.length, 'item')}]` : '[]';
  if (isContainer(value)) return canOpen(value) ? '{…}' : '{}';
  if (typeof value !== 'string') return String(value);
  return value.length > length
    ? `${JSON.stringify(value.slice(0, length)).slice(0, -1)}…`
    : JSON.stringify(value);
}

function summary({ value, open }: JsonRow): string {
  if (typeof value === 'string' && open) return plural(value.length, 'character');
  if (Array.isArray(value) || !isContainer(value) || !canOpen(value)) return glimpse(value, 72);
  if (open) return '';
  const keys = keysOf(value);
  const members = keys.slice(0, 4).map((key) => `${key}: ${glimpse(memberOf(value, key), 28)}`);
  return `{${members.join(', ')}${keys.length > 4 ? ', …' : ''}}`;
}

function colourOf({ value, open }: JsonRow): string {
  if (isContainer(value) || open) return 'text-faint';
  if (typeof value === 'string') return 'text-good';
  return value === null || typeof value === 'boolean' ? 'text-warn' : 'text-info';
}

interface JsonTreeProps {
  value: JsonValue;
  label: string;
  highlight?: string;
  /** Must bound the height. */
  className?: string;
}

function Tree({
  root,
  label,
  highlight,
  className,
}: Omit<JsonTreeProps, 'value'> & { root: Container }): ReactNode {
  const [toggles, setToggles] = useState<Toggles>(new Map());
  const defaults = useMemo(() => openByDefault(root), [root]);
  const rows = useMemo(() => visibleRows(root, defaults, toggles), [root, defaults, toggles]);

  const toggle = ({ parent, key }: JsonRow): void => {
    const flipped = new Set(toggles.get(parent));
    if (!flipped.delete(key)) flipped.add(key);
    setToggles(new Map(toggles).set(parent, flipped));
  };

  const renderRow = (row: JsonRow): ReactNode => {
    if (row.line !== undefined)
      return (
        <span className="pl-4 text-good">
          <Highlight text={row.line.replace(/\r?\n$/, '')} term={highlight} />
        </span>
      );
    const Chevron = row.open ? ChevronDown : ChevronRight;
    return (
      <>
        {canOpen(row.value) ? (
          <button
            type="button"
            aria-label={`Toggle ${row.key}`}
            aria-expanded={row.open}
            onClick={() => toggle(row)}
            className="w-4 shrink-0 cursor-pointer text-faint hover:text-ink"
          >
            <Chevron size={13} aria-hidden />
          </button>
        ) : (
          <span className="w-4 shrink-0" />
        )}
        <span className={typeof row.key === 'number' ? 'text-faint' : undefined}>
          <Highlight text={String(row.key)} term={highlight} />
          <span className="text-faint">: </span>
          <span className={colourOf(row)}>
            <Highlight text={summary(row)} term={highlight} />
          </span>
        </span>
      </>
    );
  };

  return (
    <VirtualList
      label={label}
      count={rows.length}
      rowHeight={20}
      wide
      className={clsx('font-mono text-xs whitespace-pre', className)}
    >
      {(index) => {
        const row = rows[index];
        return (
          row && (
            <div className="flex items-center" style={{ paddingLeft: row.depth * 14 }}>
              {renderRow(row)}
            </div>
          )
        );
      }}
    </VirtualList>
  );
}

/** A JSON value of any size, as a tree that folds. */
export function JsonTree({ value, ...rest }: JsonTreeProps): ReactNode {
  if (isContainer(value) && canOpen(value)) return <Tree root={value} {...rest} />;
  return <TextView text={stringifyJson(value)} {...rest} />;
}
