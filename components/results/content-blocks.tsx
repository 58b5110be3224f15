import clsx from 'clsx';
import { type ReactNode, useMemo, useState } from 'react';
import { Button } from '@/components/ui/button';
import { formatCount } from '@/lib/format';
import type { JsonValue } from '@/lib/json/value';
import { BlockReader } from '@/lib/results/blocks';
import { BlockView } from './block-view';

const PAGE = 50;

/**
 * MCP content blocks, or a resource's `contents`, that the page already holds.
 * For a stored call use `CallResult`, which leaves large payloads in the local server.
 */
export function ContentBlocks({ blocks, className }: { blocks: JsonValue[]; className?: string }): ReactNode {
  const [limit, setLimit] = useState(PAGE);
  const shown = useMemo(() => {
    const reader = new BlockReader();
    return blocks.slice(0, limit).map((block, index) => reader.block(block, `/${index}`));
  }, [blocks, limit]);
  return (
    <div className={clsx('flex min-w-0 flex-col divide-y', className)}>
      {shown.map((block) => (
        <BlockView key={block.pointer} block={block} />
      ))}
      {blocks.length > limit && (
        <Button size="sm" className="m-3 self-start" onClick={() => setLimit(limit + PAGE)}>
          Show more of {formatCount(blocks.length)}
        </Button>
      )}
    </div>
  );
}
