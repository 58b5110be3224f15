import type { ComponentType } from 'react';
import type { Field } from '@/lib/forms/field';
import type { Issue } from '@/lib/forms/issues';
import type { Schema } from '@/lib/forms/schema';
import type { JsonValue } from '@/lib/json/value';

export type Suggest = (pointer: string, typedText: string) => Promise<string[]>;

export interface ShownIssue extends Issue {
  /** A warning does not hold the call back. */
  isWarning?: boolean;
}

/** Where a value stands. A property can be unset; an entry of a list or map cannot. */
export type Place = 'root' | 'optional' | 'required' | 'entry';

export interface FieldProps {
  name: string;
  pointer: string;
  schemas: Schema[];
  place: Place;
  value: JsonValue | undefined;
  onChange: (value: JsonValue | undefined) => void;
  /** Those at this pointer and below. */
  issues: ShownIssue[];
  /** Roughly how many empty fields this one may open unasked, which keeps a recursive schema finite. */
  room: number;
  suggest?: Suggest;
}

/** What ties an input to its label and its notes. */
interface InputAttributes {
  id: string;
  'aria-describedby': string;
  'aria-invalid': boolean;
  'aria-required': boolean;
}

export interface ControlProps extends FieldProps {
  field: Field;
  input: InputAttributes;
}

export interface ContainerProps extends ControlProps {
  /** Draws a child. It is passed in, since fields and containers hold each other. */
  Child: ComponentType<FieldProps>;
}
