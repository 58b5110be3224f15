import { ArrowRight, SquareCode, TriangleAlert } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { sumOf } from '@/lib/cost/pricing';
import { plural } from '@/lib/format';
import { type CallPlace, describeTokens, FIDELITY_LABELS, type Relay } from '@/lib/relays/report';
import { useApi } from '../../api/hooks';
import { scriptsPath } from '../../scripts/paths';
import { Badge } from '../../ui/badge';
import { ButtonLink } from '../../ui/button';
import { Empty, Loading, Notice, ProblemView } from '../../ui/states';
import { VirtualList } from '../../ui/virtual-list';
import { None, Section } from '../section';
import { DesignTable } from './design-table';
import type { Relays } from './use-relays';

interface CodeModeViewProps {
  traceId: string;
  report: Relays['report'];
  selected?: number;
  onSelect: (seq: number) => void;
}

function RelayRow({ relay, traceId }: { relay: Relay; traceId: string }): ReactNode {
  const nameOf = ({ traceId: id, server, name }: CallPlace): string =>
    id === traceId ? name : `${server}/${name}`;
  return (
    <>
      <span className="truncate font-medium">{nameOf(relay.from)}</span>
      <ArrowRight size={12} role="img" aria-label="into" className="shrink-0 text-faint" />
      <span className="truncate font-medium">{nameOf(relay.to)}</span>
      <span className="flex-1 truncate font-mono text-xs text-faint">{relay.argument}</span>
      <Badge tone={relay.differs ? 'warn' : 'neutral'}>
        {relay.differs && <TriangleAlert size={10} aria-hidden />}
        {FIDELITY_LABELS[relay.fidelity]}
      </Badge>
      <span className="shrink-0 text-xs text-muted">{describeTokens(relay)}</span>
    </>
  );
}

function RelayList({
  traceId,
  relays,
  selected,
  onSelect,
}: Omit<CodeModeViewProps, 'report'> & { relays: Relay[] }): ReactNode {
  const seqOf = ({ from, to }: Relay): number => (to.traceId === traceId ? to.seq : from.seq);
  // Several relays may end at one call, so the one that was picked is remembered.
  const [picked, setPicked] = useState(-1);
  const isSelected = (relay?: Relay): boolean => relay !== undefined && seqOf(relay) === selected;
  if (relays.length === 0) return <None>No result was repeated in a later call's arguments.</None>;
  return (
    <VirtualList
      label="Relays"
      count={relays.length}
      rowHeight={26}
      selected={isSelected(relays[picked]) ? picked : relays.findIndex(isSelected)}
      onSelect={(index) => {
        setPicked(index);
        if (relays[index]) onSelect(seqOf(relays[index]));
      }}
      className="max-h-52 text-sm tabular-nums"
      rowClassName="gap-2 rounded-sm px-1.5"
    >
      {(index) => relays[index] && <RelayRow relay={relays[index]} traceId={traceId} />}
    </VirtualList>
  );
}

function Designs({ traceId }: { traceId: string }): ReactNode {
  const { data, error } = useApi('relays.compare', { traceId }, { topics: ['traces'] });
  if (error) return <ProblemView problem={error} />;
  if (!data) return <Loading>Counting…</Loading>;
  if (data.designs.length === 0) return <None>No tool was called, so there are no designs to compare.</None>;
  return (
    <>
      <Section title="Three designs" aside="tokens in a model's context">
        <DesignTable designs={data.designs} />
        <ButtonLink href={scriptsPath({ from: traceId })} icon={SquareCode} className="mt-1 self-start">
          Try it in code mode
        </ButtonLink>
      </Section>
      <Section title="Assumptions">
        <ul className="flex list-disc flex-col gap-1 pl-4 text-sm text-muted wrap-anywhere">
          {data.assumptions.map((assumption) => (
            <li key={assumption}>{assumption}</li>
          ))}
        </ul>
      </Section>
    </>
  );
}

/** What went through the model only to be passed on, and what the same work costs under each design. */
export default function CodeModeView({ report: { data, error }, ...rest }: CodeModeViewProps): ReactNode {
  if (error) return <ProblemView problem={error} className="m-3" />;
  if (!data) return <Loading>Looking for relayed data…</Loading>;
  if (data.isScripted)
    return (
      <Empty icon={SquareCode} title="A script made these calls">
        None of their data went through a model.
      </Empty>
    );
  const { relays, warning } = data;
  const written = sumOf(relays, ({ tokensWritten }) => tokensWritten);
  return (
    <div role="group" aria-label="Code mode" tabIndex={0} className="min-h-0 flex-1 overflow-auto">
      <div className="flex flex-col gap-6 p-4">
        <h2 className="sr-only">Code mode</h2>
        {warning && <Notice tone="warn">{warning}</Notice>}
        <Section
          title="Relayed through the model"
          aside={relays.length > 0 && `${plural(written, 'token')} written again`}
        >
          <RelayList relays={relays} {...rest} />
        </Section>
        <Designs traceId={rest.traceId} />
      </div>
    </div>
  );
}
