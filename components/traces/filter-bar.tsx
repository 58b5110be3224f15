import { ChevronDown, ChevronUp, Highlighter, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatCount } from '@/lib/format';
import { toggleWord } from '@/lib/traces/filter/explain';
import { wordsOf } from '@/lib/traces/filter/parse';
import { IconButton } from '../ui/button';
import { Toolbar } from '../ui/layout';
import { FilterBox, Toggle } from './filter-box';
import type { Filter } from './use-filter';

interface FilterBarProps {
  typed: string;
  filter: Filter;
  onChange: (typed: string) => void;
  highlightsOnly: boolean;
  onHighlightsOnly: (only: boolean) => void;
  errorCount: number;
  onFailure: (backwards: boolean) => void;
}

export function FilterBar({
  typed,
  filter,
  onChange,
  highlightsOnly,
  onHighlightsOnly,
  errorCount,
  onFailure,
}: FilterBarProps): ReactNode {
  const shortcut = (word: string, label: ReactNode): ReactNode => (
    <Toggle isOn={wordsOf(typed).includes(word)} onClick={() => onChange(toggleWord(typed, word))}>
      {label}
    </Toggle>
  );
  return (
    <Toolbar className="gap-0.5 pr-1.5">
      <FilterBox label="Filter" value={typed} filter={filter} onChange={onChange} className="mr-1 flex-1" />
      {typed && <IconButton icon={X} label="Clear the filter" onClick={() => onChange('')} />}
      <IconButton
        icon={Highlighter}
        label="Highlight matches, and hide nothing"
        aria-pressed={highlightsOnly}
        onClick={() => onHighlightsOnly(!highlightsOnly)}
        className="aria-pressed:bg-accent-soft aria-pressed:text-accent"
      />
      {shortcut('method:tools/call', 'Tool calls')}
      {shortcut('is:log,stderr', 'Logs')}
      {shortcut(
        'is:error',
        <>
          Errors
          {errorCount > 0 && (
            <span className="rounded-sm bg-bad-soft px-1 text-bad"> {formatCount(errorCount)}</span>
          )}
        </>,
      )}
      {errorCount > 0 && (
        <>
          <IconButton icon={ChevronUp} label="Previous failure" onClick={() => onFailure(true)} />
          <IconButton
            icon={ChevronDown}
            label="Next failure"
            aria-keyshortcuts="e"
            onClick={() => onFailure(false)}
          />
        </>
      )}
    </Toolbar>
  );
}
