import { useSearchParams } from 'next/navigation';
import { useState } from 'react';
import { CHOICES, type Choice, type ToolChoice } from '@/lib/hosts/model';
import { tryParseJson } from '@/lib/json/exact';
import { asArray } from '@/lib/json/value';
import { setUrlParams } from '../ui/use-url-state';

/** A longer address could not be reloaded, so more choices than fit are kept only in the page. */
const MAX_URL_LENGTH = 12_000;

/** The query holds `allow`, `ask` and `deny`, each a JSON array of `[server, tool]`. */
function choicesIn(params: Pick<URLSearchParams, 'get'>): ToolChoice[] {
  return CHOICES.flatMap((choice) =>
    (asArray(tryParseJson(params.get(choice) ?? '')) ?? []).flatMap((pair) => {
      const [server, tool] = asArray(pair) ?? [];
      return typeof server === 'string' && typeof tool === 'string' ? [{ server, tool, choice }] : [];
    }),
  );
}

function keepInUrl(choices: ToolChoice[]): void {
  const texts = CHOICES.map((wanted) => {
    const pairs = choices.filter(({ choice }) => choice === wanted).map(({ server, tool }) => [server, tool]);
    return pairs.length > 0 ? JSON.stringify(pairs) : '';
  });
  const fits = encodeURIComponent(texts.join('')).length < MAX_URL_LENGTH;
  setUrlParams(Object.fromEntries(CHOICES.map((choice, index) => [choice, fits ? texts[index] : ''])));
}

/** Sets the choice for some of a server's tools. Undefined leaves them as the hosts have them. */
export type Choose = (server: string, tools: string[], choice: Choice | undefined) => void;

export function useChoices(): [ToolChoice[], Choose] {
  const params = useSearchParams();
  const [choices, setChoices] = useState(() => choicesIn(params));
  const choose: Choose = (server, tools, choice) => {
    const changed = new Set(tools);
    const kept = choices.filter((one) => one.server !== server || !changed.has(one.tool));
    const next = [...kept, ...(choice ? tools.map((tool) => ({ server, tool, choice })) : [])];
    setChoices(next);
    keepInUrl(next);
  };
  return [choices, choose];
}
