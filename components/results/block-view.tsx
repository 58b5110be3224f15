import clsx from 'clsx';
import { Download, ExternalLink } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { saveFile } from '@/components/api/client';
import { Button, IconButton } from '@/components/ui/button';
import { CopyButton } from '@/components/ui/copy-button';
import { ProblemView } from '@/components/ui/states';
import { messageOf } from '@/lib/errors';
import { formatBytes, plural } from '@/lib/format';
import { type Block, type LinkBlock, MAX_MARKDOWN_LENGTH, type TextBlock } from '@/lib/results/blocks';
import type { Hit } from '@/lib/results/hits';
import type { CallRef } from '@/lib/results/stored-answers';
import { webAddress } from '@/lib/results/web-address';
import { MediaBody } from './media-body';
import { fileNameOf, fileOf } from './payloads';
import { TextBody } from './text-body';

type Form = TextBlock['form'];

const FORM_LABELS: Record<Form, string> = { json: 'Tree', markdown: 'Markdown', plain: 'Text' };

export interface BlockViewProps {
  block: Block;
  /** Where a payload that the block lacks is stored. */
  call?: CallRef;
  highlight?: string;
  /** The search hit to show, if it is in this block. */
  hit?: Hit;
  /** Takes all the height of its place, as an only block does. */
  fills?: boolean;
  onReadResource?: (uri: string) => void;
}

function formsOf(block: Block): Form[] {
  if (block.kind !== 'text') return [];
  if (block.form === 'json') return ['json', 'plain'];
  return block.length <= MAX_MARKDOWN_LENGTH && block.length > 0 ? ['plain', 'markdown'] : [];
}

function sizeOf(block: Block): string | undefined {
  if (block.kind === 'text')
    return block.pointer.endsWith('/text') ? plural(block.length, 'character') : undefined;
  return block.bytes === undefined ? undefined : formatBytes(block.bytes);
}

function LinkBody({
  block,
  onReadResource,
}: { block: LinkBlock } & Pick<BlockViewProps, 'onReadResource'>): ReactNode {
  const uri = block.uri ?? '';
  const href = webAddress(uri);
  return (
    <div className="flex items-start gap-2 px-3 pb-2.5 text-sm">
      <div className="min-w-0 flex-1 wrap-anywhere">
        <p className="font-medium">{block.name}</p>
        {href ? (
          <a href={href} target="_blank" rel="noreferrer" className="link font-mono text-xs">
            {uri} <ExternalLink size={11} aria-hidden className="inline" />
          </a>
        ) : (
          <code className="text-xs">{uri}</code>
        )}
        <p className="text-muted">{block.description}</p>
      </div>
      {onReadResource && !block.isPage && (
        <Button size="sm" onClick={() => onReadResource(uri)}>
          Read
        </Button>
      )}
    </div>
  );
}

/** One content block, under a line that says what it is. */
export function BlockView({ block, call, highlight, hit, fills, onReadResource }: BlockViewProps): ReactNode {
  const section = useRef<HTMLDivElement>(null);
  const [chosen, setChosen] = useState<{ form: Form; hit?: Hit }>();
  const [failure, setFailure] = useState<string>();
  useEffect(() => {
    if (hit) section.current?.scrollIntoView({ block: 'nearest' });
  }, [hit]);

  // A hit is shown in the form that it was found in, until the user picks another.
  const formOfHit = typeof hit?.place === 'string' ? 'json' : 'plain';
  const preferred = chosen?.form ?? (block.kind === 'text' ? block.form : 'plain');
  const hidesMatches = preferred === 'markdown' && Boolean(highlight);
  const form = (hit && chosen?.hit !== hit) || hidesMatches ? formOfHit : preferred;
  const facts = [block.note, block.kind === 'link' ? undefined : block.uri, block.mimeType, sizeOf(block)]
    .filter(Boolean)
    .join(' · ');

  return (
    <div
      ref={section}
      data-block={block.kind}
      className={clsx('flex min-w-0 flex-col', fills ? 'min-h-0 flex-1' : 'shrink-0')}
    >
      <div className="flex h-8 shrink-0 items-center gap-2 pr-1.5 pl-3">
        <span className="caption shrink-0">{block.title}</span>
        <span title={facts} className="min-w-0 flex-1 truncate text-xs text-faint">
          {facts}
        </span>
        <div className="flex shrink-0 items-center">
          {formsOf(block).map((option) => (
            <Button
              key={option}
              size="sm"
              variant="ghost"
              aria-pressed={option === form}
              className="aria-pressed:bg-hover aria-pressed:text-ink"
              onClick={() => setChosen({ form: option, hit })}
            >
              {FORM_LABELS[option]}
            </Button>
          ))}
          {block.kind === 'text' && (
            <CopyButton text={block.text ?? (async () => (await fileOf(block, call)).text())} />
          )}
          {block.kind !== 'link' && (
            <IconButton
              icon={Download}
              label="Download"
              onClick={() =>
                fileOf(block, call).then(
                  (file) => saveFile(file, fileNameOf(block)),
                  (error) => setFailure(messageOf(error)),
                )
              }
            />
          )}
        </div>
      </div>
      {failure && (
        <ProblemView problem={{ message: `Cannot download it: ${failure}` }} className="mx-3 mb-2" />
      )}
      {block.kind === 'text' && (
        <TextBody
          {...{ block, form, call, highlight }}
          reveal={form === formOfHit ? hit?.place : undefined}
          className={clsx('px-3 pb-2', fills ? 'flex-1' : 'max-h-96')}
        />
      )}
      {(block.kind === 'image' || block.kind === 'audio') && <MediaBody block={block} call={call} />}
      {block.kind === 'link' && <LinkBody block={block} onReadResource={onReadResource} />}
    </div>
  );
}
