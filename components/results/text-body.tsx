import { lazy, type ReactNode, Suspense, useMemo } from 'react';
import { JsonTree } from '@/components/ui/json-tree';
import { Loading } from '@/components/ui/states';
import { TextView } from '@/components/ui/text-view';
import { tryParseJson } from '@/lib/json/exact';
import type { TextBlock } from '@/lib/results/blocks';
import type { CallRef } from '@/lib/results/stored-answers';
import { WindowedRows } from './windowed-rows';

const MarkdownView = lazy(() => import('./markdown-view'));

interface TextBodyProps {
  block: TextBlock;
  form: TextBlock['form'];
  call?: CallRef;
  highlight?: string;
  reveal?: string | number;
  className: string;
}

export function TextBody({ block, form, call, highlight, reveal, className }: TextBodyProps): ReactNode {
  const { text, pointer } = block;
  const json = useMemo(
    () => (form === 'json' && text !== undefined ? tryParseJson(text) : undefined),
    [form, text],
  );
  const shared = { label: block.title, highlight, className };

  if (form === 'markdown')
    return (
      <Suspense fallback={<Loading />}>
        <MarkdownView block={block} call={call} className={className} />
      </Suspense>
    );
  if (text === undefined)
    return (
      call && (
        <WindowedRows
          key={form}
          {...shared}
          call={call}
          pointer={pointer}
          asTree={form === 'json'}
          firstWindow={(form === 'json') === (block.form === 'json') ? block.firstWindow : undefined}
          reveal={reveal}
        />
      )
    );
  if (json !== undefined)
    return <JsonTree {...shared} value={json} reveal={typeof reveal === 'string' ? reveal : undefined} />;
  if (text === '') return <p className="px-3 pb-2 text-sm text-faint">The text is empty.</p>;
  return <TextView {...shared} text={text} revealOffset={typeof reveal === 'number' ? reveal : undefined} />;
}
