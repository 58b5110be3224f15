import { type ReactNode, useMemo } from 'react';
import { JsonTree } from '@/components/ui/json-tree';
import { TextView } from '@/components/ui/text-view';
import { tryParseJson } from '@/lib/json/exact';
import type { TextBlock } from '@/lib/results/blocks';
import type { Payloads } from './payloads';
import { WindowedRows } from './windowed-rows';

interface TextBodyProps {
  block: TextBlock;
  form: TextBlock['form'];
  payloads?: Payloads;
  highlight?: string;
  reveal?: string | number;
  className: string;
}

export function TextBody({ block, form, payloads, highlight, reveal, className }: TextBodyProps): ReactNode {
  const { text, pointer } = block;
  const json = useMemo(
    () => (form === 'json' && text !== undefined ? tryParseJson(text) : undefined),
    [form, text],
  );
  const shared = { label: block.title, highlight, className };

  if (text === undefined)
    return (
      payloads && (
        <WindowedRows
          key={form}
          {...shared}
          payloads={payloads}
          pointer={pointer}
          asTree={form === 'json'}
          reveal={reveal}
        />
      )
    );
  if (json !== undefined)
    return <JsonTree {...shared} value={json} reveal={typeof reveal === 'string' ? reveal : undefined} />;
  if (text === '') return <p className="px-3 pb-2 text-sm text-faint">The text is empty.</p>;
  return <TextView {...shared} text={text} revealOffset={typeof reveal === 'number' ? reveal : undefined} />;
}
