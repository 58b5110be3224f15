import { Trash2 } from 'lucide-react';
import { type ReactNode, useDeferredValue, useState } from 'react';
import type { ToolChange } from '@/lib/cost/compare';
import type { Scenario } from '@/lib/cost/stored/workspace';
import { describeGrowth, formatChange } from '@/lib/cost/wording';
import { formatCount, formatDateTime, plural } from '@/lib/format';
import type { ListingSummary } from '@/prisma-free-db/listings';
import { useApi, useApiAction } from '../api/hooks';
import { DiffEditor } from '../editor/diff-editor';
import { Badge, type Tone } from '../ui/badge';
import { Button } from '../ui/button';
import { Dialog } from '../ui/dialog';
import { Field, Select } from '../ui/input';
import { Loading, ProblemView } from '../ui/states';

const KIND_TONES: Record<ToolChange['kind'], Tone> = { added: 'good', removed: 'bad', changed: 'info' };
const TOOLS_AT_A_TIME = 25;
const CHANGES_PER_TOOL = 12;

function ChangedTool({ change }: { change: ToolChange }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const { name, kind, isBreaking, tokensBefore, tokensAfter, changes, description } = change;
  return (
    <li className="flex flex-col gap-0.5 text-sm">
      <div className="flex items-center gap-2">
        <Badge tone={KIND_TONES[kind]}>{kind}</Badge>
        <span className="truncate font-mono text-xs">{name}</span>
        {isBreaking && <Badge tone="bad">breaking</Badge>}
        <span className="flex-1 text-right text-xs text-muted tabular-nums">
          {formatChange(tokensAfter - tokensBefore)}
        </span>
      </div>
      {changes.slice(0, CHANGES_PER_TOOL).map((each, index) => (
        <p key={index} className={each.isBreaking ? 'font-medium wrap-anywhere' : 'text-muted wrap-anywhere'}>
          {each.message}
        </p>
      ))}
      {changes.length > CHANGES_PER_TOOL && (
        <p className="text-faint">And {formatCount(changes.length - CHANGES_PER_TOOL)} more.</p>
      )}
      {description && (
        <button type="button" className="link self-start" onClick={() => setOpen(true)}>
          Compare the descriptions
        </button>
      )}
      {description && isOpen && (
        <Dialog title={`The description of ${name}`} width="w-5xl" onClose={() => setOpen(false)}>
          <DiffEditor
            label="The description, before and after"
            language="plaintext"
            className="h-[60vh]"
            {...description}
          />
        </Dialog>
      )}
    </li>
  );
}

function Comparison(input: { before: number; after: number; options: Scenario['options'] }): ReactNode {
  const { data: fetched, error } = useApi('cost.compare', input);
  const data = useDeferredValue(fetched);
  const [shown, setShown] = useState(TOOLS_AT_A_TIME);
  if (error) return <ProblemView problem={error} />;
  if (!data) return <Loading />;
  const { tokens, tools, count, breaking } = data;
  return (
    <>
      <p className="text-sm">
        {describeGrowth(tokens)}{' '}
        {count === 0
          ? 'No tool differs.'
          : `${plural(count, 'tool differs', 'tools differ')}, ${formatCount(breaking)} in a way that breaks callers.`}
      </p>
      <ul className="flex flex-col gap-2">
        {tools.slice(0, shown).map((change) => (
          <ChangedTool key={change.name} change={change} />
        ))}
      </ul>
      {shown < tools.length && (
        <Button size="sm" className="self-start" onClick={() => setShown(shown + TOOLS_AT_A_TIME)}>
          Show more
        </Button>
      )}
      {shown >= tools.length && count > tools.length && (
        <p className="text-xs text-faint">And {formatCount(count - tools.length)} smaller changes.</p>
      )}
    </>
  );
}

function Forget({ server }: { server: string }): ReactNode {
  const [isAsking, setAsking] = useState(false);
  const { mutate, error } = useApiAction('cost.forget', () => setAsking(false));
  return (
    <>
      <Button size="sm" variant="ghost" icon={Trash2} onClick={() => setAsking(true)}>
        Forget
      </Button>
      {isAsking && (
        <Dialog
          title={`Forget the listings of ${server}?`}
          onClose={() => setAsking(false)}
          footer={
            <Button variant="danger" onClick={() => mutate({ server })}>
              Forget them
            </Button>
          }
        >
          <p className="text-sm">
            Its traces stay. It shows here again the next time that it lists its tools.
          </p>
          {error && <ProblemView problem={error} />}
        </Dialog>
      )}
    </>
  );
}

function ServerHistory({
  history,
  options,
}: {
  history: ListingSummary[];
  options: Scenario['options'];
}): ReactNode {
  const [chosen, setChosen] = useState<{ before?: number; after?: number }>({});
  const [latest, previous] = history;
  if (!latest) return null;
  const pair = { before: chosen.before ?? previous?.id ?? latest.id, after: chosen.after ?? latest.id };
  const picker = (side: 'before' | 'after', label: string): ReactNode => (
    <Field label={label}>
      {(control) => (
        <Select
          {...control}
          value={pair[side]}
          onChange={({ target }) => setChosen({ ...chosen, [side]: Number(target.value) })}
        >
          {history.map(({ id, lastSeenAt, toolCount }) => (
            <option key={id} value={id}>
              {formatDateTime(lastSeenAt)} · {plural(toolCount, 'tool')}
            </option>
          ))}
        </Select>
      )}
    </Field>
  );
  return (
    <section aria-label={latest.serverName} className="flex flex-col gap-2.5 border-b p-3">
      <header className="flex items-center justify-between gap-2">
        <h2 className="truncate text-sm font-semibold">{latest.serverName}</h2>
        <Forget server={latest.serverName} />
      </header>
      {previous ? (
        <>
          <div className="grid grid-cols-2 gap-2">
            {picker('before', 'From')}
            {picker('after', 'To')}
          </div>
          <Comparison {...pair} options={options} />
        </>
      ) : (
        <p className="text-sm text-muted">
          Its listing has been the same from {formatDateTime(latest.firstSeenAt)} to{' '}
          {formatDateTime(latest.lastSeenAt)}. When it changes, you can compare the two here.
        </p>
      )}
    </section>
  );
}

export function ChangesPanel({
  histories,
  options,
}: {
  histories: ListingSummary[][];
  options: Scenario['options'];
}): ReactNode {
  return (
    <div className="min-h-0 flex-1 overflow-auto">
      {histories.map((history) => (
        <ServerHistory key={history[0]?.serverName} history={history} options={options} />
      ))}
    </div>
  );
}
