import { placeholdersIn } from '../credentials/placeholders';
import { childPointer } from '../json/pointer';
import { isContainer } from '../json/rows';
import type { JsonValue } from '../json/value';
import type { Issue } from './issues';
import { unparsedIssues } from './unparsed';

function placeholderIssues(value: JsonValue | undefined, pointer: string): Issue[] {
  if (isContainer(value))
    return Object.entries(value).flatMap(([key, child]) =>
      placeholderIssues(child, childPointer(pointer, key)),
    );
  const [name] = typeof value === 'string' ? placeholdersIn(value) : [];
  return name === undefined ? [] : [{ pointer, message: `The trace masked ${name} here. Enter its value.` }];
}

/** Why a draft cannot be sent at all, not even to test the server. */
export function unsendableIssues(draft: JsonValue): Issue[] {
  const unparsed = unparsedIssues(draft);
  return unparsed.length > 0 ? unparsed : placeholderIssues(draft, '');
}
