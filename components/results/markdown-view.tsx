import { useQuery } from '@tanstack/react-query';
import clsx from 'clsx';
import { toJsxRuntime } from 'hast-util-to-jsx-runtime';
import { type ReactNode, useEffect, useMemo, useState } from 'react';
import { Fragment, jsx, jsxs } from 'react/jsx-runtime';
import { callApi } from '@/components/api/client';
import { Loading, ProblemView } from '@/components/ui/states';
import type { TextBlock } from '@/lib/results/blocks';
import type { CallRef } from '@/lib/results/stored-answers';
import { fileOf } from './payloads';

/** Top-level nodes are drawn this many a frame, so that a long document never blocks the page. */
const NODES_A_FRAME = 100;

const STYLES = [
  'text-sm wrap-anywhere [&>*+*]:mt-2',
  '[&_:is(h1,h2,h3,h4,h5,h6,th)]:font-semibold [&_h1]:text-lg [&_h2]:text-base [&>*+:is(h1,h2,h3)]:mt-4',
  '[&_a]:link [&_blockquote]:border-l-2 [&_blockquote]:pl-3 [&_blockquote]:text-muted',
  '[&_:is(ol,ul)]:pl-5 [&_ol]:list-decimal [&_ul]:list-disc [&_p]:whitespace-pre-line',
  '[&_code]:rounded-sm [&_code]:bg-sunken [&_code]:text-xs [&_pre]:rounded-md [&_pre]:bg-sunken [&_pre]:p-2 [&_pre]:whitespace-pre-wrap',
  '[&_:is(td,th)]:border [&_:is(td,th)]:px-2 [&_:is(td,th)]:py-1 [&_:is(td,th)]:wrap-break-word [&_th]:text-left',
];

interface MarkdownViewProps {
  block: TextBlock;
  call?: CallRef;
  className: string;
}

/** The local server parses it, with a time limit, and sends a tree with no raw HTML and no images. */
export default function MarkdownView({ block, call, className }: MarkdownViewProps): ReactNode {
  const { data: tree, error } = useQuery({
    queryKey: ['markdown', block.text ?? [call, block.pointer]],
    queryFn: async () =>
      callApi('results.markdown', { text: block.text ?? (await (await fileOf(block, call)).text()) }),
  });
  const nodes = useMemo(
    () =>
      tree?.children.map((node) => toJsxRuntime({ type: 'root', children: [node] }, { Fragment, jsx, jsxs })),
    [tree],
  );
  const [drawn, setDrawn] = useState(NODES_A_FRAME);
  useEffect(() => {
    if (drawn >= (nodes?.length ?? 0)) return;
    const frame = requestAnimationFrame(() => setDrawn(drawn + NODES_A_FRAME));
    return () => cancelAnimationFrame(frame);
  }, [drawn, nodes]);

  if (error)
    return (
      <ProblemView
        problem={{ message: error.message, hint: 'Choose Text to read it as it is.' }}
        className="mx-3 mb-3"
      />
    );
  if (!nodes) return <Loading />;
  return (
    <div
      role="group"
      aria-label={block.title}
      tabIndex={0}
      className={clsx('min-h-0 overflow-auto', STYLES, className)}
    >
      {nodes.slice(0, drawn).map((node, index) => (
        <Fragment key={index}>{node}</Fragment>
      ))}
    </div>
  );
}
