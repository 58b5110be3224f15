import { Check, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { useApi } from '@/components/api/hooks';
import { Notice } from '@/components/ui/states';
import { useSettled } from '@/components/ui/use-settled';
import { checkResultLimits } from '@/lib/cost/hosts/result-limits';
import { DEFAULT_MODEL, MODELS } from '@/lib/cost/models';
import { ESTIMATE_ERRORS } from '@/lib/cost/wording';
import { excerpt, plural } from '@/lib/format';
import type { Outline } from '@/lib/results/answer';
import type { CallRef } from '@/lib/results/stored-answers';

/** Counting and checking wait this long, so that they never compete with drawing the result. */
const AFTER_FIRST_DRAW_MS = 150;
const SHOWN_ISSUES = 4;

interface ResultTokensProps {
  call: CallRef;
  outline: Outline;
  isToolResult: boolean;
}

export function ResultTokens({ call, outline, isToolResult }: ResultTokensProps): ReactNode {
  const { data: tokens, error } = useApi('results.tokens', useSettled(call, AFTER_FIRST_DRAW_MS));
  if (error) return <span title={error.message}>tokens not counted</span>;
  if (tokens === undefined) return null;

  const chars = outline.blocks.reduce((sum, block) => sum + (block.kind === 'text' ? block.length : 0), 0);
  const hasImage = outline.blocks.some((block) => block.kind === 'image');
  const limit = isToolResult ? checkResultLimits({ tokens, chars, hasImage }, 'claude-code') : undefined;
  const { label, family } = MODELS[DEFAULT_MODEL];
  const estimate = `An estimate for ${label}. On tool listings its measured error is at most ${ESTIMATE_ERRORS[family as 'claude-4.7'].worst}%.`;
  return (
    <span
      title={[estimate, limit?.message].join(' ').trim()}
      className={`flex items-center gap-1 ${limit ? 'text-warn' : ''}`}
    >
      ≈ {plural(tokens, 'token')}
      {limit && <TriangleAlert size={12} role="img" aria-label={limit.message} />}
    </span>
  );
}

/** Whether the structured content keeps the output schema that the tool was listed with. */
export function OutputCheck({ call }: { call: CallRef }): ReactNode {
  const { data, error } = useApi('results.checkOutput', useSettled(call, AFTER_FIRST_DRAW_MS));
  const unchecked = error?.message ?? data?.schemaProblem;
  const issues = data?.issues ?? [];
  if (!data && !error) return null;
  if (issues.length === 0 && !unchecked)
    return (
      <p className="order-last flex shrink-0 items-center gap-1 border-t px-3 py-1 text-xs text-good">
        <Check size={12} aria-hidden /> The structured content fits the output schema.
      </p>
    );
  return (
    <Notice tone="warn" className="order-last shrink-0 rounded-none">
      {issues.length > 0 && <p className="font-medium">The result does not fit the tool's output schema.</p>}
      {issues.slice(0, SHOWN_ISSUES).map(({ pointer, message }, index) => (
        <p key={index}>
          {pointer && <code>{excerpt(pointer, 80)}: </code>}
          {message}
        </p>
      ))}
      {issues.length > SHOWN_ISSUES && <p>There are more.</p>}
      {unchecked && <p>The output schema was not fully checked. {unchecked}</p>}
    </Notice>
  );
}
