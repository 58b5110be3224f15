import { ScrollText } from 'lucide-react';
import type { ReactNode } from 'react';
import { HOST_PROFILES, hostLimits } from '@/lib/cost/hosts/profiles';
import type { ServerCost } from '@/lib/cost/pricing';
import type { CostView } from '@/lib/cost/stored/workspace';
import { plural } from '@/lib/format';
import type { ListingSummary } from '@/prisma-free-db/listings';
import { useApi } from '../api/hooks';
import { Empty, Loading, ProblemView } from '../ui/states';
import { TextView } from '../ui/text-view';
import { CutText } from './cut-text';

function Instructions({
  server: { name, instructions },
  listingId,
}: {
  server: ServerCost;
  listingId: number;
}): ReactNode {
  const { data: text, error } = useApi('cost.instructions', { listingId });
  return (
    <section aria-label={name} className="flex flex-col gap-2">
      <h2 className="text-sm font-semibold">
        {name}{' '}
        <span className="font-normal text-muted">
          {plural(instructions.tokens, 'token')} · {plural(instructions.chars, 'character')}
        </span>
      </h2>
      {error && <ProblemView problem={error} />}
      {text === undefined && !error && <Loading />}
      {text && (
        <TextView
          label={`Instructions of ${name}`}
          text={text.slice(0, instructions.keptChars)}
          className="max-h-96 rounded-md border bg-sunken p-2"
        />
      )}
      {text && <CutText text={text} limit={instructions.keptChars} />}
    </section>
  );
}

export function InstructionsPanel({
  view: { servers, host },
  listings,
}: {
  view: CostView;
  listings: ListingSummary[];
}): ReactNode {
  const instructing = servers.filter(({ instructions }) => instructions.chars > 0);
  if (instructing.length === 0)
    return (
      <Empty icon={ScrollText} title="No server instructions">
        A server can send them once, in place of text that its tools repeat.
      </Empty>
    );
  const { label } = HOST_PROFILES[host];
  return (
    <div className="flex min-h-0 flex-1 flex-col gap-4 overflow-auto p-3">
      <p className="text-sm text-muted">
        {hostLimits(host).sendsInstructions
          ? `${label} sends these at the start, so they are in the total.`
          : `These are not in the total under ${label}. Claude Code and Codex send them at the start.`}
      </p>
      {instructing.map((server) => {
        const listing = listings.find(({ serverName }) => serverName === server.name);
        return listing && <Instructions key={server.name} server={server} listingId={listing.id} />;
      })}
    </div>
  );
}
