import clsx from 'clsx';
import { ListChecks } from 'lucide-react';
import { type ReactNode, useId, useState } from 'react';
import { CHOICES, type Choice, type ToolChoice } from '@/lib/hosts/model';
import type { ServerRow } from '@/lib/hosts/rows';
import { useApi } from '../api/hooks';
import { Button } from '../ui/button';
import { SearchInput } from '../ui/input';
import { Pane, Toolbar } from '../ui/layout';
import { Split } from '../ui/split';
import { Empty, Loading, ProblemView } from '../ui/states';
import { useUrlState } from '../ui/use-url-state';
import { VirtualList } from '../ui/virtual-list';
import { NoTools } from './list-tools-button';
import { ServerSelect, serverNames } from './parts';
import { type Choose, useChoices } from './use-choices';
import { WrittenRules } from './written-rules';

const OPTIONS = [undefined, ...CHOICES];
const CHECKED_LOOKS = {
  unchanged: 'has-checked:bg-hover has-checked:text-ink',
  allow: 'has-checked:bg-good-soft has-checked:text-good',
  ask: 'has-checked:bg-warn-soft has-checked:text-warn',
  deny: 'has-checked:bg-bad-soft has-checked:text-bad',
};

function ChoiceButtons({
  tool,
  value,
  onChange,
}: {
  tool: string;
  value: Choice | undefined;
  onChange: (choice: Choice | undefined) => void;
}): ReactNode {
  const group = useId();
  return (
    <div
      role="radiogroup"
      aria-label={tool}
      className="flex shrink-0 divide-x overflow-hidden rounded-md border text-xs"
    >
      {OPTIONS.map((option) => (
        <label
          key={option ?? ''}
          className={clsx(
            'relative px-2.5 py-0.5 text-faint -outline-offset-2 outline-accent has-checked:font-medium has-focus-visible:outline-2',
            CHECKED_LOOKS[option ?? 'unchanged'],
          )}
        >
          <input
            type="radio"
            name={group}
            className="absolute inset-0 size-full cursor-pointer opacity-0"
            checked={value === option}
            onChange={() => onChange(option)}
          />
          {option ?? 'unchanged'}
        </label>
      ))}
    </div>
  );
}

function ToolChooser({
  names,
  choices,
  choose,
}: {
  names: string[];
  choices: ToolChoice[];
  choose: Choose;
}): ReactNode {
  const [wanted, setServer] = useUrlState('server');
  const [query, setQuery] = useUrlState('find');
  const server = names.includes(wanted) ? wanted : (names[0] ?? '');
  const { data: grid, error } = useApi(
    'hosts.grid',
    { server, session: {} },
    { topics: ['hosts', 'traces'] },
  );
  const chosen = new Map(
    choices.filter((one) => one.server === server).map(({ tool, choice }) => [tool, choice]),
  );
  const known = [...new Set([...(grid?.rows.map(({ tool }) => tool) ?? []), ...chosen.keys()])];
  const typed = query.trim();
  const matching = known.filter((tool) => tool.toLowerCase().includes(typed.toLowerCase()));
  const tools = matching.length === 0 && typed ? [typed] : matching;
  return (
    <Pane aria-label="Choices">
      <Toolbar>
        <ServerSelect names={names} value={server} onChange={setServer} />
        <SearchInput
          label="Find or add a tool"
          className="flex-1"
          value={query}
          onChange={(event) => setQuery(event.target.value)}
        />
      </Toolbar>
      {error && <ProblemView problem={error} className="m-3" />}
      {!grid && !error && <Loading />}
      {grid && tools.length === 0 && <NoTools grid={grid}>Or type a tool's name above.</NoTools>}
      {grid && tools.length > 0 && (
        <>
          <div className="flex h-8 shrink-0 items-center gap-1 border-b px-3">
            <span className="caption mr-auto">Set all shown</span>
            {OPTIONS.map((option) => (
              <Button
                key={option ?? ''}
                size="sm"
                variant="ghost"
                aria-label={`Set all shown to ${option ?? 'unchanged'}`}
                onClick={() => choose(server, tools, option)}
              >
                {option ?? 'unchanged'}
              </Button>
            ))}
          </div>
          <VirtualList
            label="Tools"
            className="flex-1"
            rowClassName="gap-3 px-3"
            count={tools.length}
            rowHeight={32}
          >
            {(index) => {
              const tool = tools[index] ?? '';
              return (
                <>
                  <span className="min-w-0 flex-1 truncate font-mono text-sm">{tool}</span>
                  <ChoiceButtons
                    tool={tool}
                    value={chosen.get(tool)}
                    onChange={(choice) => choose(server, [tool], choice)}
                  />
                </>
              );
            }}
          </VirtualList>
        </>
      )}
    </Pane>
  );
}

export function RulesView({ servers }: { servers: ServerRow[] }): ReactNode {
  const [choices, choose] = useChoices();
  // The servers that the page was opened with stay on offer, and first, whatever is chosen later.
  const [linked] = useState(() => choices.map(({ server }) => server));
  const names = [...new Set([...linked, ...serverNames(servers)])];
  if (names.length === 0)
    return (
      <Empty icon={ListChecks} title="No server to write rules for">
        Add a server to one of your agents, or untick tools on the Cost screen.
      </Empty>
    );
  return (
    <Split name="rules" sizes={[50, 50]}>
      <ToolChooser names={names} choices={choices} choose={choose} />
      <WrittenRules choices={choices} />
    </Split>
  );
}
