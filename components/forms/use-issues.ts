import { useMemo } from 'react';
import { useApi } from '@/components/api/hooks';
import { useSettled } from '@/components/ui/use-settled';
import { unsendableIssues } from '@/lib/forms/draft';
import { type Issue, overriding } from '@/lib/forms/issues';
import { draftValue } from '@/lib/forms/unparsed';
import { stringifyJson } from '@/lib/json/exact';
import { valueAtPointer } from '@/lib/json/pointer';
import { isContainer } from '@/lib/json/rows';
import type { JsonValue } from '@/lib/json/value';
import type { ToolKey } from '@/prisma-free-db/saved-calls';
import type { ShownIssue } from './field-props';

const TYPING_PAUSE_MS = 200;

/** A draft that Run did not send, and why. */
export interface Refusal {
  draft: JsonValue;
  issues: Issue[];
}

interface DraftIssues {
  issues: ShownIssue[];
  /** False while the draft holds text that is not a value, or a masked credential. */
  isSendable: boolean;
  schemaProblem?: string;
}

/** Checks a draft as it is typed. What is merely missing is held back until `showsMissing`, so a new form is calm. */
export function useIssues(
  key: ToolKey,
  draft: JsonValue,
  refusal: Refusal | undefined,
  showsMissing: boolean,
): DraftIssues {
  const settled = useSettled(draft, TYPING_PAUSE_MS);
  const argumentsJson = useMemo(
    () => (settled === undefined ? undefined : stringifyJson(draftValue(settled))),
    [settled],
  );
  const { data: checked } = useApi(
    'forms.check',
    argumentsJson === undefined ? undefined : { ...key, argumentsJson },
    {
      topics: ['lists'],
      keepPrevious: true,
      gcTime: 0,
    },
  );

  return useMemo(() => {
    const unsendable = unsendableIssues(draft);
    const isTyped = ({ pointer }: Issue): boolean => {
      const value = valueAtPointer(draft, pointer);
      return value !== undefined && !isContainer(value);
    };
    const found =
      refusal?.draft === draft && unsendable.length === 0 ? refusal.issues : (checked?.issues ?? []);
    const broken = found.filter((issue) => showsMissing || isTyped(issue));
    const warnings = (checked?.unchecked ?? []).map((issue) => ({ ...issue, isWarning: true }));
    return {
      issues: overriding(unsendable, [...broken, ...warnings]),
      isSendable: unsendable.length === 0,
      schemaProblem: checked?.schemaProblem,
    };
  }, [draft, refusal, checked, showsMissing]);
}
