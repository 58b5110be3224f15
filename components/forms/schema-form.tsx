import { type ReactNode, useMemo, useState } from 'react';
import { rootSchemas } from '@/lib/forms/field';
import { overriding } from '@/lib/forms/issues';
import { readSchema } from '@/lib/forms/read-schema';
import type { Schema } from '@/lib/forms/schema';
import { draftValue, unparsedIssues } from '@/lib/forms/unparsed';
import { asObject, type JsonObject, type JsonValue } from '@/lib/json/value';
import type { ShownIssue, Suggest } from './field-props';
import { FieldView } from './field-view';

const ROOT_ROOM = 160;

interface DraftFormProps {
  root: Schema;
  draft: JsonValue;
  onChange: (draft: JsonValue) => void;
  issues?: ShownIssue[];
  suggest?: Suggest;
}

/** The fields for a draft, which may hold text that is not yet a value (see `lib/forms/unparsed.ts`). */
export function DraftForm({ root, draft, onChange, issues = [], suggest }: DraftFormProps): ReactNode {
  const schemas = useMemo(() => rootSchemas(root), [root]);
  return (
    <FieldView
      name="arguments"
      pointer=""
      place="root"
      schemas={schemas}
      value={draft}
      onChange={(next) => onChange(next === undefined ? {} : next)}
      issues={issues}
      room={ROOT_ROOM}
      suggest={suggest}
    />
  );
}

interface SchemaFormProps {
  /** Keep its identity between renders: it is read again whenever it changes. */
  schema: JsonValue;
  value: JsonValue;
  onChange: (value: JsonObject) => void;
  issues?: ShownIssue[];
  /** Completions for the text at a JSON Pointer, such as `/city`. */
  suggest?: Suggest;
}

/**
 * The fields for an object that a JSON Schema describes. Put it in a `<form>`: Enter then submits, and
 * half-typed numbers and JSON, which reach `onChange` as the strings typed, hold the submission back.
 */
export function SchemaForm({ schema, value, onChange, issues = [], suggest }: SchemaFormProps): ReactNode {
  const { root } = useMemo(() => readSchema(schema), [schema]);
  const [typed, setTyped] = useState<{ draft: JsonValue; value: JsonValue }>();
  const change = (draft: JsonValue): void => {
    const plain = asObject(draftValue(draft)) ?? {};
    setTyped({ draft, value: plain });
    onChange(plain);
  };
  const draft = typed?.value === value ? typed.draft : value;
  return (
    <DraftForm
      root={root}
      draft={draft}
      onChange={change}
      issues={overriding(unparsedIssues(draft), issues)}
      suggest={suggest}
    />
  );
}
